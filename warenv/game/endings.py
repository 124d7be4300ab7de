"""Who has won a battle and why. A system reads the reason from the last position, so no saved battle has to hold it."""

from enum import IntEnum

from warenv.game.status import SIDES

NO_WINNER = -1
WINNERS = (NO_WINNER, 0, 1, NO_WINNER)
"""The winning side, by result."""


class Ending(IntEnum):
    """Why a battle is over. docs/environment.md describes each, and programs rely on the numbers."""

    ONGOING = 0
    DEFEAT = 1
    CONCESSION = 2
    ROUT = 3
    STRONGHOLD = 4
    GENERAL = 5
    # The rest come at the round limit.
    TIME = 6
    OBJECTIVES = 7
    HELD_OUT = 8
    FEWER_LOSSES = 9
    HIGHER_ROLL = 10


_REASONS = {
    Ending.DEFEAT: "{loser} has nobody left in the fight",
    Ending.CONCESSION: "{loser} gives up",
    Ending.ROUT: "{loser}'s army is broken",
    Ending.STRONGHOLD: "{loser} has lost its stronghold",
    Ending.GENERAL: "{loser} has lost its general",
    Ending.TIME: "time is up",
    Ending.OBJECTIVES: "time is up, and {winner} holds more objectives",
    Ending.HELD_OUT: "time is up, and {winner} has held out",
    Ending.FEWER_LOSSES: "time is up, and {winner} has lost less",
    Ending.HIGHER_ROLL: "time is up, and {winner} made the higher roll",
}


def ending_text(result: int, ending: int) -> str:
    """The last line of a finished battle's log."""
    winner, reason = WINNERS[result], _REASONS[Ending(ending)]
    if winner == NO_WINNER:
        return "A draw: " + reason.format(winner="neither side", loser="each side")
    return f"{SIDES[winner].title()} wins: " + reason.format(winner=SIDES[winner], loser=SIDES[1 - winner])
