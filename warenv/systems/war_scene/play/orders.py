"""Carrying out an order: the answer to each question that the sequence of play asks."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.status import NOBODY, PASS, Result
from warenv.game.victory import check_survivors, declare_winner
from warenv.systems.war_scene.actions import Order, attack_target, kind_of, move_square, special_target, strike_target
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play import sequence
from warenv.systems.war_scene.play.attacks import attack, swing, weapon_for
from warenv.systems.war_scene.play.board import lift, occupant_beside, put
from warenv.systems.war_scene.play.commanders import embed
from warenv.systems.war_scene.play.far_squares import begin_choice, narrow
from warenv.systems.war_scene.play.features import strike, use_feature
from warenv.systems.war_scene.play.heroes import end_finished_duels, join_duel, next_second, resolve_challenge
from warenv.systems.war_scene.play.legal import list_orders
from warenv.systems.war_scene.play.movement import dash, move, spend_action
from warenv.systems.war_scene.play.preparation import BLOCKADE, build, cost_of_work
from warenv.systems.war_scene.play.specials import next_rallied, teleport, use_special
from warenv.systems.war_scene.play.stamina_duels import carry_off_the_spent, pay_die, react, strike_blow
from warenv.systems.war_scene.play.traps import break_free, set_off
from warenv.systems.war_scene.play.turns import finish_unit, first_ready
from warenv.systems.war_scene.rulebook import Effect
from warenv.systems.war_scene.state import Battle, Phase, Place, TrapWindow, Unit


@rule
def _end_unit(battle: Battle, unit: Unit) -> None:
    finish_unit(unit)
    if battle.options.traps_between_units and first_ready(battle, battle.battalions[battle.turn]) != NOBODY:
        sequence.open_trap_window(battle, TrapWindow.BETWEEN_UNITS)
    else:
        sequence.next_unit(battle)


@rule
def _begin_special(battle: Battle, unit: Unit, target: Unit) -> None:
    use_special(battle, unit, target)
    if unit.stats.special.effect == Effect.RALLY:
        sequence.ask_unit(battle, Phase.RALLY, NOBODY)
    elif unit.stats.special.effect == Effect.TELEPORT:
        battle.target = NOBODY if target.index == unit.index else target.index
        begin_choice(battle)
        sequence.ask_unit(battle, Phase.TELEPORT, unit.index)


@rule
def _order_unit(battle: Battle, unit: Unit, action: int) -> None:
    kind = kind_of(action)
    first = battle.battalions[unit.battalion].first
    battle.may_switch = battle.turn_is_fresh = False
    if kind == Order.MOVE:
        x, y = move_square(unit, action)
        move(battle, unit, x, y)
    elif kind == Order.PASS:
        _end_unit(battle, unit)
    elif kind == Order.ATTACK:
        attack(battle, unit, battle.units[attack_target(battle, unit.side, action)])
    elif kind == Order.SELECT:
        battle.active = battle.actor = first + action - Order.SELECT
    elif kind == Order.DASH:
        dash(battle, unit)
    elif kind == Order.FEATURE:
        use_feature(battle, unit)
    elif kind == Order.STRIKE:
        strike(battle, unit, battle.units[strike_target(battle, unit.side, action)])
    elif kind == Order.SPECIAL:
        _begin_special(battle, unit, battle.units[special_target(battle, unit, action)])
    elif kind == Order.CHALLENGE:
        battle.target = occupant_beside(battle, unit.x, unit.y, action - Order.CHALLENGE, unit.side)
        sequence.ask_unit(battle, Phase.PLEDGE, NOBODY)
    elif kind == Order.JOIN:
        join_duel(battle, unit)
    elif kind == Order.CONCEDE:
        declare_winner(battle, 1 - unit.side)
    else:
        spend_action(battle, unit)
        if kind == Order.BREAK_FREE:
            break_free(battle, unit)
        elif kind == Order.SET_OFF:
            sequence.open_trap_window(battle, TrapWindow.ACTION)
        else:
            embed(battle, unit, battle.units[first + action - Order.TRANSFER])
            note(battle, EventKind.TRANSFER, unit.index, unit.host, 0, 0, 0)


@rule
def _order_blow(battle: Battle, action: int) -> None:
    """Carry out the attack or special action of a duellist or a rallied unit."""
    unit = battle.units[battle.actor]
    if kind_of(action) == Order.ATTACK:
        target = battle.units[attack_target(battle, unit.side, action)]
        unit.rallied_in_round = battle.round
        swing(battle, unit, weapon_for(battle, unit, target, False), target)
    else:
        use_special(battle, unit, battle.units[special_target(battle, unit, action)])


@rule
def _order_stamina_duel(battle: Battle, action: int) -> None:
    """A duellist's turn goes on until he passes, or can pay for no more."""
    unit = striker = battle.units[battle.actor]
    if battle.phase == Phase.REACT:
        striker = battle.units[battle.target]
        react(battle, unit, striker, action == Order.FEATURE, action >= Order.ATTACK)
    elif kind_of(action) == Order.ATTACK:
        target = battle.units[attack_target(battle, unit.side, action)]
        if strike_blow(battle, unit, target):
            battle.target = unit.index
            sequence.ask_unit(battle, Phase.REACT, target.index)
            return
    else:
        pay_die(battle, unit)
        _order_blow(battle, action)
    carry_off_the_spent(battle)
    end_finished_duels(battle, 0)
    sequence.ask_unit(battle, Phase.DUEL, striker.index)
    if striker.place != Place.DUELLING:
        sequence.next_blow(battle)


@rule
def _order_rally(battle: Battle, action: int) -> None:
    if action != Order.PASS:
        _order_blow(battle, action)
    sequence.ask_unit(battle, Phase.RALLY, next_rallied(battle, battle.units[battle.active], battle.actor))
    if battle.actor == NOBODY:
        sequence.resume_unit(battle)


@rule
def _order_pledge(battle: Battle, action: int) -> None:
    challenger, target = battle.units[battle.active], battle.units[battle.target]
    if action == Order.JOIN:
        battle.units[battle.actor].pledged = True
    sequence.ask_unit(battle, Phase.PLEDGE, next_second(battle, challenger, target, battle.actor))
    if battle.actor == NOBODY:
        resolve_challenge(battle, challenger, target)
        sequence.resume_unit(battle)


@rule
def _order_trap(battle: Battle, action: int) -> None:
    if action != Order.PASS:
        set_off(battle, battle.traps[battle.subject], max(action - Order.DIRECTION, 0))
        if battle.trap_window == TrapWindow.ACTION:
            sequence.resume_unit(battle)
            return
    sequence.next_trap(battle)


@rule
def _order_teleport(battle: Battle, action: int) -> None:
    unit = battle.units[battle.active]
    if battle.phase == Phase.PASSENGER:
        teleport(battle, unit, NOBODY if action == Order.PASS else battle.target, action - Order.DIRECTION)
    elif action != Order.PASS:
        if narrow(battle, action - Order.PLACE):
            # Without a passenger there is only PASS to answer with, which is to go alone.
            sequence.ask_unit(battle, Phase.PASSENGER, NOBODY if battle.target == NOBODY else unit.index)
        return
    sequence.resume_unit(battle)


@rule
def _order_preparation(battle: Battle, action: int) -> None:
    if battle.phase == Phase.SITE:
        if action != Order.PASS:
            if not narrow(battle, action - Order.PLACE):
                return
            build(battle, battle.agent, battle.subject, battle.landing.x, battle.landing.y)
        sequence.ask_battalion(battle, Phase.PREPARE, battle.agent)
    elif action == Order.PASS:
        sequence.next_builder(battle, battle.agent)
    else:
        battle.subject = BLOCKADE if action == Order.BLOCKADE else action - Order.TRAP
        battle.prep_left -= cost_of_work(battle, battle.subject)
        begin_choice(battle)
        sequence.ask_battalion(battle, Phase.SITE, battle.agent)


@rule
def _order_deployment(battle: Battle, unit: Unit, action: int) -> None:
    if kind_of(action) == Order.TRANSFER:
        embed(battle, unit, battle.units[battle.battalions[unit.battalion].first + action - Order.TRANSFER])
    elif action != Order.PASS:
        if not narrow(battle, action - Order.PLACE):
            return
        lift(battle, unit)
        put(battle, unit, battle.landing.x, battle.landing.y)
    sequence.next_deployment(battle, unit.index)


@rule
def give_order(battle: Battle, action: int) -> None:
    """Carry out a legal order, and play on until there is a choice to make or the battle is over."""
    while True:
        phase = battle.phase
        if phase == Phase.UNIT:
            _order_unit(battle, battle.units[battle.active], action)
        elif phase == Phase.REACT or (phase == Phase.DUEL and battle.options.stamina_duels and action != PASS):
            _order_stamina_duel(battle, action)
        elif phase == Phase.DUEL:
            if action != Order.PASS:
                _order_blow(battle, action)
                end_finished_duels(battle, 0)
            sequence.next_blow(battle)
        elif phase == Phase.TRAP:
            _order_trap(battle, action)
        elif phase == Phase.RALLY:
            _order_rally(battle, action)
        elif phase == Phase.PLEDGE:
            _order_pledge(battle, action)
        elif phase >= Phase.TELEPORT:
            _order_teleport(battle, action)
        elif phase == Phase.PREPARE or phase == Phase.SITE:
            _order_preparation(battle, action)
        else:
            _order_deployment(battle, battle.units[battle.actor], action)

        if battle.duellists > 0:
            end_finished_duels(battle, 0)
        check_survivors(battle)
        if battle.result != Result.ONGOING:
            return
        list_orders(battle)
        # A battle's first question is always put, so that none is over before it has begun.
        if battle.order_count > 1 or (battle.steps == 0 and battle.phase == Phase.UNIT):
            return
        action = PASS
