"""The defender's preparation: buying blockades and traps, and where they may go."""

from warenv.engine.jit import rule
from warenv.game.geometry import neighbour
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.board import cuts_ground, inside, is_free, is_objective, put, square_at
from warenv.systems.war_scene.play.traps import first_of_line
from warenv.systems.war_scene.rulebook import TrapEffect
from warenv.systems.war_scene.state import Battle, Role, Terrain, TrapState, Unit

BLOCKADE = -1
"""Stands beside the trap types, which count from 0, as a thing to build."""

NEVER = -1000
"""A reading of the clock from before any battle."""


@rule
def enrol(battle: Battle, role: int, side: int, battalion: int) -> Unit:
    """Add a piece to the battle's list."""
    unit = battle.units[battle.unit_count]
    unit.index, unit.role, unit.side, unit.battalion = battle.unit_count, role, side, battalion
    unit.commander = unit.host = NOBODY
    unit.moved_at = unit.attacked_at = unit.entered_fire_at = NEVER
    battle.unit_count += 1
    return unit


@rule
def cost_of_work(battle: Battle, work: int) -> int:
    return battle.works.blockade_cost if work == BLOCKADE else battle.works.trap_types[work].cost


@rule
def may_site(battle: Battle, owner: int, work: int, x: int, y: int) -> bool:
    if not inside(battle.defended_half, x, y) or inside(battle.zones[1 - battle.defender], x, y):
        return False
    if not is_free(battle, x, y) or square_at(battle, x, y).trap != 0:
        return False
    if work == BLOCKADE:
        return not is_objective(battle, x, y) and not cuts_ground(battle, x, y)
    if battle.works.trap_types[work].effect != TrapEffect.FIRE or first_of_line(battle, owner, work) == 0:
        return True
    for direction in range(0, 8, 2):
        next_x, next_y = neighbour(x, y, direction, 0)
        number = square_at(battle, next_x, next_y).trap
        if number != 0 and battle.traps[number].owner == owner and battle.traps[number].kind == work:
            return True
    return False


@rule
def may_buy(battle: Battle, owner: int, work: int) -> bool:
    known = work == BLOCKADE or (battle.battalions[owner].traps >> work) & 1 == 1
    if known and cost_of_work(battle, work) <= battle.prep_left:
        half = battle.defended_half
        for y in range(half.top, half.bottom):
            for x in range(half.left, half.right):
                if may_site(battle, owner, work, x, y):
                    return True
    return False


@rule
def build(battle: Battle, owner: int, work: int, x: int, y: int) -> None:
    square = square_at(battle, x, y)
    if work == BLOCKADE:
        blockade = enrol(battle, Role.BLOCKADE, NOBODY, NOBODY)
        blockade.hp = blockade.stats.hp = battle.works.blockade_hp
        blockade.stats.ac = battle.works.blockade_ac
        blockade.kind, square.terrain = square.terrain, Terrain.BLOCKADE
        put(battle, blockade, x, y)
        return
    battle.trap_count += 1
    square.trap = battle.trap_count
    trap, kind = battle.traps[battle.trap_count], battle.works.trap_types[work]
    trap.x, trap.y, trap.kind, trap.owner, trap.charges = x, y, work, owner, kind.charges
    trap.state = TrapState.SEEN if kind.effect == TrapEffect.ROCKS else TrapState.SECRET
