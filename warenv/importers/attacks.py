"""One action of a 5e monster as an attack. Much of it is only in the action's prose."""

import re
from dataclasses import dataclass

from warenv.core.files import blame
from warenv.core.names import fold
from warenv.core.notation import parse_dice
from warenv.importers import distances
from warenv.importers.hits import AMOUNT, TWO_HANDS, Amount, When, stated_damage
from warenv.importers.measures import DASH
from warenv.importers.stat_blocks import Action, DamagePart

_HELPLESS = (
    r"\b(?:prone|grappl(?:e[ds]|ing)|incapacitated|restrained|paraly[sz]ed|unconscious|stunned|swallowed|willing"
    r"|held(?! (?:in|with) (?:one|two|both) hand)|hold(?:s|ing)(?= ?(?:[,;]|$)| in | with )|seized|grabbed"
    r"|gripped|caught|trapped|pinned|engulfed|constricted|entangled|webbed|sleeping|asleep|helpless"
    r"|in (?:its|his|her|their|the \w+'s) (?:grasp|grip|clutches|claws?|talons|jaws|mouth|coils|tentacles?|web))\b"
)
_NO_DEMAND = (
    r"(?:\b(?:not|neither|non|no longer|other than|except|even if|including|whether|unless it is grappling"
    r"|(?:dis)?advantage|which (?:may|can) be)|n't|\bcannot(?![^.;]*unless)|\b\w+ or not)\b[^.;]*|\([^()]*\)"
)
_TARGET = r"\b(?:target|creature|enem(?:y|ie)|foe)s?\b"
# The "or" between two targets, and not one within a target such as "one prone or restrained creature".
_OR_ANOTHER = rf"\bor (?=(?:one|two|an?|any|each|up to)\b[^,]{{0,60}}{_TARGET})|(?<=one target),? or (?=\w+ {_TARGET})"
_DISTANCE = rf"\d+(?:[.,]\d+)?(?: ?(?:{distances.FEET}|{distances.OTHER_UNIT}))?"
_COUNTED = (
    rf"the target must \w+ (?:on )?a dc \d+ \w+ saving throw(?:, taking|,? or takes?) {AMOUNT}(?: on a failed save)?"
    r"(?:,? or half as much[^.]*)?",
    rf"(?:or )?{AMOUNT}{TWO_HANDS}",
    rf"(?:or )?{AMOUNT} (?:in melee|at range)",
    AMOUNT,
)
_THROWING_RANGE = (20, 60)
_SHARE_AFTER_A_SAVE = {When.FAILED_SAVE: 0.5, When.HALVED_BY_SAVE: 0.75}  # if half of all saving throws succeed


@dataclass(frozen=True)
class Attack:
    name: str
    bonus: int
    damage: float
    """The mean damage of a hit."""
    type: str
    range: tuple[int, int] | None
    """The normal and the long range in feet, or None for melee."""

    @property
    def kind(self) -> str:
        return "ranged" if self.range else "melee"


def attacks_of(action: Action) -> list[Attack]:
    """An action's attacks: two for a weapon that can be thrown, and none if it is no roll to hit for damage."""
    prose = _prose(action)
    if (bonus := _bonus(action, prose)) is None:
        return []
    with blame(action.name):
        attacks, stated = [], stated_damage(prose)
        for distance in _ranges(_opening(action)):
            parts = _hit(action, stated, thrown=distance is not None) + _after_a_save(action, stated)
            if (damage := sum(part.mean for part in parts)) > 0:
                attacks.append(Attack(action.name, bonus, damage, max(parts).type, distance))
    return attacks


def is_occasional(action: Action) -> bool:
    """Whether an action has to recharge, or needs a target that is already prone or held."""
    limited = re.search(r"recharge|/ ?(day|rest)|per (day|rest)", f"{action.name.lower()} {_opening(action)}")
    demands = re.sub(_NO_DEMAND, "", _opening(action)) if "hit:" in _prose(action) else ""
    return bool(action.usage or limited or any(map(_needs_helpless_target, re.split(r"[.;](?! ?or )", demands))))


def _needs_helpless_target(sentence: str) -> bool:
    """Whether each of the targets that a sentence offers has to be prone, held or the like."""
    return all(re.search(_HELPLESS, target) for target in re.split(_OR_ANOTHER, sentence))


def does_more_than_damage(action: Action) -> bool:
    rest = _prose(action).partition("hit:")[2]
    for counted in _COUNTED:
        rest = re.sub(counted, "", rest)
    return bool(set(re.findall(r"[a-z]+", rest)) - {"plus", "and"})


def assumed_range(action: Action) -> str:
    """What was taken for the range of an attack whose text leaves it out, if it does."""
    opening = _opening(action)
    if not re.search(r"melee|reach|range", opening):
        return "its text gives no reach or range, so it is taken as melee"
    if "ranged" in opening and not _stated_range(opening):
        return "its text gives no range, so it is taken as {}/{} ft.".format(*_THROWING_RANGE)
    return ""


def _prose(action: Action) -> str:
    plain = re.sub(r"[*_]|</?[a-z]+>", "", action.desc.lower()).replace("\u2019", "'")
    return re.sub(r"\bhit ?:|(?<=\. )hit\.? (?=\d)", "hit:", DASH.sub("-", plain))


def _opening(action: Action) -> str:
    """The text before the effects of a hit."""
    return _prose(action).partition("hit:")[0]


def _bonus(action: Action, prose: str) -> int | None:
    stated = re.search(r"((?:[+-] ?)?\b\d{1,2}) to hit|(?:attack(?: roll)?|to hit): ?([+-] ?\d{1,2})\b", prose)
    if stated and not action.attack_bonus:
        return int((stated[1] or stated[2]).replace(" ", ""))
    # Some files give a bonus of 0 to every action that is no attack.
    return action.attack_bonus or (None if prose else action.attack_bonus)


def _stated_range(opening: str) -> tuple[int, int] | None:
    pair = rf"{_DISTANCE}\.? ?[/-] ?{_DISTANCE}"
    lone = "range" if "melee" in opening else "range|reach"  # a shot's range is sometimes called its reach
    found = re.search(rf"\b(?:{lone})d?(?: of|:)? \(?({pair}|{_DISTANCE})|({pair})", opening)
    return distances.weapon_range(found[1] or found[2]) if found else None


def _ranges(opening: str) -> list[tuple[int, int] | None]:
    stated = _stated_range(opening)
    # A melee attack's reach is sometimes called its range.
    reach_only = stated and stated[0] == stated[1] and "melee" in opening and "reach" not in opening
    if "ranged" not in opening and (not stated or reach_only):
        return [None]
    distance = stated or _THROWING_RANGE
    return [None, distance] if re.search(r"melee|reach \d.* or range", opening) else [distance]


def _listed(part: DamagePart) -> Amount:
    return Amount(parse_dice(part.damage_dice).mean + part.damage_bonus, fold(part.damage_type).rstrip("."))


def _hit(action: Action, stated: list[tuple[Amount, When]], thrown: bool) -> list[Amount]:
    """The damage that no saving throw lessens."""
    always = [amount for amount, when in stated if when is When.ALWAYS]
    # Some monsters list, as if every hit dealt it, damage that the prose gives as an alternative or for later.
    sometimes = {amount.mean for amount, _ in stated} - {amount.mean for amount in always}
    choices = [
        [_listed(part) for part in choice if part.damage_dice and not part.dc and not (thrown and _needs_both(part))]
        for choice in action.damage
    ]
    parts = [
        max(usual) for choice in choices if (usual := [amount for amount in choice if amount.mean not in sometimes])
    ]
    if len(parts) < len(always):
        parts = parts + [amount for amount in always if amount.type not in {part.type for part in parts}]
    for amount, when in stated if parts else ():
        if when is When.THROWN and thrown:
            parts[0] = amount
        elif when is When.TWO_HANDED and not thrown:
            parts[0] = max(parts[0], amount)
    return parts


def _needs_both(part: DamagePart) -> bool:
    return "two hand" in part.notes.lower().replace("-", " ")


def _after_a_save(action: Action, stated: list[tuple[Amount, When]]) -> list[Amount]:
    """The mean of the damage that a saving throw lessens, such as poison."""
    riders = [(amount, when) for amount, when in stated if when in _SHARE_AFTER_A_SAVE] or [
        (_listed(part), When.HALVED_BY_SAVE if part.dc.get("success_type") == "half" else When.FAILED_SAVE)
        for part, *_ in action.damage
        if part.dc and part.damage_dice and (_listed(part), When.OTHERWISE) not in stated
    ]
    return [Amount(amount.mean * _SHARE_AFTER_A_SAVE[when], amount.type) for amount, when in riders]
