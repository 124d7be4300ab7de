"""Which armies are legal, and drawing one from the seed."""

from enum import IntEnum

from warenv.engine.dice import Dice, below
from warenv.engine.jit import rule
from warenv.systems.war_scene.rulebook import Army, Faction, Rulebook

_SWEEPS = 8


class ArmyFault(IntEnum):
    NONE = 0
    TOO_MANY_SPECIAL_UNITS = 1
    PAST_A_CAP = 2
    TOO_MANY_POINTS = 3


@rule
def army_fault(rules: Rulebook, army: Army) -> int:
    specials = points = 0
    for place in range(army.count):
        kind = rules.unit_types[army.kinds[place]]
        specials += kind.is_special
        points += kind.cost
        if kind.cap < army.count:
            alike = 0
            for other in range(army.count):
                alike += army.kinds[other] == army.kinds[place]
            if alike > kind.cap:
                return ArmyFault.PAST_A_CAP
    if (specials - 1) * rules.options.units_per_special >= army.count:
        return ArmyFault.TOO_MANY_SPECIAL_UNITS
    if 0 < rules.options.points_per_unit * army.count < points:
        return ArmyFault.TOO_MANY_POINTS
    return ArmyFault.NONE


@rule
def draw_army(dice: Dice, rules: Rulebook, faction: Faction, army: Army) -> None:
    """Fill `army`, whose count is set, with a legal army of the faction.

    It starts from the cheapest and tries random exchanges, keeping the legal ones. That tends to an even draw among
    legal army lists, and needs no retries however tight the points are.
    """
    for place in range(army.count):
        army.kinds[place] = faction.cheapest[army.count - 1].kinds[place]
    for _ in range(_SWEEPS):
        for place in range(army.count):
            before = army.kinds[place]
            army.kinds[place] = faction.roster[below(dice, faction.roster_count)]
            if army_fault(rules, army) != ArmyFault.NONE:
                army.kinds[place] = before
    for place in range(1, army.count):
        other = below(dice, place + 1)
        army.kinds[place], army.kinds[other] = army.kinds[other], army.kinds[place]
