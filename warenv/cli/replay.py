"""`warenv replay`."""

import tempfile
import webbrowser
from argparse import Namespace
from pathlib import Path

from warenv.cli.inputs import check_free
from warenv.cli.terminal import show
from warenv.core.errors import InputError
from warenv.core.writing import write_atomically
from warenv.render.export import as_gif, as_page
from warenv.render.replay import read_replay

_KINDS = {".html": as_page, ".htm": as_page, ".gif": as_gif}


def run(arguments: Namespace) -> None:
    replay = read_replay(arguments.file)
    out = arguments.out or Path(tempfile.mkdtemp(prefix="warenv-"), "replay.html")
    if out.suffix.lower() not in _KINDS:
        raise InputError(f"--out: {out} should end in .html or .gif")
    check_free(out, arguments.overwrite, [arguments.file])
    write_atomically(out, _KINDS[out.suffix.lower()](replay))
    show(arguments.json, {"out": str(out), "frames": len(replay.frames)}, f"{len(replay.frames)} frames: {out}")
    if not arguments.out:
        webbrowser.open(out.as_uri())
