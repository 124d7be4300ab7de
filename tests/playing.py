"""Seeded play, for the tests that hold for every scenario."""

import numpy as np

from warenv.game.registry import built_in, is_plugin, systems

SCENARIOS = [name for system in systems() if not is_plugin(system) for name in built_in("scenarios", system)]
WAR_SCENES = ["defence", "skirmish", "war"]
KIT_SCENARIOS = [name for name in SCENARIOS if name not in WAR_SCENES]
HORDES = ["hordes", "plain-of-storms", "forest-of-shadows"]


def pick(mask, generator):
    return int(generator.choice(np.flatnonzero(mask)))


def positions(env, seed, general=None, limit=100_000):
    """Yield before each order of one battle. With a general, it gives two orders in three and the rest are random."""
    generator = np.random.default_rng(seed)
    env.reset(seed=seed)
    for _ in range(limit):
        if env.terminations[env.agent_selection]:
            return
        yield
        mask = env.observe(env.agent_selection)["action_mask"]
        env.step(general.act(env) if general and generator.random() < 2 / 3 else pick(mask, generator))


def same(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[key], second[key]) for key in first)


def squares_of(env, grid):
    """A grid as height x width records, with a field for each plane."""
    return grid.astype(int).view([(name, int) for name in env.plane_names])[..., 0]


def exact(squares, plane):
    """The number that a plane's two further planes hold."""
    return (256 * squares[f"{plane}_high"] + squares[f"{plane}_low"] + 2**15) % 2**16 - 2**15
