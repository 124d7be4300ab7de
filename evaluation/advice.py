"""Advice for the side to act: a general's orders for the turn, and the chance of winning."""

from dataclasses import dataclass

from warenv.agents import General
from warenv.agents.plan import Plan, plan_turn
from warenv.evaluation.win_chance import WinChance, win_chance
from warenv.game.battles import Battles


@dataclass(frozen=True)
class Advice(WinChance, Plan):
    """A general's plan for the turn, with the chance of winning."""


def advise(position: Battles, general: General, playouts: int | None = None, threads: int | None = None) -> Advice:
    return Advice(**vars(plan_turn(position, general)), **vars(win_chance(position, playouts, threads)))
