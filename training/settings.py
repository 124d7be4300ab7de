"""The numbers of the learner."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    width: int = 64
    """Of the network's first layers."""
    battles: int = 512
    """Played at once. One step of all of them is also one minibatch."""
    steps: int = 32
    """Of each battle, between updates."""
    epochs: int = 1
    learning_rate: float = 3e-3
    """At the start. It falls in a straight line to nothing as the time runs out."""
    discount: float = 0.997
    gae_lambda: float = 0.9
    clip: float = 0.2
    entropy: float = 0.01
    imitation: float = 20
    shaping: float = 1.0
    """The potential of a position is this, times the side's strength less the enemy's."""
