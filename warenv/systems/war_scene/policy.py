"""How a script or a network gives orders in the War Scene."""

from warenv.engine.jit import rule
from warenv.engine.records import Floats
from warenv.game.policy_loop import PolicyLoop
from warenv.systems.war_scene.kernels import KERNELS
from warenv.systems.war_scene.state import Battle
from warenv.systems.war_scene.tactics.order_features import describe
from warenv.systems.war_scene.tactics.outlook import Outlook, forget_routes
from warenv.systems.war_scene.tactics.rows import OrderFeatures, Summary, order_at, summary_at
from warenv.systems.war_scene.tactics.scripts import Style, choose_by_style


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
    """Describe the orders, and in a deadlock mark the baseline's choice: a network can wait for ever at a wall."""
    describe(battle, outlook, orders, summaries, True)
    if _is_deadlocked(battle, summary_at(summaries, 0)):
        order_at(orders, choose_by_style(battle, baseline, orders, summaries, scores)).breaks_deadlock = 1.0


@rule
def _follow_script(
    battle: Battle, outlook: Outlook, style: Floats, orders: Floats, summaries: Floats, scores: Floats
) -> int:
    describe(battle, outlook, orders, summaries, False)
    return choose_by_style(battle, style, orders, summaries, scores)


LOOP = PolicyLoop(KERNELS, OrderFeatures, Summary, Style, _describe, _follow_script, Outlook, forget_routes)
