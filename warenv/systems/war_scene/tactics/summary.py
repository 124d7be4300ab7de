"""The position as a whole, pooled over its units."""

from warenv.engine.jit import inner_rule, rule
from warenv.game.geometry import apart
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.conditions import is_helpless, is_standing, members_end
from warenv.systems.war_scene.play.features import feature_of, has_feature_left
from warenv.systems.war_scene.play.victory import winner_on_time
from warenv.systems.war_scene.rulebook import MELEE, Effect
from warenv.systems.war_scene.state import Battle, Phase, Place, Role, Unit
from warenv.systems.war_scene.tactics.ratings import full_reach, hp_to_break, pace, shoots, striking_distance
from warenv.systems.war_scene.tactics.rows import Forces, Summary


@inner_rule
def is_anyone_within(battle: Battle, unit: Unit, reach: int, first: int, end: int) -> bool:
    found = False
    for index in range(first, end):
        found |= (battle.units[index].place == Place.FIELD) & (apart(unit, battle.units[index]) <= reach)
    return found


@rule
def _is_under_threat(battle: Battle) -> bool:
    """Whether an enemy could reach the acting battalion in one turn."""
    battalion, found = battle.battalions[battle.agent], False
    for index in range(battle.side_start[1 - battle.side], battle.side_start[2 - battle.side]):
        enemy = battle.units[index]
        if is_standing(enemy) and not found:
            found = is_anyone_within(battle, enemy, striking_distance(battle, enemy), battalion.first, battalion.end)
    return found


@rule
def _pool(battle: Battle, side: int, forces: Forces) -> None:
    """Sum up one side. `summarise_sides` then turns the totals into shares."""
    count = hp = speed = reach = commanders = 0
    power = shot = helpless = commander_health = 0.0
    for index in range(battle.side_start[side], battle.side_start[side + 1]):
        unit = battle.units[index]
        if is_standing(unit):
            count, hp, power = count + 1, hp + hp_to_break(battle, unit), power + unit.power
            speed, reach, shot = speed + unit.stats.speed, reach + full_reach(unit), shot + unit.power * shoots(unit)
            helpless += unit.power * is_helpless(battle, unit)
        elif unit.role == Role.COMMANDER:
            commanders += 1
            commander_health += unit.hp / unit.stats.hp * (unit.place <= Place.DUELLING)
    forces.strength, forces.commander_health = battle.strength[side], commander_health / max(commanders, 1)
    forces.unit_share, forces.hp_share, forces.power_share, forces.shot_share = count, hp, power, shot
    power = max(power, 0.001)
    forces.shooting, forces.helpless = shot / power, helpless / power
    forces.mean_speed, forces.mean_range = 0.5 * speed / max(count, 1), 0.2 * reach / max(count, 1)


@rule
def _shares(own: float, enemy: float) -> tuple[float, float]:
    share = (own + 0.001) / (own + enemy + 0.002)
    return share, 1.0 - share


@rule
def summarise_sides(battle: Battle, summary: Summary) -> None:
    own, enemy = summary.own, summary.enemy
    _pool(battle, battle.side, own)
    _pool(battle, 1 - battle.side, enemy)
    own.unit_share, enemy.unit_share = _shares(own.unit_share, enemy.unit_share)
    own.hp_share, enemy.hp_share = _shares(own.hp_share, enemy.hp_share)
    own.power_share, enemy.power_share = _shares(own.power_share, enemy.power_share)
    own.shot_share, enemy.shot_share = _shares(own.shot_share, enemy.shot_share)

    summary.in_turn, summary.in_duel = battle.phase == Phase.UNIT, battle.phase in (Phase.DUEL, Phase.REACT)
    summary.in_preparation = battle.round == 0
    battalion, waiting = battle.battalions[battle.agent], 0
    for index in range(battalion.first, members_end(battalion)):
        waiting += battle.units[index].ready and battle.units[index].place <= Place.HOSTED
    summary.still_to_act = waiting / (members_end(battalion) - battalion.first)
    summary.time_left = min(battle.round_limit - battle.round, 40) / 40
    summary.idle = min(battle.round - battle.last_blood_round, 20) / 10
    winner = winner_on_time(battle)
    summary.wins_on_time = (winner == battle.side) - (winner == 1 - battle.side)
    summary.may_wait = winner == battle.side and not _is_under_threat(battle)
    summary.prep_left = min(battle.prep_left, 40) / 10 if battle.side == battle.defender else 0.0


@rule
def summarise_unit(battle: Battle, unit: Unit, summary: Summary) -> None:
    summary.power, summary.health = unit.power, unit.hp / unit.stats.hp
    summary.hp = hp_to_break(battle, unit) / battle.typical_hp
    summary.speed, summary.reach = 0.5 * pace(battle, unit), 0.2 * full_reach(unit)
    summary.shoots, summary.fights = shoots(unit), unit.stats.weapons[MELEE].long_reach > 0
    summary.flying, summary.is_commander = unit.stats.flying, unit.role == Role.COMMANDER
    summary.is_host, summary.moves_left = unit.commander != NOBODY, 0.5 * (unit.moves_left + unit.free_step)
    summary.action_left, summary.feature_left = unit.action_left, has_feature_left(battle, unit)

    special, feature = unit.stats.special.effect, feature_of(battle, unit).effect
    summary.can_stun, summary.can_rage = special == Effect.STUN, special == Effect.RAGE
    summary.can_heal, summary.can_rally = special == Effect.HEAL, special == Effect.RALLY
    summary.can_teleport, summary.can_bless = special == Effect.TELEPORT, special == Effect.BLESS
    summary.can_hide, summary.can_bond = feature == Effect.HIDE, feature == Effect.BOND
    summary.can_focus, summary.can_strike = feature == Effect.FOCUS, feature == Effect.STRIKE
    summary.can_roar = feature == Effect.ROAR
