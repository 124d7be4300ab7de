"""Speeds and ranges as people write them. Only feet are read, since a square or a hex has no fixed size."""

import re

from warenv.core.errors import InputError
from warenv.core.names import shown
from warenv.importers.measures import DASH, REMARK, SCALE, whole_number

OTHER_UNIT = (
    r"(?<![a-z])(?:[ck]?m|mm|mtrs?|(?:centi|kilo)?m[e\u00e8]t(?:er|re|ro|ri)s?|metric|y(?:ar)?ds?|sqr?s?|squares?"
    r"|hex(?:es|agons?)?|tiles?|cells?|spaces?|zones?|inch(?:es)?|paces?|steps?|miles?|mph|kph)(?![a-z])"
)
FEET = r"(?:(?<![a-z])(?:feet|foot|ft)(?![a-z])\.?|(?<![a-z'])['\u2019\u2032](?!'))"
STEP = 5
"""Distances in feet nearly always come in fives."""

_GAIT = r"\b(walk|fl(?:y|ies|ight)|swim|climb|burrow)(?:s|m?ing)?\b(?: speed)?:?"
_CONDITION = r"\b(?:form|while|when|if|with|without|in|on|as|mounted)\b"


def feet(text: str) -> int:
    """A distance from text such as "60", "60 ft." and "60 ft. (hover)"."""
    figure, units = re.subn(rf"(?<=\d)[ -]?{FEET}", "", REMARK.sub(" ", text.lower()).strip())
    if re.fullmatch(r"[\d\s.,'=+]+", figure):
        distance = whole_number(figure)
        if all(_leaves_feet(remark, distance, bool(units)) for remark in REMARK.findall(text.lower())):
            return distance
    raise InputError(f"{shown(text)} is not a distance in feet")


def _leaves_feet(remark: str, distance: int, in_feet: bool) -> bool:
    """Whether a distance is still that many feet after the remark, which might give its unit or another distance."""
    likely = in_feet or distance % STEP == 0 or bool(re.fullmatch(rf"(in )?{FEET}", remark))
    if re.search(r"\d", remark):
        return likely and bool(re.fullmatch(rf"[\d.,]+ ?{OTHER_UNIT}\.?", remark))  # the same in other units
    return likely and not re.search(rf"{OTHER_UNIT}|{SCALE.pattern}|[\"\u201d\u2033]|''|^in\.?$", remark)


def speeds(text: str) -> dict[str, int]:
    """Feet for each way of moving, from "60", "30 ft., fly 60 ft. (hover)" or "30 ft. (fly 60 ft.)"."""
    found: dict[str, int] = {}
    plain = REMARK.sub(_opened, text.lower())
    if not re.search(rf"{_GAIT}[ .]*$", REMARK.sub("", plain)):
        plain = re.sub(rf"(?<=[\d.t'])[ /]+(?={_GAIT} ?\d)", ";", plain)
    for part in filter(str.strip, re.split(r";|,(?!\d)|(?<!\d),", plain)):
        gaits = list(re.finditer(_GAIT, REMARK.sub("", part)))
        if len(gaits) > 1 or any(re.search(_GAIT, remark) for remark in REMARK.findall(part)):
            raise InputError(f'{shown(text)} is not clear; write it like "30 ft., fly 60 ft."')
        distance = feet(re.sub(_GAIT, "", part).strip())
        if found.setdefault(gait_of(gaits[0][0]) if gaits else "walk", distance) != distance:
            raise InputError(f"{shown(text)} gives two speeds")
    if not found:
        raise InputError(f"{shown(text)} is not a distance in feet")
    return found


def gait_of(word: str) -> str:
    """The usual name of a way of moving: "Flying" is "fly"."""
    found = re.fullmatch(_GAIT, word.lower())
    return word if not found else "fly" if found[1].startswith("fl") else found[1]


def is_conditional_speed(remark: str) -> bool:
    """Whether a remark is like "40 ft. in wolf form", and so not the usual speed."""
    return bool(re.search(r"\d", remark) and re.search(_CONDITION, remark.lower()))


def _opened(remark: re.Match[str]) -> str:
    """A remark on a speed, as the plain text that says the same."""
    inside = remark[1].strip()
    if is_conditional_speed(inside):
        return ""
    if re.fullmatch(rf"(?:can )?{_GAIT}(?:, hover)?", inside):
        return " " + inside.removeprefix("can ").removesuffix(", hover")
    if re.search(_GAIT, inside) and re.search(r"\d", inside):
        return f";{inside.removesuffix(', hover')};"
    return remark[0]


def weapon_range(text: str) -> tuple[int, int]:
    """The normal and the long range, from "150/600", "150 ft." or "(20 ft./60 ft.)"."""
    plain = re.sub(r"^\(([^()]*)\)$", r"\1", re.sub(r"^ranged?:? ?", "", text.lower()))
    parts = re.split(r"[/-](?![^()]*\))", DASH.sub("-", plain.removeprefix("range ")))
    if len(parts) > 2:
        raise InputError(f'{shown(text)} is not a range; write it like "150/600"')
    return feet(parts[0].strip()), feet(parts[-1].strip())
