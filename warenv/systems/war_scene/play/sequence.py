"""The sequence of play: whom to ask next, and about what.

Each function moves to the next question. A question put to NOBODY can only be passed, which the engine does at once,
and so play runs on without recursion.
"""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY
from warenv.game.victory import declare_winner
from warenv.systems.war_scene.play.far_squares import begin_choice
from warenv.systems.war_scene.play.heroes import end_finished_duels, is_war_frozen, next_duellist
from warenv.systems.war_scene.play.stamina_duels import catch_breath
from warenv.systems.war_scene.play.traps import expire_traps, may_release, may_set_off
from warenv.systems.war_scene.play.turns import close_turn, first_ready, open_turn, roll_initiative
from warenv.systems.war_scene.play.victory import winner_on_time
from warenv.systems.war_scene.state import Battle, Phase, Role, TrapWindow


@rule
def ask_battalion(battle: Battle, phase: int, battalion: int) -> None:
    battle.phase, battle.actor = phase, NOBODY
    battle.agent, battle.side = battalion, battle.battalions[battalion].side


@rule
def ask_unit(battle: Battle, phase: int, index: int) -> None:
    ask_battalion(battle, phase, battle.turn if index == NOBODY else battle.units[index].battalion)
    battle.actor = index


@rule
def resume_unit(battle: Battle) -> None:
    ask_unit(battle, Phase.UNIT, battle.active)


@rule
def open_trap_window(battle: Battle, window: int) -> None:
    battle.trap_window, battle.subject = window, 0
    ask_unit(battle, Phase.TRAP, NOBODY)


@rule
def next_turn(battle: Battle) -> None:
    round_number = (battle.clock + 1) // battle.battalion_count
    if round_number > battle.round_limit:
        declare_winner(battle, winner_on_time(battle))
        return
    battle.clock += 1
    battle.round = round_number
    battle.turn = battle.turn_order[battle.clock % battle.battalion_count]
    expire_traps(battle)
    if battle.battalions[battle.turn].hp > 0:
        open_trap_window(battle, TrapWindow.TURN)
    else:
        after_turn(battle)


@rule
def after_turn(battle: Battle) -> None:
    ends_round = battle.battalions[battle.turn].turn_place == battle.battalion_count - 1
    battle.duel_rounds_left = battle.options.duel_rounds if ends_round else 0
    ask_unit(battle, Phase.DUEL, NOBODY)


@rule
def next_unit(battle: Battle) -> None:
    """Put forward the battalion's next unit, which its owner may still exchange for another, or end its turn."""
    battalion = battle.battalions[battle.turn]
    battle.active, battle.may_switch = first_ready(battle, battalion), True
    if battle.active == NOBODY:
        close_turn(battle, battalion)
        after_turn(battle)
    else:
        resume_unit(battle)


@rule
def next_blow(battle: Battle) -> None:
    """Go on with the duel rounds that are due, and then with the war."""
    if battle.actor == NOBODY and not (battle.duellists > 0 and (battle.duel_rounds_left > 0 or is_war_frozen(battle))):
        next_turn(battle)
        return
    ask_unit(battle, Phase.DUEL, next_duellist(battle, battle.actor))
    if battle.actor == NOBODY:
        battle.duel_rounds_left -= 1
        catch_breath(battle)
        end_finished_duels(battle, 1)
    else:
        battle.units[battle.actor].wind.spent = 0


@rule
def _asking_order(battle: Battle, number: int) -> int:
    return battle.battalions[battle.traps[number].owner].turn_place * 256 + number if number else 0


@rule
def next_trap(battle: Battle) -> None:
    """Ask about the next trap that could be set off now, in its owners' initiative order, or close the window."""
    by_action = battle.trap_window == TrapWindow.ACTION
    last, found = _asking_order(battle, battle.subject), 0
    for number in range(1, battle.trap_count + 1):
        order = _asking_order(battle, number)
        if order > last and (found == 0 or order < _asking_order(battle, found)):
            open_now = (
                may_release(battle, number, battle.units[battle.active]) if by_action else may_set_off(battle, number)
            )
            found = number if open_now else found
    battle.subject = found
    if found != 0:
        ask_battalion(battle, Phase.TRAP, battle.turn if by_action else battle.traps[found].owner)
    elif by_action:
        resume_unit(battle)
    else:
        if battle.trap_window == TrapWindow.TURN:
            open_turn(battle, battle.battalions[battle.turn])
        next_unit(battle)


@rule
def next_deployment(battle: Battle, after: int) -> None:
    """Ask where the next unit or commander starts, one side after the other, or begin the battle."""
    if battle.deploys_first != NOBODY:
        start, count = battle.side_start[battle.deploys_first], battle.side_start[2]
        for step in range(0 if after == NOBODY else (after - start) % count + 1, count):
            unit = battle.units[(start + step) % count]
            if not unit.fixed:
                begin_choice(battle)
                ask_unit(battle, Phase.DEPLOY if unit.role == Role.TROOPS else Phase.HOST, unit.index)
                return
    roll_initiative(battle)
    battle.clock = battle.first_round * battle.battalion_count - 1
    next_turn(battle)


@rule
def next_builder(battle: Battle, after: int) -> None:
    """Let the next defending battalion spend what is left of the preparation time, or go on to deployment."""
    for number in range(after + 1, battle.battalion_count):
        if battle.battalions[number].side == battle.defender and battle.prep_left > 0:
            ask_battalion(battle, Phase.PREPARE, number)
            return
    battle.prep_left = 0
    next_deployment(battle, NOBODY)
