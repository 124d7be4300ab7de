"""The War Scene behind the core interface."""

import ctypes
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.schema import Section
from warenv.engine.records import Bytes, Floats, Ints, dtype_of
from warenv.game.cards import Card
from warenv.game.events import Event
from warenv.game.status import PASS, SIDES, TO_ACT
from warenv.game.system import BatchBuffers, Document, Shape, System
from warenv.systems.war_scene.actions import MIN_SLOTS, Order
from warenv.systems.war_scene.batch_step import step_batch
from warenv.systems.war_scene.cards import card_of
from warenv.systems.war_scene.extra_planes import PARTS, draw_extra_planes
from warenv.systems.war_scene.files.encode_scenario import commander_of, encode_scenario, piece_counts
from warenv.systems.war_scene.files.encode_situation import check_situation
from warenv.systems.war_scene.files.rules_file import AS_FILE, CommanderTable, RulesFile, apply_changes
from warenv.systems.war_scene.files.scenario_file import ScenarioFile
from warenv.systems.war_scene.grid import GridCache, draw_grids
from warenv.systems.war_scene.kernels import KERNELS
from warenv.systems.war_scene.layout import FIELDS, Layout
from warenv.systems.war_scene.objections import objection
from warenv.systems.war_scene.planes import PLANE_COUNT
from warenv.systems.war_scene.setup import Setup
from warenv.systems.war_scene.state import MAX_PIECES, Battalion, Battle, battle_at
from warenv.systems.war_scene.words import Words

_NO_CACHES = np.empty((0, 0), np.uint8)


class WarSceneCore(System[ScenarioFile, RulesFile]):
    name = "war-scene"
    scenario_schema, rules_schema = ScenarioFile, RulesFile
    kernels = KERNELS
    surrenders = (Order.CONCEDE.value,)
    grid_cache_bytes = ctypes.sizeof(GridCache)
    change_rules = staticmethod(apply_changes)

    def __init__(
        self, scenario: ScenarioFile, rules: RulesFile, base_rules: RulesFile, names: tuple[str, str], keep_log: bool
    ) -> None:
        super().__init__(scenario, rules, base_rules, names, keep_log)
        self._lay_out(Layout(self.setup_record(), self.slots))

    @staticmethod
    def as_table(section: Section) -> Table:
        return section.model_dump(mode="json", context=AS_FILE)

    def set_up(self, setup: Setup) -> Shape:
        state_bytes = encode_scenario(self.scenario, self.rules, setup)
        red, blue, blockades = piece_counts(self.scenario, self.rules)
        self.slots = max(max(red, blue) + blockades, MIN_SLOTS)
        sides = tuple(SIDES.index(self.scenario.battalions[number].side) for number in self.scenario.seating)
        return Shape(sides, Order.ATTACK + 2 * self.slots, (setup.height, setup.width), state_bytes)

    def _lay_out(self, layout: Layout) -> None:
        self._layout = layout
        self._set_planes(layout.planes)

    @classmethod
    def load(cls, scenario: Document, rules: list[Document], keep_log: bool) -> Self:
        system = super().load(scenario, rules, keep_log)
        with blame(scenario.name):
            check_situation(system.scenario, system.setup, system.battle_bytes)
        return system

    @classmethod
    def check_rules(cls, rules: list[Document]) -> list[RulesFile]:
        layers = super().check_rules(rules)
        for file, (base, layer) in zip(rules[1:], pairwise(layers), strict=True):
            for key, unit in layer.units.items():
                is_priced = base.options.points_per_unit and layer.options.points_per_unit
                if is_priced and key not in base.units and "cost" not in unit.model_fields_set:
                    raise InputError(f"{file.name}: units.{key}.cost: missing; the base rules give each unit a price")
        return layers

    def varied(
        self, scenario: ScenarioFile | None = None, rules: RulesFile | None = None, keep_log: bool = False
    ) -> Self:
        """A variant keeps this system's planes, so that one policy plays all, and its mirrored draws."""
        system = super().varied(scenario, rules, keep_log)
        system._lay_out(self._layout)
        for seat in range(len(self.sides) * (system.sides == self.sides)):
            system.setup_record().battalions[seat].draw = self.setup_record().battalions[seat].draw
        return system

    def start(self, memory: Bytes, rows: Ints) -> None:
        super().start(memory, rows)
        KERNELS.give_orders(memory, rows, np.full(len(memory), PASS, np.int64), True)

    def observe(self, memory: Bytes, rows: Ints, agent: int, grids: Bytes) -> None:
        cells, has_extras = grids.reshape(-1, len(self.planes)), len(self.planes) > PLANE_COUNT
        caches = np.empty((len(memory), self.grid_cache_bytes), np.uint8) if has_extras else _NO_CACHES
        draw_grids(memory, rows, agent, cells, caches, False)
        self._draw_extras(memory, rows, agent, cells, caches)

    def update_grids(self, memory: Bytes, rows: Ints, grids: Bytes, caches: Bytes) -> None:
        draw_grids(memory, rows, TO_ACT, cells := grids.reshape(-1, len(self.planes)), caches, True)
        self._draw_extras(memory, rows, TO_ACT, cells, caches)

    def apply_and_refresh(self, memory: Bytes, rows: Ints, actions: Ints, buffers: BatchBuffers) -> Ints:
        cells, ended = buffers.grids.reshape(-1, len(self.planes)), np.empty_like(rows)
        count = step_batch(memory, rows, actions, cells, buffers.caches, buffers.masks, buffers.random_actions, ended)
        self._draw_extras(memory, rows, TO_ACT, cells, buffers.caches)
        return ended[:count]

    def _draw_extras(self, memory: Bytes, rows: Ints, agent: int, cells: Bytes, caches: Bytes) -> None:
        if len(self.planes) > PLANE_COUNT:
            drafts, pieces = np.empty((2 * PARTS, len(FIELDS)), np.uint8), np.empty(MAX_PIECES, np.int64)
            draw_extra_planes(memory, rows, agent, cells, caches, self._layout.sources, drafts, pieces)

    def shares(self, memory: Bytes, rows: Ints) -> Floats:
        start = Battle.battalions.offset  # type: ignore[attr-defined]
        battalions = memory[rows, start : start + len(self.agents) * ctypes.sizeof(Battalion)].view(dtype_of(Battalion))
        allies = np.equal.outer(self.sides, self.sides)
        shares: Floats = (battalions["hp"] / (battalions["starting_hp"] @ allies)).astype(np.float32)
        return shares

    def words(self, battle: Bytes) -> Words:
        return Words(self.rules, self._commanders, self.agents, battle_at(battle, 0))

    def card(self, battle: Bytes, action: int) -> Card:
        return card_of(self.words(battle), action)

    def refusal_text(self, battle: Bytes, action: int) -> str:
        return objection(battle_at(battle, 0), action)

    def event_text(self, battle: Bytes, event: Event) -> str:
        return self.words(battle).event(event)

    @cached_property
    def _commanders(self) -> list[CommanderTable]:
        return [commander_of(self.scenario.battalions[number], self.rules) for number in self.scenario.seating]
