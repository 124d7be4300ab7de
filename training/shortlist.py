"""The few orders in each position that the network likes best. The learner chooses among those and learns from those.

The rest are all but never chosen, and leaving them out saves most of the cost of an update.
"""

from warenv.engine.jit import kernel
from warenv.engine.records import Floats, Ints

ABSENT = -1e9
"""The score of a shortlist's empty places."""


@kernel
def shortlist_orders(
    orders: Floats, scores: Floats, counts: Ints, kept: Ints, places: Ints, best_orders: Floats, best_scores: Floats
) -> None:
    """Fill the last three arrays, best order first. Where `kept` is a place, that order is first whatever its score."""
    first, length = 0, places.shape[1]
    for position in range(len(counts)):
        for rank in range(min(length, counts[position])):
            best = kept[position]
            if rank > 0 or best < 0:
                best = 0
                for place in range(counts[position]):
                    best = place if scores[first + place] > scores[first + best] else best
            places[position, rank], best_scores[position, rank] = best, scores[first + best]
            for feature in range(orders.shape[1]):
                best_orders[position, rank, feature] = orders[first + best, feature]
            scores[first + best] = ABSENT
        first += counts[position]
