"""The mask of a single battle, in a third less time than `fill_masks` and the arrays that it needs."""

from warenv.engine.jit import kernel
from warenv.engine.records import Bytes, Masks
from warenv.game.status import PASS, status_at


@kernel
def mark_legal_orders(battle: Bytes, mask: Masks) -> None:
    """Fill a mask of zeros. A finished battle keeps PASS."""
    status, mask[PASS] = status_at(battle, 0), 1
    for place in range(status.order_count):
        mask[status.orders[place]] = 1
