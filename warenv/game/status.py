"""The head of every battle, whatever its rule system: all that adapters and generals read without asking the system."""

import math
from enum import IntEnum
from typing import Annotated

from warenv.core.limits import MAX_SEED
from warenv.engine.dice import Dice, below, new_dice, seed_dice
from warenv.engine.fields import DERIVED, STATIC, Below, Counter, Named, Within
from warenv.engine.jit import inner_rule, kernel, rule
from warenv.engine.records import I16, I64, Array, Bytes, Floats, Ints, Masks, Record, clear, record, viewer

SIDES = ("red", "blue")
FAMILIES = ("train", "test")
MAX_LEGAL_ORDERS = 1024

NOBODY = -1
"""Stands in place of the index of a piece, an agent or a side."""

PASS = 0
"""In every system, action 0 declines or finishes what is on offer, and is legal whenever an agent is to act."""

OMNISCIENT = -1
"""Stands for an agent, to observe everything, secrets too."""

TO_ACT = -2
"""Stands for whichever agent is to act in each battle."""


class Result(IntEnum):
    ONGOING = 0
    RED_WINS = 1
    BLUE_WINS = 2
    DRAW = 3


RED_REWARDS = (0.0, 1.0, -1.0, 0.0)
"""Red's reward for each `Result`."""


Side = Annotated[int, Within(0, 1)]
Round = Annotated[int, Below(lambda battle: battle.round_limit + 1)]


@record
class Status(Record):
    # These three fix the whole battle, apart from the orders given.
    seed: Annotated[I64, Within(0, MAX_SEED)]
    number: Annotated[I64, Within(0, 2**32 - 1)]
    family: Annotated[int, Named("family", FAMILIES)]

    result: Annotated[int, Named("result", Result)]
    agent: Annotated[int, Named("agent")]
    side: Annotated[int, DERIVED]
    actor: Annotated[int, DERIVED]  # the piece that the next order is for, or -1 if it is for the agent as a whole
    clock: Counter  # counts the agents' turns
    steps: Counter
    last_action: Counter
    round: Round
    round_limit: Annotated[int, STATIC]
    first_side: Side
    strength: Annotated[Array[float], 2, DERIVED]  # the share of each side still fighting
    luck: float  # what the dice have given red beyond their mean, as a share of a side's strength; 0 on average
    log_start: Annotated[int, STATIC]  # in bytes, past the system's own fields
    event_limit: Annotated[int, STATIC]  # 0 in a battle that keeps no log
    event_count: Annotated[int, DERIVED]
    order_count: Annotated[int, DERIVED]
    playable_count: Annotated[int, DERIVED]  # orders that give the battle up are listed after this many
    dice: Dice
    orders: Annotated[Array[I16], MAX_LEGAL_ORDERS, DERIVED]


@record
class BaseSetup(Record):
    """The head of every system's setup: the record from which its battles start. The framework fills these fields."""

    round_limit: int
    log_start: int
    event_limit: int


status_at = viewer(Status)


@rule
def seed_stream(dice: Dice, status: Status, stream: int) -> None:
    """Seed `dice` with one of the battle's own sequences. The two families have none in common."""
    seed_dice(dice, status.seed, status.number, 2 * stream + status.family)


@kernel
def is_listed(battle: Bytes, action: int) -> bool:
    status, found = status_at(battle, 0), False
    for place in range(status.order_count):
        found |= status.orders[place] == action
    return found


@kernel
def find_masked_order(masks: Masks, actions: Ints) -> int:
    """The first row whose action is not legal, or -1."""
    for row in range(len(actions)):
        if not (0 <= actions[row] < masks.shape[1] and masks[row, actions[row]]):
            return row
    return -1


@rule
def random_order(status: Status) -> int:
    """An order drawn evenly from the playable ones, leaving the battle's own dice alone."""
    dice = new_dice()
    seed_dice(dice, status.seed, status.number, -1 - status.steps)
    return status.orders[below(dice, status.playable_count)]


@rule
def offer(status: Status, action: int) -> None:
    """Add an action to the list of legal orders."""
    status.orders[status.order_count] = action
    status.order_count += 1


@rule
def list_best(status: Status, place: int, scores: Floats, margin: float, actions: Ints) -> None:
    """The order at `place`, then the next best within `margin` of it, then -1s. This spoils the scores."""
    floor = scores[place] - margin
    for rank in range(len(actions)):
        actions[rank] = status.orders[place] if rank == 0 or scores[place] > floor else -1
        scores[place] = -math.inf
        for other in range(status.playable_count if rank + 1 < len(actions) else 0):
            place = other if scores[other] > scores[place] else place


@inner_rule
def fill_mask(status: Status, masks: Masks, row: int) -> None:
    """A finished battle keeps PASS, so that no mask is empty."""
    clear(masks, row, 1)
    masks[row, PASS] = 1
    for place in range(status.order_count):
        masks[row, status.orders[place]] = 1


@kernel
def draw_random_orders(memory: Bytes, rows: Ints, actions: Ints) -> None:
    for row in rows:
        actions[row] = random_order(status_at(memory, row))


@kernel
def fill_masks(memory: Bytes, rows: Ints, masks: Masks) -> None:
    for row in rows:
        fill_mask(status_at(memory, row), masks, row)


@kernel
def mark_legal_orders(battle: Bytes, mask: Masks) -> None:
    """Fill one battle's mask of zeros, more quickly than `fill_masks`. A finished battle keeps PASS."""
    status, mask[PASS] = status_at(battle, 0), 1
    for place in range(status.order_count):
        mask[status.orders[place]] = 1
