"""Choosing a far square with few actions: a block of 6 x 6 cells is narrowed, cell by cell, down to one square."""

from warenv.engine.jit import rule
from warenv.game.geometry import as_seen
from warenv.game.status import offer
from warenv.systems.war_scene.actions import BLOCK_SIDE, Order
from warenv.systems.war_scene.play.board import inside, is_free, new_area, square_at
from warenv.systems.war_scene.play.preparation import may_site
from warenv.systems.war_scene.play.specials import may_land
from warenv.systems.war_scene.state import Area, Battle, Phase


@rule
def begin_choice(battle: Battle) -> None:
    battle.corner.x = battle.corner.y = 0
    battle.cell_side = 1
    while battle.cell_side * BLOCK_SIDE < max(battle.width, battle.height):
        battle.cell_side *= BLOCK_SIDE


@rule
def may_choose(battle: Battle, x: int, y: int) -> bool:
    """Whether [x, y] answers the question at hand: a site, a starting square or a landing."""
    if battle.phase == Phase.SITE:
        return may_site(battle, battle.agent, battle.subject, x, y)
    if battle.phase == Phase.TELEPORT:
        return may_land(battle, battle.units[battle.active], x, y)
    # Traps are never laid in the attacker's zone, so this tells the attacker nothing.
    return inside(battle.zones[battle.side], x, y) and is_free(battle, x, y) and square_at(battle, x, y).trap == 0


@rule
def find_cell(battle: Battle, cell: int, area: Area) -> None:
    """Set `area` to the squares of a cell that are on the map, as the chooser sees them."""
    area.left = battle.corner.x + cell % BLOCK_SIDE * battle.cell_side
    area.top = battle.corner.y + cell // BLOCK_SIDE * battle.cell_side
    area.right = min(area.left + battle.cell_side, battle.width)
    area.bottom = min(area.top + battle.cell_side, battle.height)


@rule
def _has_choice(battle: Battle, area: Area) -> bool:
    for seen_y in range(area.top, area.bottom):
        for seen_x in range(area.left, area.right):
            x, y = as_seen(battle, seen_x, seen_y, battle.side)
            if may_choose(battle, x, y):
                return True
    return False


@rule
def offer_cells(battle: Battle) -> None:
    area = new_area()
    for cell in range(BLOCK_SIDE * BLOCK_SIDE):
        find_cell(battle, cell, area)
        if _has_choice(battle, area):
            offer(battle, Order.PLACE + cell)


@rule
def narrow(battle: Battle, cell: int) -> bool:
    """Go into a cell. Returns whether it is a single square, which is then `battle.landing`."""
    area = new_area()
    find_cell(battle, cell, area)
    if battle.cell_side == 1:
        battle.landing.x, battle.landing.y = as_seen(battle, area.left, area.top, battle.side)
        return True
    battle.corner.x, battle.corner.y = area.left, area.top
    battle.cell_side //= BLOCK_SIDE
    return False
