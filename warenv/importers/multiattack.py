"""The most that a 5e monster can do with its attacks in one turn."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from warenv.core.errors import InputError
from warenv.core.notation import parse_dice
from warenv.importers.attacks import Attack
from warenv.importers.stat_blocks import Action, Blow, StatBlock

_NUMBER = "one|two|three|four|five|six|seven|eight|nine|ten"
_NUMBERS = {word: count for count, word in enumerate(_NUMBER.split("|"), 1)}


@dataclass(frozen=True)
class Routine:
    """Attacks made in one turn, each with how often it is made."""

    blows: list[tuple[Attack, float]]

    @property
    def damage(self) -> float:
        return sum(attack.damage * count for attack, count in self.blows)

    @property
    def bonus(self) -> int:
        return round(sum(attack.bonus * attack.damage * count for attack, count in self.blows) / self.damage)

    @property
    def main(self) -> Attack:
        return max(self.blows, key=lambda blow: blow[0].damage * blow[1])[0]


def is_multiattack(action: Action) -> bool:
    return "multiattack" in action.name.lower()


def best_routine(block: StatBlock, attacks: list[Attack], ranged: bool) -> Routine | None:
    usable = [attack for attack in attacks if bool(attack.range) == ranged]
    routines = [Routine([(attack, 1)]) for attack in usable]
    for action in filter(is_multiattack, block.actions):
        for blows in action.routines if any(action.routines) else _in_prose(action.desc.lower(), attacks):
            made = [
                (attack, _count(blow.count, block)) for blow in blows if (attack := _attack_in(blow, attacks, usable))
            ]
            routines.append(Routine(made))
    return max((routine for routine in routines if routine.damage), key=_merit, default=None)


def _merit(routine: Routine) -> float:
    """Range counts too, or a gnoll would throw spears and leave its longbow."""
    return routine.damage * math.sqrt(max(routine.main.range[0], 1) if routine.main.range else 1)


def _stem(name: str) -> str:
    """A multiattack may say "Claw" for the action "Claws (Hybrid Form Only)"."""
    return name.lower().partition("(")[0].strip().removesuffix("s")


def _attack_in(blow: Blow, attacks: list[Attack], usable: list[Attack]) -> Attack | None:
    named = [attack for attack in attacks if _stem(attack.name) == _stem(blow.action_name or blow.name)]
    # The blow's type is often wrong, so it decides only for a weapon that can be used either way.
    meant = [attack for attack in named if blow.type == ("ranged" if attack.range else "melee")] or named
    return next((attack for attack in meant if attack in usable), None)


def _count(text: str, block: StatBlock) -> float:
    """A number, a roll, or the hydra's "Number of Heads"."""
    try:
        return max(parse_dice(text).mean, 0)
    except InputError:
        traits = " ".join(trait.desc.lower() for trait in block.special_abilities)
        found = re.search(rf"has ({_NUMBER}) {re.escape(text.lower().rpartition(' ')[2])}", traits)
        return _NUMBERS[found[1]] if found else 1


def _in_prose(prose: str, attacks: list[Attack]) -> Iterator[list[Blow]]:
    """From "one with its bite and two with its claws", "two slam attacks" or "two melee attacks"."""
    stems = "|".join(re.escape(_stem(attack.name)) for attack in attacks)
    for option in re.split(r"\.|\bor\b", prose):
        named = re.findall(
            rf"\b({_NUMBER}) (?:(?:\w+ )?attacks? )?(?:with (?:its|her|his|their) |to )?({stems})", option
        )
        if named:
            yield [Blow(name=name, count=str(_NUMBERS[count])) for count, name in named]
        elif found := re.search(rf"\b({_NUMBER}) (melee |ranged )?(?:weapon )?attacks", option):
            kind, count = (found[2] or "melee").strip(), str(_NUMBERS[found[1]])
            for attack in attacks:
                if bool(attack.range) == (kind == "ranged"):
                    yield [Blow(name=attack.name, count=count, type=kind)]
