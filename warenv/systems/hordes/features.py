"""The features of each order and of the position. Elements are tried on other squares, and always put back."""

from typing import Annotated

from warenv.engine.jit import rule
from warenv.engine.records import Array, Floats, Record, record, scratch, viewer
from warenv.game.status import NOBODY
from warenv.systems.hordes.play.arrivals import ambush_side, summoned, summons_pips
from warenv.systems.hordes.play.artefacts import Features, enslaver_of, find_features, may_shift, new_features
from warenv.systems.hordes.play.board import (
    ahead,
    front_foe,
    is_engaged,
    is_general,
    lift,
    occupant,
    picked,
    put,
    span,
    terrain_at,
    type_of,
)
from warenv.systems.hordes.play.factors import distant_factors
from warenv.systems.hordes.play.fights import may_bespell
from warenv.systems.hordes.play.legal import is_target, pips_left
from warenv.systems.hordes.play.movement import (
    Group,
    form_group,
    new_costs,
    new_group,
    overrun_steps,
    pips_for,
    shift_group,
    square_of,
    survey,
)
from warenv.systems.hordes.play.outcomes import verdict
from warenv.systems.hordes.play.sequence import champion_to_ask
from warenv.systems.hordes.play.stakes import loss_by, worth_of
from warenv.systems.hordes.play.victory import chief_of, is_lost
from warenv.systems.hordes.prospects import (
    best_charge,
    best_stand,
    distant_worth,
    melee_worth,
    plain_edge,
    stand_worth,
)
from warenv.systems.hordes.state import (
    BOUND,
    MAX_ELEMENTS,
    MAX_VALIANT,
    Arm,
    Battle,
    Contest,
    Element,
    Order,
    Phase,
    Terrain,
)

_PATIENCE = 7


@record
class OrderFeatures(Record):
    """Gains and losses are in army points, by the fights at the end of this bound."""

    is_pass: float
    is_pick: float
    is_move: float
    is_turn: float
    is_group: float
    is_spell: float
    is_artefact: float
    is_valiant: float
    pips: float
    gain: float
    loss: float
    prospect: float  # of the best charge that it could still make
    brings: float  # the points that arrive

    # Of one element.
    closer: float  # squares gained on the nearest enemy, in threes
    to_prey: float  # and on one that it would beat
    impatience: float  # `closer`, once there has been no fight for a long time
    danger: float  # change in the worst that an enemy within a move would do to it
    general_danger: float
    beside: float  # change in the friends at its sides
    fronts_enemy: float
    bad_going: float  # change in being where it fights badly; or well, if negative
    from_general: float
    raid: float  # change in its threat to the enemy's stronghold
    guard: float  # and in its nearness to those that threaten its own
    hunt: float  # and in the best fight that it could reach, the sooner the better
    threats: float  # change in the free enemies that are within a move
    outreach: float  # and in those that it could reach, and that could not reach it
    support: float  # and in the friends within two squares
    general_loss: float  # `loss`, if it is a general
    picked_worth: float
    picked_speed: float

    # Of its group, if it advances.
    group_closer: float  # summed, in twelves of squares
    group_impatience: float
    group_gain: float
    group_loss: float
    group_in_reach: float  # the share that would stop within an enemy's move without fighting

    # Of a Valiant Action.
    chance: float
    peril: float  # that the champion is taken out
    boldness: float


@record
class Forces(Record):
    strength: float
    spare: float  # the share of its army that it can lose before it breaks
    on_field: float
    engaged: float
    general_lost: float
    general_engaged: float
    hold_threat: float
    melee_gain: float


@record
class Summary(Record):
    in_command: float
    in_element: float
    in_valiant: float
    has_moved: float
    pips: float
    time_left: float
    idle: float
    lead: float  # in points lost
    gap: float
    worth: float
    speed: float
    is_general: float
    own: Forces
    enemy: Forces


@record
class Survey(Record):
    edges: Annotated[Array[float], MAX_ELEMENTS]  # of the element at hand against each enemy
    raids: Annotated[Array[float], MAX_ELEMENTS]  # of each enemy
    grouped: Annotated[Array[int], MAX_ELEMENTS]  # the line of the first order to pick one of the same group


order_at, summary_at, _new_survey = viewer(OrderFeatures), viewer(Summary), scratch(Survey)


@rule
def _nearest(battle: Battle, x: int, y: int) -> tuple[int, int]:
    """The enemy, and how far it is, in half squares."""
    found, least = 0, 1000
    for index in range(battle.side_start[2]):
        enemy = battle.units[index]
        if enemy.side != battle.side and not enemy.out and span(x, y, enemy.x, enemy.y) < least:
            found, least = index, span(x, y, enemy.x, enemy.y)
    return found, least


@rule
def _soon(speed: int, away: int) -> float:
    """1 in contact, and a half at one move's distance."""
    return 1 / (1 + max(away - 2, 0) / (2 * speed + 0.1))


@rule
def _raid(battle: Battle, one: Element, x: int, y: int) -> float:
    kind, fort = type_of(battle, one), battle.units[battle.side_start[2 - one.side] - 1]
    edge = max(kind.factors[0] + is_general(battle, one) - type_of(battle, fort).factors[0] + 5, 0)
    return edge * (edge + 1) / 6 * (kind.arm != Arm.AERIAL) * _soon(kind.speeds[0], span(x, y, fort.x, fort.y))


@rule
def _footing(battle: Battle, one: Element, x: int, y: int, known: Survey, sign: float, row: OrderFeatures) -> None:
    """Add or take away what it means to stand on a square, fights apart."""
    kind, danger, prey, nearest, friends, hunt = type_of(battle, one), 0.0, 100.0, 100, 0, 0.0
    for index in range(battle.side_start[2]):
        enemy = battle.units[index]
        away, theirs = span(x, y, enemy.x, enemy.y), type_of(battle, enemy)
        if enemy.side == one.side and not enemy.out and index != one.index:
            row.support += sign * 0.3 * (away <= 4)
        elif enemy.side != one.side and not enemy.out:
            hunt = max(hunt, known.edges[index] * _soon(kind.speeds[0], away))
            row.guard += sign * known.raids[index] * _soon(kind.speeds[0], away)
            is_free = theirs.arm != Arm.STRONGHOLD and front_foe(battle, enemy) == NOBODY
            row.threats += sign * 0.3 * (is_free and away <= 2 * theirs.speeds[0] + 3)
            row.outreach += sign * 0.3 * (2 * theirs.speeds[0] + 3 < away <= 2 * kind.speeds[0] + 2)
            nearest, prey = min(nearest, away), min(prey, away - 12 * min(known.edges[index], 1.5))
            reaches = theirs.arm != Arm.STRONGHOLD and away <= 2 * theirs.speeds[0] + 3
            danger = max(danger, 0.1 - known.edges[index]) if reaches else danger
    for side in (1, 3):
        near_x, near_y = ahead(x, y, one.facing + side, 1)
        index = occupant(battle, near_x, near_y)
        friends += index != NOBODY and battle.units[index].side == one.side
    general, bad = battle.units[battle.commands[one.command].general], terrain_at(battle, x, y) >= Terrain.ROUGH
    row.closer, row.to_prey = row.closer - sign * nearest / 6, row.to_prey - sign * prey / 6
    row.hunt, row.raid = row.hunt + sign * hunt, row.raid + sign * _raid(battle, one, x, y)
    row.danger, row.beside = row.danger + sign * danger, row.beside + sign * friends
    row.general_danger += sign * is_general(battle, one) * max(1 - nearest / 12, 0.0)
    row.bad_going += sign * (bad * (-0.5 if kind.rough else 1.0) - 0.3 * (terrain_at(battle, x, y) == Terrain.HILL))
    row.from_general += sign * (general.index != one.index) * max(span(x, y, general.x, general.y) - 16, 0) / 8


@rule
def _size_up(battle: Battle, one: Element, known: Survey) -> None:
    for index in range(battle.side_start[2]):
        enemy = battle.units[index]
        if enemy.side != one.side and not enemy.out:
            known.edges[index] = plain_edge(battle, one, enemy)
            known.raids[index] = max(_raid(battle, enemy, enemy.x, enemy.y) - 0.6, 0.0)


@rule
def _all_melees(battle: Battle) -> tuple[float, float]:
    gain = loss = 0.0
    for index in range(battle.side_start[2]):
        if battle.units[index].side != battle.side:
            theirs, own = melee_worth(battle, battle.units[index])
            gain, loss = gain + theirs, loss + own
    return gain, loss


@rule
def _describe_advance(battle: Battle, group: Group, steps: int, summary: Summary, row: OrderFeatures) -> None:
    for sign in (-1, 1):
        for place in range(group.count):
            one = battle.units[group.members[place]]
            enemy, away = _nearest(battle, one.x, one.y)
            row.group_closer -= sign * away / 24
            reached = 3 < away <= 2 * type_of(battle, battle.units[enemy]).speeds[0] + 3
            row.group_in_reach += sign * reached / group.count
        if sign > 0:
            gain, loss = _all_melees(battle)
            row.group_gain, row.group_loss = gain - summary.own.melee_gain, loss - summary.enemy.melee_gain
        shift_group(battle, group, -sign * steps)
    row.is_group, row.group_impatience = 1.0, row.group_closer * (summary.idle >= 1)


@rule
def _describe_element(battle: Battle, one: Element, orders: Floats, summary: Summary) -> None:
    known, window, group, speed = _new_survey(), new_costs(), new_group(), type_of(battle, one).speeds[0]
    x, y, facing, charged, moved = one.x + 0, one.y + 0, one.facing + 0, one.charged, one.moved
    _size_up(battle, one, known)
    survey(battle, one, battle.moves_left, window)
    group.count = 0
    for line in range(battle.playable_count):
        action, row = battle.orders[line], order_at(orders, line)
        if action >= Order.PICK:
            row.is_spell, row.pips = 1.0, battle.options.spell_pips
            row.gain = distant_worth(battle, one, picked(battle, action - Order.PICK), Contest.SPELL)
        elif Order.ADVANCE <= action < Order.MOVE:
            if group.count == 0:
                form_group(battle, one, group)
            _describe_advance(battle, group, action - Order.ADVANCE + 1, summary, row)
            row.pips = group.pips
    pips = 0 if moved else pips_for(battle, one)
    lift(battle, one)
    gain, loss = stand_worth(battle, one, x, y, facing)
    one.moved = True
    charge_gain, charge_loss, goal_x, goal_y = best_charge(battle, one, x, y, 2 * speed * battle.moves_left // BOUND)
    for line in range(battle.playable_count):
        action, row = battle.orders[line], order_at(orders, line)
        one.x, one.y, one.facing = x, y, facing
        if action < Order.OVERRUN:
            turned = (action - Order.FACE + 2 * one.side) & 3 if action else facing
            enemy = battle.units[_nearest(battle, x, y)[0]]
            dx, dy = ahead(0, 0, turned, 1)
            row.fronts_enemy = 2 * (dx * (enemy.x - x) + dy * (enemy.y - y)) / max(span(x, y, enemy.x, enemy.y), 1)
            row.gain, row.loss = stand_worth(battle, one, x, y, turned) if action else (gain, loss)
            row.is_turn, row.pips = action != 0, pips * (action != 0)
            row.gain, row.loss = row.gain - gain, row.loss - loss
        elif action < Order.ADVANCE or Order.MOVE <= action < Order.PICK:
            way = action - Order.OVERRUN + 2 * one.side
            to_x, to_y = (
                square_of(one, action - Order.MOVE)
                if action >= Order.MOVE
                else ahead(x, y, way, overrun_steps(battle, one, way))
            )
            left = battle.moves_left - window.costs[action - Order.MOVE] if action >= Order.MOVE else 0
            _footing(battle, one, x, y, known, -1.0, row)
            _footing(battle, one, to_x, to_y, known, 1.0, row)
            row.gain, row.loss, _ = best_stand(battle, one, to_x, to_y)
            row.gain, row.loss, row.is_move, row.pips = row.gain - gain, row.loss - loss, 1.0, pips
            away = span(to_x, to_y, goal_x, goal_y)
            if goal_x != NOBODY and 0 < away < span(x, y, goal_x, goal_y) and away <= 2 * speed * left // BOUND:
                row.prospect = max(charge_gain - charge_loss - gain + loss - row.gain + row.loss, 0.0)
            row.impatience = row.closer * (summary.idle >= 1)
        row.general_loss = row.loss * is_general(battle, one)
    put(battle, one, x, y)
    one.facing, one.charged, one.moved = facing, charged, moved


@rule
def _describe_pick(battle: Battle, one: Element, line: int, orders: Floats, known: Survey, summary: Summary) -> None:
    """By the best that it could then do: a charge, a spell, a march, or its group's advance."""
    row, group, kind = order_at(orders, line), new_group(), type_of(battle, one)
    x, y, facing, charged = one.x + 0, one.y + 0, one.facing + 0, one.charged
    row.is_pick, row.pips = 1.0, pips_for(battle, one)
    if known.grouped[one.index]:
        first = order_at(orders, known.grouped[one.index])
        row.is_group, row.group_closer, row.group_impatience = (
            first.is_group,
            first.group_closer,
            first.group_impatience,
        )
        row.group_gain, row.group_loss, row.group_in_reach = first.group_gain, first.group_loss, first.group_in_reach
    else:
        form_group(battle, one, group)
        if group.reach and group.pips <= pips_left(battle):
            _describe_advance(battle, group, group.reach, summary, row)
            for place in range(group.count):
                known.grouped[group.members[place]] = line
    enemy, away = _nearest(battle, x, y)
    row.closer = min(2 * kind.speeds[0], max(away - 2 * kind.speeds[0] - 2, 0), 8) / 6
    row.impatience, row.general_danger = row.closer * (summary.idle >= 1), is_general(battle, one)
    dx, dy = ahead(0, 0, facing, 1)
    row.fronts_enemy = 2 * (dx * (battle.units[enemy].x - x) + dy * (battle.units[enemy].y - y)) / max(away, 1)
    if away <= 2 * max(kind.speeds[0], type_of(battle, battle.units[enemy]).speeds[0]) + 3:
        row.danger = max(-plain_edge(battle, one, battle.units[enemy]), 0.0)
        lift(battle, one)
        gain, loss = stand_worth(battle, one, x, y, facing)
        charge_gain, charge_loss, goal_x, _ = best_charge(battle, one, x, y, 2 * kind.speeds[0])
        if goal_x != NOBODY and charge_gain - charge_loss > gain - loss:
            row.gain, row.loss = charge_gain - gain, charge_loss - loss
        put(battle, one, x, y)
        one.facing, one.charged = facing, charged
    fort, stride = battle.units[battle.side_start[2 - one.side] - 1], kind.speeds[0]
    row.raid = _raid(battle, one, x + min(max(fort.x - x, -stride), stride), y) - _raid(battle, one, x, y)
    row.general_loss, row.picked_worth, row.picked_speed = row.loss * is_general(battle, one), kind.cost / 4, stride / 5
    row.hunt = plain_edge(battle, one, battle.units[enemy]) * _soon(stride, away)
    row.guard = max(_raid(battle, battle.units[enemy], battle.units[enemy].x, battle.units[enemy].y) - 0.6, 0.0)
    row.guard *= _soon(stride, away)
    for index in range(
        battle.side_start[2] if kind.spells > 0 and battle.options.spell_pips <= pips_left(battle) else 0
    ):
        if may_bespell(battle, one, battle.units[index]):
            row.prospect = max(row.prospect, distant_worth(battle, one, battle.units[index], Contest.SPELL))


@rule
def _target_worth(battle: Battle, phase: int, target: Element) -> float:
    if phase == Phase.HAMMER:
        return worth_of(battle, target)
    if phase == Phase.TALISMAN:
        caster = battle.units[enslaver_of(battle, target)]
        own, theirs = distant_factors(battle, caster, target, Contest.SPELL, 0, False)
        return (worth_of(battle, target) + type_of(battle, target).cost) * min(
            max(0.42 + 0.15 * (own - theirs), 0.0), 1.0
        )
    lurker = battle.units[summoned(battle, Order.LURKER)]
    side, x, y, place = ambush_side(battle, lurker, target), lurker.x + 0, lurker.y + 0, lurker.place + 0
    facing, charged, (near_x, near_y) = lurker.facing + 0, lurker.charged, ahead(target.x, target.y, side, 1)
    gain, loss = stand_worth(battle, lurker, near_x, near_y, (side + 2) & 3)
    lurker.x, lurker.y, lurker.out, lurker.place, lurker.facing, lurker.charged = x, y, True, place, facing, charged
    return gain - loss + 0.3


@rule
def _horn_worth(battle: Battle, found: Features, number: int, direction: int) -> float:
    """By the elements that it would bring bad going or a hill under, or take it from."""
    worth, terrain = 0.0, battle.terrain[found.squares[found.starts[number]]]
    for place in range(found.starts[number], found.starts[number + 1]):
        for moved in range(2):
            square = found.squares[place]
            x, y = ahead(square % battle.width, square // battle.width, direction, moved * battle.options.horn_shift)
            if occupant(battle, x, y) != NOBODY:
                one = battle.units[occupant(battle, x, y)]
                harm = -0.5 if terrain == Terrain.HILL else 0.0 if type_of(battle, one).rough else 1.0
                worth += (
                    harm
                    * (2 * moved - 1)
                    * (-1 if one.side == battle.side else 1)
                    * (0.4 if is_engaged(battle, one) else 0.1)
                )
    return worth


@rule
def _best_horn(battle: Battle, found: Features, first: int, end: int) -> float:
    best = 0.0
    for choice in range(4 * first, 4 * end):
        if may_shift(battle, found, choice // 4, choice % 4):
            best = max(best, _horn_worth(battle, found, choice // 4, choice % 4))
    return best


@rule
def _describe_horn(battle: Battle, action: int, row: OrderFeatures) -> None:
    found = new_features()
    find_features(battle, found)
    row.is_artefact, row.pips = 1.0, 1.0
    if action == Order.HORN:
        row.gain = _best_horn(battle, found, 0, found.count)
    elif action >= Order.PICK:
        row.gain = _best_horn(battle, found, action - Order.PICK, action - Order.PICK + 1)
    else:
        row.gain = _horn_worth(battle, found, found.numbers[battle.subject] - 1, action - Order.FACE + 2 * battle.side)


@rule
def _describe_summons(battle: Battle, action: int, row: OrderFeatures) -> None:
    if action <= Order.UNSPELL:
        one = battle.units[summoned(battle, action)]
        row.pips, row.brings = summons_pips(battle, one, action), worth_of(battle, one) * (action != Order.LURKER)
    else:
        row.is_artefact, row.pips = (
            1.0,
            battle.options.hammer_pips if action == Order.HAMMER else battle.options.spell_pips,
        )
    if action == Order.LURKER or action >= Order.TALISMAN:
        phase = Phase.LURKER.value if action == Order.LURKER else action - Order.TALISMAN + Phase.TALISMAN
        row.gain = -5.0
        for index in range(battle.side_start[2]):
            if is_target(battle, phase, battle.units[index]):
                row.gain = max(row.gain, _target_worth(battle, phase, battle.units[index]))


@rule
def _worth_with_die(battle: Battle, which: int, die: int) -> float:
    fight = battle.fight
    own, theirs = die + fight.factors[which], fight.dice[1 - which] + fight.factors[1 - which]
    gain = loss_by(battle, battle.units[fight.elements[1 - which]], verdict(battle, 1 - which, theirs, own), False)
    return gain - loss_by(battle, battle.units[fight.elements[which]], verdict(battle, which, own, theirs), False)


@rule
def _describe_valiant(battle: Battle, orders: Floats) -> None:
    which, hope = champion_to_ask(battle), 0.0
    one = battle.units[battle.fight.elements[which]]
    character = battle.characters[one.character]
    for die in range(1, 7):
        hope += (_worth_with_die(battle, which, die) - _worth_with_die(battle, which, battle.fight.dice[which])) / 6
    for line in range(1, battle.playable_count):
        row, modifier = order_at(orders, line), battle.orders[line] - Order.VALIANT - MAX_VALIANT
        row.is_valiant, row.boldness = 1.0, -modifier / 10
        row.chance, row.peril = min(max(character.level - modifier, 0), 20) / 20, min(max(7 - modifier, 0), 20) / 20
        row.gain, row.loss = row.chance * hope, row.peril * worth_of(battle, one) * character.is_element


@rule
def _pool(battle: Battle, side: int, forces: Forces) -> None:
    total, chief, fort = (
        max(battle.totals[side], 1),
        chief_of(battle, side),
        battle.units[battle.side_start[side + 1] - 1],
    )
    forces.strength, forces.spare = battle.strength[side], 1 - 2 * battle.losses[side] / total
    forces.general_lost, forces.general_engaged = is_lost(chief), not chief.out and is_engaged(battle, chief)
    for index in range(battle.side_start[2]):
        one = battle.units[index]
        if not one.out and one.side == side:
            forces.on_field += type_of(battle, one).cost / 24
            forces.engaged += is_engaged(battle, one) / 6
        elif not one.out:
            forces.hold_threat += max(1 - span(one.x, one.y, fort.x, fort.y) / 12, 0.0)


@rule
def describe(battle: Battle, orders: Floats, summary: Summary) -> None:
    phase, side = battle.phase, battle.side
    summary.in_command, summary.in_element, summary.in_valiant = (
        phase == Phase.COMMAND,
        phase == Phase.ELEMENT,
        phase == Phase.VALIANT,
    )
    summary.pips, summary.time_left = (
        pips_left(battle) / 3 * (side == battle.active),
        min(battle.round_limit - battle.round, 30) / 15,
    )
    summary.lead = (battle.losses[1 - side] - battle.losses[side]) / 12
    summary.idle = min((battle.round - battle.last_blood) / _PATIENCE, 2) * (summary.lead <= 0)
    _pool(battle, side, summary.own)
    _pool(battle, 1 - side, summary.enemy)
    summary.own.melee_gain, summary.enemy.melee_gain = _all_melees(battle)
    one = chief_of(battle, side) if battle.actor == NOBODY else battle.units[battle.actor]
    summary.gap, summary.worth = min(_nearest(battle, one.x, one.y)[1], 48) / 12, worth_of(battle, one) / 4
    summary.speed, summary.is_general = type_of(battle, one).speeds[0] / 4, is_general(battle, one)
    summary.has_moved, order_at(orders, 0).is_pass = phase == Phase.ELEMENT and one.moved, 1.0
    if phase == Phase.ELEMENT:
        _describe_element(battle, battle.units[battle.subject], orders, summary)
    elif phase == Phase.VALIANT:
        _describe_valiant(battle, orders)
    known = _new_survey()
    for index in range(battle.side_start[2]):
        known.grouped[index] = 0
    for line in range(1, 0 if phase == Phase.ELEMENT or phase == Phase.VALIANT else battle.playable_count):
        action, row = battle.orders[line], order_at(orders, line)
        if phase >= Phase.FEATURE or action == Order.HORN:
            _describe_horn(battle, action, row)
        elif action < Order.PICK:
            _describe_summons(battle, action, row)
        elif phase == Phase.COMMAND:
            _describe_pick(battle, picked(battle, action - Order.PICK), line, orders, known, summary)
        else:
            row.brings, row.gain = 3.0, _target_worth(battle, phase, picked(battle, action - Order.PICK))
