"""Speeds and ranges as people write them. Only feet are read, since a square or a hex has no fixed size."""

import re

from warenv.core.errors import InputError
from warenv.core.names import shown
from warenv.importers.measures import DASH, REMARK, SCALE, whole_number

PLACE = r"(?:squares?|hex(?:es|agons?)?|tiles?|cells?|spaces?|zones?)"
"""Words for a unit of distance that are also words for a place on the map."""
OTHER_UNIT = (
    r"(?<![a-z])(?:[ck]?m|mm|mtrs?|(?:centi|kilo)?m[e\u00e8]t(?:er|re|ro|ri)s?|metric|y(?:ar)?ds?|sqr?s?"
    rf"|{PLACE}|inch(?:es)?|paces?|steps?|miles?|mph|kph)(?![a-z])"
)
FEET = r"(?:(?<![a-z])(?:feet|foot|ft)(?![a-z])\.?|(?<![a-z'])['\u2019\u2032](?!'))"
STEP = 5
"""Distances in feet nearly always come in fives."""

GAIT = r"\b(walk|fl(?:y|ies|ight)|swim|climb|burrow)(?:s|m?ing)?\b(?: speed)?:?"
_CONDITION = (
    r"\b(?:form|while|when|if|with|without|in|on|as|(?:dis|un)?mounted|(?:un)?armou?red|encumbered"
    r"|(?:dash|run|sprint|gallop|march|charg|rag|hast)(?:e|ed|n?ing)?)\b"
)
# What a remark on a distance may say without naming feet. Any other word could be a unit.
_HARMLESS = re.compile(
    r"\b(?:normal|short|long|max|maximum|optional|required|base|walk|walking|fly|flying|per|a|round|turn|rd|if|any"
    r"|blank|empty|for|or|and|melee|ranged|reach|only|land|ground|combat|thrown|effective|near|far|leave|5e"
    r"|number|integer|int|text|distance|varies|tb[adc]|approx|about|average|est|estimated?|see|notes?|special|no|not"
    r"|very|slow(?:ed|ly)?|fast|quick|swift|hover(?:s|ing)?|float(?:s|ing)?|shambl(?:es?|ing)|crawl(?:s|ing)?"
    r"|heavy|light|(?:un)?armou?r(?:ed)?|plate|shields?|(?:un)?encumbered|laden|(?:dis|un)?mounted|horse(?:back|s)?"
    r"|riding|cavalry|infantry|wheeled|towed|march(?:ing)?|formation|charge|dash|can|cannot|when|while|with|on"
    r"|in(?= \w)|(?:long|short|cross)?bows?|(?:sling|javelin|spear|dart|axe|rock|musket|rifle|pistol|spell)s?)\b"
    rf"|\be\.g\. ?[\d/]+|{FEET}|[\s,./:;?!()[\]-]"
)
_FEET_A_YARD = 3


def feet(text: str) -> int:
    """A distance from text such as "60", "60 ft." and "60 ft. (hover)"."""
    figure, units = re.subn(rf"(?<=\d)[ -]?{FEET}", "", REMARK.sub(" ", text.lower()).strip())
    if re.fullmatch(r"[\d\s.,'=+]+", figure):
        distance = whole_number(figure)
        if all(_leaves_feet(remark, distance, bool(units)) for remark in REMARK.findall(text.lower())):
            return distance
        raise InputError(
            f'{shown(text)} is not a distance in feet, or has an unclear remark; give feet, as in "30 ft."'
        )
    raise InputError(f"{shown(text)} is not a distance in feet")


def _leaves_feet(remark: str, distance: int, in_feet: bool) -> bool:
    """Whether a distance is still that many feet after the remark, which might give its unit or another distance."""
    if same := re.fullmatch(rf"(\d+)(?:[.,]\d+)? ?{OTHER_UNIT}\.?", remark):
        # Only a distance in feet shrinks so much when it is given again in other units.
        return in_feet or (distance % STEP == 0 and distance >= _FEET_A_YARD * int(same[1][:9]))
    if in_feet:
        return not re.search(rf"{OTHER_UNIT}|{SCALE.pattern}|[\"\u201d\u2033]|''|^in\.?$", remark)
    return is_harmless(remark)


def is_harmless(remark: str) -> bool:
    """Whether a lower-case remark on a distance has only words that are known not to be another unit."""
    return not _HARMLESS.sub("", remark)


def speeds(text: str) -> dict[str, int]:
    """Feet for each way of moving, from "60", "30 ft., fly 60 ft. (hover)" or "30 ft. (fly 60 ft.)"."""
    found: dict[str, int] = {}
    plain = REMARK.sub(_opened, text.lower())
    if not re.search(rf"{GAIT}[ .]*$", REMARK.sub("", plain)):
        plain = re.sub(rf"(?<=[\d.t'])[ /]+(?={GAIT} ?\d)", ";", plain)
    for part in filter(str.strip, re.split(r";|,(?!\d)|(?<!\d),", plain)):
        gaits = list(re.finditer(GAIT, REMARK.sub("", part)))
        if len(gaits) > 1 or any(re.search(GAIT, remark) for remark in REMARK.findall(part)):
            raise InputError(f'{shown(text)} is not clear; write it like "30 ft., fly 60 ft."')
        distance = feet(re.sub(GAIT, "", part).strip())
        if found.setdefault(gait_of(gaits[0][0]) if gaits else "walk", distance) != distance:
            raise InputError(f"{shown(text)} gives two speeds")
    if not found:
        raise InputError(f"{shown(text)} is not a distance in feet")
    return found


def gait_of(word: str) -> str:
    """The usual name of a way of moving: "Flying" is "fly"."""
    found = re.fullmatch(GAIT, word.lower())
    return word if not found else "fly" if found[1].startswith("fl") else found[1]


def is_conditional_speed(remark: str) -> bool:
    """Whether a remark is like "40 ft. in wolf form" or "dash 60", and so not the usual speed."""
    text = remark.lower()
    may_give_unit = re.match(rf"(in|on|as) \d|(?![^,;]*(\d|{_CONDITION}))", text) or re.search(OTHER_UNIT, text)
    return bool(re.search(r"\d", text) and re.search(_CONDITION, text) and not may_give_unit)


def _opened(remark: re.Match[str]) -> str:
    """A remark on a speed, as the plain text that says the same."""
    inside = remark[1].strip()
    if is_conditional_speed(inside):
        return ""
    if re.fullmatch(rf"(?:can )?{GAIT}(?:, hover)?", inside):
        return " " + inside.removeprefix("can ").removesuffix(", hover")
    if re.search(GAIT, inside) and re.search(r"\d", inside):
        return f";{inside.removesuffix(', hover')};"
    return remark[0]


def weapon_range(text: str) -> tuple[int, int]:
    """The normal and the long range, from "150/600", "150 ft." or "(20 ft./60 ft.)"."""
    plain = re.sub(r"^\(([^()]*)\)$", r"\1", re.sub(r"^ranged?:? ?", "", text.lower()))
    parts = re.split(r"[/-](?![^()]*\))", DASH.sub("-", plain.removeprefix("range ")))
    # A figure in a remark, as in "5 ft. (thrown 20)", may be the range that matters.
    figures = [one for one in REMARK.findall(plain) if re.search(r"\d", one) and not re.search(OTHER_UNIT, one)]
    if len(parts) > 2 or figures:
        raise InputError(f'{shown(text)} is not a range; write it like "150/600"')
    return feet(parts[0].strip()), feet(parts[-1].strip())
