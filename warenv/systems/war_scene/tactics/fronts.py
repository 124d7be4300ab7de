"""What the troops near the acting unit can do to each other over the next turns. Only networks read this."""

from typing import Annotated

from warenv.engine.jit import inner_rule, rule
from warenv.engine.records import Array, Record, record, scratch
from warenv.game.geometry import apart
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.attacks import longest_reach
from warenv.systems.war_scene.play.conditions import is_able, is_standing
from warenv.systems.war_scene.state import Battle, Unit
from warenv.systems.war_scene.tactics.nearest import MAX_NEAR
from warenv.systems.war_scene.tactics.outlook import Outlook, lure, softness
from warenv.systems.war_scene.tactics.ratings import full_reach, hp_to_break, pace, shoots
from warenv.systems.war_scene.tactics.rows import Front, Summary


@record
class _Troop(Record):
    x: int
    y: int
    moves_left: int
    pace: int
    reach: int
    long_reach: int
    shoots: bool
    to_act: bool
    power: float
    able: float
    lasts: float  # typical attacks; 0 for a commander, whom his host shields
    lure: float  # the worth of a typical attack on it
    incoming: float


@record
class _Line(Record):
    count: int
    troops: Annotated[Array[_Troop], 2 * (MAX_NEAR + 1)]


_new_line = scratch(_Line)


@rule
def _add_troop(battle: Battle, unit: Unit, body: Unit, line: _Line) -> _Troop:
    troop = line.troops[line.count]
    line.count += 1
    troop.x, troop.y, troop.moves_left, troop.pace = body.x, body.y, body.moves_left, pace(battle, body)
    troop.reach, troop.long_reach, troop.shoots = full_reach(unit), longest_reach(unit), shoots(unit)
    troop.to_act, troop.power, troop.able = unit.action_left, unit.power, is_able(battle, unit)
    troop.lasts = troop.lure = troop.incoming = 0.0
    return troop


@rule
def _enlist(battle: Battle, unit: Unit, line: _Line) -> float:
    """Add a unit and its commander, and return their power."""
    if not is_standing(unit):
        return 0.0
    troop = _add_troop(battle, unit, unit, line)
    troop.lasts = hp_to_break(battle, unit) / (softness(battle, unit) * battle.typical_damage)
    troop.lure = lure(battle, unit)
    if unit.commander == NOBODY:
        return unit.power
    return unit.power + _add_troop(battle, battle.units[unit.commander], unit, line).power


@inner_rule
def _effect(troop: _Troop, away: int) -> float:
    """The effect of an attack across this distance, as a share of a full one."""
    return 0.5 * ((away <= troop.reach) + (away <= max(troop.long_reach, troop.reach)))


@rule
def _bear_on(line: _Line, targets: _Line, scale: float, front: Front) -> None:
    for place in range(line.count):
        troop = line.troops[place]
        now = soon = later = 0.0
        nearest = 1000
        for other in range(targets.count):
            target = targets.troops[other]
            away = apart(target, troop)
            effect = _effect(troop, away - troop.pace) * troop.able
            now = max(now, _effect(troop, away - troop.moves_left) * target.lure)
            soon = max(soon, effect * target.lure)
            later = max(later, _effect(troop, away - 2 * troop.pace) * target.lure)
            nearest = min(nearest, away)
            target.incoming += effect * troop.power
        power = troop.power * scale
        gap = power * min(max(nearest - troop.reach, 0) / max(troop.pace, 1), 8.0) * 0.25
        front.now += power * now * troop.to_act * troop.able
        front.later += power * later
        front.stamina += 0.2 * scale * troop.lasts
        if troop.shoots:
            front.shots, front.shooters_gap = front.shots + power * soon, front.shooters_gap + gap
            front.shooters_room += 0.2 * power * min(nearest, 8)
        else:
            front.blows, front.fighters_gap = front.blows + power * soon, front.fighters_gap + gap
    for other in range(targets.count):
        target = targets.troops[other]
        doomed = 2.0 * scale * target.power * min(target.incoming / (target.lasts + 0.5), 1.5) * (target.lasts > 0)
        front.best_kill, front.targets = max(front.best_kill, doomed), front.targets + 0.5 * doomed


@rule
def summarise_fronts(battle: Battle, body: Unit, outlook: Outlook, summary: Summary) -> None:
    ours, theirs = _new_line(), _new_line()
    ours.count = theirs.count = 0
    power = _enlist(battle, body, ours)
    for place in range(outlook.friends.count):
        power += _enlist(battle, battle.units[outlook.friends.indices[place]], ours)
    for place in range(outlook.foe_count):
        power += _enlist(battle, battle.units[outlook.foes[place].index], theirs)
    _bear_on(ours, theirs, 2.0 / max(power, 0.1), summary.own_front)
    _bear_on(theirs, ours, 2.0 / max(power, 0.1), summary.enemy_front)
    own = summary.own_front.stamina * summary.own.power_share
    enemy = summary.enemy_front.stamina * summary.enemy.power_share
    summary.edge = 2.0 * (own - enemy) / (own + enemy + 0.001)
