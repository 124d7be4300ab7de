"""An exception in the middle of a step never leaves the caller giving the enemy's orders."""

from unittest.mock import Mock

import numpy as np
import pytest

import warenv
from warenv.agents import Policy, load_general

GREEDY = load_general("greedy")

MAKERS = {
    "gym_env": lambda opponent: warenv.gym_env("skirmish", opponent),
    "batch": lambda opponent: warenv.batch("skirmish", 4, opponent=opponent),
    "threads": lambda opponent: warenv.batch("skirmish", 4, threads=4, opponent=opponent),
    "vector_env": lambda opponent: warenv.vector_env("skirmish", 4, opponent),
}


class Fickle(Policy):
    """It passes, until it is given something else to do."""

    def __init__(self):
        super().__init__("fickle", Mock(side_effect=self.passes))

    @staticmethod
    def passes(seen):
        return np.zeros(len(seen["action_mask"]), int)


def play(env, steps):
    for _ in range(steps):
        env.step(GREEDY.act(env))


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt, warenv.IllegalOrderError])
@pytest.mark.parametrize("kind", MAKERS)
def test_after_an_opponent_fails_only_a_reset_is_accepted(kind, error):
    env = MAKERS[kind](opponent := Fickle())
    env.reset(seed=0)
    opponent.decide.side_effect = (lambda seen: Fickle.passes(seen) - 1) if error is warenv.IllegalOrderError else error
    with pytest.raises(error):
        play(env, 100)
    opponent.decide.side_effect = Fickle.passes
    with pytest.raises(warenv.InputError, match="interrupted; call reset"):
        env.step(0 if kind == "gym_env" else [0] * 4)
    env.reset(seed=0)
    play(env, 50)


def test_or_fails_in_a_reset():
    env = warenv.gym_env("defence", opponent := Fickle())
    opponent.decide.side_effect = RuntimeError
    with pytest.raises(RuntimeError):
        env.reset(seed=0)
    for use in (lambda: env.step(0), env.action_masks):
        with pytest.raises(warenv.InputError, match="interrupted; call reset"):
            use()


def test_or_fails_as_a_vector_environment_begins_the_next_battle():
    def fails_in_a_new_battle(seen):
        if env.battles.status["number"][0] > 0:
            raise RuntimeError
        return Fickle.passes(seen)

    env = warenv.vector_env("defence", 1, Policy("failing", fails_in_a_new_battle), autoreset_mode="SameStep")
    env.reset(seed=0)
    with pytest.raises(RuntimeError):
        play(env, 5000)
    with pytest.raises(warenv.InputError, match="interrupted; call reset"):
        env.step([0])


@pytest.mark.parametrize("make", [warenv.env, warenv.parallel_env])
def test_ctrl_c_just_after_an_order_demands_a_reset_too(make, monkeypatch):
    def interrupted(*arguments):
        apply(*arguments)
        raise KeyboardInterrupt

    env = make("skirmish")
    env.reset(seed=0)
    apply = env.system.apply
    with monkeypatch.context() as patch:
        patch.setattr(env.system, "apply", interrupted)
        with pytest.raises(KeyboardInterrupt):
            play(env, 1)
    with pytest.raises(warenv.InputError, match="interrupted; call reset"):
        play(env, 1)
