from collections import Counter

import numpy as np
import pytest

from warenv.evaluation.armies import ArmySampler, Constraints
from warenv.game.catalogue import load_system
from warenv.game.design import Army, Design

PRICED = "options.points_per_unit = 10\nunits.archer.cap = 2\nunits.artillery.cost = 30\nunits.cavalry.cost = 12\n"


def sampler_for(system):
    return ArmySampler(Design.of(system), np.random.default_rng(0))


def scenario_of(army):
    battalion = f'faction = "{army.faction.split(".")[1]}"\nunits = {[unit.split(".")[1] for unit in army.units]}\n'
    return "[map]\nwidth = 9\nheight = 9\n" + "".join(
        f'[[battalions]]\nside = "{side}"\n{battalion}' for side in ("red", "blue")
    )


@pytest.mark.parametrize("text", ["", PRICED])
def test_drawn_and_varied_armies_meet_their_constraints_and_pass_the_scenario_reader(text, rules, tmp_path):
    sampler, constraints = (
        sampler_for(rules(text)),
        Constraints("units.cavalry", frozenset({"units.rogues", "factions.orc"})),
    )
    armies = {sampler.draw(constraints, run) for run in (1, 3, 20) for _ in range(8)}
    armies |= {sampler.mutate(army, constraints) for army in armies}
    assert len(armies) > 20
    for army in armies:
        assert "units.cavalry" in army.units
        assert not {army.faction, *army.units} & constraints.bans
        (tmp_path / "s.toml").write_text(scenario_of(army))
        assert Design.of(load_system(tmp_path / "s.toml", tmp_path / "rules.toml")).own_armies() == (army, army)


def test_an_army_that_has_become_illegal_keeps_as_much_as_it_can(rules):
    army = sampler_for(rules(PRICED)).repair(Army("factions.elf", ("units.archer",) * 4 + ("units.fighter",)))
    assert Counter(army.units) == {"units.archer": 2, "units.fighter": 3}


def test_constraints_that_cannot_be_met_give_no_army():
    sampler = sampler_for(load_system("skirmish"))
    assert sampler.draw(Constraints("units.rogues", frozenset({"factions.drow"}))) is None
    assert (
        sampler.draw(
            Constraints(bans=frozenset(f"units.{one}" for one in ("fighter", "archer", "cavalry", "artillery")))
        )
        is None
    )
