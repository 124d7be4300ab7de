"""What every rule system does with its files: check them, lay each rules file over its base, and keep them."""

import hashlib
from typing import ClassVar, Generic, Self, TypeVar

from warenv.core.files import Table, blame
from warenv.core.schema import Section, validate
from warenv.core.tables import overlay
from warenv.game.system import Document, System

Scenario = TypeVar("Scenario", bound=Section)
Rules = TypeVar("Rules", bound=Section)


class LoadedSystem(System, Generic[Scenario, Rules]):
    scenario_schema: ClassVar[type[Scenario]]
    rules_schema: ClassVar[type[Rules]]

    def __init__(
        self, scenario: Scenario, rules: Rules, base_rules: Rules, names: tuple[str, str], keep_log: bool
    ) -> None:
        self.scenario, self.rules, self.base_rules, self.keep_log = scenario, rules, base_rules, keep_log
        self.scenario_name, self.rules_name = names
        self.rules_hash = hashlib.sha256(rules.model_dump_json().encode()).hexdigest()[:16]

    @staticmethod
    def change_rules(base: Table, changes: Table) -> Table:
        return overlay(base, changes)

    @classmethod
    def load(cls, scenario: Document, rules: list[Document], keep_log: bool) -> Self:
        layers = cls.check_rules(rules)
        with blame(scenario.name):
            checked = validate(cls.scenario_schema, scenario.table)
        return cls(checked, layers[-1], layers[-2:][0], (scenario.name, rules[-1].name), keep_log)

    @classmethod
    def check_rules(cls, rules: list[Document]) -> list[Rules]:
        table: Table = {}
        checked = []
        for layer in rules:
            with blame(layer.name):
                checked.append(validate(cls.rules_schema, table := cls.change_rules(table, layer.table)))
        return checked
