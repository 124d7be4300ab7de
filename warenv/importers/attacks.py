"""One action of a 5e monster as an attack. Much of it is only in the action's prose."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from warenv.core.names import fold
from warenv.core.notation import parse_dice
from warenv.importers.stat_blocks import Action, DamagePart

_HURT = r"(?P<flat>\d{1,4})(?: ?\((?P<dice>\d*d\d+[^()]{0,9})\))? (?P<type>[a-z]+) damage"
_TWO_HANDED = rf"or {_HURT} (?:if|when) (?:used|wielded) (?:with|in) two hands(?: to make a melee attack)?"
_ON_A_SAVE = rf"saving throw(?:, taking|,? or takes?) {_HURT}(?: on a failed save)?(?P<half>,? or half as much[^.]*)?"
_NEEDS_AN_OPENING = r"to hit[^:]*\b(?:prone|grappled|incapacitated|restrained)\b[^:]*hit:"
_THROWING_RANGE = (20, 60)


class Hurt(NamedTuple):
    mean: float
    type: str


@dataclass(frozen=True)
class Attack:
    name: str
    bonus: int
    damage: float
    """The mean of a hit."""
    type: str
    range: tuple[int, int] | None
    """None for melee."""


def attacks_of(action: Action) -> list[Attack]:
    """Two for a weapon that can be thrown, and none for an action that is no roll to hit for damage."""
    prose = _prose(action)
    stated = re.search(r"([+-]) ?(\d{1,2}) to hit|attack roll: ([+-])(\d{1,2})", prose)
    bonus = action.attack_bonus or (int("".join(filter(None, stated.groups()))) if stated else None)
    if bonus is None:
        return []
    attacks = []
    for distance in _ranges(prose):
        parts = _hit(action, prose, thrown=distance is not None) + _after_a_save(action, prose)
        if (damage := sum(part.mean for part in parts)) > 0:
            attacks.append(Attack(action.name, bonus, damage, max(parts).type, distance))
    return attacks


def is_occasional(action: Action) -> bool:
    """Whether it has to recharge, or needs a target that is already prone or held."""
    limited = re.search(r"recharge|/day", action.name.lower())
    return bool(action.usage or limited or re.search(_NEEDS_AN_OPENING, _prose(action)))


def does_more_than_damage(action: Action) -> bool:
    rest = _prose(action).partition("hit:")[2]
    for counted in (_TWO_HANDED, rf"the target must \w+ (?:on )?a dc \d+ \w+ {_ON_A_SAVE}", _HURT):
        rest = re.sub(counted, "", rest)
    return bool(set(re.findall(r"[a-z]+", rest)) - {"plus", "and"})


def _prose(action: Action) -> str:
    return re.sub(r"[*_]", "", action.desc.lower()).replace("\u2212", "-")


def _ranges(prose: str) -> list[tuple[int, int] | None]:
    opening = prose.partition("hit:")[0]
    found = re.search(r"ranged? (\d{1,4})(?: ?(?:ft\.?)? ?/ ?(\d{1,4}))?", opening)
    if not found and "ranged" not in opening:
        return [None]
    distance = (int(found[1]), int(found[2] or found[1])) if found else _THROWING_RANGE
    return [None, distance] if "melee" in opening else [distance]


def _stated(found: re.Match[str]) -> Hurt:
    return Hurt(parse_dice(found["dice"] or found["flat"]).mean, found["type"])


def _listed(part: DamagePart) -> Hurt:
    return Hurt(parse_dice(part.damage_dice).mean + part.damage_bonus, fold(part.damage_type).rstrip("."))


def _hit(action: Action, prose: str, thrown: bool) -> list[Hurt]:
    """The damage that no saving throw lessens."""
    choices = [
        [_listed(part) for part in choice if part.damage_dice and not part.dc and not (thrown and _needs_both(part))]
        for choice in action.damage
    ]
    parts = [max(choice) for choice in choices if choice] or _hit_in_prose(prose)
    # Some monsters list, as if it were a further part, damage that the prose gives as an alternative or after a save.
    others = {_stated(found) for pattern in (rf"\bor {_HURT}", _ON_A_SAVE) for found in re.finditer(pattern, prose)}
    others -= {_stated(found) for found in re.finditer(rf"plus {_HURT}", prose)}
    parts[1:] = [part for part in parts[1:] if part not in others]
    if parts and not thrown and (two_handed := re.search(_TWO_HANDED, prose)):
        parts[0] = max(parts[0], _stated(two_handed))
    return parts


def _needs_both(part: DamagePart) -> bool:
    return "two hand" in part.notes.lower().replace("-", " ")


def _hit_in_prose(prose: str) -> list[Hurt]:
    rest = re.sub(_ON_A_SAVE, "", prose)
    first = re.search(_HURT, rest)
    return [_stated(found) for found in (first, *re.finditer(rf"plus {_HURT}", rest)) if found]


def _after_a_save(action: Action, prose: str) -> list[Hurt]:
    """Poison and the like, if half of all saving throws succeed."""
    riders = [(_stated(found), bool(found["half"])) for found in re.finditer(_ON_A_SAVE, prose)] or [
        (_listed(part), part.dc.get("success_type") == "half")
        for part, *_ in action.damage
        if part.dc and part.damage_dice
    ]
    return [Hurt(hurt.mean * (0.75 if halved else 0.5), hurt.type) for hurt, halved in riders]
