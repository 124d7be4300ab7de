"""What a table offers: scenarios, rules and generals, all read as it starts. A request only ever picks one by name."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from warenv.agents import General, load_general
from warenv.agents.network import Network
from warenv.agents.roster import built_in_generals
from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.names import BUILT_IN_PREFIX, BuiltIn, name_of, resolve, title_of
from warenv.game.catalogue import built_in_scenarios, load_system, presets_of
from warenv.game.drawing import sign_of
from warenv.game.system import Document
from warenv.systems.war_scene.system import WarScene

HUMAN = "human"


def _label(source: str, taken: Iterable[str]) -> str:
    """A file's name without its folder, which is nobody's business but this machine's."""
    name, taken = Path(source).name.replace(":", " ").removesuffix(".toml") or "saved", {*taken, HUMAN}
    return next(one for count in range(len(taken) + 1) if (one := name + "+" * count) not in taken)


def _load(scenario: str, rules: str | None) -> WarScene:
    if not isinstance(system := load_system(scenario, rules), WarScene):
        raise InputError(f"{scenario}: the table plays the War Scene, and this is {system.name}")
    return system


class Shelf:
    def __init__(self, files: Sequence[str] = (), rules: str | None = None, generals: Sequence[str] = ()) -> None:
        self.rules = {name: _load(BuiltIn("skirmish"), name) for name in presets_of(WarScene)}
        """A system under each."""
        self.default_rules = self._admit(_load(BuiltIn("skirmish"), rules))
        self.scenarios: dict[str, tuple[Table, str]] = {}
        built_in = built_in_scenarios(WarScene)
        for source in dict.fromkeys([*files, *built_in]):
            system = _load(source, rules)
            name = system.scenario_name
            if source.removeprefix(BUILT_IN_PREFIX) not in built_in:
                name = _label(source, [*self.scenarios, *built_in])
            self.scenarios[name] = system.documents()[0], self._admit(system)
        self.generals = {name: make(name) for name, make in built_in_generals().items()}
        for source in generals:
            (general := load_general(source)).check_suits(self.rules[self.default_rules])
            self.generals = {_label(source, self.generals): general, **self.generals}

    def _admit(self, system: WarScene) -> str:
        known = (name for name, other in self.rules.items() if other.rules_hash == system.rules_hash)
        self.rules.setdefault(name := next(known, None) or _label(system.rules_name, self.rules), system)
        return name

    def general(self, name: str) -> General:
        """Traits may follow its name, as in "veteran:easy:cautious"."""
        first, *traits = name.split(":")
        general = self.generals[resolve("general", first, self.generals)].for_system(WarScene)
        for trait in traits:
            general = general.with_trait(trait)
        return general

    def system(self, scenario: str | Table, rules: str | None) -> WarScene:
        name, own_rules = "custom", self.default_rules
        if isinstance(scenario, str):
            scenario, own_rules = self.scenarios[name := resolve("scenario", scenario, self.scenarios)]
        table = dict(scenario)
        resolve("system", table.pop("system", WarScene.name), [WarScene.name])
        own_rules = table.pop("rules", own_rules)
        rules = resolve("rules", rules or own_rules, self.rules)
        layer = Document(rules, Path(), self.rules[rules].documents()[1])
        return WarScene.load(Document(name, Path(), table), [layer], keep_log=True)

    def contents(self) -> dict[str, Any]:
        generals = {name: self.general(name) for name in self.generals}
        return {
            "scenarios": {name: rules for name, (_, rules) in self.scenarios.items()},
            "rules": {name: _armoury(system) for name, system in self.rules.items()},
            "generals": {
                name: isinstance(getattr(general, "network", general), Network) for name, general in generals.items()
            },
        }


def _armoury(system: WarScene) -> dict[str, Any]:
    rules = system.rules
    names = {key: title_of(key, unit.name) for key, unit in rules.units.items()}
    return {
        "units": {
            key: {"name": names[key], "sign": sign_of(names[key]), "hp": unit.hp, "ac": unit.ac}
            for key, unit in rules.units.items()
        },
        "factions": {
            key: {
                "name": name_of(key, faction.name),
                "units": [unit for unit, table in rules.units.items() if rules.is_open_to(key, table) and table.cap],
            }
            for key, faction in rules.factions.items()
        },
    }
