"""Hordes behind the core interface."""

import ctypes

from warenv.engine.records import Bytes, Floats, Ints
from warenv.game.kernels import Kernels
from warenv.game.planes import Spans
from warenv.game.rosters.encode import encode_rosters
from warenv.game.rosters.system import RosterSystem
from warenv.game.system import Shape
from warenv.systems.hordes import files, planes, words
from warenv.systems.hordes.encode import Encoder
from warenv.systems.hordes.measures import MAX_ELEMENTS
from warenv.systems.hordes.play.muster import begin
from warenv.systems.hordes.play.sequence import give_order
from warenv.systems.hordes.play.victory import ending_of
from warenv.systems.hordes.state import Battle, Order, Setup


class HordesCore(RosterSystem):
    name = "hordes"
    scenario_schema, rules_schema = files.ScenarioFile, files.RulesFile
    kernels = Kernels(Battle, Setup, planes.Cell, begin, give_order, planes.draw, ending_of)
    words = words
    grid_cache_bytes, update_kernel = ctypes.sizeof(planes.GridCache), staticmethod(planes.update_grids)

    def set_up(self, setup: Setup) -> Shape:
        units = self.rules.units
        self.origins = dict(enumerate(units))
        fit = {key: unit for key, unit in units.items() if unit.cap and unit.cost}
        self.rosters = {
            key: [one for one in fit if one in faction.units or fit[one].faction == key]
            for key, faction in self.rules.factions.items()
        }
        encode_rosters(self.rules, self.rosters, setup)
        (encoder := Encoder(self.scenario, self.rules, setup)).encode(self.rosters)
        self.labels, self.characters = encoder.labels, encoder.characters
        return Shape(tuple(encoder.sides), Order.PICK + MAX_ELEMENTS, (setup.height, setup.width))

    def spans(self, setup: Setup) -> Spans:
        points = [0, 0]
        for muster in setup.musters[: setup.command_count]:
            listed = sum(setup.types[one.kind].cost for one in muster.elements[: muster.count])
            points[muster.command.side] += muster.points + listed
        levels = [2 * one.level + 1 for one in setup.characters[: setup.character_count]]
        return {"champion": levels, "losses": points, "army": points, "rounds_left": [self.round_limit - 1]}

    def shares(self, memory: Bytes, rows: Ints) -> Floats:
        shares: Floats = self.records(memory)["commands"]["share"][rows, : len(self.agents)]
        return shares
