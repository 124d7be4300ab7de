"""Random play on a small, crowded field, where rules meet in ways that no example thinks of."""

import random

import pytest

from tests.tabletop import load
from warenv.game.geometry import apart
from warenv.game.status import Result
from warenv.systems.war_scene.actions import Order, kind_of
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.play.legal import list_orders
from warenv.systems.war_scene.state import Phase, Place, Role, Terrain, TrapState, battle_at

MELEE = {
    "round_limit": 8,
    "defender": "blue",
    "prep_time": 14,
    "deploy": True,
    "map": {"width": 8, "height": 6, "difficult": 0.1, "impassable": 0.04},
    "battalions": [
        {"side": side, "faction": faction, "size": 3}
        for side, faction in [("red", "random"), ("red", "random"), ("blue", "mixed"), ("blue", "random")]
    ],
}
FRAIL = """
commander.hp = 20
options.units_per_special = 1
options.flee_percent = 40
factions.mixed.draws_on = ["drow", "dwarf", "elf", "human", "orc"]
"""
OTHER_WAY = """
options.split_moves = false
options.engagement = true
options.damage_decay = true
options.run_to_edge = true
options.morale_shock_dc = 8
options.duel_freezes_war = true
options.hide_after_attack = true
options.stun_immunity = true
options.stun_crits = true
options.traps_between_units = true
commander.special = { effect = "teleport", dc = 8, range = 90 }
"""
BATTLES = 8


def random_play(env, seed):
    """Yields the battle at each question. Each kind of order is as likely as another, so that rare ones come up."""
    env.reset(seed=seed)
    battle, chance = battle_at(env.battles.memory, 0), random.Random(seed)
    while battle.result == Result.ONGOING:
        yield battle
        orders = battle.orders[: battle.playable_count]
        kinds = sorted({kind_of(action) for action in orders} - {Order.PASS})
        kind = chance.choice(kinds) if kinds and chance.random() < 0.9 else Order.PASS
        env.step(chance.choice([action for action in orders if kind_of(action) == kind]))


def assert_pieces_are_in_place(battle):
    units = battle.units[: battle.unit_count]
    squares = [(x, y) for x in range(battle.width) for y in range(battle.height)]
    occupants = {square: square_at(battle, *square).occupant for square in squares}
    standing = [((unit.x, unit.y), unit.index) for unit in units if unit.place == Place.FIELD]
    assert sorted(standing) == [item for item in occupants.items() if item[1] >= 0]
    for unit in units:
        assert 0 <= unit.hp <= unit.stats.hp
        assert (unit.hp == 0) == (unit.place == Place.DESTROYED)
        if unit.place == Place.FIELD and unit.role != Role.BLOCKADE:
            assert square_at(battle, unit.x, unit.y).terrain >= Terrain.OPEN
        if unit.place == Place.HOSTED:
            host = units[unit.host]
            assert (host.place, host.commander, apart(host, unit)) == (Place.FIELD, unit.index, 0)
        if unit.commander >= 0:
            assert (units[unit.commander].place, units[unit.commander].host) == (Place.HOSTED, unit.index)


def assert_the_question_makes_sense(battle):
    orders = battle.orders[: battle.order_count]
    assert len(set(orders)) == len(orders) > 1
    assert battle.battalions[battle.agent].hp > 0
    duellists = [unit for unit in battle.units[: battle.unit_count] if unit.place == Place.DUELLING]
    assert battle.duellists == len(duellists)
    assert all(any(other.duel == one.duel and other.side != one.side for other in duellists) for one in duellists)
    if battle.phase == Phase.DUEL:
        assert battle.units[battle.actor].place == Place.DUELLING


@pytest.mark.parametrize("rules", [FRAIL, FRAIL + OTHER_WAY], ids=["as written", "the other way"])
def test_random_play_keeps_the_position_sound_and_comes_to_an_end(rules):
    env, phases = load(MELEE, rules), set()
    for seed in range(BATTLES):
        for battle in random_play(env, seed):
            assert battle.steps < 5000
            assert_pieces_are_in_place(battle)
            assert_the_question_makes_sense(battle)
            phases.add(battle.phase)
    assert phases >= {Phase.PREPARE, Phase.DEPLOY, Phase.UNIT, Phase.TRAP, Phase.DUEL}


@pytest.mark.parametrize("rules", [FRAIL, FRAIL + OTHER_WAY], ids=["as written", "the other way"])
def test_every_legal_order_has_its_own_words_and_every_other_a_reason(rules):
    env = load(MELEE, rules)
    system, memory = env.system, env.battles.memory
    for seed in range(BATTLES // 4):
        for battle in random_play(env, seed):
            legal = set(battle.orders[: battle.order_count])
            assert len({env.order_text(action) for action in legal}) == len(legal)
            assert all(system.refusal_text(memory, action) for action in set(range(system.action_count)) - legal)
            assert all(env.log())


def test_e3_the_attackers_orders_are_the_same_with_the_secret_traps_taken_away():
    env, secrets_kept = load(MELEE, FRAIL), 0
    for seed in range(BATTLES):
        for battle in random_play(env, seed):
            if battle.side != battle.defender:
                memory = env.battles.memory.copy()
                bare = battle_at(memory, 0)
                for trap in bare.traps[1 : bare.trap_count + 1]:
                    if trap.state == TrapState.SECRET:
                        trap.state, square_at(bare, trap.x, trap.y).trap = TrapState.SPENT, 0
                        secrets_kept += 1
                list_orders(bare)
                assert bare.orders[: bare.order_count] == battle.orders[: battle.order_count]
    assert secrets_kept > 0
