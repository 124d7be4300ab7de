"""Seeds, options and arguments work or are named, in every interface."""

import gymnasium
import pytest

import warenv
from warenv.agents import Policy

ID = "warenv/skirmish-v0"
SINGLE = {"env": warenv.env, "parallel_env": warenv.parallel_env, "gym_env": warenv.gym_env}
MANY = {
    "batch": lambda **settings: warenv.batch(num_envs=2, **settings),
    "vector_env": lambda **settings: warenv.vector_env(num_envs=2, **settings),
    "make_vec": lambda **settings: gymnasium.make_vec(ID, 2, **settings),
}
MAKERS = SINGLE | MANY | {"make": lambda **settings: gymnasium.make(ID, **settings)}


def seeds_of(env, *resets):
    """The seed of the first battle after each of these resets."""
    seeds = []
    for seed in resets:
        env.reset(seed=seed)
        seeds.append(getattr(env, "unwrapped", env).battles.first.seed)
    return seeds


@pytest.mark.parametrize("kind", MAKERS)
def test_unseeded_environments_play_different_battles(kind):
    assert seeds_of(MAKERS[kind](), None) != seeds_of(MAKERS[kind](), None)


@pytest.mark.parametrize("kind", MANY)
def test_a_seed_given_at_the_start_is_used(kind):
    assert seeds_of(MANY[kind](seed=7), None) == [7]


def test_a_vector_environments_later_battles_follow_from_its_seed_and_are_not_the_next_seeds():
    first, again = (seeds_of(warenv.vector_env(num_envs=2), 0, None, None) for _ in range(2))
    assert first == again
    assert len({*first, 1, 2}) == 5
    assert seeds_of(warenv.vector_env(num_envs=2), 2**63 - 1, None)[0] == 2**63 - 1


@pytest.mark.parametrize("kind", SINGLE)
def test_an_unknown_option_is_named(kind):
    env = SINGLE[kind]()
    with pytest.warns(UserWarning, match="unknown option 'batle'; did you mean 'battle'") as caught:
        env.reset(seed=0, options={"batle": 7})
    assert caught[0].filename == __file__
    with pytest.raises(warenv.InputError, match="options must be a dictionary"):
        env.reset(options="battle")


@pytest.mark.parametrize("kind", MAKERS)
def test_an_unknown_argument_is_named(kind):
    with pytest.raises(warenv.InputError, match="unknown argument 'shapeing'; did you mean 'shaping'"):
        MAKERS[kind](shapeing=1)


@pytest.mark.parametrize("kind", ["vector_env", "make_vec"])
def test_a_vector_environment_says_what_it_cannot_do(kind):
    with pytest.raises(warenv.InputError, match="no render_mode"):
        MANY[kind](render_mode="ansi")
    with pytest.raises(warenv.InputError, match="does not render"):
        MANY[kind]().render()
    with pytest.raises(warenv.InputError, match=r"max_episode_steps is for one battle.*vectorization_mode='sync'"):
        MANY[kind](max_episode_steps=2)


def test_gymnasiums_own_vector_environment_truncates_and_sets_attributes():
    env, asked = gymnasium.make_vec("warenv/defence-v0", 2, "sync", max_episode_steps=2), []
    env.set_attr("opponent", Policy("passive", lambda seen: asked.append(1) or 0 * seen["action_mask"][:, 0]))
    env.reset(seed=0)
    assert asked
    assert [env.step([0, 0])[3].tolist() for _ in range(2)] == [[False, False], [True, True]]
    with pytest.raises(warenv.InputError, match="'shaping' cannot be set"):
        env.set_attr("shaping", 1)


@pytest.mark.parametrize(
    ("kind", "use"),
    [
        ("env", lambda env: env.last()),
        ("env", lambda env: next(iter(env.agent_iter()))),
        ("env", lambda env: env.rewards),
        ("parallel_env", lambda env: env.num_agents),
        ("gym_env", lambda env: env.action_masks()),
        ("vector_env", lambda env: env.action_masks()),
        ("batch", lambda env: env.start_next(env.battles.rows)),
    ],
)
def test_a_call_before_reset_says_so(kind, use):
    with pytest.raises(warenv.InputError, match="call reset"):
        use(MAKERS[kind]())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: warenv.rank("greedy"), "generals must be a list of two or more"),
        (lambda: warenv.rank(Policy("mine", print)), "generals must be a list of two or more"),
        (lambda: warenv.rank(["greedy", print]), "Policy makes one of a function"),
        (lambda: warenv.rank(["greedy", "random"], seed="1"), "seed must be a whole number"),
        (lambda: warenv.rank(["greedy", "random"], threads=0), "threads must be from 1"),
        (lambda: warenv.rank(["greedy", "random"], mirror="no"), "mirror must be True or False"),
        (lambda: warenv.gym_env(opponent=None), "expected a general's name or path, not None"),
        (lambda: warenv.vector_env(opponent=None), "needs an opponent"),
        (lambda: warenv.env().action_space("red"), "did you mean 'red_0'"),
        (lambda: setattr(warenv.env(), "render_mode", "human"), "unknown render mode"),
        (lambda: warenv.advise("skirmish"), "expected one of warenv's environments"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(warenv.InputError, match=message):
        call()


def test_advice_is_not_given_for_just_the_first_of_many_battles():
    (many := warenv.batch(num_envs=3)).reset()
    with pytest.raises(warenv.InputError, match="advice is for one battle"):
        warenv.advise(many)


def test_an_opponent_that_is_set_on_a_batch_takes_effect_or_is_refused():
    changed, meant = (warenv.batch("skirmish", 4, seed=0, opponent=name) for name in ("random", "greedy"))
    changed.opponent = "greedy"
    assert changed.opponent == "greedy"
    for many in (changed, meant):
        many.reset()
        for _ in range(30):
            many.step([0] * 4)
    assert (changed.observations == meant.observations).all()
    with pytest.raises(warenv.InputError, match="without an opponent"):
        warenv.batch("skirmish", 1).opponent = "greedy"
