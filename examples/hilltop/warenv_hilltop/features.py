"""Orders and positions as numbers, for scripts and networks to weigh."""

import warenv.plugin as wp
from warenv_hilltop import rules


@wp.record
class OrderFeatures(wp.Record):
    braces: float
    closer: float  # to the nearest hill that no other band of its side holds
    holds_hill: float
    kills: float  # the mean number of hits
    wipes_out: float  # whether that is as many as the target has figures
    target_on_hill: float
    danger: float  # the mean number of hits from the enemies beside where it ends up


@wp.record
class Summary(wp.Record):
    lead: float
    hill_lead: float
    time_left: float
    moves_last: float


order_at = wp.viewer(OrderFeatures)


@wp.rule
def steps_to_hill(battle: rules.Battle, x: int, y: int) -> int:
    field, nearest = battle.field, rules.MAX_SIDE
    for square in range(field.width * field.height):
        if field.ground[square] == rules.HILL:
            hill_y, hill_x = divmod(square, field.width)
            holder = rules.band_at(battle, hill_x, hill_y)
            if holder == wp.NOBODY or holder == battle.active or battle.bands[holder].side != battle.side:
                nearest = min(nearest, max(abs(hill_x - x), abs(hill_y - y)))
    return nearest


@wp.rule
def describe(battle: rules.Battle, orders: wp.Floats, summary: Summary) -> None:
    field, band, side = battle.field, battle.bands[battle.active], battle.side
    for place in range(battle.playable_count):
        order, action = order_at(orders, place), battle.orders[place]
        x, y = band.x + rules.DX[action], band.y + rules.DY[action]
        target = rules.band_at(battle, x, y)
        if action != wp.PASS and target != wp.NOBODY:
            order.kills = band.figures * (7 - rules.roll_needed(battle, band, battle.bands[target])) / 6
            order.wipes_out = order.kills >= battle.bands[target].figures
            order.target_on_hill = rules.ground_at(battle, x, y) == rules.HILL
            x, y = band.x, band.y
        order.braces = action == wp.PASS
        order.closer = steps_to_hill(battle, band.x, band.y) - steps_to_hill(battle, x, y)
        order.holds_hill = rules.ground_at(battle, x, y) == rules.HILL
        order.danger = (
            rules.figures_beside(battle, 1 - side, x, y) * (7 - field.hit_on - field.brace * order.braces) / 6
        )
    summary.lead = battle.strength[side] - battle.strength[1 - side]
    summary.hill_lead = rules.hill_lead(battle) * (1 - 2 * side)
    summary.time_left = 1 - battle.round / battle.round_limit
    summary.moves_last = side != battle.first_side


class HilltopFeatures(wp.Features):
    loop = wp.PolicyLoop.linear(rules.KERNELS, OrderFeatures, Summary, describe)
