"""Stamina combat behind the `System` interface."""

import ctypes

from warenv.engine.records import Bytes
from warenv.game.cards import Card
from warenv.game.events import Event
from warenv.game.features import Features
from warenv.game.kernels import Kernels
from warenv.game.lookahead import Lookahead
from warenv.game.planes import Spans
from warenv.game.policy_loop import PolicyLoop
from warenv.game.rosters.records import MAX_SIDE
from warenv.game.rosters.seated import SeatedSystem, SeatedUnitTables
from warenv.game.system import Shape
from warenv.systems.stamina import features, files, planes
from warenv.systems.stamina.encode import encode, stats_of
from warenv.systems.stamina.muster import begin
from warenv.systems.stamina.parts import StaminaDesign, StaminaDrawing, StaminaSaving, StaminaVariants
from warenv.systems.stamina.play import give_order
from warenv.systems.stamina.state import ABILITIES, Battle, Order, Setup, Stats
from warenv.systems.stamina.words import card_of, event_text

KERNELS = Kernels(Battle, Setup, planes.Cell, begin, give_order, planes.draw)


class StaminaFeatures(Features):
    loop = PolicyLoop.linear(KERNELS, features.OrderFeatures, features.Summary, features.describe)


class Stamina(SeatedSystem):
    name = "stamina"
    scenario_schema, rules_schema, seated = files.ScenarioFile, files.RulesFile, files.SeatedUnit
    kernels = KERNELS
    grid_cache_bytes, update_kernel = ctypes.sizeof(planes.GridCache), staticmethod(planes.update_grids)
    parts = (
        StaminaFeatures,
        Lookahead,
        SeatedUnitTables,
        StaminaVariants,
        StaminaDesign,
        StaminaDrawing,
        StaminaSaving,
    )

    def stats_of(self, table: files.SeatedUnit) -> Stats:
        return stats_of(table)

    def set_up(self, setup: Setup) -> Shape:
        sides = self.seat_units(setup)
        encode(self.scenario, self.rules, self.kinds.values(), setup)
        return Shape(sides, Order.USE + MAX_SIDE * len(ABILITIES), (setup.height, setup.width))

    def spans(self, setup: Setup) -> Spans:
        return planes.spans_of(self.fielded(setup), setup)

    def card(self, battle: Bytes, action: int) -> Card:
        return card_of(self, self.record_of(battle), action)

    def event_text(self, battle: Bytes, event: Event) -> str:
        return event_text(self, self.record_of(battle), event)
