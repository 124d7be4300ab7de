"""One battle of a match, as a replay."""

import numpy as np

from warenv.evaluation.match import Match
from warenv.evaluation.referee import line_up
from warenv.render.replay import Replay


def record_battle(match: Match) -> Replay:
    """A frame for each time that the other side gets to act."""
    battles, generals, seats = line_up([match], logged=True)
    system, battle, actions = battles.system, battles.memory, np.zeros(1, np.int64)
    replay = Replay(f"{match.red.name} (red) against {match.blue.name} (blue)")
    replay.add(system.scene(battle), system.log_text(battle))
    while not battles.first.result:
        side, log = battles.first.side, []
        while battles.first.side == side and not battles.first.result:
            generals[seats[0, side]].choose(battles, battles.rows, actions)
            system.apply(battle, battles.rows, actions)
            log += system.log_text(battle)
        replay.add(system.scene(battle), log)
    return replay
