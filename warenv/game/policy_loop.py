"""The compiled loop in which a script or a network gives orders, built around a system's rule for describing them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from warenv.engine.jit import kernel, rule
from warenv.engine.records import Bytes, Floats, Ints, Record, clear, record, scratch, viewer
from warenv.game.kernels import Kernels
from warenv.game.network import FEATURE_LIMIT, PLAUSIBLE, score_orders
from warenv.game.status import Status, list_best

_LIMIT = np.float32(FEATURE_LIMIT)


@record
class _NoCache(Record):
    unused: bool


@rule
def _keep(cache: _NoCache) -> None:
    """There is nothing to forget."""


@rule
def _limit(features: Floats) -> None:
    for line in range(features.shape[0]):
        for column in range(features.shape[1]):
            features[line, column] = min(max(features[line, column], -_LIMIT), _LIMIT)


@rule
def _weigh(script: Floats, orders: Floats, scores: Floats) -> int:
    """Score each order as the weighted sum of its features, and return the place of the best."""
    best = 0
    for place in range(len(orders)):
        total = 0.0
        for column in range(orders.shape[1]):
            total += orders[place, column] * script[0, column]
        scores[place] = total
        best = place if scores[place] > scores[best] else best
    return best


class PolicyLoop:
    """`order` and `summary` are records of floats, whose fields name the features. Most games need only `linear`.

    Both rules take a battle, a `cache` record, a row of a `script` record's weights, and arrays for the orders'
    features, the summary and the orders' scores. `describe` fills the features for a network, and is given the baseline
    script. `follow_script` scores the orders, and returns the place of its choice. The cache lasts through one side's
    orders, after `reset(cache)`.
    """

    def __init__(
        self,
        kernels: Kernels,
        order: type[Record],
        summary: type[Record],
        script: type[Record],
        describe: Callable[[Any, Any, Floats, Floats, Floats, Floats], None],
        follow_script: Callable[[Any, Any, Floats, Floats, Floats, Floats], int],
        cache: type[Record] = _NoCache,
        reset: Callable[[Any], None] = _keep,
    ) -> None:
        self.order, self.summary, self.script = order, summary, script
        battle_at, take_step, new_cache = viewer(kernels.battle), kernels.take_step, scratch(cache)

        @kernel
        def describe_orders(
            memory: Bytes, rows: Ints, script: Floats, orders: Floats, summaries: Floats, scores: Floats
        ) -> None:
            line, cache = 0, new_cache()
            for place in range(len(rows)):
                battle = battle_at(memory, rows[place])
                reset(cache)
                describe(battle, cache, script, orders[line:], summaries[place : place + 1], scores)
                line += battle.playable_count
            _limit(orders)
            _limit(summaries)

        @kernel
        def run_policy(
            memory: Bytes,
            rows: Ints,
            script: Floats,
            network: Floats,
            work: Floats,
            orders: Floats,
            summaries: Floats,
            scores: Floats,
            actions: Ints,
        ) -> None:
            """The network commands, or if it is empty the script. The arrays after it are room for one battle."""
            cache = new_cache()
            for row in rows:
                battle = battle_at(memory, row)
                side = battle.side
                reset(cache)
                while battle.side == side and battle.order_count > 0:
                    if len(network):
                        describe(battle, cache, script, orders, summaries, scores)
                        _limit(orders[: battle.playable_count])
                        _limit(summaries)
                        place = score_orders(network[0], orders[: battle.playable_count], summaries[0], work, scores)
                    else:
                        place = follow_script(battle, cache, script, orders, summaries, scores)
                    if len(actions):
                        list_best(battle, place, scores, PLAUSIBLE if len(network) else np.inf, actions[row])
                        break
                    take_step(battle, battle.orders[place])

        self.describe_orders, self.run_policy = describe_orders, run_policy

    @classmethod
    def linear(
        cls, kernels: Kernels, order: type[Record], summary: type[Record], fill: Callable[[Any, Floats, Any], None]
    ) -> "PolicyLoop":
        """A script is a weight for each feature of an order.

        `fill(battle, orders, summary)` fills a cleared row of `orders` for each playable order, and a cleared summary.
        """
        summary_at = viewer(summary)

        @rule
        def describe(
            battle: Status, cache: _NoCache, script: Floats, orders: Floats, summaries: Floats, scores: Floats
        ) -> None:
            clear(orders, 0, battle.playable_count)
            clear(summaries, 0, 1)
            if battle.playable_count:
                fill(battle, orders, summary_at(summaries, 0))

        @rule
        def follow_script(
            battle: Status, cache: _NoCache, script: Floats, orders: Floats, summaries: Floats, scores: Floats
        ) -> int:
            describe(battle, cache, script, orders, summaries, scores)
            _limit(orders[: battle.playable_count])
            return _weigh(script, orders[: battle.playable_count], scores)

        return cls(kernels, order, summary, order, describe, follow_script)
