"""The damage that the prose of a 5e attack states, and when each part of it is dealt."""

import re
from enum import Enum, auto
from typing import NamedTuple

from warenv.core.notation import parse_dice

_DICE = r"\d{0,4}d\d{1,4}(?: ?[+-] ?\d{1,4})?"
AMOUNT = (
    r"(?<![\w+-])(?<!\d [+-] )"
    rf"(?:(?:\d{{1,4}} ?)?\((?P<roll>\d*d\d[^()]{{0,30}})\)|(?P<bare>{_DICE}|\d{{1,4}}(?= (?!damage)[a-z]+ )))"
    r"(?: points? of)?(?: (?:non)?magical)?(?: (?P<type>[a-z]+)(?:(?:, [a-z]+){0,9},? or [a-z]+)?)? damage"
)
TWO_HANDS = r" (?:if|when) (?:[a-z]+ ){0,4}(?:two|both)[ -]hand(?:s|ed)(?: to make a melee attack)?"
_AT_RANGE = r" (?:at range|(?:if|when) thrown|(?:if|when) used at range|(?:[a-z]+ ){1,4}a ranged attack)"
_LATER = r" (?:at the (?:start|end|beginning)|every|each|per|for (?:each|every))\b"
_CONDITION = r"\b(?:if|when|whenever|while|until|unless|against|at the (?:start|end|beginning))\b"
_ON_FAILURE = r"(?:saving throw|save)\b.*\b(?:or|taking)\b|\bfail(?:s|ed|ure)\b"
_ADDED = r"(?:\bplus|\band|\+|\bextra|\badditional|\b(?:also|and the target|and it) takes) $"
_CONTEXT = 300  # characters either side of an amount, so that an endless sentence is still read quickly


class Amount(NamedTuple):
    mean: float
    type: str


class When(Enum):
    ALWAYS = auto()
    TWO_HANDED = auto()
    THROWN = auto()
    FAILED_SAVE = auto()
    HALVED_BY_SAVE = auto()
    OTHERWISE = auto()
    """The damage is dealt later, or only in some circumstance."""


def stated_damage(prose: str) -> list[tuple[Amount, When]]:
    """Each amount of damage in an action's lower-case text, in order."""
    effects = prose.partition("hit:")[2] or prose
    stated: list[tuple[Amount, When]] = []
    for found in re.finditer(AMOUNT, effects):
        amount = Amount(parse_dice(found["roll"] or found["bare"]).mean, found["type"] or "")
        before = effects[: found.start()][-_CONTEXT:].rpartition(". ")[2]
        after = effects[found.end() :][:_CONTEXT]
        stated.append((amount, _when(before, after, stated[-1][1] if stated else None)))
    return stated


def _when(before: str, after: str, previous: When | None) -> When:
    """When an amount is dealt. `before` is its sentence up to it, and `previous` the answer for the last amount."""
    ongoing = re.match(_LATER, after) or re.search(_LATER, f" {before}")
    if not ongoing and (re.search(_ON_FAILURE, before) or re.match(r" on a fail", after)):
        halved = re.search(r"\bhalf (?:as much|damage|the damage|that)", " ".join(after.split(". ")[:2]))
        return When.HALVED_BY_SAVE if halved else When.FAILED_SAVE
    if previous is None:
        return When.ALWAYS
    if re.match(TWO_HANDS, after):
        return When.TWO_HANDED
    if re.match(_AT_RANGE, after):
        return When.THROWN
    # What follows an alternative belongs to it, unless a comma closes the alternative first.
    of_alternative = previous is not When.ALWAYS and "damage" in before and not re.search(r", [a-z+]+ $", before)
    lead = re.sub(TWO_HANDS, "", before.rpartition("damage")[2])
    conditional = re.match(rf" {_CONDITION}", after) or re.search(_CONDITION, lead)
    if ongoing or of_alternative or conditional or not re.search(_ADDED, before):
        return When.OTHERWISE
    return When.ALWAYS
