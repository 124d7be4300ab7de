import numpy as np
import pytest

import warenv
from tests.playing import SCENARIOS, positions
from warenv.agents import load_general


@pytest.mark.parametrize("scenario", SCENARIOS)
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
