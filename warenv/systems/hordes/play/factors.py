"""What each side adds to its die, and what losing means for each type."""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY
from warenv.systems.hordes.play.board import ahead, crosses, in_bad_going, is_within, occupant, terrain_at
from warenv.systems.hordes.play.troops import front_foe, is_general, is_pressed_from, neighbour, type_of
from warenv.systems.hordes.state import Arm, Arrival, Battle, Contest, Element, Outcome, Terrain


@rule
def base_factor(battle: Battle, one: Element, foe: Element) -> int:
    return type_of(battle, one).factors[int(Arm.MOUNTED <= type_of(battle, foe).arm <= Arm.AERIAL)]


@rule
def direction_to(one: Element, other: Element) -> int:
    """The direction from an element to another that is edge to edge with it."""
    return 0 if other.x > one.x else 2 if other.x < one.x else 1 if other.y > one.y else 3


@rule
def assailant(battle: Battle, one: Element) -> int:
    """An element's main opponent: the one front to front with it, else the strongest that presses it, or NOBODY."""
    best, best_factor = NOBODY, -100
    for direction in range(4):
        if is_pressed_from(battle, one, direction):
            foe = battle.units[neighbour(battle, one, direction)]
            factor = base_factor(battle, foe, one) + 50 * (front_foe(battle, one) == foe.index)
            best, best_factor = (foe.index + 0, factor) if factor > best_factor else (best, best_factor)
    return best


@rule
def second_rank(battle: Battle, one: Element, foe: Element) -> int:
    """The element of its type that stands behind one and faces the same way, both in good going; or NOBODY."""
    index = neighbour(battle, one, one.facing + 2)
    if index == NOBODY or not type_of(battle, one).ranks or direction_to(one, foe) != one.facing:
        return NOBODY
    rear = battle.units[index]
    alike = rear.kind == one.kind and rear.side == one.side and rear.facing == one.facing
    return index if alike and not (in_bad_going(battle, one) or in_bad_going(battle, rear)) else NOBODY


@rule
def hindrances(battle: Battle, one: Element, foe: Element) -> int:
    """An element's penalty: 1 for each flank overlapped or touched, and 1 for the rear. A stronghold's stops at 2."""
    way, is_fort = direction_to(one, foe), type_of(battle, one).arm == Arm.STRONGHOLD
    count = int(is_pressed_from(battle, one, way + 2))
    for side in (way + 1, way + 3):
        x, y = ahead(foe.x, foe.y, side, 1)
        index, overlaps = occupant(battle, x, y), False
        if index != NOBODY and not is_fort and type_of(battle, foe).arm != Arm.STRONGHOLD:
            other = battle.units[index]
            beside = other.side != one.side and other.facing == (way + 2) & 3
            overlaps = beside and type_of(battle, other).arm != Arm.STRONGHOLD and front_foe(battle, other) == NOBODY
        count += overlaps or is_pressed_from(battle, one, side)
    return min(count, 2) if is_fort else count


@rule
def _is_hampered(battle: Battle, one: Element) -> bool:
    return not type_of(battle, one).rough and in_bad_going(battle, one)


@rule
def melee_factor(battle: Battle, one: Element, foe: Element) -> int:
    kind, theirs = type_of(battle, one), type_of(battle, foe)
    own, other = terrain_at(battle, one.x, one.y), terrain_at(battle, foe.x, foe.y)
    factor = base_factor(battle, one, foe) + is_general(battle, one) - hindrances(battle, one, foe)
    if kind.arm == Arm.STRONGHOLD:
        return factor
    above = (own == Terrain.HILL and other != Terrain.HILL) or (other == Terrain.WATER and own != Terrain.WATER)
    hampered = _is_hampered(battle, one) or (not kind.rough and kind.arm == Arm.MOUNTED and other >= Terrain.ROUGH)
    return factor + (above and theirs.arm != Arm.AERIAL) - 2 * hampered + (second_rank(battle, one, foe) != NOBODY)


@rule
def is_warded(battle: Battle, caster: Element, target: Element) -> bool:
    """Whether a spell is hindered by water on its way, or by a cleric or paladin near the target."""
    warded = crosses(battle, caster, target, 1 << Terrain.WATER, False)
    for one in battle.units[: battle.side_start[2]]:
        wards = type_of(battle, one).wards
        warded = warded or (not one.out and wards > 0 and is_within(one, target, wards))
    return warded


@rule
def _guard(battle: Battle, one: Element, warded: bool) -> int:
    """What an element adds to its die when it is shot at or bespelled."""
    return is_general(battle, one) + 2 * (warded or terrain_at(battle, one.x, one.y) == Terrain.WOODS)


@rule
def distant_factors(
    battle: Battle, one: Element, target: Element, contest: int, helpers: int, answers: bool
) -> tuple[int, int]:
    """The combat factors of a shooter or caster, and of its target."""
    warded = contest == Contest.SPELL and is_warded(battle, one, target)
    hinders = battle.options.wards_hinder_caster
    own = base_factor(battle, one, target) - 2 * (warded and hinders) - 2 * _is_hampered(battle, one)
    own += _guard(battle, one, False) * (answers and contest == Contest.SHOT)
    theirs = base_factor(battle, target, one) + _guard(battle, target, warded and not hinders) - min(helpers, 2)
    return own, theirs - 2 * _is_hampered(battle, target)


@rule
def can_answer_spell(battle: Battle, target: Element) -> bool:
    return type_of(battle, target).spells > 0 or type_of(battle, target).arrival == Arrival.GOD


@rule
def outcome_of(battle: Battle, loser: Element, winner: Element, in_contact: bool, doubled: bool) -> int:
    kind, bit = type_of(battle, loser), 1 << winner.kind
    if type_of(battle, winner).sneaks and not (kind.sneaks or kind.arm == Arm.STRONGHOLD or is_general(battle, loser)):
        return Outcome.NOTHING.value
    if kind.arm == Arm.STRONGHOLD and not in_contact:
        return Outcome.NOTHING.value
    if doubled:
        if kind.doubled_ensorcelled_by & bit:
            return Outcome.ENSORCELLED.value
        return Outcome.DESTROYED.value if kind.doubled_killed_by & bit else kind.doubled
    bad = in_bad_going(battle, loser)
    killers = kind.killed_in_contact_by | kind.killed_in_good_going_by * (not bad)
    killers |= kind.killed_charging * loser.charged
    if kind.ensorcelled_by & bit:
        return Outcome.ENSORCELLED.value
    if (kind.killed_by | killers * in_contact) & bit or (bad and kind.dies_in_bad_going):
        return Outcome.DESTROYED.value
    return (
        Outcome.QUIT.value if kind.quits_before & bit else Outcome.FLEE.value if kind.flees_from & bit else kind.beaten
    )
