"""What the grids of the four other systems show."""

import numpy as np
import pytest

import warenv
from tests.kit import Bout
from tests.playing import KIT_SCENARIOS, exact, positions, squares_of
from tests.tabletop import load
from warenv.systems.hordes.play.board import take_off
from warenv.systems.hordes.state import Place

TABLE_WIDTHS = {"army-clash": 32, "demon-lord": 16, "hordes": 26, "stamina": 30}
FIELD = {"map": {"width": 8, "height": 8}}


def first_seen(system, red, blue, **settings):
    env = load({"system": system, "red": red, "blue": blue, **settings})
    env.reset(seed=0)
    return squares_of(env, env.state())


@pytest.mark.parametrize("scenario", KIT_SCENARIOS)
def test_one_square_is_acting_and_the_unit_table_keeps_its_columns(scenario):
    env = warenv.env(scenario, observation="tactical")
    assert not [name for name in env.plane_names if name.endswith("_high") and name[:-5] in env.plane_names]
    for _ in positions(env, 0, limit=300):
        seen = env.observe(env.agent_selection)
        assert squares_of(env, seen["observation"])["acting"].sum() == 1
        assert seen["units"].shape[1] == TABLE_WIDTHS[env.system.name]
        assert env.observation_space("red_0").contains(seen)


def test_a_stamina_characters_large_and_negative_numbers_are_exact():
    giant = {"kind": "fighter", "hp": 900, "melee": {"bonus": -3, "damage": 400, "attacks": 1}, "at": [0, 0]}
    giant |= {
        "ranged": {"bonus": 1, "damage": 1, "range": [20, 60]},
        "knack": {"effect": "heal", "amount": 300, "uses": 2},
    }
    cell = first_seen("stamina", {"units": [giant]}, {"size": 1}, **FIELD)[0, 0]
    assert [exact(cell, name) for name in ("hp", "melee_bonus", "melee_damage", "healing")] == [900, -3, 400, 300]
    assert (cell["hp"], cell["range"], cell["long_range"], cell["knack_uses"]) == (255, 4, 12, 2)


@pytest.mark.parametrize(
    ("system", "side", "plane", "settings"),
    [
        ("stamina", {"size": 1}, "rounds_left", FIELD),
        ("army-clash", {"size": 1}, "turns_left", FIELD),
        ("demon-lord", {"size": 1}, "days_left", {}),
        ("hordes", {"points": 12}, "rounds_left", {}),
    ],
)
def test_a_long_battles_rounds_are_exact_in_a_batch_too(system, side, plane, settings):
    env = load({"system": system, "red": side, "blue": side, "round_limit": 700, **settings})
    env.reset(seed=0)
    assert exact(squares_of(env, env.state()), plane).max() == 699
    grids = np.zeros((1, *env.system.grid_shape), np.uint8)
    env.system.update_grids(
        env.battles.memory, env.battles.rows, grids, np.zeros((1, env.system.grid_cache_bytes), np.uint8)
    )
    assert np.array_equal(grids[0], env.observe(env.agent_selection)["observation"])


def test_a_demon_lord_armys_lasting_advantages_are_shown():
    red = {"faction": "random", "soldiers": 100, "quality": 10, "units": [{"kind": "warrior", "health": 500}]}
    blue = {"soldiers": 100, "quality": 0, "size": 1}
    level = dict.fromkeys(("mobility", "defence", "health", "arms", "sorcery"), 0)
    squares = first_seen("demon-lord", red | level, blue | level)
    assert (squares["advantages"][:, 0].tolist(), exact(squares[0, 0], "health_left")) == ([2, 0], 500)


def test_an_army_shows_which_enemy_it_is_weak_to():
    army = {"level": 8, "size": 4, "quality": "d6"}
    bout = Bout("army-clash", [army | {"weakness": "fire"}], [army, army | {"tags": "fire"}], **FIELD)
    assert squares_of(bout.env, bout.env.state())["weak_to"][8:, :2].tolist() == [[0b10, 0], [0, 0]]


def test_a_command_that_has_lost_its_general_still_shows_its_pips():
    env = warenv.env("hordes")
    env.reset(seed=0)
    battle = env.system.record_of(env.battles.memory)
    command = battle.commands[battle.agent]
    take_off(battle, battle.units[command.general], Place.DESTROYED)
    squares = squares_of(env, env.observe(env.agent_selection)["observation"])
    own = squares[squares["own"] > 0]
    assert (own["pips"].sum(), own["asked"].sum(), own["general"].sum()) == (command.pips, 1, 0)
