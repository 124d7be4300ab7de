"""What the learner plays: the scenario, mixed with drawn scenarios and rules."""

from contextlib import suppress

import numpy as np
from numpy.random import Generator

from warenv.core.errors import InputError
from warenv.engine.records import Bytes, Ints
from warenv.game.battles import Battles, padded_rows
from warenv.game.system import System
from warenv.game.variants import Variants
from warenv.training.settings import Settings

_VARIANTS = 64


def draw_variant(system: System, settings: Settings, generator: Generator) -> System:
    # Not every scenario can be mirrored, and a rules file's caps can leave a drawn one without a legal army.
    with suppress(InputError):
        if generator.random() < settings.drawn_scenarios:
            system = Variants.of(system).with_drawn_scenario(generator)
        if generator.random() < settings.moved_stats:
            system = Variants.of(system).with_moved_stats(generator, settings.stat_spread)
        if generator.random() < settings.mirrored:
            system = Variants.of(system).mirrored()
    return system


class MixedBattles(Battles):
    """Each battle is started by one of many variants of a system."""

    def __init__(self, system: System, settings: Settings, generator: Generator) -> None:
        self._variants = [draw_variant(system, settings, generator) for _ in range(_VARIANTS)]
        self._generator = generator
        super().__init__(max(self._variants, key=lambda variant: variant.battle_bytes), settings.battles)

    def adopt(self, memory: Bytes) -> None:
        """Go on with battles that other variants started, whose rows may be longer or shorter than these need."""
        self.memory = padded_rows(len(memory), max(memory.shape[1], self.memory.shape[1]))
        self.memory[:, : memory.shape[1]] = memory
        self._view_status()

    def _set_up(self, rows: Ints) -> None:
        drawn = self._generator.integers(_VARIANTS, size=len(rows))
        for variant in np.unique(drawn):
            self._variants[variant].start(self.memory, rows[drawn == variant])
