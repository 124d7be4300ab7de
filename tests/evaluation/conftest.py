import pytest

from warenv.agents import load_general
from warenv.evaluation.probe.evaluator import Evaluator
from warenv.evaluation.runner import MatchRunner
from warenv.game.catalogue import load_system
from warenv.game.design import Design


class CountingRunner(MatchRunner):
    """Its clock is the battles played, so that a slow machine searches as far as a quick one."""

    @property
    def seconds_spent(self):
        return self.played / 1000

    @property
    def seconds_left(self):
        return self.deadline - self.seconds_spent


@pytest.fixture
def rules(tmp_path):
    def rules(text, scenario="skirmish"):
        (tmp_path / "rules.toml").write_text(text, encoding="utf-8")
        return load_system(scenario, tmp_path / "rules.toml")

    return rules


@pytest.fixture
def evaluator():
    def evaluator(system, battles, seed=0):
        return Evaluator(CountingRunner(deadline=battles / 1000), system, load_general("tactician"), seed)

    return evaluator


@pytest.fixture
def alike():
    """Rules in which every unit is a fighter and no faction has a feature."""
    rules = Design.of(load_system("skirmish")).rules
    fighter = "hp = 50\nac = 16\nspeed = 60\nmomentum = 0\nflying = false\nranged = false\nspecial = false\n"
    melee = 'melee = { bonus = 5, damage = "2d8+3", charge = false, push = false }\n'
    factions = "".join(f"[factions.{key}]\nfeature = false\ninitiative = 4\n" for key in rules["factions"])
    return factions + "".join(f"[units.{unit}]\n{fighter}{melee}" for unit in rules["units"])
