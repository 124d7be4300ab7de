"""The loops that a batch runs at every step, whatever its rule system."""

from warenv.engine.jit import kernel
from warenv.engine.records import Bytes, Ints, Masks
from warenv.game.status import fill_mask, random_order, status_at


@kernel
def fill_masks_and_draw(memory: Bytes, rows: Ints, masks: Masks, random_actions: Ints) -> None:
    for row in rows:
        fill_mask(status_at(memory, row), masks, row)
        random_actions[row] = random_order(status_at(memory, row))


@kernel
def ongoing_first(memory: Bytes, rows: Ints, parted: Ints) -> int:
    """List the rows whose battles go on and then the others, each in order, and count the former."""
    count = 0
    for row in rows:
        count += status_at(memory, row).result == 0
    ongoing, ended = 0, count
    for row in rows:
        is_over = status_at(memory, row).result != 0
        parted[ended if is_over else ongoing] = row
        ongoing, ended = ongoing + (not is_over), ended + is_over
    return count
