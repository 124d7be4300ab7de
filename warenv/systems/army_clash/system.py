"""Army clashes behind the `System` interface."""

from warenv.game.features import Features
from warenv.game.kernels import Kernels
from warenv.game.planes import Spans
from warenv.game.policy_loop import PolicyLoop
from warenv.game.rosters.records import MAX_SIDE
from warenv.game.rosters.seated import SeatedUnitTables
from warenv.game.system import Shape
from warenv.systems.army_clash import features, files, planes, words
from warenv.systems.army_clash.encode import ArmyClashEncoding
from warenv.systems.army_clash.parts import PARTS
from warenv.systems.army_clash.play import begin, ending_of, give_order
from warenv.systems.army_clash.state import MAX_SIZE, Battle, Order, Setup

KERNELS = Kernels(Battle, Setup, planes.Cell, begin, give_order, planes.draw, ending_of)


class ArmyClashFeatures(Features):
    loop = PolicyLoop.linear(KERNELS, features.OrderFeatures, features.Summary, features.describe)


class ArmyClash(ArmyClashEncoding):
    name = "army-clash"
    scenario_schema, rules_schema, seated = files.ScenarioFile, files.RulesFile, files.SeatedUnit
    kernels, words = KERNELS, words
    parts = (ArmyClashFeatures, SeatedUnitTables, *PARTS)
    surrenders = (Order.SURRENDER.value,)

    def set_up(self, setup: Setup) -> Shape:
        sides = self.encode(setup)
        return Shape(sides, Order.COMMIT + MAX_SIZE - 1, (setup.field.height + 2, max(setup.field.width, MAX_SIDE)))

    def spans(self, setup: Setup) -> Spans:
        return {"turns_left": [self.round_limit - 1]}
