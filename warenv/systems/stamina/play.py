"""The sequence of play: whom to ask, what they may answer, and what follows."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.geometry import apart, neighbour
from warenv.game.rosters.records import MAX_SIDE, TURNS, ask, count_use, waits
from warenv.game.status import NOBODY, PASS, offer
from warenv.game.victory import declare_winner
from warenv.systems.stamina.blows import is_left, offer_reactions, react, side_aimed_at, swing, use_ability, weapon_for
from warenv.systems.stamina.board import can_afford, is_free, is_threatened, is_up, spend, threatens
from warenv.systems.stamina.initiative import close_round, is_due, next_due, open_round
from warenv.systems.stamina.rests import begin_rest, end_rest, may_spend, spend_die
from warenv.systems.stamina.state import ABILITIES, Battle, EventKind, Fighter, Order, Phase, Time


@rule
def update_strength(battle: Battle) -> None:
    """Measure each side by its hit points, half of which count only as far as its maximum of hit dice is left."""
    for side in range(2):
        whole, battle.strength[side] = 1e-9, 0.0
        for one in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
            whole += one.stats.hp
        for one in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
            one.share = one.hp / whole * (0.5 + 0.5 * one.wind.most / one.stats.level) if is_up(one) else 0.0
            battle.strength[side] += one.share


@rule
def step_cost(battle: Battle, one: Fighter) -> int:
    """A hit die buys its speed in squares, or one square from within an enemy's reach."""
    return 1 if one.moves_left == 0 or is_threatened(battle, one.side, one.x, one.y) else 0


@rule
def is_releasable(battle: Battle, one: Fighter, slot: int) -> bool:
    if one.stats.abilities[slot].time == Time.BONUS:
        return one.has_paid and not one.bonus_used and is_left(one, slot)
    return one.prepared == slot and battle.round >= one.due_round


@rule
def _offer_abilities(battle: Battle, one: Fighter) -> None:
    for slot in range(len(ABILITIES)):
        ability = one.stats.abilities[slot]
        may_prepare = ability.time != Time.BONUS and one.prepared == NOBODY and is_left(one, slot)
        if may_prepare and can_afford(battle, one, ability.time):
            offer(battle, Order.PREPARE + slot)
        side = side_aimed_at(one, ability)
        count = battle.side_start[side + 1] - battle.side_start[side]
        for place in range(count if is_releasable(battle, one, slot) else 0):
            target = battle.units[battle.side_start[side] + place]
            if is_up(target) and apart(one, target) <= ability.reach:
                offer(battle, Order.USE + MAX_SIDE * slot + place)


@rule
def _offer_turn(battle: Battle, one: Fighter) -> None:
    affords, first = can_afford(battle, one, 1), battle.side_start[1 - one.side]
    for direction in range(8 if one.stats.speed > 0 and (affords or step_cost(battle, one) == 0) else 0):
        x, y = neighbour(one.x, one.y, direction, one.side)
        if is_free(battle, x, y):
            offer(battle, Order.STEP + direction)
    for target in battle.units[first : battle.side_start[2 - one.side] * affords]:
        if is_up(target) and weapon_for(one, target.x, target.y) != NOBODY:
            offer(battle, Order.ATTACK + target.index - first)
    _offer_abilities(battle, one)


@rule
def list_orders(battle: Battle) -> None:
    one, battle.order_count = battle.units[battle.actor], 0
    offer(battle, PASS)
    if battle.phase == Phase.TURN:
        _offer_turn(battle, one)
    elif battle.phase == Phase.CHOOSE:
        for index in range(battle.side_start[one.side], battle.side_start[one.side + 1]):
            if index != one.index and is_due(battle, battle.units[index]):
                offer(battle, Order.SELECT + index - battle.side_start[one.side])
    elif battle.phase == Phase.REACT:
        offer_reactions(battle, one)
    elif battle.phase == Phase.OPPORTUNITY:
        mover = battle.units[battle.active]
        if mover.side != one.side and threatens(one, mover.x, mover.y) and can_afford(battle, one, 1):
            offer(battle, Order.ATTACK + mover.index - battle.side_start[mover.side])
    elif may_spend(one):
        offer(battle, Order.SPEND)
    battle.playable_count = battle.order_count


@rule
def _next_rester(battle: Battle) -> bool:
    for index in range(battle.side_start[2]):
        if not battle.units[index].acted:
            ask(battle, Phase.REST, index)
            return True
    end_rest(battle)
    update_strength(battle)
    open_round(battle)
    return False


@rule
def _end_fight(battle: Battle) -> None:
    """A side that is down has lost, unless another fight is to come and it starts each one fresh."""
    more = battle.fight < battle.series.rest_count and battle.round < battle.round_limit
    red = battle.strength[0] > 0 or (more and battle.series.fresh[0] > 0)
    blue = battle.strength[1] > 0 or (more and battle.series.fresh[1] > 0)
    if red and blue and more:
        battle.clock += 1
        begin_rest(battle)
    else:
        declare_winner(battle, NOBODY if red == blue else int(blue))


@rule
def next_turn(battle: Battle) -> None:
    while True:
        is_over = min(battle.strength[0], battle.strength[1]) <= 0
        index = NOBODY if is_over else next_due(battle)
        if index != NOBODY:
            battle.clock += 1
            ask(battle, Phase.CHOOSE, index)
            return
        close_round(battle)
        series = battle.series
        breaks_off = battle.fight < series.rest_count and battle.round - battle.fight_start >= series.fight_rounds
        if is_over or breaks_off or battle.round >= battle.round_limit:
            _end_fight(battle)
            if battle.result or _next_rester(battle):
                return
        else:
            open_round(battle)


@rule
def _end_turn(battle: Battle, one: Fighter) -> None:
    """What was due to be released and was not, is lost."""
    if one.prepared != NOBODY and battle.round >= one.due_round:
        one.prepared = NOBODY
    one.moves_left = 0
    next_turn(battle)


@rule
def _go_on(battle: Battle) -> None:
    """Play on after an action or a reaction. Whoever has strained to nothing falls only once it has resolved."""
    mover = battle.units[battle.active]
    for one in battle.units[: battle.side_start[2]]:
        provoked, one.provoked = one.provoked, False
        if provoked and battle.leaving != NOBODY and not mover.out:
            ask(battle, Phase.OPPORTUNITY, one.index)
            return
    if battle.leaving != NOBODY and not mover.out:
        x, y = neighbour(mover.x, mover.y, battle.leaving, mover.side)
        if is_free(battle, x, y):
            mover.x, mover.y = x, y
            note(battle, EventKind.STEP, mover.index, NOBODY, x, y, 0)
    battle.leaving = NOBODY
    for one in battle.units[: battle.side_start[2]]:
        if is_up(one) and one.wind.most == 0:
            one.fainted = True
            note(battle, EventKind.FAINT, one.index, NOBODY, 0, 0, 0)
    update_strength(battle)
    if is_up(mover) and mover.moves_left >= 0 and min(battle.strength[0], battle.strength[1]) > 0:
        ask(battle, Phase.TURN, mover.index)
    else:
        mover.moves_left = 0
        next_turn(battle)


@rule
def _step(battle: Battle, one: Fighter, direction: int) -> None:
    if step_cost(battle, one):
        spend(battle, one, 1)
        one.moves_left, one.has_paid = 1 if is_threatened(battle, one.side, one.x, one.y) else one.stats.speed, True
    one.moves_left, battle.leaving = one.moves_left - 1, direction
    x, y = neighbour(one.x, one.y, direction, one.side)
    for enemy in battle.units[battle.side_start[1 - one.side] : battle.side_start[2 - one.side]]:
        enemy.provoked = threatens(enemy, one.x, one.y) and not threatens(enemy, x, y)


@rule
def _act(battle: Battle, one: Fighter, action: int) -> None:
    if action >= Order.USE:
        slot, place = (action - Order.USE) // MAX_SIDE, (action - Order.USE) % MAX_SIDE
        ability = one.stats.abilities[slot]
        one.bonus_used = one.bonus_used or ability.time == Time.BONUS
        one.prepared = NOBODY if one.prepared == slot else one.prepared
        use_ability(battle, one, slot, battle.units[battle.side_start[side_aimed_at(one, ability)] + place])
    elif action >= Order.PREPARE:
        one.prepared, time = action - Order.PREPARE, one.stats.abilities[action - Order.PREPARE].time
        note(battle, EventKind.PREPARE, one.index, NOBODY, one.prepared, 0, 0)
        spend(battle, one, time)
        # Preparing takes the rest of the turn, which a negative count of moves stands for.
        one.due_round, one.moves_left = battle.round + (time == Time.ROUND), -1
    elif action >= Order.ATTACK:
        target, one.has_paid = battle.units[battle.side_start[1 - one.side] + action - Order.ATTACK], True
        if swing(battle, one, target):
            ask(battle, Phase.REACT, target.index)
            return
    elif action != PASS:
        _step(battle, one, action - Order.STEP)
    _go_on(battle)


@rule
def _open_turn(battle: Battle, one: Fighter) -> None:
    battle.active, battle.next_side, one.acted = one.index, 1 - one.side, True
    one.wind.spent, one.moves_left, one.has_paid, one.bonus_used = 0, 0, False, False
    count_use(one, TURNS)
    ask(battle, Phase.TURN, one.index)


@rule
def give_order(battle: Battle, action: int) -> None:
    while True:
        one = battle.units[battle.actor]
        if battle.phase == Phase.CHOOSE:
            _open_turn(battle, battle.units[battle.side_start[one.side] + action - Order.SELECT] if action else one)
        elif battle.phase == Phase.REACT:
            react(battle, one, action)
            _go_on(battle)
        elif battle.phase == Phase.REST:
            one.acted = action == PASS
            if action != PASS:
                spend_die(battle, one)
                update_strength(battle)
            if not _next_rester(battle):
                next_turn(battle)
        elif battle.phase == Phase.TURN and action == PASS:
            _end_turn(battle, one)
        else:
            _act(battle, one, action)
        list_orders(battle)
        if waits(battle):
            return
        action = PASS
