"""A 5e monster's attacks, under the names by which its multiattack may call them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from warenv.core.errors import InputError
from warenv.core.notation import parse_dice
from warenv.importers.attacks import Attack
from warenv.importers.stat_blocks import StatBlock, is_multiattack

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: count for count, word in enumerate(_NUMBER_WORDS.split(), 1)}
_NO_NAME = "a an and any attack each form in it its melee of on or ranged spell target the to use weapon with"
_IRREGULAR = {"feet": "foot", "teeth": "tooth", "staves": "staff"}


class Choice(NamedTuple):
    """Some of a turn's attacks, each of which may be any of `attacks`."""

    times: float
    attacks: tuple[Attack, ...]


Plan = list[Choice]
"""One way to take a multiattack."""


class Multiattack(NamedTuple):
    """What a multiattack says."""

    plans: list[Plan]
    lacking: list[str]
    """The weapons that the multiattack names and the monster does not have."""


def words_of(name: str) -> tuple[str, ...]:
    """A name without its plurals and remarks: a multiattack may say "claw" for "Claws (Hybrid Form Only)"."""
    return tuple(map(stem, re.findall(r"[^\W\d_]+", name.lower().partition("(")[0])))


def stem(word: str) -> str:
    """A form that a word and its plural share."""
    return re.sub("i$", "y", re.sub("v$", "f", _IRREGULAR.get(word, word).rstrip("es"))) or word


class AttackIndex:
    def __init__(self, block: StatBlock, attacks: list[Attack]) -> None:
        self.block, self.attacks = block, attacks
        actions = [action.name for action in block.actions if not is_multiattack(action.name)]
        self.names: dict[tuple[str, ...], tuple[Attack, ...]] = {}
        """The attacks that some words stand for; none if they name another action or a trait."""
        # Each kind of name gives way to the next: traits, a word of an action's name, an action's whole name.
        for trait in block.special_abilities:
            self.names[words_of(trait.name)] = ()
        for word in {word for name in actions for word in words_of(name)}:
            self.names[word,] = tuple(attack for attack in attacks if word in words_of(attack.name))
        for words in map(words_of, actions):
            self.names[words] = tuple(attack for attack in attacks if words_of(attack.name) == words)
        for word in words_of(f"{_NO_NAME} {_NUMBER_WORDS}"):
            self.names.pop((word,), None)

    def called(self, name: str) -> tuple[Attack, ...] | None:
        """The attacks of this name, or None if the monster has nothing so called."""
        words = words_of(name)
        exact = tuple(attack for attack in self.attacks if words_of(attack.name) == words)
        return exact or next((self.names[key] for key in (words, words[-1:], words[:1]) if key in self.names), None)

    def count(self, text: str) -> float:
        """A number, a roll, or the hydra's "Number of Heads"."""
        text = text.lower()
        if re.search(r"\d", text):
            return max(parse_dice(text).mean, 0)
        traits = " ".join(trait.desc.lower() for trait in self.block.special_abilities)
        part = re.escape(text.rpartition(" ")[2].removesuffix("s"))
        found = re.search(rf"\b(?:has|with) ({'|'.join(NUMBERS)}|\d\d?) {part}", traits)
        number = text if text in NUMBERS or not found else found[1]
        if number not in NUMBERS and not number.isdecimal():
            raise InputError(f"it does not say how many {text!r} is")
        return NUMBERS.get(number) or int(number)


def of_kind(attacks: Iterable[Attack], kind: str) -> tuple[Attack, ...]:
    """The melee or the ranged attacks, or all of them for any other `kind`."""
    return tuple(attack for attack in attacks if kind not in ("melee", "ranged") or attack.kind == kind)
