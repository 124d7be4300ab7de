"""Lopsided scenarios, as a game master might write them, drawn from a seed for each rule system."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import tomlkit
from numpy.random import Generator

from warenv.core.files import Table
from warenv.game.catalogue import load_system
from warenv.game.system import System

_MONSTERS = {
    "wyrm": {"hp": 190, "ac": 18, "speed": 120, "flying": True, "melee": {"bonus": 10, "damage": "6d8+6"}},
    "giant": {"hp": 140, "ac": 14, "speed": 60, "melee": {"bonus": 8, "damage": "6d8+5"}},
    "ogres": {"hp": 90, "ac": 12, "speed": 60, "melee": {"bonus": 6, "damage": "4d8+4"}},
}
_LEVIES = {
    "pikes": {"hp": 40, "ac": 14, "speed": 60, "melee": {"bonus": 4, "damage": "2d8+3"}},
    "slings": {"hp": 25, "ac": 11, "speed": 60, "ranged": {"bonus": 3, "damage": "2d6+2", "range": [90, 240]}},
}
_TROOPS = ("fighter", "archer", "cavalry", "artillery")


def _between(generator: Generator, low: int, high: int) -> int:
    return int(generator.integers(low, high + 1))


def _picks(generator: Generator, kinds: tuple[str, ...], count: int) -> list[str]:
    return [str(kind) for kind in generator.choice(kinds, count)]


def _battalions(red: list[str], blue: list[str]) -> Table:
    sides = {"red": red, "blue": blue}
    return {"battalions": [{"side": side, "faction": "mixed", "units": units} for side, units in sides.items()]}


def _monsters_against_levies(generator: Generator) -> Table:
    monsters = _picks(generator, tuple(_MONSTERS), _between(generator, 1, 3))
    levies = _picks(generator, tuple(_LEVIES), min(sum(_MONSTERS[one]["hp"] for one in monsters) // 28 + 1, 20))
    field = {"width": _between(generator, 12, 24), "height": _between(generator, 8, 16), "difficult": 0.1}
    return {"round_limit": 25, "map": field} | _battalions(monsters, levies)


def _gate(generator: Generator) -> Table:
    height, gate = 9, _between(generator, 2, 6)
    rows = ["." * 11 + ("." if y == gate else "#") + "." * 6 for y in range(height)]
    host = _picks(generator, ("ogres", *_TROOPS), _between(generator, 4, 7))
    scenario = _battalions(host, _picks(generator, (*_LEVIES, *_TROOPS), len(host) + _between(generator, -1, 2)))
    siege = {"defender": "blue", "prep_time": _between(generator, 0, 8), "round_limit": _between(generator, 12, 25)}
    return scenario | siege | {"map": {"rows": rows}}


def _objectives(generator: Generator) -> Table:
    few = _picks(generator, _TROOPS, _between(generator, 3, 6))
    many = _picks(generator, (*_LEVIES, "fighter"), len(few) + _between(generator, 1, 5))
    spots = [[_between(generator, 5, 12), y] for y in range(2, 11, 4)][: _between(generator, 1, 3)]
    aims = {"objectives": spots, "round_limit": _between(generator, 5, 12)}
    return aims | {"map": {"width": 18, "height": 12}} | _battalions(few, many)


def _last_rounds(generator: Generator) -> Table:
    red, blue = (_picks(generator, (*_TROOPS, "ogres"), _between(generator, 2, 5)) for _ in range(2))
    scenario = _battalions(red, blue) | {"round_limit": 20, "round": _between(generator, 17, 20), "turn": "red"}
    for battalion in scenario["battalions"]:
        battalion["hp"] = [_between(generator, 8, 35) for _ in battalion["units"]]
    return scenario | {"objectives": [[4, 3]], "map": {"width": _between(generator, 8, 14), "height": 7}}


def _war_scene(generator: Generator, number: int) -> Table:
    kinds = (_monsters_against_levies, _gate, _objectives, _last_rounds)
    return {"rules": "bestiary.toml"} | kinds[number % len(kinds)](generator)


def _sizes(generator: Generator, most: int) -> Table:
    red = _between(generator, 1, most)
    return {"red": {"size": red}, "blue": {"size": min(max(red + _between(generator, -1, 1), 1), 8)}}


def _demon_lord(generator: Generator, number: int) -> Table:
    sides = _sizes(generator, 6)
    for side in sides.values():
        side |= {"soldiers": _between(generator, 300, 3000), "defence": _between(generator, 0, 1)}
    return sides | {"round_limit": 1 + number % 5}


def _army_clash(generator: Generator, number: int) -> Table:
    width, height = _between(generator, 6, 12), _between(generator, 4, 8)
    aims = {"objectives": [[_between(generator, 2, width - 3), height // 2]], "round_limit": 4 + number}
    return aims | {"map": {"width": width, "height": height}} | _sizes(generator, 5)


def _stamina(generator: Generator, number: int) -> Table:
    hall = {"width": _between(generator, 8, 20), "height": _between(generator, 6, 12), "pillars": number}
    return {"map": hall} | _sizes(generator, 6) | ({"surprised": "blue"} if number % 3 == 0 else {})


def _hordes(generator: Generator, number: int) -> Table:
    red = _between(generator, 12, 30)
    sides = {"red": {"points": red}, "blue": {"points": red + _between(generator, -6, 6)}}
    return sides | ({"round_limit": _between(generator, 6, 12)} if number % 4 == 0 else {})


SYSTEMS: dict[str, Callable[[Generator, int], Table]] = {
    "war-scene": _war_scene,
    "demon-lord": _demon_lord,
    "army-clash": _army_clash,
    "stamina": _stamina,
    "hordes": _hordes,
}


def uneven_scenarios(system: str, count: int, seed: int, folder: Path) -> Iterator[System]:
    """Each is loaded from a file that is left in `folder`."""
    generator = np.random.default_rng(seed)
    (folder / "bestiary.toml").write_text(tomlkit.dumps({"units": _MONSTERS | _LEVIES}), encoding="utf-8")
    for number in range(count):
        path = folder / f"{system}-{number}.toml"
        path.write_text(tomlkit.dumps({"system": system} | SYSTEMS[system](generator, number)), encoding="utf-8")
        yield load_system(path)
