"""Giving an order with the dice that a table has really rolled."""

from collections.abc import Sequence
from dataclasses import dataclass

from warenv.core.errors import InputError
from warenv.engine.dice import MAX_CALLED_ROLLS
from warenv.game.battles import Battles
from warenv.game.lookahead import Lookahead

Rolls = Sequence[int | None]
"""An order's rolls, in the sequence in which they are asked for. None leaves one to the computer."""


@dataclass(frozen=True)
class WantedRoll:
    order: str
    dice: str
    """The dice to roll, such as "2d6". The answer is what the dice show, without any bonus."""
    low: int
    high: int
    so_far: list[str]
    if_low: str
    if_high: str
    """What the least and the greatest result would lead to, which shows what the roll is for."""
    rolls: list[int | None]
    """The rolls that this order has had so far."""
    actions: list[int]
    """The order, if it is a person's."""


def _try(battles: Battles, actions: Sequence[int], rolls: Rolls) -> tuple[Battles, tuple[int, int, int] | None]:
    """Give the order in a copy. Returns the copy, and the count, sides and edge of the first roll past those given."""
    copy = Battles.copy_of(battles.system, battles.memory)
    dice = copy.first.dice
    dice.listening, dice.called_left = True, len(rolls)
    for place, roll in enumerate(reversed(rolls)):
        dice.called[place] = roll or 0
    copy.give(actions)
    done, dice.listening = dice.listening or len(rolls) == MAX_CALLED_ROLLS, False
    return copy, None if done else (dice.wanted.count, dice.wanted.sides, dice.wanted.edge)


def _bounds(count: int, sides: int, edge: int) -> tuple[str, int, int]:
    if edge:
        return f"the {'higher' if edge > 0 else 'lower'} of 2d{sides}", 1, sides
    return f"{count}d{sides}", count, count * sides


def _outcome(battles: Battles, actions: Sequence[int], rolls: Rolls) -> list[str]:
    """The log if every later roll is its least. The battle's own dice would give away what they roll next."""
    while True:
        after, wanted = _try(battles, actions, rolls)
        if not wanted:
            return battles.system.log_text(after.memory)
        rolls = [*rolls, _bounds(*wanted)[1]]


def _check(battles: Battles, actions: Sequence[int], rolls: Rolls) -> None:
    for place, roll in enumerate(rolls):
        if not (wanted := _try(battles, actions, rolls[:place])[1]):
            raise InputError(f"rolls: this order needs only {place}, and {len(rolls)} were given")
        dice, low, high = _bounds(*wanted)
        if roll is not None and not low <= roll <= high:
            raise InputError(f"{dice} shows {low} to {high}, not {roll}; leave out the bonus")


def opening_rolls(battles: Battles, actions: Sequence[int], rolls: Rolls) -> Rolls:
    """The rolls to begin a person's order with.

    A refusal costs nothing, so it must not depend on a secret trap or on what the computer would roll.
    """
    if None in rolls[:-1]:
        raise InputError("rolls: what follows a null depends on what is rolled; post up to the null, and see")
    as_known = Battles.copy_of(battles.system, battles.memory)
    Lookahead.of(battles.system).determinize(as_known.memory, as_known.rows, 0)
    _check(as_known, actions, rolls)
    try:
        _check(battles, actions, rolls)
    except InputError:
        return []  # Something unforeseen comes first, and its rolls are asked for.
    return rolls


def give_with_rolls(battles: Battles, actions: Sequence[int], rolls: Rolls, order: str) -> WantedRoll | None:
    """Give an order with these rolls, or if it needs another, return that and change nothing."""
    _check(battles, actions, rolls)
    after, wanted = _try(battles, actions, rolls)
    if not wanted:
        battles.memory[:] = after.memory
        return None
    dice, low, high = _bounds(*wanted)
    worst, best = (_outcome(battles, actions, [*rolls, end]) for end in (low, high))
    fork = next((at for at, (one, other) in enumerate(zip(worst, best, strict=False)) if one != other), None)
    so_far, if_low, if_high = ([], "", "") if fork is None else (worst[:fork], worst[fork], best[fork])
    return WantedRoll(order, dice, low, high, so_far, if_low, if_high, list(rolls), list(actions))
