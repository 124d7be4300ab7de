"""The compiled entry points."""

from warenv.engine.jit import kernel
from warenv.engine.records import Bytes, Floats, Ints, clear
from warenv.game.rosters.records import open_battle, open_step
from warenv.game.status import TO_ACT
from warenv.systems.hordes.features import describe, summary_at
from warenv.systems.hordes.planes import draw, grid_cache_at, mend
from warenv.systems.hordes.play.muster import begin
from warenv.systems.hordes.play.sequence import give_order
from warenv.systems.hordes.state import battle_at, setup_at


@kernel
def start_battles(memory: Bytes, rows: Ints, setup: Bytes) -> None:
    for row in rows:
        open_battle(memory, row, battle_at(memory, row), setup_at(setup, 0))
        begin(battle_at(memory, row), setup_at(setup, 0))


@kernel
def give_orders(memory: Bytes, rows: Ints, actions: Ints, new_log: bool) -> None:
    for row in rows:
        open_step(battle_at(memory, row), actions[row], new_log)
        give_order(battle_at(memory, row), actions[row])


@kernel
def draw_cells(memory: Bytes, rows: Ints, agent: int, cells: Bytes, count: int, as_table: bool, part: int) -> None:
    for row in rows:
        battle = battle_at(memory, row)
        clear(cells, row * count, count)
        side = battle.side if agent == TO_ACT else battle.commands[max(agent, 0)].side
        draw(battle, side, cells, row * count, as_table, part)


@kernel
def update_grids(memory: Bytes, rows: Ints, cells: Bytes, count: int, caches: Bytes) -> None:
    for row in rows:
        mend(battle_at(memory, row), cells, row * count, grid_cache_at(caches, row))


@kernel
def describe_orders(memory: Bytes, rows: Ints, orders: Floats, summaries: Floats) -> None:
    line = 0
    for place in range(len(rows)):
        battle = battle_at(memory, rows[place])
        if battle.playable_count:
            describe(battle, orders[line:], summary_at(summaries, place))
        line += battle.playable_count
