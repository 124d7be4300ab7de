"""Stamina combat behind the `System` interface."""

import ctypes

from warenv.game.features import Features
from warenv.game.kernels import Kernels
from warenv.game.lookahead import Lookahead
from warenv.game.planes import Spans
from warenv.game.policy_loop import PolicyLoop
from warenv.game.rosters.records import MAX_SIDE
from warenv.game.rosters.seated import SeatedSystem, SeatedUnitTables
from warenv.game.system import Shape
from warenv.systems.stamina import features, files, planes, words
from warenv.systems.stamina.encode import encode, stats_of
from warenv.systems.stamina.muster import begin
from warenv.systems.stamina.parts import PARTS
from warenv.systems.stamina.play import give_order
from warenv.systems.stamina.state import ABILITIES, Battle, Order, Setup

KERNELS = Kernels(Battle, Setup, planes.Cell, begin, give_order, planes.draw)


class StaminaFeatures(Features):
    loop = PolicyLoop.linear(KERNELS, features.OrderFeatures, features.Summary, features.describe)


class Stamina(SeatedSystem):
    name = "stamina"
    scenario_schema, rules_schema, seated = files.ScenarioFile, files.RulesFile, files.SeatedUnit
    kernels, words = KERNELS, words
    grid_cache_bytes, update_kernel = ctypes.sizeof(planes.GridCache), staticmethod(planes.update_grids)
    stats_of = staticmethod(stats_of)
    parts = (StaminaFeatures, Lookahead, SeatedUnitTables, *PARTS)

    def set_up(self, setup: Setup) -> Shape:
        sides = self.seat_units(setup)
        encode(self.scenario, self.rules, self.kinds.values(), setup)
        return Shape(sides, Order.USE + MAX_SIDE * len(ABILITIES), (setup.height, setup.width))

    def spans(self, setup: Setup) -> Spans:
        return planes.spans_of(self.fielded(setup), setup)
