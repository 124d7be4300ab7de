"""One battle, played with its log."""

from collections.abc import Iterator, Sequence

from warenv.agents import General
from warenv.evaluation.match import Match
from warenv.evaluation.runner import start_battles
from warenv.game.battles import Battles
from warenv.game.drawing import Drawing
from warenv.render.replay import Replay


def logged_turns(battles: Battles, generals: Sequence[General]) -> Iterator[list[str]]:
    """Play the only battle to its end, with a general a side. Yields its log: so far, and whenever the side changes."""
    system, actions = battles.system, battles.rows.copy()
    yield system.log_text(battles.memory)
    while not battles.first.result:
        side, log = battles.first.side, []
        while battles.first.side == side and not battles.first.result:
            generals[side].choose(battles, battles.rows, actions)
            system.apply(battles.memory, battles.rows, actions)
            log += system.log_text(battles.memory)
        yield log


def play_out(general: General, battles: Battles) -> list[str]:
    """The whole log of a battle in which one general has both sides."""
    general.check_suits(battles.system)
    return [line for log in logged_turns(battles, (general, general)) for line in log]


def record_battle(match: Match) -> Replay:
    battles, _, _ = start_battles([match], logged=True)
    replay = Replay(f"{match.red.name} (red) against {match.blue.name} (blue)")
    for log in logged_turns(battles, (match.red, match.blue)):
        replay.add(Drawing.of(battles.system).scene(battles.memory), log)
    return replay
