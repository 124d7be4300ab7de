"""A bound: each command's pips and orders, and then the fights."""

from warenv.engine.dice import roll_die
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.rosters.records import TURNS, count_use, waits
from warenv.game.status import NOBODY, PASS
from warenv.systems.hordes.measures import BOUND, MAX_VALIANT
from warenv.systems.hordes.play import artefacts, movement
from warenv.systems.hordes.play.arrivals import ambush, bring_allies, summon, summoned, summons_pips
from warenv.systems.hordes.play.board import ahead, shift
from warenv.systems.hordes.play.champions import may_be_valiant, try_valiant
from warenv.systems.hordes.play.fights import ENSLAVES, next_fight, turn_to_face
from warenv.systems.hordes.play.legal import list_orders
from warenv.systems.hordes.play.outcomes import end_fight, suffer
from warenv.systems.hordes.play.stakes import note_luck
from warenv.systems.hordes.play.troops import picked, type_of
from warenv.systems.hordes.play.victory import judge, update_strength
from warenv.systems.hordes.state import Arrival, Artefact, Battle, Element, EventKind, Order, Outcome, Phase


@rule
def ask(battle: Battle, phase: int, command: int, actor: int) -> None:
    battle.phase, battle.agent, battle.side, battle.actor = phase, command, battle.commands[command].side, actor


@rule
def _pay(battle: Battle, pips: int) -> None:
    battle.commands[battle.commanding].pips -= pips


@rule
def _roll_pips(battle: Battle, number: int) -> None:
    """Roll a command's pips. On a 1 its gods leave. Allies yet to come need a high roll, which their coming uses up."""
    command, face = battle.commands[number], roll_die(battle.dice, 6)
    note(battle, EventKind.PIPS, NOBODY, NOBODY, number, face, 0)
    command.pips, command.horn_sounded = face * command.present, False
    if not command.present and face >= battle.options.ally_roll:
        bring_allies(battle, number)
    for one in battle.units[: battle.side_start[2] if face == 1 else 0]:
        if one.command == number and not one.out and type_of(battle, one).arrival == Arrival.GOD:
            suffer(battle, one, Outcome.QUIT, False, 0)


@rule
def _next_command(battle: Battle, after: int) -> bool:
    for number in range(after + 1, battle.command_count):
        if battle.commands[number].side == battle.active:
            battle.commanding = number
            _roll_pips(battle, number)
            ask(battle, Phase.COMMAND, number, NOBODY)
            return True
    return False


@rule
def open_bound(battle: Battle) -> None:
    battle.active, battle.clock = battle.first_side ^ (battle.clock & 1), battle.clock + 1
    battle.round = (battle.clock + 1) // 2
    for one in battle.units[: battle.side_start[2]]:
        one.done = one.moved = one.charged = one.has_shot = one.has_fought = False
    _next_command(battle, NOBODY)


@rule
def champion_to_ask(battle: Battle) -> int:
    """Which of the fight's two elements has the next say: the one whose bound it is first."""
    return (battle.fight.asked + (battle.units[battle.fight.elements[0]].side != battle.active)) & 1


@rule
def _fight_on(battle: Battle, is_rolled: bool) -> None:
    """Settle fights until a champion has a choice to make, or the next bound has begun."""
    while is_rolled or next_fight(battle):
        if not is_rolled:
            note_luck(battle)
        while battle.fight.asked < 2:
            one = battle.units[battle.fight.elements[champion_to_ask(battle)]]
            if may_be_valiant(battle, one):
                ask(battle, Phase.VALIANT, one.command, one.index)
                return
            battle.fight.asked += 1
        end_fight(battle)
        is_rolled = False
    judge(battle, battle.clock >= 2 * battle.round_limit)
    if not battle.result:
        open_bound(battle)


@rule
def _order_command(battle: Battle, action: int) -> None:
    """An order that needs a target is paid for at once, so that none can be taken back for ever."""
    if action == PASS:
        battle.commands[battle.commanding].pips = 0
        if not _next_command(battle, battle.commanding):
            turn_to_face(battle)
            _fight_on(battle, False)
    elif action >= Order.PICK:
        battle.subject, battle.moves_left = picked(battle, action - Order.PICK).index, BOUND
        ask(battle, Phase.ELEMENT, battle.commanding, battle.subject)
    elif action == Order.HORN:
        battle.commands[battle.commanding].horn_sounded, battle.phase = True, Phase.FEATURE.value
    elif action == Order.HAMMER:
        _pay(battle, battle.options.hammer_pips)
        battle.phase = Phase.HAMMER.value
    elif action == Order.TALISMAN:
        artefacts.use_up(battle, Artefact.TALISMAN)
        battle.phase = Phase.TALISMAN.value
    else:
        _pay(battle, summons_pips(battle, battle.units[summoned(battle, action)], action))
        if action == Order.LURKER:
            battle.phase = Phase.LURKER.value
        else:
            summon(battle, action)


@rule
def _cast(battle: Battle, one: Element, aim: int) -> None:
    _pay(battle, artefacts.spell_pips(battle, one))
    one.aim, one.done = aim, True


@rule
def _order_element(battle: Battle, one: Element, action: int) -> bool:
    """Give an element an order, and return whether it may take more. Turning ends a move, and a pass costs no pips."""
    if action >= Order.PICK:
        _cast(battle, one, picked(battle, action - Order.PICK).index)
    elif Order.ADVANCE <= action < Order.MOVE:
        group = movement.new_group()
        movement.form_group(battle, one, group)
        _pay(battle, group.pips)
        movement.shift_group(battle, group, action - Order.ADVANCE + 1)
        for place in range(group.count):
            battle.units[group.members[place]].moved = True
            movement.finish_move(battle, battle.units[group.members[place]])
    elif action != PASS:
        _pay(battle, 0 if one.moved else movement.pips_for(battle, one))
        one.moved, direction = True, (action - Order.FACE + 2 * one.side) & 3
        if action >= Order.MOVE:
            movement.move(battle, one, action - Order.MOVE)
            return True
        if action >= Order.OVERRUN:
            x, y = ahead(one.x, one.y, direction, movement.overrun_steps(battle, one, direction))
            shift(battle, one, x, y)
            battle.moves_left = 0
            return True
        one.facing = direction
    if not one.done:
        movement.finish_move(battle, one)
    count_use(one, TURNS)
    return False


@rule
def _order_horn(battle: Battle, action: int) -> None:
    found = artefacts.new_features()
    artefacts.find_features(battle, found)
    if battle.phase == Phase.FEATURE:
        battle.subject, battle.phase = found.squares[found.starts[action - Order.PICK]], Phase.HORN.value
    else:
        _pay(battle, 1)
        artefacts.shift_feature(battle, found, found.numbers[battle.subject] - 1, action - Order.FACE + 2 * battle.side)


@rule
def _order_target(battle: Battle, target: Element) -> None:
    if battle.phase == Phase.LURKER:
        ambush(battle, battle.units[summoned(battle, Order.LURKER)], target)
    elif battle.phase == Phase.HAMMER:
        artefacts.hammer(battle, target)
    else:
        _cast(battle, battle.units[artefacts.enslaver_of(battle, target)], target.index + ENSLAVES)


@rule
def give_order(battle: Battle, action: int) -> None:
    only_moves = True
    while True:
        phase = battle.phase
        only_moves &= phase == Phase.ELEMENT or (phase == Phase.COMMAND and action >= Order.PICK)
        if phase == Phase.COMMAND:
            _order_command(battle, action)
        elif phase == Phase.VALIANT:
            if action != PASS:
                try_valiant(battle, champion_to_ask(battle), action - Order.VALIANT - MAX_VALIANT)
            battle.fight.asked += 1
            _fight_on(battle, True)
        elif phase >= Phase.FEATURE and action != PASS:
            _order_horn(battle, action)
        elif phase != Phase.ELEMENT or not _order_element(battle, battle.units[battle.subject], action):
            if Phase.LURKER <= phase <= Phase.HAMMER and action != PASS:
                _order_target(battle, picked(battle, action - Order.PICK))
            ask(battle, Phase.COMMAND, battle.commanding, NOBODY)
        if not battle.result:
            list_orders(battle)
        if waits(battle):
            if not only_moves:
                update_strength(battle)
            return
        action = PASS
