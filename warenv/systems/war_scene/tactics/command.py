"""The entry points by which a script or a network gives orders."""

import numpy as np

from warenv.core.jit import kernel, rule
from warenv.core.records import Bytes, Floats, Ints
from warenv.core.scoring import score_orders
from warenv.systems.war_scene.engine import take_step
from warenv.systems.war_scene.state import Battle, battle_at
from warenv.systems.war_scene.tactics.appraisal import appraise, limit_features
from warenv.systems.war_scene.tactics.scripts import choose_by_style


@rule
def _choose(battle: Battle, weights: Floats, work: Floats, orders: Floats, summaries: Floats, scores: Floats) -> int:
    appraise(battle, orders, 0, summaries, 0, len(work) > 0)
    if len(work) == 0:
        return choose_by_style(battle, weights, orders, summaries, scores)
    limit_features(orders[: battle.playable_count])
    limit_features(summaries)
    return score_orders(weights[0], orders[: battle.playable_count], summaries[0], work, scores)


@rule
def _list_best(battle: Battle, place: int, scores: Floats, actions: Ints) -> None:
    for rank in range(len(actions)):
        actions[rank] = battle.orders[place] if rank < battle.playable_count else -1
        scores[place] = -np.inf
        for other in range(battle.playable_count if rank + 1 < len(actions) else 0):
            place = other if scores[other] > scores[place] else place


@kernel
def follow_general(
    memory: Bytes,
    rows: Ints,
    weights: Floats,
    work: Floats,
    orders: Floats,
    summaries: Floats,
    scores: Floats,
    actions: Ints,
) -> None:
    """Write each battle's best orders in `actions`, or if that is empty give orders until the other side is to act.

    `weights` are a network's, or if `work` is empty a script's. The other arrays are room to work in, for one battle.
    """
    for row in rows:
        battle = battle_at(memory, row)
        side = battle.side
        while battle.side == side and battle.order_count > 0:
            place = _choose(battle, weights, work, orders, summaries, scores)
            if len(actions):
                _list_best(battle, place, scores, actions[row])
                break
            take_step(battle, battle.orders[place])
