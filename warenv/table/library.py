"""What a table offers: scenarios, rules and generals, all read as it starts. A request only ever picks one by name."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from warenv.agents import General, load_general
from warenv.agents.lookup import built_in_generals, usual_general
from warenv.agents.network import Network
from warenv.core.errors import InputError
from warenv.core.files import Table, blame
from warenv.core.names import BUILT_IN_PREFIX, BuiltIn, resolve
from warenv.game.catalogue import built_in_scenarios, load_system, presets_of
from warenv.game.editing import Editing
from warenv.game.registry import DEFAULT_SYSTEM
from warenv.game.system import Document, System

HUMAN = "human"
_SKIRMISH = BuiltIn("skirmish")


def _label(source: str, taken: Iterable[str]) -> str:
    """A file's name without its folder, which is nobody's business but this machine's."""
    name, taken = Path(source).name.replace(":", " ").removesuffix(".toml") or "saved", {*taken, HUMAN}
    return next(one for count in range(len(taken) + 1) if (one := name + "+" * count) not in taken)


def _load(scenario: str, rules: str | None) -> System:
    system = load_system(scenario, rules)
    with blame(scenario):
        Editing.class_in(system)
    return system


class Library:
    """A table plays one rule system: that of its first file, or without files the default one."""

    def __init__(self, files: Sequence[str] = (), rules: str | None = None, generals: Sequence[str] = ()) -> None:
        self.kind = type(_load(sample := files[0] if files else _SKIRMISH, rules))
        sample = _SKIRMISH if self.kind.name == DEFAULT_SYSTEM else sample
        self.rules = {name: _load(sample, name) for name in presets_of(self.kind)}
        """For each name, a system that is set up with those rules."""
        self.default_rules = self._add_rules(_load(sample, rules))
        self.default_general = usual_general(self.rules[self.default_rules]).name
        self.scenarios: dict[str, tuple[Table, str]] = {}
        built_in = built_in_scenarios(self.kind)
        for source in dict.fromkeys([*files, *built_in]):
            if not isinstance(system := _load(source, rules), self.kind):
                raise InputError(f"{source}: this table plays {self.kind.name}, and this is {system.name}")
            name = system.scenario_name
            if source.removeprefix(BUILT_IN_PREFIX) not in built_in:
                name = _label(source, [*self.scenarios, *built_in])
            self.scenarios[name] = system.documents()[0], self._add_rules(system)
        self.generals = {name: make(name) for name, make in built_in_generals(self.kind.name).items()}
        for source in generals:
            (general := load_general(source)).check_suits(self.rules[self.default_rules])
            self.generals = {_label(source, self.generals): general, **self.generals}

    def _add_rules(self, system: System) -> str:
        known = (name for name, other in self.rules.items() if other.rules_hash == system.rules_hash)
        self.rules.setdefault(name := next(known, None) or _label(system.rules_name, self.rules), system)
        return name

    def general(self, name: str) -> General:
        """The general of this name, which traits may follow, as in "veteran:easy:cautious"."""
        first, *traits = name.split(":")
        general = self.generals[resolve("general", first, self.generals)].for_system(self.kind)
        for trait in traits:
            general = general.with_trait(trait)
        return general

    def system(self, scenario: str | Table, rules: str | None) -> System:
        name, own_rules = "custom", self.default_rules
        if isinstance(scenario, str):
            scenario, own_rules = self.scenarios[name := resolve("scenario", scenario, self.scenarios)]
        table = dict(scenario)
        resolve("system", table.pop("system", self.kind.name), [self.kind.name])
        own_rules = table.pop("rules", own_rules)
        rules = resolve("rules", rules or own_rules, self.rules)
        layer = Document(rules, Path(), self.rules[rules].documents()[1])
        return self.kind.load(Document(name, Path(), table), [layer], keep_log=True)

    def contents(self) -> dict[str, Any]:
        generals = {}
        for name in self.generals:
            with suppress(InputError):  # A network may come with another system only.
                generals[name] = self.general(name)
        return {
            "scenarios": {name: rules for name, (_, rules) in self.scenarios.items()},
            "rules": {name: Editing.of(system).army_lists() for name, system in self.rules.items()},
            "generals": {
                name: isinstance(getattr(general, "network", general), Network) for name, general in generals.items()
            },
            "conditions": Editing.class_in(self.kind).conditions,
        }
