"""The public functions. `scenario` is a built-in name or a file's path, and `rules` a preset's name or a path.

docs/environment.md describes the other arguments.
"""

import os
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from gymnasium.vector import AutoresetMode

from warenv.agents import General
from warenv.agents.lookup import general_for
from warenv.core.errors import InputError
from warenv.core.files import Source
from warenv.core.limits import MAX_BATCH, MAX_BATTLES, MAX_SEED, MAX_THREADS
from warenv.core.names import BuiltIn, shown
from warenv.envs.aec import BattleEnv
from warenv.envs.arguments import names_unknown_arguments
from warenv.envs.auto_reset import AutoReset
from warenv.envs.batch import Batch
from warenv.envs.opponent import Opponent
from warenv.envs.parallel import ParallelBattleEnv
from warenv.envs.shaping import Shaping
from warenv.envs.single import SideEnv
from warenv.envs.vector import NO_RENDERING, SideVectorEnv
from warenv.game.battles import Battles, Player, battles_of, whole_number
from warenv.game.catalogue import load_system, saved_system
from warenv.game.endings import Ending as Ending
from warenv.game.saved_battles import read_battle
from warenv.game.system import System
from warenv.game.variants import Variants
from warenv.render.replay import Replay as Replay

if TYPE_CHECKING:
    from warenv.evaluation.advice import Advice
    from warenv.evaluation.rank import Ranking
    from warenv.training.vec_env import SideVecEnv

_SKIRMISH, _GREEDY, _VETERAN = BuiltIn("skirmish"), BuiltIn("greedy"), BuiltIn("veteran")
_NOT_FOR_VECTORS = {
    "max_episode_steps": "max_episode_steps is for one battle at a time; shorten the scenario's round_limit, or give "
    "gymnasium.make_vec the argument vectorization_mode='sync'"
}


@names_unknown_arguments()
def env(
    scenario: Source = _SKIRMISH,
    rules: Source | None = None,
    observation: str = "grid",
    render_mode: str | None = None,
    *,
    family: str = "train",
    shaping: float = 0.0,
    discount: float = 1.0,
) -> BattleEnv:
    """A PettingZoo AEC environment, with an agent for each battalion."""
    system = load_system(scenario, rules, keep_log=True)
    return BattleEnv(system, observation, render_mode, family, Shaping(shaping, discount))


@names_unknown_arguments()
def load_battle(
    path: Source,
    observation: str = "grid",
    render_mode: str | None = None,
    *,
    shaping: float = 0.0,
    discount: float = 1.0,
) -> BattleEnv:
    """An AEC environment that stands where `save_battle` left a battle. It needs no `reset`."""
    saved = read_battle(path)
    resumed = BattleEnv(saved_system(saved), observation, render_mode, saved.family, Shaping(shaping, discount))
    resumed.reset(options={"saved": saved})
    return resumed


@names_unknown_arguments()
def parallel_env(
    scenario: Source = _SKIRMISH,
    rules: Source | None = None,
    observation: str = "grid",
    render_mode: str | None = None,
    *,
    family: str = "train",
    shaping: float = 0.0,
    discount: float = 1.0,
) -> ParallelBattleEnv:
    """A PettingZoo Parallel environment. Agents that wait have one action, 0."""
    system = load_system(scenario, rules, keep_log=True)
    return ParallelBattleEnv(system, observation, render_mode, family, Shaping(shaping, discount))


@names_unknown_arguments()
def gym_env(
    scenario: Source = _SKIRMISH,
    opponent: Source | General = _GREEDY,
    *,
    side: str = "red",
    rules: Source | None = None,
    observation: str = "grid",
    render_mode: str | None = None,
    family: str = "train",
    shaping: float = 0.0,
    discount: float = 1.0,
) -> SideEnv:
    """A Gymnasium environment for one side: "red", "blue", or "both" to change seats between battles."""
    system = load_system(scenario, rules, keep_log=True)
    other = _opponent(opponent, system)
    return SideEnv(system, other, side, observation, render_mode, family, Shaping(shaping, discount))


@names_unknown_arguments()
def batch(
    scenario: Source = _SKIRMISH,
    num_envs: int = 256,
    seed: int | None = None,
    threads: int = 1,
    *,
    opponent: Source | General | None = None,
    side: str = "red",
    rules: Source | None = None,
    observation: str = "grid",
    family: str = "train",
    shaping: float = 0.0,
    discount: float = 1.0,
) -> Batch:
    """Many battles stepped at once, each replaced when it ends. Without an opponent, the caller has both sides."""
    system = load_system(scenario, rules)
    battles = Battles(system, whole_number("num_envs", num_envs, 1, MAX_BATCH), family)
    opponents = [] if opponent is None else [_opponent(opponent, system)]
    return Batch(AutoReset(battles, Shaping(shaping, discount), opponents, side), seed, threads, observation)


@names_unknown_arguments(batch, _NOT_FOR_VECTORS)
def vector_env(
    scenario: Source = _SKIRMISH,
    num_envs: int = 64,
    opponent: Source | General = _GREEDY,
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    copy: bool = True,
    render_mode: None = None,
    **settings: Any,
) -> SideVectorEnv:
    """A Gymnasium `VectorEnv` for one side. `settings` are those of `batch`."""
    if render_mode is not None:
        raise InputError(NO_RENDERING)
    if opponent is None:
        raise InputError("a vector environment needs an opponent; in warenv.batch the caller can have both sides")
    many = batch(scenario, num_envs, opponent=opponent, **settings)
    return SideVectorEnv(many, cast(Opponent, many.auto_reset.opponents[0]), autoreset_mode, copy)


@names_unknown_arguments(batch, _NOT_FOR_VECTORS)
def sb3_env(
    scenario: Source = _SKIRMISH,
    num_envs: int = 64,
    opponent: Source | General = _GREEDY,
    *,
    render_mode: None = None,
    **settings: Any,
) -> "SideVecEnv":
    """A Stable-Baselines3 `VecEnv` for one side. `settings` are those of `batch`. It needs the extra `train`."""
    from warenv.training.vec_env import SideVecEnv

    settings |= {"autoreset_mode": AutoresetMode.SAME_STEP, "render_mode": render_mode}
    return SideVecEnv(vector_env(scenario, num_envs, opponent, **settings))


@names_unknown_arguments()
def advise(
    env: Any, general: Source | General = _VETERAN, *, playouts: int | None = None, threads: int | None = None
) -> "Advice":
    """The general's orders for the turn at hand, in an AEC, Parallel or Gymnasium environment, and the win chance.

    The chance comes from 400 playouts, or as many as fit in a second. `playouts` sets their number, and 0 skips them.
    """
    from warenv.evaluation import advice

    if (count := len((position := battles_of(env)).rows)) > 1:
        raise InputError(f"advice is for one battle, and this environment has {count}")
    return advice.advise(position, _general(general, position.system), playouts, threads)


@names_unknown_arguments()
def rank(
    generals: Iterable[Source | General],
    scenario: Source = _SKIRMISH,
    rules: Source | None = None,
    *,
    battles: int = 1000,
    mirror: bool = False,
    seed: int = 0,
    threads: int = 1,
) -> "Ranking":
    """The round robin of `warenv rank`, in which a `Policy` can play too."""
    from warenv.evaluation.rank import fit_ranking, plan_ranking  # its solvers are slow to import
    from warenv.evaluation.runner import play_matches

    if isinstance(generals, str) or not isinstance(generals, Iterable):
        raise InputError(
            f"generals must be a list of two or more, such as ['greedy', 'veteran'], not {shown(generals)}"
        )
    if mirror not in (True, False):
        raise InputError(f"mirror must be True or False, not {shown(mirror)}")
    seed, threads = whole_number("seed", seed, 0, MAX_SEED), whole_number("threads", threads, 1, MAX_THREADS)
    system = load_system(scenario, rules)
    players = [_general(one, system) for one in generals]
    count = whole_number("battles", battles, 1, MAX_BATTLES)
    matches = plan_ranking([Variants.of(system).mirrored() if mirror else system], players, count, seed)
    return fit_ranking(players, play_matches(matches, threads))


def _general(opponent: Source | General, system: System) -> General:
    if isinstance(opponent, General):
        return opponent
    if not isinstance(opponent, str | os.PathLike):
        raise InputError(
            f"expected a general's name or path, not {shown(opponent)}; warenv.agents.Policy makes one of a function"
        )
    return general_for(system, opponent)


def _opponent(named: Source | General, system: System) -> Opponent:
    return Opponent(named, partial(_player, system=system))


def _player(opponent: Source | General, system: System) -> Player:
    general = _general(opponent, system)
    general.check_suits(system)
    return general.play


gym_env.metadata = SideEnv.metadata  # type: ignore[attr-defined]  # Gymnasium reads the render modes from an entry point
