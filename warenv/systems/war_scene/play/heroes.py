"""The Battle of Heroes: the challenge, joining, the order of blows, and the return to the war."""

from warenv.engine.dice import below, roll_die
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.geometry import apart
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.attacks import attack, attack_refusal, roll_with_weapon, weapon_for
from warenv.systems.war_scene.play.board import put_anywhere_near
from warenv.systems.war_scene.play.casualties import detach, remove
from warenv.systems.war_scene.play.commanders import embed
from warenv.systems.war_scene.play.conditions import is_able, is_standing
from warenv.systems.war_scene.refusals import Refusal
from warenv.systems.war_scene.state import Battle, Place, Role, Unit


@rule
def challenge_refusal(battle: Battle, unit: Unit, target: Unit) -> int:
    if unit.commander == NOBODY or target.commander == NOBODY or target.side == unit.side:
        return Refusal.NO_COMMANDER
    return Refusal.OUT_OF_RANGE if apart(unit, target) != 1 else attack_refusal(battle, unit, target, False)


@rule
def next_second(battle: Battle, challenger: Unit, target: Unit, after: int) -> int:
    """The next allied host that may join a challenge, or NOBODY."""
    for index in range(max(after + 1, battle.side_start[challenger.side]), battle.side_start[challenger.side + 1]):
        ally = battle.units[index]
        may_join = index != challenger.index and is_able(battle, ally)
        if may_join and challenge_refusal(battle, ally, target) == Refusal.NONE:
            return index
    return NOBODY


@rule
def enter_duel(battle: Battle, commander: Unit, duel: int, rounds_fought: int) -> None:
    detach(battle, commander)
    commander.place, commander.duel, commander.duel_rounds = Place.DUELLING, duel, rounds_fought
    # The d20, then a roll-off for ties, and last the index so that no two are equal.
    face = roll_die(battle.dice, 20)
    rank = face * 1024 + below(battle.dice, 1024)
    commander.duel_initiative = rank * 1024 + commander.index
    commander.wind.dice, commander.wind.spent = commander.wind.most, 0
    battle.duellists += 1
    note(battle, EventKind.DUEL_JOINED, commander.index, NOBODY, face, 0, 0)


@rule
def resolve_challenge(battle: Battle, challenger: Unit, target: Unit) -> None:
    """The pledged allies roll, without damage, and the challenger attacks. One hit brings in them all."""
    rival, champion = battle.units[target.commander], challenger.commander
    first, end = battle.side_start[challenger.side], battle.side_start[challenger.side + 1]
    opened = False
    for index in range(first, end):
        ally = battle.units[index]
        if ally.pledged:
            opened |= roll_with_weapon(battle, ally, weapon_for(battle, ally, target, False), target) > 0
    opened |= attack(battle, challenger, target)
    opened &= rival.place <= Place.HOSTED and battle.units[champion].place <= Place.HOSTED
    if opened:
        battle.duels_opened += 1
        enter_duel(battle, battle.units[champion], battle.duels_opened, 0)
        enter_duel(battle, rival, battle.duels_opened, 0)
    for index in range(first, end):
        ally = battle.units[index]
        if ally.pledged and opened:
            enter_duel(battle, battle.units[ally.commander], battle.duels_opened, 0)
        ally.pledged = False


@rule
def duellist_of(battle: Battle, battalion: int) -> int:
    """A battalion's commander if he is in a duel, or NOBODY."""
    index = battle.battalions[battalion].commander
    return index if index != NOBODY and battle.units[index].place == Place.DUELLING else NOBODY


@rule
def duellist_beside(battle: Battle, commander: Unit) -> int:
    """Someone in a duel that this commander is near enough to join, or NOBODY. A duel stays where it began."""
    if battle.duellists > 0 and commander.role == Role.COMMANDER:
        for battalion in range(battle.battalion_count):
            index = duellist_of(battle, battalion)
            if index != NOBODY and apart(commander, battle.units[index]) <= 1:
                return index
    return NOBODY


@rule
def join_duel(battle: Battle, commander: Unit) -> None:
    duellist = battle.units[duellist_beside(battle, commander)]
    commander.action_left = False
    enter_duel(battle, commander, duellist.duel, duellist.duel_rounds)


@rule
def next_duellist(battle: Battle, after: int) -> int:
    """Who strikes next in this duel round, or NOBODY. Separate duels run side by side."""
    ceiling = battle.units[after].duel_initiative if after != NOBODY else 1 << 30
    best, best_initiative = NOBODY, -1
    for battalion in range(battle.battalion_count):
        index = duellist_of(battle, battalion)
        if index != NOBODY and best_initiative < battle.units[index].duel_initiative < ceiling:
            best, best_initiative = index, battle.units[index].duel_initiative
    return best


@rule
def _has_rival(battle: Battle, commander: Unit) -> bool:
    for battalion in range(battle.battalion_count):
        index = duellist_of(battle, battalion)
        if index != NOBODY:
            other = battle.units[index]
            if other.side != commander.side and other.duel == commander.duel:
                return True
    return False


@rule
def _leave_duel(battle: Battle, commander: Unit) -> None:
    if commander.host != NOBODY and is_standing(battle.units[commander.host]):
        embed(battle, commander, battle.units[commander.host])
    elif not put_anywhere_near(battle, commander, commander.x, commander.y):
        remove(battle, commander, Place.FLED)
        return
    battle.duellists -= 1
    note(battle, EventKind.DUEL_LEFT, commander.index, NOBODY, 0, 0, 0)


@rule
def end_finished_duels(battle: Battle, rounds_passed: int) -> None:
    """Send back the commanders whose duel has no enemy left in it, or has run to its limit."""
    for battalion in range(battle.battalion_count):
        index = duellist_of(battle, battalion)
        if index != NOBODY:
            commander = battle.units[index]
            commander.duel_rounds += rounds_passed
            if commander.duel_rounds >= battle.options.duel_round_limit or not _has_rival(battle, commander):
                _leave_duel(battle, commander)


@rule
def is_war_frozen(battle: Battle) -> bool:
    """Whether `duel_freezes_war` is on, and every commander that a side has left is in a duel."""
    if not battle.options.duel_freezes_war or battle.duellists == 0:
        return False
    at_large = 0
    for number in range(battle.battalion_count):
        battalion = battle.battalions[number]
        if battalion.commander != NOBODY and battle.units[battalion.commander].place <= Place.HOSTED:
            at_large |= 1 << battalion.side
    return at_large != 3
