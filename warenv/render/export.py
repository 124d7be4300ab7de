"""A replay as one file that needs no warenv: a page, or a GIF."""

import io
from pathlib import Path

import jinja2
from PIL import Image

from warenv.render.picture import to_image
from warenv.render.replay import Replay

VIEWER = Path(__file__).parent / "viewer"

_MOST_PIXELS = 400_000_000  # of all frames together, which Pillow holds until it writes
_LONGEST_SIDE = 1100
_FRAME_MS, _LAST_MS = 600, 2500


def as_page(replay: Replay) -> bytes:
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(VIEWER), autoescape=True)
    return pages.get_template("replay.html.jinja").render(replay=replay.as_table()).encode(errors="replace")


def as_gif(replay: Replay) -> bytes:
    """The replay as an animation. A large map is scaled down, and a very long battle leaves frames out evenly."""

    def picture(place: int) -> Image.Image:
        return to_image(replay.scene(replay.frames[place]), _LONGEST_SIDE).quantize(128, Image.Quantize.FASTOCTREE)

    first, count, content = picture(0), len(replay.frames), io.BytesIO()
    places = range(count - 1, 0, -(1 + count * first.width * first.height // _MOST_PIXELS))[::-1]
    times = [_FRAME_MS] * len(places) + [_LAST_MS]
    rest = [picture(place) for place in places]
    first.save(content, "GIF", save_all=True, append_images=rest, duration=times if rest else _LAST_MS, loop=0)
    return content.getvalue()
