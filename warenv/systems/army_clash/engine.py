"""The compiled entry points."""

from warenv.engine.jit import kernel
from warenv.engine.records import Bytes, Floats, Ints, clear
from warenv.game.rosters.records import muster, open_step, viewpoint
from warenv.game.status import OMNISCIENT
from warenv.systems.army_clash.features import describe, summary_at
from warenv.systems.army_clash.planes import draw
from warenv.systems.army_clash.play import begin, give_order
from warenv.systems.army_clash.state import battle_at, setup_at


@kernel
def start_battles(memory: Bytes, rows: Ints, setup: Bytes) -> None:
    for row in rows:
        muster(memory, row, battle_at(memory, row), setup_at(setup, 0))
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
        draw(battle, viewpoint(battle, agent), agent == OMNISCIENT, cells, row * count, as_table, part)


@kernel
def describe_orders(memory: Bytes, rows: Ints, orders: Floats, summaries: Floats) -> None:
    line = 0
    for place in range(len(rows)):
        battle = battle_at(memory, rows[place])
        if battle.playable_count:
            describe(battle, orders[line:], summary_at(summaries, place))
        line += battle.playable_count
