import pytest

from tests.tabletop import blue, lay_out, red
from warenv.game.status import Result
from warenv.systems.war_scene.actions import Order

KILLING_SHOT = [19, 6, 6]


def test_a_side_wins_when_the_last_enemy_battalion_is_destroyed_or_has_fled():
    table = lay_out(blue(archer=(0, 0), archer2=(0, 1)), red(fighter=(3, 0)), red(fighter=(3, 1)))
    table.red.fighter.hp, table.red_1.fighter.hp = 10, 18
    table.blue.archer.attack(table.red.fighter, KILLING_SHOT)
    assert table.result == Result.ONGOING
    table.blue.archer2.attack(table.red_1.fighter, KILLING_SHOT)
    assert table.env.rewards == {"red_0": -1, "red_1": -1, "blue_0": 1}
    assert all(table.env.terminations.values())


@pytest.mark.parametrize(
    ("rules", "hp", "offered"),
    [
        ("", 51, False),
        ("", 50, True),
        ("options.concede = false", 50, False),
        ("options.concede_percent = 20", 81, False),
        ("options.concede_percent = 20", 80, True),
    ],
)
def test_b18_a_side_may_flee_once_it_has_lost_half_its_hp(rules, hp, offered):
    table = lay_out(red(fighter=(0, 0)), red(fighter=(0, 5)), blue(fighter=(11, 11)), rules=rules)
    table.red.fighter.hp, table.red_1.fighter.hp = 40, hp - 40
    assert (Order.CONCEDE in table.legal) == offered


def half_beaten():
    table = lay_out(red(fighter=(0, 0), fighter2=(0, 5)), blue(fighter=(11, 11)))
    table.red.fighter.hp = table.red.fighter2.hp = 20
    return table


def test_b18_fleeing_is_a_loss():
    table = half_beaten()
    table.give(Order.CONCEDE)
    assert table.result == Result.BLUE_WINS


def test_b18_fleeing_is_offered_only_as_a_turn_begins():
    table = half_beaten()
    table.red.fighter.move(1, 0)
    assert Order.CONCEDE not in table.legal
    table.red.fighter.done()
    assert Order.CONCEDE not in table.legal
    table.skip_to(table.red, round=2)
    assert Order.CONCEDE in table.legal


def test_b18_random_play_does_not_count_fleeing_among_its_orders():
    table = half_beaten()
    assert table.legal - set(table.battle.orders[: table.battle.playable_count]) == {Order.CONCEDE}


@pytest.mark.parametrize(
    ("settings", "result"),
    [
        ({}, Result.DRAW),
        ({"defender": "red"}, Result.RED_WINS),
        ({"defender": "blue"}, Result.BLUE_WINS),
        ({"objectives": [(0, 0), (5, 5)]}, Result.RED_WINS),
        ({"objectives": [(0, 0), (11, 0), (11, 1)]}, Result.BLUE_WINS),
        ({"objectives": [(0, 0), (11, 0)]}, Result.DRAW),
        ({"objectives": [(0, 0), (11, 0)], "defender": "blue"}, Result.BLUE_WINS),
        ({"objectives": [(0, 0)], "defender": "blue"}, Result.RED_WINS),
    ],
)
def test_b19_at_the_round_limit_objectives_decide_then_the_defence_and_never_hp(settings, result):
    table = lay_out(red(fighter=(0, 0)), blue(fighter=(11, 0), archer=(11, 1)), round_limit=3, **settings)
    table.red.fighter.hp = 6
    table.skip_to(table.blue, round=3)
    table.play_out()
    assert (table.result, table.round) == (result, 3)


def test_b19_a_commander_alone_holds_no_objective():
    table = lay_out(
        red(archer=(0, 0)), blue(commander=True, fighter=(3, 0), archer=(11, 11)), round_limit=1, objectives=[(3, 0)]
    )
    table.blue.fighter.hp = 15
    table.red.archer.attack(table.blue.fighter, KILLING_SHOT)
    table.play_out()
    assert (table.piece_at(3, 0), table.result) == (table.blue.commander, Result.DRAW)
