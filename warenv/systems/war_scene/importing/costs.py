"""An estimate of a unit's points, on the scale of the `tuned` preset."""

import math

from warenv.core.limits import MAX_STAT
from warenv.systems.war_scene.files.encode_rules import squares
from warenv.systems.war_scene.files.rules_file import MeleeTable, RangedTable, UnitTable

_USUAL_BONUS, _USUAL_AC = 5, 15
_FURTHEST = 20  # squares; more reach than this adds little on a usual map
# These two are fitted to the costs of the four basic units in `tuned`.
_STANDING, _DIVISOR = 2, 22
# By the square law this would be 0.5, but in matches at equal points a few strong units then beat many weak ones.
_POWER = 0.6


def estimate_cost(unit: UnitTable) -> int:
    worth = max((_worth(unit, weapon) for weapon in (unit.melee, unit.ranged) if weapon), default=0)
    return min(max(round(worth), 1), MAX_STAT)


def _chance(bonus: int, ac: int) -> float:
    return min(max((21 + bonus - ac) / 20, 0.05), 0.95)


def _worth(unit: UnitTable, weapon: MeleeTable | RangedTable) -> float:
    toughness = unit.hp / _chance(_USUAL_BONUS, unit.ac)
    harm = max(weapon.damage.mean, 0) * _chance(weapon.bonus, _USUAL_AC)
    threat = squares(unit.speed) + squares(weapon.range[0]) + (isinstance(weapon, MeleeTable) and weapon.charge)
    return math.pow(toughness * harm, _POWER) * (_STANDING + min(threat, _FURTHEST)) / _DIVISOR
