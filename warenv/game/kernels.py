"""The compiled entry points of a rule system: loops over an array of battles, built around the system's own rules."""

from collections.abc import Callable
from typing import Any

from warenv.engine.jit import kernel, rule
from warenv.engine.records import Bytes, Ints, Record, clear, record, scratch, viewer
from warenv.game.endings import Ending
from warenv.game.status import TO_ACT, BaseSetup, Status, seed_stream


@record
class View(Record):
    """What a `draw` rule is asked for. A simple game needs only the side."""

    side: int
    sees_all: bool  # the other side's secrets too
    as_table: bool  # a row for each unit, and not a grid
    part: int  # of each number, for `planes.byte`


_new_view = scratch(View)


@rule
def _defeat_or_time(battle: Status) -> Ending:
    return Ending.DEFEAT if min(battle.strength[0], battle.strength[1]) <= 0 else Ending.TIME


class Kernels:
    """A system's records, and its rules as functions that Python can call. Each is compiled on its first call.

    `begin(battle, setup)` fills a cleared battle, whose dice are seeded, and lists its first orders.
    `give_order(battle, action)` carries out a legal order, and plays on until it has listed more or set the result.
    `draw(battle, view, cells, first)` fills a grid's cleared cells, which are rows of `cells` from `first` on.
    It is None for a system that overrides `System.observe`.
    `ending(battle)` says why a finished battle is over.
    """

    def __init__(
        self,
        battle: type[Status],
        setup: type[BaseSetup],
        cell: type[Record],
        begin: Callable[[Any, Any], None],
        give_order: Callable[[Any, int], None],
        draw: Callable[[Any, View, Bytes, int], None] | None,
        ending: Callable[[Any], Ending] = _defeat_or_time,
    ) -> None:
        self.battle, self.setup, self.cell = battle, setup, cell
        battle_at, setup_at = viewer(battle), viewer(setup)

        @kernel
        def start_battles(memory: Bytes, rows: Ints, setups: Bytes) -> None:
            for row in rows:
                battle, setup = battle_at(memory, row), setup_at(setups, 0)
                seed, number, family = battle.seed, battle.number, battle.family
                clear(memory, row, 1)
                battle.seed, battle.number, battle.family, battle.round_limit = seed, number, family, setup.round_limit
                battle.log_start, battle.event_limit = setup.log_start, setup.event_limit
                seed_stream(battle.dice, battle, 0)
                begin(battle, setup)

        @rule
        def take_step(battle: Status, action: int) -> None:
            battle.steps, battle.last_action = battle.steps + 1, action
            give_order(battle, action)
            if battle.result:
                battle.order_count = battle.playable_count = 0

        @kernel
        def give_orders(memory: Bytes, rows: Ints, actions: Ints, new_log: bool) -> None:
            for row in rows:
                battle = battle_at(memory, row)
                battle.event_count = 0 if new_log else battle.event_count
                take_step(battle, actions[row])

        @kernel
        def draw_cells(
            memory: Bytes, rows: Ints, cells: Bytes, count: int, side: int, sees_all: bool, as_table: bool, part: int
        ) -> None:
            view = _new_view()
            view.sees_all, view.as_table, view.part = sees_all, as_table, part
            for row in rows:
                battle = battle_at(memory, row)
                view.side = battle.side if side == TO_ACT else side
                clear(cells, row * count, count)
                draw(battle, view, cells, row * count)  # type: ignore[misc]

        @kernel
        def find_endings(memory: Bytes, rows: Ints, endings: Ints) -> None:
            for place in range(len(rows)):
                endings[place] = ending(battle_at(memory, rows[place])).value

        self.start_battles, self.take_step, self.give_orders = start_battles, take_step, give_orders
        self.draw_cells, self.find_endings = draw_cells, find_endings
