"""The networks that come with warenv. One name stands for a network in each rule system."""

import functools
from pathlib import Path

from warenv.agents.network import Network
from warenv.agents.saved import read_general
from warenv.core.errors import InputError
from warenv.game.catalogue import DEFAULT_SYSTEM
from warenv.game.system import System

FOLDER = Path(__file__).parent / "data" / "generals"


@functools.cache
def _network(name: str, system: str) -> Network:
    first, *traits = name.split(":")
    if not (path := FOLDER / f"{first}.{system}.safetensors").exists():
        raise InputError(f"there is no {first} for {system}; try veteran")
    return functools.reduce(Network.with_trait, traits, read_general(path, first))


class Shipped(Network):
    """Its own weights are those for the default system."""

    def __init__(self, name: str) -> None:
        usual = _network(name, DEFAULT_SYSTEM)
        super().__init__(usual.name, usual.weights, usual.about)

    def for_system(self, system: System | type[System]) -> Network:
        return _network(self.name, system.name)

    def check_suits(self, system: System | type[System]) -> None:
        self.for_system(system).check_suits(system)

    def with_trait(self, trait: str) -> "Shipped":
        return Shipped(f"{self.name}:{trait}")
