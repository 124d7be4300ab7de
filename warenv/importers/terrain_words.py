"""The terrain that a map's own names and properties suggest."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any


class Ground(IntEnum):
    OPEN = 0
    DIFFICULT = 1
    IMPASSABLE = 2

    @property
    def word(self) -> str:
        return self.name.lower()


WORDS = {
    Ground.IMPASSABLE: "impassable blocked blocking collision collider solid obstacle wall building house tower fence "
    "rock boulder cliff mountain chasm pit lava lake sea ocean deepwater",
    Ground.DIFFICULT: "difficult rough slow water river stream ford shallow swamp marsh bog mud forest wood tree bush "
    "hedge thicket hill rubble snow",
    Ground.OPEN: "open passable walkable bridge road path door gate",
}
BACKGROUND_WORDS = "grass ground floor dirt sand plain field"
"""These mean open ground, unless the tile's layer says otherwise. As a layer's name they say nothing of its tiles."""

FLAGS = {
    **dict.fromkeys(("impassable", "blocked", "solid", "collides", "collision"), (Ground.IMPASSABLE, None)),
    **dict.fromkeys(("difficult", "rough", "slow"), (Ground.DIFFICULT, None)),
    **dict.fromkeys(("walkable", "passable"), (None, Ground.IMPASSABLE)),
}
"""What a property means when it is true, and when it is false."""

_MEANINGS: dict[str, Ground | None] = dict.fromkeys(BACKGROUND_WORDS.split())
_MEANINGS |= {word: ground for ground, words in WORDS.items() for word in words.split()}


def ground_named(name: str) -> Ground | None:
    return _MEANINGS.get(_last_known_word(name))


def is_background(name: str) -> bool:
    return _last_known_word(name) in BACKGROUND_WORDS.split()


def ground_in(properties: Mapping[str, Any]) -> tuple[Ground, str] | None:
    """The terrain that these properties give, and the name of the one that gives it."""
    values = {str(key).lower(): str(value).lower() for key, value in properties.items()}
    terrain = values.get("terrain", "")
    if _last_known_word(terrain):
        return ground_named(terrain) or Ground.OPEN, "terrain"
    for key, (if_true, if_false) in FLAGS.items():
        meant = {"true": if_true, "1": if_true, "false": if_false, "0": if_false}.get(values.get(key, ""))
        if meant is not None:
            return meant, key
    return None


def _last_known_word(name: str) -> str:
    """The last terrain word in a name, since English puts the thing itself last: a "forest path" is a path."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    spaced = re.sub(r"deep[\W_]*water|water[\W_]*deep", "deepwater", spaced)
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<![a-z])no[nt]?[\W_]+[a-z]+", " ", spaced))
    forms = [form for word in words for form in (word.removesuffix("es"), word.removesuffix("s"), word)]
    return next((form for form in reversed(forms) if form in _MEANINGS), "")
