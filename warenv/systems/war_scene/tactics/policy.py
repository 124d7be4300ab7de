"""The entry points that describe orders, and those by which a script or a network gives them."""

import numpy as np

from warenv.engine.jit import kernel, rule
from warenv.engine.records import Bytes, Floats, Ints
from warenv.game.network import PLAUSIBLE, score_orders
from warenv.game.status import list_best
from warenv.systems.war_scene.kernels import take_step
from warenv.systems.war_scene.state import Battle, battle_at
from warenv.systems.war_scene.tactics.order_features import describe, limit_features
from warenv.systems.war_scene.tactics.outlook import Outlook, forget_routes, new_outlook
from warenv.systems.war_scene.tactics.rows import Summary, order_at, summary_at
from warenv.systems.war_scene.tactics.scripts import choose_by_style


@rule
def _is_deadlocked(battle: Battle, summary: Summary) -> bool:
    """Whether the quiet has lasted a third of the rounds that are left, for a side that waiting does not suit."""
    outmatched = summary.wins_on_time == 0 and summary.edge < -0.1
    content = battle.objective_count == 0 and (summary.wins_on_time > 0 or outmatched)
    return summary.in_turn > 0 and not content and 30 * summary.idle >= max(40 * summary.time_left, 4)


@rule
def _describe(
    battle: Battle, outlook: Outlook, baseline: Floats, orders: Floats, summaries: Floats, scores: Floats
) -> None:
    """A network can wait for ever at a trap or a wall that training never showed it, and a script cannot."""
    describe(battle, outlook, orders, summaries, True)
    if _is_deadlocked(battle, summary_at(summaries, 0)):
        order_at(orders, choose_by_style(battle, baseline, orders, summaries, scores)).breaks_deadlock = 1.0
    limit_features(orders[: battle.playable_count])
    limit_features(summaries)


@kernel
def describe_orders(
    memory: Bytes, rows: Ints, baseline: Floats, orders: Floats, summaries: Floats, scores: Floats
) -> None:
    line, outlook = 0, new_outlook()
    for place in range(len(rows)):
        battle = battle_at(memory, rows[place])
        forget_routes(outlook)
        _describe(battle, outlook, baseline, orders[line:], summaries[place : place + 1], scores)
        line += battle.playable_count


@kernel
def follow_general(
    memory: Bytes,
    rows: Ints,
    style: Floats,
    network: Floats,
    work: Floats,
    orders: Floats,
    summaries: Floats,
    scores: Floats,
    actions: Ints,
) -> None:
    """Write each battle's best orders in `actions`, or if that is empty give orders until the other side is to act.

    The network commands, or if it is empty the script. The other arrays are room to work in, for one battle.
    """
    outlook = new_outlook()
    for row in rows:
        battle = battle_at(memory, row)
        side = battle.side
        forget_routes(outlook)
        while battle.side == side and battle.order_count > 0:
            if len(network):
                _describe(battle, outlook, style, orders, summaries, scores)
                place = score_orders(network[0], orders[: battle.playable_count], summaries[0], work, scores)
            else:
                describe(battle, outlook, orders, summaries, False)
                place = choose_by_style(battle, style, orders, summaries, scores)
            if len(actions):
                list_best(battle, place, scores, PLAUSIBLE if len(network) else np.inf, actions[row])
                break
            take_step(battle, battle.orders[place])
