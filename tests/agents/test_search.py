import copy

import numpy as np
import pytest

import warenv
from tests.playing import positions
from tests.systems.war_scene.test_secrets import lay_other_secrets
from warenv.agents import load_general
from warenv.agents.search import Search
from warenv.engine.dice import seed_dice
from warenv.evaluation.intervals import estimate
from warenv.evaluation.match import Match
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system
from warenv.game.variants import Variants

QUICK, TACTICIAN = Search("quick", budget=400), load_general("tactician")


def test_looking_ahead_beats_the_script_that_guides_it():
    system = Variants.of(load_system("skirmish")).mirrored()
    as_red, as_blue = play_matches(
        [Match(system, *seats, 120) for seats in ((QUICK, TACTICIAN), (TACTICIAN, QUICK))], 2
    )
    assert estimate((as_red.red_scores + 1 - as_blue.red_scores) / 2).low > 0.5


@pytest.mark.parametrize("seed", range(2))
def test_it_sees_neither_the_real_dice_nor_secret_traps_and_changes_nothing(seed):
    env, generator, overruled = warenv.env("defence"), np.random.default_rng(seed), 0
    for _ in positions(env, seed, TACTICIAN, limit=300):
        if env.agent_selection == "red_0":
            before, twin = env.battles.memory.copy(), copy.deepcopy(env, {id(env.system): env.system})
            lay_other_secrets(twin, generator)
            seed_dice(twin.battles.first.dice, 99, 99, 99)
            action = QUICK.act(env)
            assert action == QUICK.act(twin)
            assert np.array_equal(env.battles.memory, before)
            overruled += action != TACTICIAN.act(env)
    assert overruled > 3


def test_its_order_in_one_battle_does_not_depend_on_the_others():
    many = warenv.batch("war", num_envs=6, seed=0)
    many.reset()
    alone = np.zeros(6, np.int64)
    for _ in range(150):
        actions = QUICK.act(many)
        QUICK.choose(many.battles, np.array([4]), alone)
        assert alone[4] == actions[4]
        many.step(actions)


def test_a_crowded_battle_is_left_to_the_guide(tmp_path, monkeypatch):
    battalions = (f'[[battalions]]\nside = "{side}"\nfaction = "elf"\nsize = 20\n' for side in ("red", "blue") * 3)
    (tmp_path / "crowd.toml").write_text("map = { width = 40, height = 40 }\n" + "".join(battalions))
    monkeypatch.delattr(Search, "_race")
    env = warenv.env(tmp_path / "crowd.toml")
    env.reset(seed=0)
    assert QUICK.act(env) == TACTICIAN.act(env)
