import copy
import pickle

import numpy as np
import pytest

import warenv
from tests.playing import SCENARIOS, pick, positions, same
from warenv.agents import load_general

GREEDY = load_general("greedy")


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_unmasked_action_is_accepted_and_every_masked_one_changes_nothing(scenario):
    env, probe = warenv.env(scenario), warenv.env(scenario)
    for seed in range(3):
        probe.reset(seed=seed)
        for step, _ in enumerate(positions(env, seed, GREEDY)):
            if step % 7:
                continue
            before = env.battles.memory.copy()
            mask = env.observe(env.agent_selection)["action_mask"]
            assert np.array_equal(mask, env.infos[env.agent_selection]["action_mask"])
            for action in np.flatnonzero(mask == 0):
                with pytest.raises(warenv.IllegalOrderError, match=rf"cannot give action {action}: \S"):
                    env.step(action)
            assert np.array_equal(env.battles.memory, before)
            for action in np.flatnonzero(mask):
                probe.reset(seed=seed)
                probe.battles.memory[:] = before
                assert probe.order_text(action)
                probe.step(action)
                assert probe.battles.first.steps == env.battles.first.steps + 1


@pytest.mark.parametrize("action", [-1, 10**30, 2.0, "0", None, [0]])
def test_what_is_no_action_is_refused(action):
    env = warenv.env("skirmish")
    env.reset(seed=0)
    with pytest.raises(warenv.IllegalOrderError):
        env.step(action)


def test_using_it_before_reset_or_after_the_end_says_so():
    env = warenv.env("skirmish")
    for use in (lambda: env.step(0), lambda: env.observe("red_0"), env.state, lambda: GREEDY.act(env)):
        with pytest.raises(warenv.InputError, match="call reset"):
            use()
    env.reset(seed=0)
    for _ in env.agent_iter():
        env.step(GREEDY.act(env))
    with pytest.raises(warenv.InputError, match="the battle is over"):
        env.step(0)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_copy_continues_identically(scenario, clone):
    env = warenv.env(scenario, observation="tactical", shaping=1.0)
    for _ in positions(env, 4, GREEDY, limit=70):
        pass
    twin, generator = clone(env), np.random.default_rng(0)
    for agent in env.agent_iter():
        (observation, *rest, _), (twins, *twin_rest, _) = env.last(), twin.last()
        assert (agent, rest) == (twin.agent_selection, twin_rest)
        assert same(observation, twins)
        action = GREEDY.act(env) if rest[1] or generator.random() < 0.8 else pick(observation["action_mask"], generator)
        env.step(action)
        twin.step(action)


def test_all_agents_terminate_together_with_their_sides_result():
    env, fell_early, results = warenv.env("war"), 0, {}
    for _ in positions(env, 1, GREEDY):
        assert not any(env.terminations.values())
        assert not any(env.rewards.values())
        shares = env.system.shares(env.battles.memory, env.battles.rows)[0]
        fell_early += (shares == 0).any()
        assert shares[env.possible_agents.index(env.agent_selection)] > 0
    for agent in env.agent_iter():
        results[agent] = env.last()[1]
        env.step(None)
    assert fell_early
    assert abs(results["red_0"]) == 1
    assert results == {agent: results["red_0"] * (1 if "red" in agent else -1) for agent in env.possible_agents}


def test_observations_are_the_callers_to_keep():
    env, kept = warenv.env("skirmish"), []
    for _ in positions(env, 0, limit=30):
        observation = env.observe(env.agent_selection)
        kept.append((observation, copy.deepcopy(observation)))
        for scribbled in env.observe(env.agent_selection).values():
            scribbled.fill(0)
    assert all(same(*pair) for pair in kept)


def test_any_agent_can_be_observed_and_only_the_one_to_act_has_orders():
    env = warenv.env("war", observation="tactical")
    for _ in positions(env, 2, GREEDY, limit=60):
        for agent in env.agents:
            observation = env.observe(agent)
            assert env.observation_space(agent).contains(observation)
            assert observation["action_mask"].any() == observation["orders"].any() == (agent == env.agent_selection)
        assert env.state_space.contains(env.state())


def test_resets_go_through_a_seeds_battles_and_the_families_share_none():
    def openings(family):
        env = warenv.env("skirmish", family=family)
        return [env.reset(seed=seed) or env.state().tobytes() for seed in [5] + [None] * 19]

    assert openings("train") == openings("train")
    assert len({*openings("train"), *openings("test")}) == 40


@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("whom", ["all", "the one to act", "the last"])
def test_a_battle_that_is_cut_short_ends_with_a_dead_step_for_each_agent(flags, whom):
    env, left = warenv.env("war"), []
    env.reset(seed=0)
    cut = {"all": env.agents, "the one to act": [env.agent_selection], "the last": env.agents[-1:]}[whom]
    setattr(env, flags, {agent: agent in cut for agent in env.agents})
    for agent in env.agent_iter():
        if any(env.last()[2:4]):
            left.append(agent)
            with pytest.raises(warenv.IllegalOrderError, match="its last step takes None"):
                env.step(0)
        env.step(GREEDY.act(env))
    assert (sorted(left), env.battles.first.round) == (sorted(env.possible_agents), 1)


def test_the_mask_is_in_each_info_but_not_among_the_items_that_torchrl_copies():
    env = warenv.env("skirmish", shaping=1.0)
    env.reset(seed=0)
    observation, *_, info = env.last()
    for one in (info, copy.deepcopy(info), pickle.loads(pickle.dumps(info))):
        assert np.array_equal(dict(one)["action_mask"], observation["action_mask"])
        assert [key for key, _ in one.items()] == ["winner", "ending", "shaping"]
