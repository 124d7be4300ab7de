"""The War Scene's system class, with its optional parts."""

import ctypes

from warenv.engine.records import Bytes, Ints
from warenv.game.drawing import Drawing, Scene
from warenv.game.features import Features, UnitTables
from warenv.game.lookahead import Lookahead
from warenv.systems.war_scene.core import WarSceneCore
from warenv.systems.war_scene.drawing import draw
from warenv.systems.war_scene.editing import WarSceneEditing
from warenv.systems.war_scene.files.encode_scenario import piece_counts
from warenv.systems.war_scene.importing.part import WarSceneImporting
from warenv.systems.war_scene.lab.design import WarSceneDesign
from warenv.systems.war_scene.planes import UnitRow, draw_unit_tables
from warenv.systems.war_scene.policy import LOOP
from warenv.systems.war_scene.saving.position import WarSceneSaving
from warenv.systems.war_scene.tactics.lookahead import forget_secrets
from warenv.systems.war_scene.variants import WarSceneVariants

_CROWD = 100


class WarSceneFeatures(Features):
    loop = LOOP


class WarSceneUnitTables(UnitTables[WarSceneCore]):
    def __init__(self, system: WarSceneCore) -> None:
        super().__init__(system)
        self.shape = (2 * system.slots, ctypes.sizeof(UnitRow))

    def fill(self, memory: Bytes, rows: Ints, agent: int, tables: Bytes) -> None:
        length, width = self.shape
        draw_unit_tables(memory, rows, agent, tables.reshape(-1, width), length)


class WarSceneLookahead(Lookahead[WarSceneCore]):
    def __init__(self, system: WarSceneCore) -> None:
        super().__init__(system)
        self.turn_length = 2 * max(battalion.count + 1 for battalion in system.scenario.battalions)
        self.is_crowded = sum(piece_counts(system.scenario, system.rules)[:2]) > _CROWD

    def caveat(self, battle: Bytes) -> str:
        record = self.system.record_of(battle)
        is_attacker = record.defender == 1 - record.side
        return "Traps that it has not found are not counted." if is_attacker else ""

    def forget_secrets(self, memory: Bytes, rows: Ints, averaged: bool) -> None:
        forget_secrets(memory, rows, averaged)


class WarSceneDrawing(Drawing[WarSceneCore]):
    def scene(self, battle: Bytes, side: int | None = None) -> Scene:
        return draw(self.system.words(battle), side)


class WarScene(WarSceneCore):
    parts = (
        WarSceneFeatures,
        WarSceneUnitTables,
        WarSceneLookahead,
        WarSceneDrawing,
        WarSceneSaving,
        WarSceneVariants,
        WarSceneDesign,
        WarSceneEditing,
        WarSceneImporting,
    )
