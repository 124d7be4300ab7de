"""The field: the scenario's map, and terrain scattered over it from the seed."""

from warenv.engine.dice import Dice, below
from warenv.engine.jit import rule
from warenv.game.geometry import as_seen, neighbour, on_map
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.board import cuts_ground, inside, is_free, is_objective, square_at
from warenv.systems.war_scene.setup import Setup
from warenv.systems.war_scene.state import Battle, Terrain

_LONGEST_PATCH = 8


@rule
def lay_map(battle: Battle, setup: Setup) -> None:
    for index in range(setup.first_square, setup.end_square):
        battle.squares[index].occupant = NOBODY
    for y in range(battle.height):
        for x in range(battle.width):
            square_at(battle, x, y).terrain = setup.terrain[y * battle.width + x]


@rule
def _may_cover(battle: Battle, x: int, y: int, terrain: int) -> bool:
    if not on_map(battle, x, y) or square_at(battle, x, y).terrain != Terrain.OPEN:
        return False
    if terrain == Terrain.DIFFICULT:
        return True
    in_zone = inside(battle.zones[0], x, y) or inside(battle.zones[1], x, y)
    bare = is_free(battle, x, y) and square_at(battle, x, y).trap == 0
    return not in_zone and bare and not is_objective(battle, x, y) and not cuts_ground(battle, x, y)


@rule
def scatter(battle: Battle, dice: Dice, terrain: int, squares: int) -> None:
    """Cover about this many squares, on average, in patches. Each has a twin, so both sides see the same field."""
    left = below(dice, 2 * squares + 1)
    for _ in range(squares):
        x, y = below(dice, battle.width), below(dice, battle.height)
        for _ in range(2 + below(dice, _LONGEST_PATCH - 1)):
            if left <= 0:
                return
            twin_x, twin_y = as_seen(battle, x, y, 1)
            if _may_cover(battle, x, y, terrain):
                square_at(battle, x, y).terrain = terrain
                if _may_cover(battle, twin_x, twin_y, terrain):
                    square_at(battle, twin_x, twin_y).terrain = terrain
                    left -= 2
                else:
                    square_at(battle, x, y).terrain = Terrain.OPEN
            x, y = neighbour(x, y, 2 * below(dice, 4), 0)
