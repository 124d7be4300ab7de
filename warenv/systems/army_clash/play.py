"""The sequence of play. In each phase every army that is concerned answers in secret, and then all is revealed."""

from warenv.engine.jit import kernel, rule
from warenv.engine.records import Bytes, Ints
from warenv.game.endings import Ending
from warenv.game.events import note
from warenv.game.rosters.records import DRAWN, TURNS, ask, count_use, muster, waits
from warenv.game.status import NOBODY, PASS, Result, offer
from warenv.game.victory import declare_winner, side_ahead
from warenv.systems.army_clash.armies import update_strength
from warenv.systems.army_clash.clashes import compare_pools, duel, leader_of, may_duel
from warenv.systems.army_clash.hexes import can_enter, hex_distance, is_contested, largest_at
from warenv.systems.army_clash.marches import carry_out_plans, offer_marches, rest
from warenv.systems.army_clash.state import Army, Battle, EventKind, Order, Phase, Setup, Terrain, battle_at
from warenv.systems.army_clash.tactics import end_clash, offer_tactics, pick


@rule
def _open_phase(battle: Battle, phase: int) -> None:
    battle.phase, battle.clock = phase, battle.clock + 1
    red, blue = leader_of(battle, 0), leader_of(battle, 1)
    duels = phase == Phase.DUEL and min(red, blue) != NOBODY and may_duel(battle, battle.units[red], battle.units[blue])
    for army in battle.units[: battle.side_start[2]]:
        leads = army.index in (red, blue)
        concerned = duels and leads if phase == Phase.DUEL else army.in_clash or phase == Phase.ORDERS
        army.asked = concerned and not army.out
        army.answered, army.duels = not army.asked, False


@rule
def objective_lead(battle: Battle) -> int:
    """How many more objectives red holds than blue. A side holds one if only its armies are there."""
    lead = 0
    for place in range(battle.field.objective_count):
        x, y = battle.field.objectives[place].x, battle.field.objectives[place].y
        lead += int(largest_at(battle, 0, x, y) != NOBODY) - (largest_at(battle, 1, x, y) != NOBODY)
    return lead


@rule
def _next_clash(battle: Battle) -> None:
    """Open the next clash, or end the turn. At the limit objectives decide, and then the percentage of dice kept."""
    for red in battle.units[: battle.side_start[1]]:
        if not (red.out or red.fought) and is_contested(battle, red):
            note(battle, EventKind.CLASH, NOBODY, NOBODY, red.x, red.y, 0)
            for army in battle.units[: battle.side_start[2]]:
                army.in_clash = not army.out and army.x == red.x and army.y == red.y
                army.fought = army.fought or army.in_clash
                army.edge = army.in_clash * (int(army.settled) - army.settling)
            _open_phase(battle, Phase.DUEL)
            return
    rest(battle)
    if battle.round >= battle.round_limit:
        lead = objective_lead(battle) + 0.5 * round(100.0 * (battle.strength[0] - battle.strength[1])) / 100
        declare_winner(battle, side_ahead(lead))
    else:
        battle.round += 1
        _open_phase(battle, Phase.ORDERS)


@rule
def _reveal(battle: Battle) -> None:
    if battle.phase == Phase.DUEL:
        red, blue = leader_of(battle, 0), leader_of(battle, 1)
        if min(red, blue) != NOBODY and battle.units[red].duels and battle.units[blue].duels:
            duel(battle, battle.units[red], battle.units[blue])
        _open_phase(battle, Phase.COMMIT)
    elif battle.phase == Phase.COMMIT:
        compare_pools(battle)
        _open_phase(battle, Phase.TACTICS)
    else:
        if battle.phase == Phase.ORDERS:
            carry_out_plans(battle)
        else:
            end_clash(battle)
        update_strength(battle)
        if not battle.result:
            _next_clash(battle)


@rule
def list_orders(battle: Battle) -> None:
    army, battle.order_count = battle.units[battle.actor], 0
    offer(battle, PASS)
    if battle.phase == Phase.ORDERS:
        offer_marches(battle, army)
    elif battle.phase == Phase.DUEL:
        offer(battle, Order.DUEL)
    elif battle.phase == Phase.COMMIT:
        for count in range(2, army.ready + 1):
            offer(battle, Order.COMMIT + count - 2)
    else:
        offer_tactics(battle, army)
    battle.playable_count = battle.order_count
    if battle.phase == Phase.ORDERS:
        offer(battle, Order.SURRENDER)


@rule
def _answer(battle: Battle, army: Army, action: int) -> None:
    army.answered = battle.phase != Phase.TACTICS or action == PASS
    if battle.phase == Phase.ORDERS:
        army.plan = action
        count_use(army, TURNS)
    elif battle.phase == Phase.DUEL:
        army.duels = action == Order.DUEL
    elif battle.phase == Phase.COMMIT:
        army.commit = 1 if action == PASS else action - Order.COMMIT + 2
    elif action != PASS:
        pick(battle, army, action - Order.TACTIC)


@rule
def _play_on(battle: Battle) -> None:
    while True:
        index = 0
        while index < battle.side_start[2] and battle.units[index].answered:
            index += 1
        if index < battle.side_start[2]:
            ask(battle, battle.phase, index)
            list_orders(battle)
            if waits(battle):
                return
            _answer(battle, battle.units[index], PASS)
        else:
            _reveal(battle)
            if battle.result and waits(battle):
                return


@rule
def give_order(battle: Battle, action: int) -> None:
    _answer(battle, battle.units[battle.actor], action)
    _play_on(battle)


@rule
def _deploy(battle: Battle, army: Army) -> None:
    """Place an army near the middle of its side's edge, in a hex of its own if it can. A fleet starts at sea."""
    field, best = battle.field, 1 << 30
    aim_x, aim_y = (field.width - 2, (field.height - 1) // 2) if army.side else (1, field.height // 2)
    for step in range(field.width * field.height):
        square = field.width * field.height - 1 - step if army.side else step
        x, y = square % field.width, square // field.width
        away = hex_distance(x, y, aim_x, aim_y) + 100 * (field.terrain[square] == Terrain.SHORE)
        if away < best and can_enter(battle, army, x, y):
            away += 1000 * (largest_at(battle, army.side, x, y) != NOBODY)
            away += 2000 * (largest_at(battle, 1 - army.side, x, y) != NOBODY)
            if away < best:
                best, army.home.x, army.home.y = away, x, y
    army.x, army.y = army.home.x, army.home.y


@rule
def begin(battle: Battle, setup: Setup) -> None:
    muster(battle, setup)
    battle.field, battle.round = setup.field, 1
    for army in battle.units[: battle.side_start[2]]:
        army.size = army.stats.size
        army.ready = army.stats.size
        army.quality = army.stats.quality
        army.home = army.stats.at
        army.x, army.y = army.home.x, army.home.y
    for army in battle.units[: battle.side_start[2]]:
        if army.x == DRAWN:
            army.home.x = army.home.y = 0
            _deploy(battle, army)
    update_strength(battle)
    _open_phase(battle, Phase.ORDERS)
    _play_on(battle)


@kernel
def forget_secrets(memory: Bytes, rows: Ints) -> None:
    """The enemy of the side to act takes back what it has answered in this phase, and will be asked again."""
    for row in rows:
        battle = battle_at(memory, row)
        for army in battle.units[battle.side_start[1 - battle.side] : battle.side_start[2 - battle.side]]:
            army.answered, army.duels = not army.asked, False
            army.plan = army.commit = army.picks = army.granted = 0


@rule
def ending_of(battle: Battle) -> Ending:
    if min(battle.strength[0], battle.strength[1]) <= 0:
        # Between clashes, an army can only leave the field by surrendering.
        return Ending.CONCESSION if battle.phase == Phase.ORDERS else Ending.DEFEAT
    if battle.result == Result.DRAW:
        return Ending.TIME
    return Ending.OBJECTIVES if objective_lead(battle) != 0 else Ending.FEWER_LOSSES
