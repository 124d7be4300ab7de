"""The part of a system that is small enough for its chances to be worked out exactly."""

from abc import ABC, abstractmethod
from fractions import Fraction

from warenv.engine.records import Bytes
from warenv.game.parts import Owner, SystemPart


class ExactOdds(SystemPart[Owner], ABC):
    needed_for = "`odds`. Most games are too large for exact odds; 'warenv match' estimates them"

    @abstractmethod
    def tables(self, battle: Bytes) -> dict[str, dict[str, Fraction]]:
        """Tables of outcomes, by title."""
