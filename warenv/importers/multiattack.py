"""The most that a 5e monster can do with its attacks in one turn."""

import math
from collections import defaultdict
from dataclasses import dataclass

from warenv.core.errors import InputError
from warenv.importers.attack_index import AttackIndex, Choice, Multiattack, Plan, of_kind
from warenv.importers.attacks import Attack
from warenv.importers.multiattack_prose import parse_prose
from warenv.importers.stat_blocks import Action, Blow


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


def read_multiattack(action: Action, attack_index: AttackIndex) -> Multiattack:
    """Parse a multiattack's data or, where that falls short, its text. Raises `InputError` if neither is clear."""
    parses, faults = [], []
    for read in (_parse_data, parse_prose) if any(action.routines) else (parse_prose,):
        try:
            parses.append(read(action, attack_index))
        except InputError as fault:
            faults.append(fault)
    if not parses:
        raise faults[0]
    return min(parses, key=lambda parse: len(parse.lacking))


def _parse_data(action: Action, attack_index: AttackIndex) -> Multiattack:
    named = [blow for blows in action.routines for blow in blows if blow.type not in ("ability", "magic")]
    return Multiattack(
        [[_choice(blow, attack_index) for blow in blows] for blows in action.routines],
        [name for blow in named if attack_index.called(name := blow.action_name or blow.name) is None],
    )


def _choice(blow: Blow, attack_index: AttackIndex) -> Choice:
    named = attack_index.called(blow.action_name or blow.name)
    # The blow's type is often wrong, so it decides only for a weapon that can be used either way.
    return Choice(attack_index.count(blow.count), of_kind(named, blow.type) or named) if named else Choice(0, ())


def best_routine(plans: list[Plan], attacks: list[Attack], kind: str) -> Routine | None:
    """The best melee or ranged turn, which may be a single attack."""
    singles = [[Choice(1, (attack,))] for attack in attacks]
    routines = (_best_of(plan, kind) for plan in singles + plans)
    return max((routine for routine in routines if routine.damage), key=_merit, default=None)


def _best_of(plan: Plan, kind: str) -> Routine:
    made: dict[Attack, float] = defaultdict(float)
    for times, offered in plan:
        if times and (usable := of_kind(offered, kind)):
            made[max(usable, key=lambda attack: _merit(Routine([(attack, 1)])))] += times
    return Routine(list(made.items()))


def _merit(routine: Routine) -> float:
    """How good a turn is. Range counts too, or a gnoll would throw spears and leave its longbow."""
    return routine.damage * math.sqrt(max(routine.main.range[0], 1) if routine.main.range else 1)
