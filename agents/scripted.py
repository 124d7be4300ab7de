"""Generals that need no training."""

from warenv.agents.general import CompiledGeneral, General
from warenv.core.errors import InputError
from warenv.engine.records import Ints
from warenv.game.battles import Battles
from warenv.game.features import Features
from warenv.game.status import draw_random_orders
from warenv.game.system import System


class RandomGeneral(General):
    """Draws evenly from the legal orders, and never concedes."""

    name = "random"

    def check_suits(self, system: System) -> None:
        """A random general can play every system."""

    def choose(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        draw_random_orders(battles.memory, rows, actions)


class Script(CompiledGeneral):
    """One of the scripts that a rule system brings."""

    def __init__(self, name: str) -> None:
        self.name = name

    def check_suits(self, system: System) -> None:
        if self.name not in (scripts := Features.of(system).scripts):
            raise InputError(f"{system.name} has no script {self.name!r} (it has: {', '.join(scripts)})")

    def policy(self, system: System) -> str:
        return self.name
