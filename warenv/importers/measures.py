"""Numbers and rolls as people write them."""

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

REMARK = re.compile(r"\(([^()]*)\)")
DASH = re.compile(r"[\u2010-\u2015\u2212]")
SCALE = re.compile(
    r"(?<![a-z])(?<!crit )[x\u00d7*] ?\d|\d ?[x\u00d7](?![a-z])|\b(k|tens|hundreds?|thousands?|'?0+s)\b"
    r"|(?<!\d)(?<!\d )%|^[\d +-]+%(?! (?!of)\w)"
)
"""A remark that multiplies its number, such as "x10", "thousands" or "50%", but not "50% cover"."""


class Damage(NamedTuple):
    roll: Notation
    type: str = ""


def whole_number(text: str, label: str = "") -> int:
    """A number from text such as "+5", "1,200" or "15 (shield)". `label` matches words beside it, as "to hit"."""
    if any(map(SCALE.search, REMARK.findall(text.lower()))):
        raise InputError(f"{shown(text)} has a multiplier; write the one number that is meant")
    plain = REMARK.sub(" ", DASH.sub("-", text.lower())).strip()
    # A sheet guards a leading sign with an apostrophe, or makes a formula of it.
    plain = re.sub(rf"^(?:{label})|(?:{label})$", "", plain).strip().lstrip("'=").strip('"')
    plain = re.sub(r"^([+-]) ", r"\1", plain)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]000", plain):
        raise InputError(f"{shown(text)} could be {plain[:-4]} or {plain[:-4]}000; write it without the separator")
    if re.fullmatch(r"[+-]?\d([.,]\d{1,15})?e\+?0?\d", plain):
        plain = f"{Decimal(plain.replace(',', '.')).normalize():f}"
        if "." not in plain:
            return int(plain)
    elif found := re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0+)?|([1-9]\d{0,2})[.,'\u2019 ](\d{3})", plain):
        return int(found[1] or found[2] + found[3])
    raise InputError(f"{shown(text)} is not a whole number")


def damage(text: str) -> Damage:
    """Damage from text such as "2D8 + 3", "2d8+3 fire" or a stat block's "12 (2d8 + 3) fire damage"."""
    plain = text.lower().rstrip(". ").removesuffix("damage").strip()
    kind = re.search(rf"[,(]? ?\(?\b({'|'.join(DAMAGE_TYPES)})\)?$", plain)
    plain = plain[: kind.start()].strip() if kind else plain
    mean, dice = r"(?P<mean>\d+(?:[.,]\d+)?)", "(?P<roll>.*d.*)"
    averaged = re.fullmatch(rf"{mean} ?\({dice}\)", plain) or re.fullmatch(rf"{dice}\({mean}\)", plain)
    roll = parse_dice(averaged["roll"] if averaged else re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", plain))
    # Any other number beside a roll may be how often it is rolled.
    if averaged and abs(float(averaged["mean"].replace(",", ".")) - roll.mean) > 1:
        raise InputError(f"in {shown(text)}, {averaged['mean']} is not the mean of {roll}; write just one roll")
    return Damage(roll, kind[1] if kind else "")
