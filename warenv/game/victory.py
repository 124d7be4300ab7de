"""Setting a battle's result."""

from warenv.engine.jit import rule
from warenv.game.status import NOBODY, Result, Status


@rule
def side_ahead(red_lead: float) -> int:
    """The side that is ahead when red leads by this much, or NOBODY."""
    return 0 if red_lead > 0 else 1 if red_lead < 0 else NOBODY


@rule
def declare_winner(battle: Status, side: int) -> None:
    """End the battle. With NOBODY it is a draw."""
    battle.result = Result.DRAW if side == NOBODY else Result.RED_WINS + side


@rule
def check_survivors(battle: Status) -> None:
    """End the battle if a side has no strength left."""
    red, blue = battle.strength[0] > 0, battle.strength[1] > 0
    if not (red and blue):
        declare_winner(battle, 0 if red else 1 if blue else NOBODY)
