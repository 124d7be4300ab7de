"""The three ways in. `scenario` is a built-in name or a file's path, and `rules` a preset's name or a path."""

from warenv.agents import General, load_general
from warenv.core.files import Source
from warenv.envs.aec import BattleEnv
from warenv.envs.batch import Batch
from warenv.envs.single import SideEnv
from warenv.systems.catalogue import load_system


def env(
    scenario: Source = "skirmish",
    rules: Source | None = None,
    observation: str = "grid",
    render_mode: str | None = None,
    *,
    family: str = "train",
) -> BattleEnv:
    """A PettingZoo AEC environment, with an agent for each battalion."""
    return BattleEnv(load_system(scenario, rules, keep_log=True), observation, render_mode, family)


def gym_env(
    scenario: Source = "skirmish",
    opponent: Source | General = "greedy",
    *,
    side: str = "red",
    rules: Source | None = None,
    observation: str = "grid",
    render_mode: str | None = None,
    family: str = "train",
) -> SideEnv:
    """A Gymnasium environment for one side: "red", "blue", or "random" to draw it for each battle."""
    system = load_system(scenario, rules, keep_log=True)
    general = opponent if isinstance(opponent, General) else load_general(opponent)
    general.check_suits(system)
    return SideEnv(system, general.choose, side, observation, render_mode, family)


def batch(
    scenario: Source = "skirmish",
    num_envs: int = 256,
    seed: int = 0,
    threads: int = 1,
    *,
    rules: Source | None = None,
    observation: str = "grid",
    family: str = "train",
) -> Batch:
    """Many battles stepped at once. A finished battle is replaced by a new one."""
    return Batch(load_system(scenario, rules), num_envs, seed, threads, observation, family)


gym_env.metadata = SideEnv.metadata  # type: ignore[attr-defined]  # Gymnasium reads the render modes from an entry point
