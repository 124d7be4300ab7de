"""A unit's statistics from a sheet's row, as given, or from one creature, by our house rule."""

import math

from warenv.core.files import Table
from warenv.core.notation import Notation
from warenv.importers.monsters import Creature
from warenv.importers.multiattack import Routine
from warenv.importers.report import Omission
from warenv.importers.rows import SheetUnit
from warenv.importers.units import SourceUnit
from warenv.systems.war_scene.files.rules_file import MAGICAL, PHYSICAL
from warenv.systems.war_scene.rulebook import FEET_PER_SQUARE

# A unit is many weak creatures or a few strong ones, so its numbers grow as the square root of one creature's. The
# factors put a foot soldier (11 hp, 1d8+1 a turn, a shortbow's 80/320 feet) beside the built-in units.
_HP, _DAMAGE, _RANGE = 12, 5, 16
_TURNS_A_ROUND = 2  # a round of war lasts 12 seconds
_MEAN_DAMAGE_A_DIE = 6  # so a quarter of the damage is flat, as in the fighters' 2d8+3


def statistics_of(given: SourceUnit) -> tuple[Table, list[Omission]]:
    """A unit's table in a rules file, and what was dropped to make it."""
    speed, flying, dropped = _movement(given.speeds)
    if isinstance(given, SheetUnit):
        weapon = _weapon(given.bonus, given.damage.roll, given.damage.type, list(given.range or ()))
        table = {"hp": given.hp, "ac": given.ac, "speed": speed, **weapon}
        table |= {} if given.cost is None else {"cost": given.cost}
    else:
        table = _band_of(given, speed)
    return {"name": given.name, **table} | ({"flying": True} if flying else {}), given.dropped + dropped


def _movement(speeds: dict[str, int]) -> tuple[int, bool, list[Omission]]:
    """A unit has one speed. It flies if it can, and a shark comes ashore."""
    gaits = {gait: feet for gait, feet in speeds.items() if feet}
    used = next((gait for gait in ("fly", "walk", *gaits) if gait in gaits), "walk")
    dropped = [Omission(f"{gait} speed", "a unit has one speed") for gait in gaits if gait != used]
    if used not in ("fly", "walk"):
        dropped.append(Omission(f"moving only by {used}", f"the unit walks at its {used} speed"))
    return gaits.get(used, 0), used == "fly", dropped


def _weapon(bonus: int, damage: Notation, kind: str, distances: list[int]) -> Table:
    typed = {"type": kind} if kind in PHYSICAL + MAGICAL else {}
    weapon = {"bonus": bonus, "damage": str(damage), **typed}
    return {"ranged": weapon | {"range": distances}} if distances else {"melee": weapon}


def _band_of(creature: Creature, speed: int) -> Table:
    hp = round(_HP * math.sqrt(creature.hp))
    table = {"hp": hp, "ac": creature.ac, "speed": _whole_squares(_TURNS_A_ROUND * speed)}
    for routine in filter(None, (creature.melee, creature.ranged)):
        table |= _massed(routine)
    return table


def _massed(routine: Routine) -> Table:
    mean = _DAMAGE * math.sqrt(routine.damage)
    dice = max(round(mean / _MEAN_DAMAGE_A_DIE), 1)
    distances = sorted(_whole_squares(_RANGE * math.sqrt(feet)) for feet in routine.main.range or ())
    return _weapon(routine.bonus, Notation(dice, 8, round(mean - 4.5 * dice)), routine.main.type, distances)


def _whole_squares(feet: float) -> int:
    """A distance in feet, rounded to whole squares. Any distance at all is at least one square."""
    return FEET_PER_SQUARE * max(math.floor(feet / FEET_PER_SQUARE + 0.5), feet > 0)
