"""The entry points by which a script or a network gives orders."""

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
        return choose_by_style(battle, weights, orders, summaries)
    limit_features(orders[: battle.playable_count])
    limit_features(summaries)
    return score_orders(weights[0], orders[: battle.playable_count], summaries[0], work, scores)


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
    """Write each battle's next order in `actions`, or if that is empty give orders until the other side is to act.

    `weights` are a network's, or if `work` is empty a script's. The other arrays are room to work in, for one battle.
    """
    for row in rows:
        battle = battle_at(memory, row)
        side = battle.side
        while battle.side == side and battle.order_count > 0:
            action = battle.orders[_choose(battle, weights, work, orders, summaries, scores)]
            if len(actions):
                actions[row] = action
                break
            take_step(battle, action)
