"""The scripted generals. Each is a style: a set of weights on the features of orders."""

from warenv.engine.jit import inner_rule, rule
from warenv.engine.records import Floats, Record, record, viewer
from warenv.systems.war_scene.actions import Order, kind_of
from warenv.systems.war_scene.state import Battle, Phase
from warenv.systems.war_scene.tactics.rows import OrderFeatures, Summary, order_at, summary_at


@record
class Manner(Record):
    """How a unit weighs a square. Shooters and close-combat units each have their own."""

    advance: float  # for each turn of walking saved
    advance_if_outshot: float
    caution: float  # against all that could attack it there
    caution_if_hurt: float
    melee_caution: float
    first_blow: float  # against giving an enemy its only target
    keep_away: float
    cohesion: float
    company: float
    crowding: float  # against each enemy beside it
    hit_and_run: float  # for movement left over after attacking


@record
class Style(Record):
    eager: float  # 1 to take the best attack at hand before anything else
    patience: float  # tens of quiet rounds until it throws caution away
    hold: float  # the share of its urge to advance that it drops while time is on its side
    damage: float
    disarm: float
    kill: float
    hunt_shooters: float
    hunt_leaders: float
    cover: float
    stun: float
    rage: float
    heal: float
    rally: float
    teleport: float
    bless: float
    feature_thrift: float  # the least benefit worth the battalion's feature
    trap_thrift: float
    transfer_thrift: float
    transfer_to_fight: float
    boldness: float  # added to its edge in a duel
    close: Manner
    shooter: Manner


style_at = viewer(Style)

_NEVER = -1e6
_SLIGHT = 0.001


@rule
def _attack_value(style: Style, row: OrderFeatures) -> float:
    hunt = style.hunt_shooters * row.target_shoots + style.hunt_leaders * row.target_leads
    return row.damage * (style.damage + hunt) + style.disarm * row.disarm + style.kill * row.kill * row.target_power


@rule
def _wariness(style: Style, summary: Summary) -> float:
    """How careful the script is, from 1 down to 0. One that time does not favour must close in sooner or later."""
    if summary.wins_on_time > 0:
        return 1.0
    return min(max(min(2.0 - 2.0 * summary.idle / style.patience, 4.0 * summary.time_left - 0.5), 0.0), 1.0)


@inner_rule
def _footing_value(style: Style, summary: Summary, wariness: float, row: OrderFeatures) -> float:
    manner = style.shooter if summary.shoots > 0 else style.close
    urge = max(manner.advance + manner.advance_if_outshot * summary.enemy.shot_share, 0.0)
    if summary.may_wait > 0:
        urge *= 1.0 - style.hold
    danger = (manner.caution + manner.caution_if_hurt * max(1.0 - summary.hp, 0.0)) * row.threat
    danger += manner.melee_caution * row.melee_threat + manner.first_blow * row.exposure
    danger += manner.crowding * row.enemies_beside - manner.keep_away * row.nearest
    shelter = style.cover * row.cover + manner.company * row.friends_beside - manner.cohesion * row.stray
    # Objectives only decide a battle that runs out of time, so they draw a unit when it has just time to get there.
    pull = 2.0 if summary.objective_gap + 3.0 >= 40.0 * summary.time_left else 0.0
    value = wariness * (shelter - danger) - (urge + 0.3 * (1.0 - wariness)) * row.gap - pull * row.objective_gap
    # When the only way on is through a known trap, it is taken once patience runs out.
    return value - (0.02 + 1.5 * wariness) * (row.hazard + row.backfire) - 2 * _SLIGHT


@rule
def _special_value(style: Style, summary: Summary, row: OrderFeatures) -> float:
    weight = style.stun * summary.can_stun + style.rage * summary.can_rage + style.heal * summary.can_heal
    weight += style.rally * summary.can_rally + style.teleport * summary.can_teleport + style.bless * summary.can_bless
    return weight * row.benefit - row.backfire - 2 * _SLIGHT


@rule
def _deed_value(style: Style, summary: Summary, kind: int, row: OrderFeatures) -> float:
    """The worth of an order that leaves the unit where it is. Passing is worth 0."""
    if kind == Order.ATTACK:
        return _attack_value(style, row) + 0.2 * row.benefit
    if kind == Order.CHALLENGE:
        return _attack_value(style, row) + row.benefit + style.boldness
    if kind == Order.SPECIAL:
        return _special_value(style, summary, row)
    if kind == Order.TRANSFER:
        return row.benefit + style.transfer_to_fight * row.chance - style.transfer_thrift
    if kind == Order.SET_OFF or (kind == Order.DIRECTION and row.is_trap > 0):
        return row.damage + row.benefit - row.backfire - style.trap_thrift
    if kind == Order.STRIKE:
        return 100.0 + row.disarm
    if kind == Order.DASH:
        return _SLIGHT if summary.moves_left == 0 else _NEVER
    return _NEVER if kind == Order.SELECT or kind == Order.FEATURE else row.benefit


@rule
def _choose_answer(battle: Battle, style: Style, summary: Summary, orders: Floats, scores: Floats) -> int:
    """Choose the answer to any question but a unit's own turn. What has been paid for is always placed."""
    paid = battle.phase == Phase.SITE or Phase.TELEPORT <= battle.phase <= Phase.PASSENGER
    # Once a cell is chosen its best square is no worse, so a deployment that is begun is finished.
    best, best_value = 0, _NEVER if paid else 0.5 if battle.phase == Phase.DEPLOY else 0.0
    for place in range(1, battle.playable_count):
        kind, row = kind_of(battle.orders[place]), order_at(orders, place)
        value = row.benefit if battle.phase == Phase.REACT else _deed_value(style, summary, kind, row)
        value -= row.backfire * (summary.in_duel > 0)
        scores[place] = value
        if value > best_value:
            best, best_value = place, value
    return best


@rule
def _choose_for_unit(battle: Battle, style: Style, summary: Summary, orders: Floats, scores: Floats) -> int:
    wariness = _wariness(style, summary)
    retreat = (style.shooter if summary.shoots > 0 else style.close).hit_and_run * battle.options.split_moves
    deed = move = feature = switch = 0
    deed_value, move_value, best_footing, urgency = 0.0, _NEVER, 0.0, 0.05
    attack, attack_damage = 0, 0.0
    for place in range(1, battle.playable_count):
        kind, row = kind_of(battle.orders[place]), order_at(orders, place)
        if kind == Order.MOVE:
            footing = _footing_value(style, summary, wariness, row)
            best_footing = max(best_footing, footing)
            value = footing + _attack_value(style, row) + retreat * row.moves_after * (row.damage > 0)
            scores[place] = value
            if value > move_value:
                move, move_value = place, value
        elif kind == Order.SELECT:
            scores[place] = _NEVER
            if row.benefit > urgency:
                switch, urgency = place, row.benefit
        elif kind == Order.FEATURE:
            scores[place] = row.benefit + summary.best_attack
            # The last units to act have nobody to save the feature for.
            feature = place if row.benefit > style.feature_thrift * max(summary.still_to_act - 0.34, 0.0) else 0
        else:
            scores[place] = value = _deed_value(style, summary, kind, row)
            if value > deed_value:
                deed, deed_value = place, value
            # Of equal attacks, the better deed: a challenge, or the one on a weaker unit.
            if row.is_attack > 0 and row.damage > 0 and row.damage + 1e-5 * value > attack_damage:
                attack, attack_damage = place, row.damage + 1e-5 * value
    if style.eager > 0 and attack:
        return feature if feature else attack
    if switch:
        return switch
    # A deed done first leaves the whole move for afterwards.
    if move_value > deed_value + (best_footing if deed_value > _SLIGHT else 0.0):
        return feature if feature and summary.action_left == 0 and summary.can_hide == 0 else move
    dashes = kind_of(battle.orders[deed]) == Order.DASH
    return feature if feature and not dashes else deed


@rule
def choose_by_style(battle: Battle, weights: Floats, orders: Floats, summaries: Floats, scores: Floats) -> int:
    """The place of the chosen order among those described. `scores` gets the rough worth of each."""
    scores[0] = 0.0
    style, summary = style_at(weights, 0), summary_at(summaries, 0)
    if battle.phase == Phase.UNIT:
        return _choose_for_unit(battle, style, summary, orders, scores)
    return _choose_answer(battle, style, summary, orders, scores)
