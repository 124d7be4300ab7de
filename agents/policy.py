"""A user's own policy as a general."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from warenv.agents.general import General
from warenv.engine.records import Ints
from warenv.envs.batch import legal_actions
from warenv.envs.observer import Observation, Observer
from warenv.game.battles import Battles
from warenv.game.status import TO_ACT, fill_masks
from warenv.game.system import System


class Policy(General):
    """`decide` takes the observations of several battles, as `warenv.batch` has them, and gives an action for each."""

    def __init__(self, name: str, decide: Callable[[Observation], ArrayLike], observation: str = "grid") -> None:
        self.name, self.decide, self.observation = name, decide, observation

    def check_suits(self, system: System) -> None:
        """Nothing is checked, since only a policy's owner knows what it can play."""

    def choose(self, battles: Battles, rows: Ints, actions: Ints) -> None:
        some = Battles.copy_of(battles.system, battles.memory[rows])
        observer = Observer(battles.system, self.observation)
        seen = observer.allocate(len(rows))
        some.system.observe(some.memory, some.rows, TO_ACT, seen["observation"])
        observer.fill_tactical(some, some.rows, seen)
        fill_masks(some.memory, some.rows, seen["action_mask"])
        masks = seen["action_mask"].copy()
        actions[rows] = legal_actions(some, masks, self.decide(seen))
