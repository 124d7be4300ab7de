import numpy as np
import pytest

import warenv
from tests.playing import KIT_SCENARIOS, WAR_SCENES, positions
from warenv.agents import load_general


@pytest.mark.parametrize("scenario", KIT_SCENARIOS)
def test_the_other_systems_show_each_unit_in_text_and_in_a_picture(scenario):
    text, picture = (warenv.env(scenario, render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(seed=0)
    assert all(agent in text.render() for agent in text.possible_agents)
    frames = [picture.render() for _ in positions(picture, 0, load_general("greedy"), 60)]
    assert len({frame.shape for frame in frames}) == 1 < len({frame.tobytes() for frame in frames})


@pytest.mark.parametrize("scenario", WAR_SCENES)
def test_text_shows_the_round_each_unit_and_the_last_rolls(scenario):
    env, frames = warenv.env(scenario, render_mode="ansi"), []
    for _ in positions(env, 0, load_general("greedy")):
        frames.append(env.render())
    assert frames[0].count(" HP, AC ") == 5 * len(env.possible_agents)
    assert any("Round 2 of 40" in frame for frame in frames)
    assert any(": hit " in frame for frame in frames)


def test_a_picture_keeps_its_size_and_follows_the_battle():
    env = warenv.env("skirmish", render_mode="rgb_array")
    frames = [env.render() for _ in positions(env, 0, limit=12)]
    assert {(frame.shape, frame.dtype) for frame in frames} == {((700, 672, 3), np.dtype(np.uint8))}
    assert not np.array_equal(frames[0], frames[-1])
