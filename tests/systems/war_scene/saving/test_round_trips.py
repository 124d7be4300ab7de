"""A saved battle comes back as it was."""

import json
import shutil
from itertools import islice

import numpy as np
import pytest

import warenv
from tests.playing import WAR_SCENES, same
from tests.systems.war_scene.chooser import orders
from tests.systems.war_scene.saving.samples import MELEE, STORED, live_bytes, melee_positions
from warenv.engine.dice import fix_rolls
from warenv.game.saved_battles import write_battle
from warenv.systems.war_scene.state import Phase, battle_at


@pytest.fixture
def path(tmp_path):
    return tmp_path / "battle.json"


def advance(env, steps, seed=0):
    for action in islice(orders(env, seed), steps):
        env.step(action)


def test_every_question_comes_back_byte_for_byte_under_house_rules(path):
    system, positions = melee_positions()
    assert {battle_at(memory, 0).phase for memory in positions if not battle_at(memory, 0).result} == set(Phase)
    for memory in positions:
        write_battle(path, system, memory)
        loaded = warenv.load_battle(path)
        assert live_bytes(loaded.battles.memory) == live_bytes(memory)
    assert (loaded.system.rules_hash, loaded.system.setup.tobytes()) == (system.rules_hash, system.setup.tobytes())


@pytest.mark.parametrize("scenario", WAR_SCENES)
def test_a_loaded_battle_goes_on_as_the_original_does_and_into_the_next(scenario, path):
    settings = {"observation": "tactical", "render_mode": "ansi", "shaping": 0.5}
    env = warenv.env(scenario, family="test", **settings)
    env.reset(seed=3, options={"battle": 7})
    for step, action in enumerate(orders(env, 0)):
        if step % 100 == 0:
            env.save_battle(path)
            loaded = warenv.load_battle(path, **settings)
            assert live_bytes(loaded.battles.memory) == live_bytes(env.battles.memory)
            assert loaded.render() == env.render()
        if step % 10 == 0:
            assert same(loaded.last()[0], env.last()[0])
        env.step(action)
        loaded.step(action)
        assert (loaded.log(), loaded.terminations) == (env.log(), env.terminations)
    assert loaded.rewards == env.rewards
    env.reset()
    loaded.reset()
    assert np.array_equal(loaded.battles.memory, env.battles.memory)


def test_a_finished_battle_opens_as_finished(path):
    env = warenv.env(MELEE)
    env.reset(seed=0)
    advance(env, None)
    env.save_battle(path)
    loaded = warenv.load_battle(path)
    assert all(loaded.terminations.values())
    assert (loaded.battles.first.result, loaded.log()) == (env.battles.first.result, env.log())


def test_the_file_needs_neither_its_scenario_nor_its_rules_file(tmp_path, path):
    folder = shutil.copytree(MELEE.parent, tmp_path / "files")
    env = warenv.env(folder / MELEE.name)
    env.reset(seed=0)
    fix_rolls(env.battles.first.dice, 20, 1)
    env.save_battle(path)
    shutil.rmtree(folder)
    assert live_bytes(warenv.load_battle(path).battles.memory) == live_bytes(env.battles.memory)
    assert tmp_path.name not in path.read_text("utf-8")


def test_the_position_does_not_come_from_the_seed(path):
    env = warenv.env("skirmish")
    env.reset(seed=0)
    env.save_battle(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"seed": 1}))
    assert np.array_equal(warenv.load_battle(path).state(), env.state())


@pytest.mark.parametrize("make", [warenv.parallel_env, warenv.gym_env])
def test_the_other_environments_save_and_resume(make, path):
    def play(env):
        steps = [env.step(env.as_step([0])) for _ in range(12)]
        return [step[1:3] for step in steps], live_bytes(env.battles.memory)

    env, other = make("skirmish"), make("skirmish")
    env.reset(seed=5)
    play(env)
    env.save_battle(path)
    other.reset(seed=9, options={"saved": path})
    assert play(other) == play(env)


@pytest.mark.parametrize(
    ("scenario", "rules", "message"),
    [
        ("defence", "", "scenario.defender: the file has 'none', and this environment has 'blue'"),
        ("skirmish", "units.archer.hp = 61", "rules.units.archer.hp: the file has 60, and this environment has 61"),
    ],
)
def test_an_environment_with_another_setup_refuses_and_keeps_its_battle(scenario, rules, message, tmp_path, path):
    env = warenv.env("skirmish")
    env.reset(seed=0)
    env.save_battle(path)
    (tmp_path / "rules.toml").write_text(rules)
    other = warenv.env(scenario, tmp_path / "rules.toml")
    other.reset(seed=1)
    before = other.battles.memory.copy()
    with pytest.raises(warenv.InputError, match=f"battle.json: {message}"):
        other.reset(options={"saved": path})
    assert np.array_equal(other.battles.memory, before)


def test_there_is_nothing_to_save_before_a_reset(path):
    with pytest.raises(warenv.InputError, match="no battle yet"):
        warenv.env().save_battle(path)


def test_a_file_of_version_1_opens_and_plays_to_its_end(path):
    """Never rewrite the stored file: it stands for those that users have kept."""
    stored, env = json.loads(STORED.read_text("utf-8")), warenv.load_battle(STORED)
    env.save_battle(path)
    again = json.loads(path.read_text("utf-8"))["position"]
    for key in ("phase", "round", "agent", "terrain"):
        assert again[key] == stored["position"][key]
    for key in ("units", "traps", "blockades"):
        assert all(old.items() <= new.items() for old, new in zip(stored["position"][key], again[key], strict=True))
    advance(env, None)
    assert all(env.terminations.values())
