"""The part that lets a general, or the advice, play on in copies of a battle."""

from warenv.engine.dice import seed_dice
from warenv.engine.jit import kernel
from warenv.engine.records import Bytes, Ints
from warenv.game.parts import Owner, SystemPart
from warenv.game.status import status_at

_FIRST_STREAM = 2**30


@kernel
def reseed_dice(memory: Bytes, rows: Ints, trial: int) -> None:
    for row in rows:
        status = status_at(memory, row)
        seed_dice(status.dice, status.seed ^ (status.clock << 32), status.number, _FIRST_STREAM + trial)


class Lookahead(SystemPart[Owner]):
    """A system with no secrets can list this class as it is."""

    needed_for = "advice, the win chance and the generals that search"

    turn_length = 6
    """About how many orders a side gives before the other acts."""
    is_crowded = False
    """Whether there are so many units that a playout cannot tell one order from another."""

    def determinize(self, memory: Bytes, rows: Ints, trial: int, averaged: bool = False) -> None:
        """Turn copies into battles that the side to act cannot tell from the real one, with this trial's dice.

        In an `averaged` copy a system may put results near the mean in place of rolls.
        """
        reseed_dice(memory, rows, trial)
        self.forget_secrets(memory, rows, averaged)

    def caveat(self, battle: Bytes) -> str:
        """A sentence on what the copies leave out that could change the result. It must give no secret away."""
        return ""

    def forget_secrets(self, memory: Bytes, rows: Ints, averaged: bool) -> None:
        """Take out of these battles whatever the side to act may not know."""
