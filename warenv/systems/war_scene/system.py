"""The War Scene behind the `System` interface."""

import ctypes
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np
from numpy.random import Generator

from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.names import resolve
from warenv.engine.records import Bytes, Floats, Ints, dtype_of, field_names
from warenv.game.cards import Card
from warenv.game.drawing import Scene
from warenv.game.loaded import LoadedSystem
from warenv.game.network import PackedWeights
from warenv.game.status import MAX_LEGAL_ORDERS, SIDES, TO_ACT
from warenv.game.system import BatchBuffers, Document
from warenv.systems.war_scene.actions import MIN_SLOTS, Order
from warenv.systems.war_scene.batch_step import step_batch
from warenv.systems.war_scene.cards import card_of
from warenv.systems.war_scene.drawing import draw
from warenv.systems.war_scene.endings import find_endings
from warenv.systems.war_scene.extra_planes import PARTS, draw_extra_planes
from warenv.systems.war_scene.files.encode_scenario import commander_of, encode_scenario, piece_counts
from warenv.systems.war_scene.files.encode_situation import check_situation
from warenv.systems.war_scene.files.rules_file import CommanderTable, RulesFile, apply_changes
from warenv.systems.war_scene.files.scenario_file import BattalionTable, ScenarioFile
from warenv.systems.war_scene.files.variety import draw_options, draw_scenario, move_stats
from warenv.systems.war_scene.grid import GridCache, draw_grids
from warenv.systems.war_scene.kernels import give_orders, raise_armies
from warenv.systems.war_scene.lab.design import WarSceneDesign
from warenv.systems.war_scene.layout import FIELDS, Layout
from warenv.systems.war_scene.objections import objection
from warenv.systems.war_scene.planes import PLANE_COUNT, UnitRow, draw_unit_tables
from warenv.systems.war_scene.saving.documents import spelt_out
from warenv.systems.war_scene.saving.forms import Forms
from warenv.systems.war_scene.saving.position import read_position, write_position
from warenv.systems.war_scene.setup import Setup, setup_at
from warenv.systems.war_scene.state import MAX_PIECES, Battalion, Battle, battle_at
from warenv.systems.war_scene.tactics.lookahead import imagine_battles
from warenv.systems.war_scene.tactics.policy import describe_orders, follow_general
from warenv.systems.war_scene.tactics.rows import FEATURE_VERSION, OrderFeatures, Summary
from warenv.systems.war_scene.tactics.scripts import load_styles, read_data
from warenv.systems.war_scene.words import Words

_CROWD = 100
_STYLES = load_styles()
_NO_SKETCHES, _NO_ACTIONS = np.empty((0, 0), np.uint8), np.empty(0, np.int64)
_NO_WORK, _NO_LISTS = np.empty((0, 0), np.float32), np.empty((0, 0), np.int64)


class WarScene(LoadedSystem[ScenarioFile, RulesFile]):
    name = "war-scene"
    default_rules = "as-written"
    scenario_keys = ("rules", "round_limit", "map", "battalions")
    scripts = tuple(_STYLES)
    baseline = "tactician"
    surrenders = (Order.CONCEDE.value,)
    held_out = "kiter"
    grid_cache_bytes = ctypes.sizeof(GridCache)
    order_features = field_names(OrderFeatures)
    summary_features = field_names(Summary)
    feature_version = FEATURE_VERSION
    scenario_schema, rules_schema = ScenarioFile, RulesFile
    change_rules = staticmethod(apply_changes)
    find_endings = staticmethod(find_endings)
    traits = read_data("traits")
    novice: ClassVar[dict[str, float]] = {"gap": -4, "nearest": -3, "damage": 2, "is_attack": 4, "is_dash": -0.5}
    priors: ClassVar[dict[str, float]] = {"breaks_deadlock": 100.0, "hazard": -4.0, "backfire": -3.0}

    def __init__(
        self, scenario: ScenarioFile, rules: RulesFile, base_rules: RulesFile, names: tuple[str, str], keep_log: bool
    ) -> None:
        super().__init__(scenario, rules, base_rules, names, keep_log)
        self.round_limit = scenario.round_limit
        self.turn_length = 2 * max(battalion.count + 1 for battalion in scenario.battalions)
        self.setup = np.zeros((1, ctypes.sizeof(Setup)), np.uint8)
        setup = setup_at(self.setup, 0)
        with blame(self.scenario_name):
            self.battle_bytes = encode_scenario(scenario, rules, setup, keep_log)
        self.factions = tuple(rules.factions)
        self.sides = tuple(SIDES.index(scenario.battalions[number].side) for number in scenario.seating)
        self.agents = scenario.agents
        red, blue, blockades = piece_counts(scenario, rules)
        self.is_crowded = red + blue > _CROWD
        slots = max(max(red, blue) + blockades, MIN_SLOTS)
        self.action_count = Order.ATTACK + 2 * slots
        self.unit_table_shape = (2 * slots, ctypes.sizeof(UnitRow))
        self._lay_out(Layout(setup, slots))

    def _lay_out(self, layout: Layout) -> None:
        setup = setup_at(self.setup, 0)
        self._layout, self.planes = layout, layout.planes
        self.grid_shape = (setup.height, setup.width, len(self.planes))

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

    @cached_property
    def design(self) -> WarSceneDesign:
        return WarSceneDesign(self)

    def varied(
        self, scenario: ScenarioFile | None = None, rules: RulesFile | None = None, keep_log: bool = False
    ) -> Self:
        names = self.scenario_name, self.rules_name
        system = type(self)(
            scenario or self.scenario, rules or self.rules, self.base_rules, names, keep_log or self.keep_log
        )
        system._lay_out(self._layout)
        for seat in range(len(self.sides) * (system.sides == self.sides)):
            setup_at(system.setup, 0).battalions[seat].draw = setup_at(self.setup, 0).battalions[seat].draw
        return system

    def _recast(self, battalions: list[BattalionTable], draws: list[int]) -> Self:
        """The scenario with other battalions, given in the order of the agents."""
        by_number = dict(zip(self.scenario.seating, battalions, strict=True))
        as_filed = [by_number[number] for number in range(len(battalions))]
        system = self.varied(self.scenario.model_copy(update={"battalions": as_filed}))
        for seat, number in enumerate(draws):
            setup_at(system.setup, 0).battalions[seat].draw = number
        return system

    def _by_side(self) -> tuple[list[BattalionTable], list[BattalionTable]]:
        battalions = self.scenario.battalions
        return [one for one in battalions if one.side == "red"], [one for one in battalions if one.side == "blue"]

    def mirrored(self) -> Self:
        reds, blues = self._by_side()
        if [red.count for red in reds] != [blue.count for blue in blues]:
            raise InputError(f"{self.scenario_name}: to be mirrored, the sides need battalions of the same sizes")
        twins = [
            red.model_copy(update={"side": "blue", "at": blue.at, "size": blue.count})
            for red, blue in zip(reds, blues, strict=True)
        ]
        return self._recast(reds + twins, 2 * list(range(len(reds))))

    def with_factions(self, first: str, second: str, swapped: bool) -> Self:
        battalions, draws = [], []
        for side, tables in enumerate(self._by_side()):
            player = side ^ swapped
            faction = resolve("faction", (first, second)[player], self.factions)
            battalions += [one.as_drawn().model_copy(update={"faction": faction}) for one in tables]
            draws += [2 * number + player for number in range(len(tables))]
        return self._recast(battalions, draws)

    def with_moved_stats(self, generator: Generator, spread: float) -> Self:
        system = self.varied(rules=move_stats(self.rules, generator, spread))
        system.rules_name += ", moved"
        return system

    def with_drawn_scenario(self, generator: Generator) -> Self:
        system = self.varied(draw_scenario(generator), draw_options(self.rules, generator))
        system.scenario_name = "drawn"
        return system

    def start(self, memory: Bytes, rows: Ints) -> None:
        raise_armies(memory, rows, self.setup)
        give_orders(memory, rows, _NO_ACTIONS, True)

    def apply(self, memory: Bytes, rows: Ints, actions: Ints, new_log: bool = True) -> None:
        give_orders(memory, rows, actions, new_log)

    def observe(self, memory: Bytes, rows: Ints, agent: int, grids: Bytes) -> None:
        cells, has_extras = grids.reshape(-1, len(self.planes)), len(self.planes) > PLANE_COUNT
        caches = np.empty((len(memory), self.grid_cache_bytes), np.uint8) if has_extras else _NO_SKETCHES
        draw_grids(memory, rows, agent, cells, caches, False)
        if has_extras:
            self._draw_extras(memory, rows, agent, cells, caches)

    def mend(self, memory: Bytes, rows: Ints, grids: Bytes, caches: Bytes) -> None:
        draw_grids(memory, rows, TO_ACT, cells := grids.reshape(-1, len(self.planes)), caches, True)
        if len(self.planes) > PLANE_COUNT:
            self._draw_extras(memory, rows, TO_ACT, cells, caches)

    def apply_and_refresh(self, memory: Bytes, rows: Ints, actions: Ints, shown: BatchBuffers) -> Ints:
        cells, ended = shown.grids.reshape(-1, len(self.planes)), np.empty_like(rows)
        count = step_batch(memory, rows, actions, cells, shown.caches, shown.masks, shown.random_actions, ended)
        if len(self.planes) > PLANE_COUNT:
            self._draw_extras(memory, rows, TO_ACT, cells, shown.caches)
        return ended[:count]

    def _draw_extras(self, memory: Bytes, rows: Ints, agent: int, cells: Bytes, caches: Bytes) -> None:
        drafts, pieces = np.empty((2 * PARTS, len(FIELDS)), np.uint8), np.empty(MAX_PIECES, np.int64)
        draw_extra_planes(memory, rows, agent, cells, caches, self._layout.sources, drafts, pieces)

    def shares(self, memory: Bytes, rows: Ints) -> Floats:
        start = Battle.battalions.offset  # type: ignore[attr-defined]
        battalions = memory[rows, start : start + len(self.agents) * ctypes.sizeof(Battalion)].view(dtype_of(Battalion))
        allies = np.equal.outer(self.sides, self.sides)
        shares: Floats = (battalions["hp"] / (battalions["starting_hp"] @ allies)).astype(np.float32)
        return shares

    def tabulate_units(self, memory: Bytes, rows: Ints, agent: int, tables: Bytes) -> None:
        length, width = self.unit_table_shape
        draw_unit_tables(memory, rows, agent, tables.reshape(-1, width), length)

    def describe(self, memory: Bytes, rows: Ints, orders: Floats, summaries: Floats) -> None:
        describe_orders(memory, rows, _STYLES[self.baseline], orders, summaries, np.empty(MAX_LEGAL_ORDERS, np.float32))

    def follow(self, general: str | PackedWeights, memory: Bytes, rows: Ints, actions: Ints | None = None) -> None:
        orders = np.empty((MAX_LEGAL_ORDERS, len(self.order_features)), np.float32)
        summaries = np.empty((1, len(self.summary_features)), np.float32)
        scores = np.empty(MAX_LEGAL_ORDERS, np.float32)
        if isinstance(general, str):
            mind = _STYLES[general], _NO_WORK, _NO_WORK
        else:
            mind = _STYLES[self.baseline], general.layers, general.new_work()
        follow_general(memory, rows, *mind, orders, summaries, scores, _NO_LISTS if actions is None else actions)

    def imagine(self, memory: Bytes, rows: Ints, trial: int, steady: bool = True) -> None:
        imagine_battles(memory, rows, trial, steady)

    def words(self, battle: Bytes) -> Words:
        return Words(self.rules, self._commanders, self.agents, battle_at(battle, 0))

    def card(self, battle: Bytes, action: int) -> Card:
        return card_of(self.words(battle), action)

    def refusal_text(self, battle: Bytes, action: int) -> str:
        return objection(battle_at(battle, 0), action)

    def events_text(self, battle: Bytes) -> list[str]:
        return self.words(battle).log()

    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        return draw(self.words(battle), side)

    @cached_property
    def _commanders(self) -> list[CommanderTable]:
        return [commander_of(self.scenario.battalions[number], self.rules) for number in self.scenario.seating]

    def documents(self) -> tuple[Table, Table]:
        return spelt_out(self.scenario), spelt_out(self.rules)

    def forms(self) -> Forms:
        return Forms(self.rules, self.agents, setup_at(self.setup, 0), self.action_count)

    def save_position(self, battle: Bytes) -> Table:
        return write_position(self.forms(), battle_at(battle, 0))

    def load_position(self, battle: Bytes, position: object) -> None:
        read_position(self.forms(), battle, position)
