"""Traps: those that spring underfoot, and those that their owner sets off."""

from warenv.engine.dice import roll
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.geometry import distance, neighbour, on_map
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.board import is_ground, square_at
from warenv.systems.war_scene.play.casualties import wound
from warenv.systems.war_scene.play.conditions import after_rounds, check, is_able, is_standing, is_under, members_end
from warenv.systems.war_scene.rulebook import TrapEffect, TrapType
from warenv.systems.war_scene.state import Battalion, Battle, Place, Role, Terrain, Trap, TrapState, Unit

_FOREVER = 32_000


@rule
def type_of(battle: Battle, trap: Trap) -> TrapType:
    return battle.works.trap_types[trap.kind]


@rule
def is_known(battle: Battle, trap: Trap, side: int) -> bool:
    """Whether a side knows of a trap that can still matter."""
    return trap.state != TrapState.SPENT and (trap.state != TrapState.SECRET or side == battle.defender)


@rule
def springs_on(battle: Battle, trap: Trap, side: int) -> bool:
    """Whether a unit of `side` sets off this trap by entering its square."""
    kind = type_of(battle, trap)
    armed = trap.state <= TrapState.SEEN and kind.effect <= TrapEffect.SNARE
    return armed and (side != battle.defender or kind.hits_friends)


@rule
def is_known_hazard(battle: Battle, x: int, y: int, side: int) -> bool:
    number = square_at(battle, x, y).trap
    if number == 0 or not is_known(battle, battle.traps[number], side):
        return False
    trap = battle.traps[number]
    lasting = trap.state == TrapState.ACTIVE and type_of(battle, trap).effect != TrapEffect.DARKNESS
    return lasting or springs_on(battle, trap, side)


@rule
def roughen(battle: Battle, x: int, y: int) -> None:
    if on_map(battle, x, y) and is_ground(battle, x, y):
        square_at(battle, x, y).terrain = Terrain.DIFFICULT


@rule
def activate(battle: Battle, trap: Trap) -> None:
    rounds = type_of(battle, trap).rounds
    trap.state = TrapState.ACTIVE
    trap.until = after_rounds(battle, rounds) if rounds > 0 else _FOREVER


@rule
def expire_traps(battle: Battle) -> None:
    for number in range(1, battle.trap_count + 1):
        trap = battle.traps[number]
        if trap.state == TrapState.ACTIVE and trap.until <= battle.clock:
            trap.state = TrapState.SPENT


@rule
def burn(battle: Battle, unit: Unit, number: int) -> None:
    kind = type_of(battle, battle.traps[number])
    wound(battle, unit, roll(battle.dice, kind.damage), kind.physical)


@rule
def burn_those_in_fire(battle: Battle, battalion: Battalion) -> None:
    """Burn a battalion's units that stand in fire. This happens as its turn starts, and as it ends."""
    if battle.trap_count > 0:
        # The commander comes first, so that one whose host burns away under him is not burnt twice.
        for index in range(members_end(battalion) - 1, battalion.first - 1, -1):
            unit = battle.units[index]
            if unit.place == Place.FIELD and is_under(battle, unit.x, unit.y, TrapEffect.FIRE):
                burn(battle, unit, square_at(battle, unit.x, unit.y).trap)


@rule
def spring(battle: Battle, trap: Trap, unit: Unit) -> None:
    kind = type_of(battle, trap)
    note(battle, EventKind.SPRUNG, unit.index, NOBODY, trap.kind, trap.x, trap.y)
    if kind.effect == TrapEffect.WOUND:
        trap.charges -= 1
        trap.state = TrapState.SEEN if trap.charges > 0 else TrapState.SPENT
        if not check(battle, unit, 0, kind.dc, 0):
            wound(battle, unit, roll(battle.dice, kind.damage), kind.physical)
    else:
        activate(battle, trap)
    if trap.state == TrapState.SPENT or kind.effect == TrapEffect.SNARE:
        roughen(battle, trap.x, trap.y)


@rule
def meet_traps(battle: Battle, unit: Unit, x: int, y: int, from_fire: bool) -> None:
    """Apply the fire and the traps that a unit meets as it enters [x, y]."""
    number = square_at(battle, x, y).trap
    if is_under(battle, x, y, TrapEffect.FIRE):
        if not from_fire:
            unit.entered_fire_at, unit.fire = battle.clock, number
    elif unit.entered_fire_at == battle.clock and unit.crossed_fire_at != battle.clock:
        unit.crossed_fire_at = battle.clock
        burn(battle, unit, unit.fire)
    if number == 0 or unit.place != Place.FIELD:
        return
    trap = battle.traps[number]
    if springs_on(battle, trap, unit.side):
        spring(battle, trap, unit)
    if is_under(battle, x, y, TrapEffect.SNARE) and not check(battle, unit, 0, type_of(battle, trap).dc, 0):
        unit.caught, unit.snare_dc = True, type_of(battle, trap).dc
        unit.moves_left, unit.action_left, unit.free_step = 0, False, False


@rule
def break_free(battle: Battle, unit: Unit) -> None:
    unit.caught = not check(battle, unit, 0, unit.snare_dc, 0)


@rule
def is_waiting(battle: Battle, trap: Trap) -> bool:
    """Whether a trap waits for its owner's word, and the owner is there to give it."""
    manual = type_of(battle, trap).effect >= TrapEffect.BLAST
    return manual and trap.state <= TrapState.SEEN and battle.battalions[trap.owner].hp > 0


@rule
def can_release(battle: Battle, trap: Trap, unit: Unit, reach: int) -> bool:
    """Whether a unit is placed, and of the right faction, to release a pile of rocks."""
    if not is_standing(unit) or not is_able(battle, unit) or unit.side != battle.defender:
        return False
    return (battle.battalions[unit.battalion].traps >> trap.kind) & 1 == 1 and distance(unit, trap.x, trap.y) <= reach


@rule
def may_set_off(battle: Battle, number: int) -> bool:
    """Whether the owner is asked about this trap, at no cost, at the start of a turn."""
    trap = battle.traps[number]
    if not is_waiting(battle, trap):
        return False
    effect = type_of(battle, trap).effect
    if effect == TrapEffect.FIRE:
        return number == first_of_line(battle, trap.owner, trap.kind)
    if effect == TrapEffect.ROCKS:
        for index in range(battle.side_start[battle.defender], battle.side_start[battle.defender + 1]):
            if can_release(battle, trap, battle.units[index], 1):
                return True
        return False
    return True


@rule
def may_release(battle: Battle, number: int, unit: Unit) -> bool:
    """Whether a unit can release this trap with its action."""
    trap = battle.traps[number]
    kind = type_of(battle, trap)
    rocks = kind.effect == TrapEffect.ROCKS and is_waiting(battle, trap)
    return rocks and can_release(battle, trap, unit, kind.release_reach)


@rule
def first_of_line(battle: Battle, owner: int, kind: int) -> int:
    """The first square of a battalion's fire line, or 0."""
    for number in range(1, battle.trap_count + 1):
        if battle.traps[number].owner == owner and battle.traps[number].kind == kind:
            return number
    return 0


@rule
def is_in_path(battle: Battle, trap: Trap, direction: int, unit: Unit) -> bool:
    """Whether setting off a trap reaches a unit. Only rocks have a direction."""
    if unit.place != Place.FIELD or unit.role == Role.BLOCKADE:
        return False
    kind = type_of(battle, trap)
    if kind.effect == TrapEffect.FIRE:
        under = battle.traps[square_at(battle, unit.x, unit.y).trap]
        return square_at(battle, unit.x, unit.y).trap != 0 and under.owner == trap.owner and under.kind == trap.kind
    away = distance(unit, trap.x, trap.y)
    if kind.effect == TrapEffect.BLAST:
        return away <= kind.reach
    dx, dy = neighbour(0, 0, direction, battle.defender)
    return 0 < away <= kind.reach and unit.x == trap.x + away * dx and unit.y == trap.y + away * dy


@rule
def set_off(battle: Battle, trap: Trap, direction: int) -> None:
    kind = type_of(battle, trap)
    note(battle, EventKind.SPRUNG, NOBODY, NOBODY, trap.kind, trap.x, trap.y)
    if kind.effect == TrapEffect.FIRE:
        for number in range(1, battle.trap_count + 1):
            if battle.traps[number].owner == trap.owner and battle.traps[number].kind == trap.kind:
                activate(battle, battle.traps[number])
        return

    trap.state = TrapState.SPENT
    damage = roll(battle.dice, kind.damage)
    note(battle, EventKind.FORCE, NOBODY, NOBODY, 0, damage, 0)
    # Backwards, commanders come before their hosts: one who loses his host here takes only the overflow.
    for index in range(battle.side_start[2] - 1, -1, -1):
        unit = battle.units[index]
        if is_in_path(battle, trap, direction, unit):
            wound(battle, unit, damage // 2 if check(battle, unit, 0, kind.dc, 0) else damage, kind.physical)
    if kind.effect == TrapEffect.BLAST:
        roughen(battle, trap.x, trap.y)
    else:
        dx, dy = neighbour(0, 0, direction, battle.defender)
        for away in range(1, kind.reach + 1):
            roughen(battle, trap.x + away * dx, trap.y + away * dy)
