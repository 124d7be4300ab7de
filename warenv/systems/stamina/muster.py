"""Starting a battle."""

from warenv.engine.dice import below, new_dice
from warenv.engine.jit import rule
from warenv.game.geometry import as_seen, distance, neighbour, zigzag
from warenv.game.rosters.records import DRAWN, FIELD, muster
from warenv.game.status import NOBODY, seed_stream
from warenv.systems.stamina.board import is_free, is_ground
from warenv.systems.stamina.initiative import open_round
from warenv.systems.stamina.play import list_orders, next_turn, update_strength
from warenv.systems.stamina.rests import refresh
from warenv.systems.stamina.state import MELEE, RANGED, Battle, Fighter, Setup
from warenv.systems.stamina.wind import Grade, fixed_damage


@rule
def _deploy(battle: Battle, one: Fighter) -> None:
    """Place a fighter on the free square nearest to the middle of its line, or behind it with no close weapon."""
    aim_x, aim_y = min(2 if one.stats.weapons[MELEE].long_reach else 1, battle.width // 4), battle.height // 2
    for radius in range(max(battle.width, battle.height)):
        for step in range((2 * radius + 1) ** 2):
            across, down = step // (2 * radius + 1), step % (2 * radius + 1)
            x, y = as_seen(battle, aim_x + zigzag(across), aim_y + zigzag(down), one.side)
            if is_free(battle, x, y):
                one.x, one.y = x, y
                return


@rule
def _has_room(battle: Battle, x: int, y: int) -> bool:
    """A pillar with open ground all round it cuts nothing off."""
    room = is_ground(battle, x, y)
    for direction in range(8):
        next_x, next_y = neighbour(x, y, direction, 0)
        room = room and is_ground(battle, next_x, next_y)
    for one in battle.units[: battle.side_start[2]]:
        room = room and distance(one, x, y) > 0
    return room


@rule
def _raise_pillars(battle: Battle, count: int) -> None:
    dice = new_dice()
    seed_stream(dice, battle, FIELD)
    for _ in range(count // 2):
        x, y = below(dice, battle.width), below(dice, battle.height)
        twin_x, twin_y = as_seen(battle, x, y, 1)
        apart = max(x - twin_x, twin_x - x, y - twin_y, twin_y - y) > 1
        if apart and _has_room(battle, x, y) and _has_room(battle, twin_x, twin_y):
            battle.terrain[y * battle.width + x] = battle.terrain[twin_y * battle.width + twin_x] = 1


@rule
def begin(battle: Battle, setup: Setup) -> None:
    muster(battle, setup)
    battle.series, battle.width, battle.height, battle.leaving = setup.series, setup.width, setup.height, NOBODY
    for square in range(battle.width * battle.height):
        battle.terrain[square] = setup.terrain[square]
    for one in battle.units[: battle.side_start[2]]:
        refresh(one)
        one.x, one.y, one.prepared = one.stats.at.x, one.stats.at.y, NOBODY
        melee, ranged = one.stats.weapons[MELEE].damage, one.stats.weapons[RANGED].damage
        best = max(fixed_damage(melee, Grade.AVERAGE), fixed_damage(ranged, Grade.AVERAGE))
        battle.typical_damage += max(best, 1) / battle.side_start[2]
    for one in battle.units[: battle.side_start[2]]:
        if one.x == DRAWN:
            _deploy(battle, one)
        one.home.x, one.home.y = one.x, one.y
    _raise_pillars(battle, setup.pillars)
    update_strength(battle)
    open_round(battle)
    next_turn(battle)
    battle.first_side = battle.side
    list_orders(battle)
