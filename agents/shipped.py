"""The networks that come with the rule systems. One name stands for a network in each rule system."""

import functools
from pathlib import Path

from warenv.agents.network import Network
from warenv.agents.saved import read_general
from warenv.core.errors import InputError
from warenv.game.features import Features
from warenv.game.registry import built_in, systems
from warenv.game.system import System


def shipped_files(system: str | None = None) -> dict[str, Path]:
    """The networks that come with one system or with any, by name."""
    return built_in("generals", system, ".safetensors")


@functools.cache
def _network(name: str, system: str) -> Network:
    first, *traits = name.split(":")
    if first not in (files := shipped_files(system)):
        raise InputError(f"there is no {first} for {system}; try {' or '.join(files) or 'a script, or train one'}")
    return functools.reduce(Network.with_trait, traits, read_general(files[first], first))


class Shipped(Network):
    """Stands for each system's network of one name. Its own weights are those of the first system that has one."""

    def __init__(self, name: str) -> None:
        usual = _network(name, next(one for one in systems() if name.partition(":")[0] in shipped_files(one)))
        super().__init__(usual.name, usual.weights, usual.about)

    def for_system(self, system: System | type[System]) -> Network:
        Features.of(system)
        return _network(self.name, system.name).for_system(system)

    def with_trait(self, trait: str) -> "Shipped":
        return Shipped(f"{self.name}:{trait}")
