"""Army clashes behind the `System` interface."""

from functools import cached_property

from warenv.engine.records import Bytes
from warenv.game.cards import Card
from warenv.game.events import Event
from warenv.game.features import Features
from warenv.game.kernels import Kernels
from warenv.game.planes import Spans
from warenv.game.policy_loop import PolicyLoop
from warenv.game.rosters.records import MAX_SIDE
from warenv.game.rosters.seated import SeatedSystem, SeatedUnitTables
from warenv.game.system import Shape
from warenv.systems.army_clash import features, files, planes
from warenv.systems.army_clash.encode import Encoder
from warenv.systems.army_clash.parts import (
    ArmyClashDesign,
    ArmyClashDrawing,
    ArmyClashLookahead,
    ArmyClashSaving,
    ArmyClashVariants,
)
from warenv.systems.army_clash.play import begin, ending_of, give_order
from warenv.systems.army_clash.state import MAX_SIZE, Battle, Order, Setup, Stats
from warenv.systems.army_clash.words import card_of, event_text

KERNELS = Kernels(Battle, Setup, planes.Cell, begin, give_order, planes.draw, ending_of)


class ArmyClashFeatures(Features):
    loop = PolicyLoop.linear(KERNELS, features.OrderFeatures, features.Summary, features.describe)


class ArmyClash(SeatedSystem):
    name = "army-clash"
    scenario_schema, rules_schema, seated = files.ScenarioFile, files.RulesFile, files.SeatedUnit
    kernels = KERNELS
    parts = (
        ArmyClashFeatures,
        SeatedUnitTables,
        ArmyClashLookahead,
        ArmyClashVariants,
        ArmyClashDesign,
        ArmyClashDrawing,
        ArmyClashSaving,
    )
    surrenders = (Order.SURRENDER.value,)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.scenario, self.rules)

    def can_field(self, table: files.UnitTable) -> bool:
        return self._encoder.has_room_for(table.movement)

    def stats_of(self, table: files.SeatedUnit) -> Stats:
        return self._encoder.stats_of(table)

    def set_up(self, setup: Setup) -> Shape:
        sides = self.seat_units(setup)
        self._encoder.fill(setup.field)
        self._encoder.check_seats(self.kinds.values())
        return Shape(sides, Order.COMMIT + MAX_SIZE - 1, (setup.field.height + 2, max(setup.field.width, MAX_SIDE)))

    def spans(self, setup: Setup) -> Spans:
        return {"turns_left": [self.round_limit - 1]}

    def card(self, battle: Bytes, action: int) -> Card:
        return card_of(self, self.record_of(battle), action)

    def event_text(self, battle: Bytes, event: Event) -> str:
        return event_text(self, self.record_of(battle), event)
