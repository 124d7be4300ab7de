"""Orders, logs and refusals as a game master reads them."""

import pytest

from tests.tabletop import EAST, WEST, blue, lay_out, red
from warenv.core.errors import IllegalOrderError
from warenv.game.drawing import Drawing
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase


def skirmish():
    return lay_out(
        red("orc", commander=True, fighter=(0, 0), shamans=(0, 1)),
        blue("human", commander=True, archer=(1, 0), wizards=(9, 9)),
    )


def test_a_units_orders_name_it_its_square_and_the_chance_to_hit():
    table = skirmish()
    fighter, archer = table.red.fighter, table.blue.archer
    texts = {
        Order.PASS: "hold",
        Order.DASH: "dash",
        Order.FEATURE: "use Battle Roar",
        Order.SELECT + 1: "wait for the Shamans of Gruumsh at A2",
        fighter.move_order(1, 1): "move to B2",
        fighter.attack_order(archer): "attack the Archers at B1 (+6 against AC 15, 60% to hit)",
        fighter.challenge_order(archer): "challenge the commander of the Archers at B1 (+6 against AC 15, 60% to hit)",
    }
    assert {action: table.env.order_text(action) for action in texts} == {
        action: f"Fighters at A1: {text}" for action, text in texts.items()
    }


def test_blues_orders_name_squares_and_directions_of_the_map_and_not_of_its_view():
    table = lay_out(blue("orc", fighter=(9, 5)), red(fighter=(0, 5)), works=[("rock_fall", (8, 5))])
    assert table.env.order_text(Order.DIRECTION + table.direction(WEST)) == "set off Rock Fall at I6 to the west"
    table.give(Order.PASS)
    assert table.env.order_text(table.blue.fighter.move_order(10, 4)) == "Fighters at J6: move to K5"


def test_a_far_square_is_named_first_as_a_block_and_then_by_itself():
    table = lay_out(red("human", wizards=(0, 0), fighter=(1, 0)), blue(fighter=(11, 11)))
    wizards = table.red.wizards
    assert table.env.order_text(wizards.special_order(table.red.fighter)).endswith("Teleport on the Fighters at B1")
    wizards.special(table.red.fighter)
    assert table.env.order_text(Order.PLACE + 1).endswith("choose a square within G1-L6")
    table.give(Order.PLACE + 1)
    assert table.env.order_text(Order.PLACE + 7).endswith("land at H2")
    table.give(Order.PLACE + 7)
    assert table.env.order_text(Order.DIRECTION + table.direction(EAST)).endswith("land the Fighters at I2")


def test_the_log_gives_each_roll_wound_and_consequence():
    table = skirmish()
    table.blue.archer.hp = 7
    table.red.fighter.attack(table.blue.archer, dice=[12, 3, 3])
    assert table.env.log() == [
        "red_0 Fighters: hit blue_0 Archers (12+6 against 15)",
        "blue_0 Archers: lose 10 HP, now 0",
        "blue_0 Archers: destroyed",
        "blue_0 Commander: lose 3 HP, now 49",
    ]


def test_the_log_names_a_trap_when_it_springs_and_not_when_it_is_laid():
    table = lay_out(red(fighter=(5, 5)), blue(fighter=(11, 5)), defender="blue", prep_time=3)
    table.build("pitfall", (6, 5))
    assert table.env.log() == []
    table.give(Order.PASS, dice=[20, 1])
    table.red.fighter.move(6, 5, dice=[13])
    assert table.env.log() == [
        "red_0 Fighters: to G6",
        "Pitfall at G6 goes off",
        "red_0 Fighters: roll passed (13+0 against 13)",
    ]


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        (lambda table: table.red.fighter.move_order(3, 0), "D1 is out of reach"),
        (lambda table: table.red.fighter.move_order(1, 0), "B1 is occupied or impassable"),
        (lambda table: table.red.fighter.move_order(-1, 0), "off the map"),
        (lambda table: table.red.fighter.attack_order(table.blue.wizards), "out of range"),
        (lambda table: table.red.fighter.attack_order(table.blue.commander), "does not stand on a square of its own"),
        (lambda table: table.red.fighter.special_order(table.red.shamans), "no such ability"),
        (lambda table: Order.ATTACK + 20, "no unit there"),
        (lambda table: Order.CONCEDE, "after heavy losses"),
        (lambda table: Order.BLOCKADE, "not an answer to the question at hand"),
    ],
)
def test_an_illegal_order_is_refused_with_its_reason_and_changes_nothing(order, reason):
    table = skirmish()
    before = table.env.battles.memory.tobytes()
    with pytest.raises(IllegalOrderError, match=reason):
        table.env.step(order(table))
    assert table.env.battles.memory.tobytes() == before


def test_a_second_action_is_refused():
    table = skirmish()
    table.red.fighter.attack(table.blue.archer, dice=[1])
    with pytest.raises(IllegalOrderError, match="has used its action"):
        table.env.step(Order.DASH)


def test_an_attack_on_a_fallen_unit_is_not_blamed_on_its_range():
    table = lay_out(red(archer=(0, 0), fighter=(0, 1)), blue(fighter=(4, 0), archer=(9, 9)))
    table.blue.fighter.hp = 6
    table.red.archer.attack(table.blue.fighter, dice=[19, 6, 6])
    table.red.archer.done()
    with pytest.raises(IllegalOrderError, match="has fled or been destroyed"):
        table.env.step(table.red.fighter.attack_order(table.blue.fighter))


def test_a_duellist_is_told_who_is_not_in_the_duel():
    table = skirmish()
    table.red.fighter.challenge(table.blue.archer, dice=[19, 1, 1, 20, 1])
    table.skip_to_phase(Phase.DUEL)
    with pytest.raises(IllegalOrderError, match="not in this Battle of Heroes"):
        table.env.step(table.red.commander.attack_order(table.blue.archer))


def test_a_commander_and_his_special_go_by_their_names():
    grum = {"name": "Grum", "special": {"name": "Fury", "effect": "rage"}}
    table = lay_out(blue(commander=True, archer=(9, 9)), red(commander=grum, fighter=(0, 0)))
    assert table.env.order_text(Order.SELECT + 1).endswith("wait for the Commander at J10")
    table.skip_to(table.red)
    table.give(Order.SELECT + 1)
    assert table.env.order_text(Order.SPECIAL + 2) == "Grum at A1: use Fury"
    table.give(Order.SPECIAL + 2)
    assert table.env.log() == ["red_0 Grum: Fury"]


@pytest.mark.parametrize(("hp", "pieces"), [(80, "4 pieces"), (41, "3 pieces"), (20, "1 piece")])
def test_a_caption_counts_the_pieces_of_artillery_alone(hp, pieces):
    table = lay_out(red(artillery=(0, 0)), blue(archer=(9, 9)))
    table.red.artillery.hp = hp
    assert [token.caption for token in Drawing.of(table.env.system).scene(table.env.battles.memory).tokens] == [
        f"red_0 Heavy Artillery at A1: {hp}/80 HP, AC 10, {pieces}",
        "blue_0 Archers at J10: 60/60 HP, AC 14",
    ]
