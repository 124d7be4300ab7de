"""Who fights whom at the end of a bound: spells, then shooting, then close combat."""

from warenv.engine.dice import roll_die
from warenv.engine.jit import rule
from warenv.game.events import note, note_more
from warenv.game.rosters.records import ATTACKS, count_use
from warenv.game.status import NOBODY
from warenv.systems.hordes.play.board import ahead, crosses, is_within, occupant
from warenv.systems.hordes.play.factors import assailant, can_answer_spell, direction_to, distant_factors, melee_factor
from warenv.systems.hordes.play.troops import front_foe, is_engaged, type_of
from warenv.systems.hordes.state import Arm, Battle, Contest, Element, EventKind, Terrain

ENSLAVES = 1 << 8
"""Added to a caster's aim when it uses the Talisman."""

_SCREENS = 1 << Terrain.WOODS | 1 << Terrain.IMPASSABLE


@rule
def may_bespell(battle: Battle, one: Element, target: Element) -> bool:
    in_range = is_within(one, target, type_of(battle, one).spells) and not target.out
    return in_range and target.side != one.side and type_of(battle, target).arm != Arm.STRONGHOLD


@rule
def mark_of(battle: Battle, one: Element) -> int:
    """What an element shoots at: the nearest free enemy in plain sight, ahead or one file aside; or NOBODY."""
    kind = type_of(battle, one)
    unready = kind.must_stand and (one.moved or one.side != battle.active)
    if kind.shoots == 0 or one.out or unready or is_engaged(battle, one):
        return NOBODY
    for steps in range(1, kind.shoots + 1):
        for aside in (0, 1, -1):
            x, y = ahead(one.x, one.y, one.facing, steps)
            x, y = ahead(x, y, one.facing + 1, aside)
            if occupant(battle, x, y) != NOBODY:
                target = battle.units[occupant(battle, x, y)]
                fair = target.side != one.side and type_of(battle, target).arm != Arm.STRONGHOLD
                if fair and not is_engaged(battle, target) and not crosses(battle, one, target, _SCREENS, True):
                    return target.index + 0
    return NOBODY


@rule
def _roll(battle: Battle, contest: int, one: Element, foe: Element, own: int, theirs: int, at_risk: bool) -> None:
    fight = battle.fight
    fight.contest, fight.at_risk, fight.asked, fight.enslaves = contest, at_risk, 0, False
    for which in range(2):
        fight.elements[which], fight.factors[which] = (foe.index, theirs) if which else (one.index, own)
        fight.dice[which], fight.tried[which], fight.modifiers[which] = roll_die(battle.dice, 6), 0, 0
    note_more(battle, EventKind.ROLL, one.index, foe.index, contest, fight.dice[0], own, fight.dice[1], theirs)
    count_use(one, ATTACKS)


@rule
def _next_spell(battle: Battle) -> bool:
    """Roll the next spell, if there is one. Further casters at the same target only help."""
    for one in battle.units[: battle.side_start[2]]:
        aim, one.aim = one.aim + 0, NOBODY
        if aim != NOBODY and not one.out and may_bespell(battle, one, battle.units[aim % ENSLAVES]):
            target, helpers, enslaves = battle.units[aim % ENSLAVES], 0, aim >= ENSLAVES
            for helper in battle.units[one.index + 1 : battle.side_start[2]]:
                if helper.aim != NOBODY and helper.aim % ENSLAVES == target.index:
                    helpers, enslaves, helper.aim = helpers + 1, enslaves or helper.aim >= ENSLAVES, NOBODY
            answers = can_answer_spell(battle, target)
            own, theirs = distant_factors(battle, one, target, Contest.SPELL, helpers, answers)
            _roll(battle, Contest.SPELL, one, target, own, theirs, answers)
            battle.fight.enslaves = enslaves
            return True
    return False


@rule
def _next_shot(battle: Battle) -> bool:
    """Roll the next shot, if any, the active side's first. A target that shoots back does so with the same roll."""
    count = battle.side_start[2]
    for step in range(count):
        one = battle.units[(battle.side_start[battle.active] + step) % count]
        if not one.has_shot and mark_of(battle, one) != NOBODY:
            target, helpers, one.has_shot = battle.units[mark_of(battle, one)], 0, True
            for helper in battle.units[:count]:
                if not helper.has_shot and mark_of(battle, helper) == target.index:
                    helpers, helper.has_shot = helpers + 1, True
            answers = not target.has_shot and mark_of(battle, target) == one.index
            target.has_shot = target.has_shot or answers
            own, theirs = distant_factors(battle, one, target, Contest.SHOT, helpers, answers)
            _roll(battle, Contest.SHOT, one, target, own, theirs, answers)
            return True
    return False


@rule
def turn_to_face(battle: Battle) -> None:
    """After the moves, an element that is touched only in the flank or rear turns to its attacker."""
    for one in battle.units[: battle.side_start[2]]:
        is_touched = not one.out and is_engaged(battle, one)
        if is_touched and front_foe(battle, one) == NOBODY and type_of(battle, one).arm != Arm.STRONGHOLD:
            foe = assailant(battle, one)
            if foe != NOBODY:
                one.facing = direction_to(one, battle.units[foe])
                note(battle, EventKind.MOVE, one.index, NOBODY, one.x, one.y, one.facing)


@rule
def _next_melee(battle: Battle) -> bool:
    for one in battle.units[: battle.side_start[2]]:
        foe_index = NOBODY if one.out or one.has_fought else front_foe(battle, one)
        if foe_index != NOBODY:
            foe = battle.units[foe_index]
            is_fort = type_of(battle, foe).arm == Arm.STRONGHOLD
            mutual = front_foe(battle, foe) == one.index and one.side == battle.active
            if (assailant(battle, foe) == one.index if is_fort else mutual) and not foe.has_fought:
                one.has_fought = foe.has_fought = True
                own, theirs = melee_factor(battle, one, foe), melee_factor(battle, foe, one)
                _roll(battle, Contest.MELEE, one, foe, own, theirs, True)
                return True
    return False


@rule
def next_fight(battle: Battle) -> bool:
    """Roll the next fight's dice, and return whether there was one."""
    if _next_spell(battle) or _next_shot(battle):
        return True
    for one in battle.units[: battle.side_start[2]]:
        one.has_shot = True
    return _next_melee(battle)
