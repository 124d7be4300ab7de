"""Numbers, distances and rolls as people write them."""

import re
from decimal import Decimal
from typing import NamedTuple

from warenv.core.errors import InputError
from warenv.core.names import shown
from warenv.core.notation import Notation, parse_dice

DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic"),
    *("piercing", "poison", "psychic", "radiant", "slashing", "thunder"),
)

_FEET = r"(?<=\d)[ -]?(?:feet|foot|ft\.?|['\u2019\u2032])"
_REMARK = r"\s*\([^()]*\)"
_GAITS = r"\b(walk|fly|swim|climb|burrow)(?:ing)?\b:?"


class Damage(NamedTuple):
    roll: Notation
    type: str = ""


def whole_number(text: str) -> int:
    """Reads "15", "+5", "15.0", "1,200", "15 (shield)" and "+5 to hit"."""
    plain = re.sub(rf"{_REMARK}|to hit|\b(?:hp|ac)\b|\s", "", text.lower())
    # A sheet guards a leading sign with an apostrophe, or makes a formula of it.
    plain = re.sub(r"[\u2010-\u2015\u2212]", "-", plain).lstrip("'=").strip('"')
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]000", plain):
        raise InputError(f"{shown(text)} could be {plain[:-4]} or {plain[:-4]}000; write it without the separator")
    if re.fullmatch(r"[+-]?\d([.,]\d{1,15})?e\+?0?\d", plain):
        plain = f"{Decimal(plain.replace(',', '.')).normalize():f}"
        if "." not in plain:
            return int(plain)
    elif found := re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0+)?|([1-9]\d{0,2})[.,'](\d{3})", plain):
        return int(found[1] or found[2] + found[3])
    raise InputError(f"{shown(text)} is not a whole number")


def feet(text: str) -> int:
    if not re.fullmatch(r"[\d\s.,'=+]+", plain := re.sub(f"{_REMARK}|{_FEET}", "", text.lower())):
        raise InputError(f"{shown(text)} is not a distance in feet")
    return whole_number(plain)


def speeds(text: str) -> dict[str, int]:
    """Feet for each way of moving, from "60" or "30 ft., fly 60 ft. (hover)"."""
    found: dict[str, int] = {}
    for part in re.split(r";|,(?!\d)|(?<!\d),", re.sub(rf"\(({_GAITS})\)", r"\1", text.lower())):
        gait = re.search(_GAITS, part)
        distance = feet(re.sub(_GAITS, "", part).strip())
        if found.setdefault(gait[1] if gait else "walk", distance) != distance:
            raise InputError(f"{shown(text)} gives two speeds")
    return found


def weapon_range(text: str) -> tuple[int, int]:
    """The normal and the long range, from "150/600", "150 ft." or "(20 ft./60 ft.)"."""
    parts = re.split(r"[/\u2010-\u2015-]", re.sub(r"^ranged?:?", "", text.lower()).strip("() "))
    if len(parts) > 2:
        raise InputError(f'{shown(text)} is not a range; write it like "150/600"')
    return feet(parts[0].strip()), feet(parts[-1].strip())


def damage(text: str) -> Damage:
    """Reads "2D8 + 3", "2d8+3 fire" and a stat block's "12 (2d8 + 3) fire damage"."""
    plain = text.lower().rstrip(". ").removesuffix("damage").strip()
    kind = re.search(rf"[,(]? ?\(?\b({'|'.join(DAMAGE_TYPES)})\)?$", plain)
    plain = plain[: kind.start()].strip() if kind else plain
    if averaged := re.fullmatch(r"\d+ ?\((.*d.*)\)|(.*d.*)\([\d.,]+\)|(\d+)[.,]0{1,2}", plain):
        plain = averaged[1] or averaged[2] or averaged[3]
    return Damage(parse_dice(plain), kind[1] if kind else "")
