"""Finding lines of the rules by their ids, and the parts that they belong to."""

import functools

from warenv.core.errors import InputError
from warenv.core.names import fold, unknown
from warenv.core.tables import Line, leaves
from warenv.game.design import Design, id_of


def covers(pattern: str, line: Line) -> bool:
    """Whether a line is, or lies within, an id in which * stands for any key."""
    keys = _keys_of(pattern)
    same = len(keys) <= len(line) and all(key in ("*", own) for key, own in zip(keys, line, strict=False))
    return same or f"{id_of(line)}.".startswith(f"{id_of(keys)}.")  # a key may have a dot in it


@functools.cache
def _keys_of(pattern: str) -> Line:
    return tuple(map(fold, pattern.split(".")))


def find_lines(design: Design, pattern: str) -> list[Line]:
    lines = [line for line, _ in leaves(design.rules)]
    if not (found := [line for line in lines if covers(pattern, line)]):
        depth = pattern.count(".") + 1
        known = dict.fromkeys(id_of(line[:depth]) for line in lines)
        raise InputError(unknown("line", pattern, known).split(" (valid")[0])
    return found


def owner_of(design: Design, line: Line) -> str:
    """The innermost part that a line lies in, or "" for a rule of the whole game."""
    return next((id_of(line[:end]) for end in range(len(line), 0, -1) if id_of(line[:end]) in design.parts), "")


def holder_of(design: Design, line: Line) -> str:
    """The unit, faction or work that a line belongs to, or "" for a rule of the whole game."""
    owner = owner_of(design, line)
    return owner and (design.parts[owner].owner or owner)
