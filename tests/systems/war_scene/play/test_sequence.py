import pytest

from tests.tabletop import blue, lay_out, red
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase

FAR = (11, 11)


def deploying(**settings):
    return lay_out(
        red(commander=True, fighter=None, archer=None),
        blue(commander=True, fighter=None, archer=None),
        deploy=True,
        **settings,
    )


@pytest.mark.parametrize(("defender", "attacker"), [("red", "blue"), ("blue", "red")])
def test_a2_the_defender_prepares_and_deploys_then_the_attacker_deploys_and_then_initiative_is_rolled(
    defender, attacker
):
    table = deploying(defender=defender, prep_time=2)
    asked = []
    while table.round == 0:
        asked.append((table.env.agent_selection, table.phase))
        table.give(Order.PASS, dice=[10, 5] if len(asked) == 7 else [])
    deployment = [Phase.DEPLOY, Phase.DEPLOY, Phase.HOST]
    assert asked == [(f"{defender}_0", phase) for phase in (Phase.PREPARE, *deployment)] + [
        (f"{attacker}_0", phase) for phase in deployment
    ]


def test_a2_in_a_meeting_battle_the_seed_says_who_deploys_first():
    env, firsts = deploying().env, set()
    for seed in range(12):
        env.reset(seed=seed)
        firsts.add(env.agent_selection)
    assert firsts == {"red_0", "blue_0"}


def test_a2_a_unit_deploys_on_a_free_square_of_its_zone_and_the_commander_joins_any_unit():
    table = deploying(defender="blue", prep_time=1)
    table.build("spikes", (10, 0))
    taken = {unit.square for unit in table.blue.units} | {(10, 0)}
    assert table.choices() == {(x, y) for x in range(9, 12) for y in range(12)} - taken
    table.choose((9, 0))
    table.choose((11, 11))
    table.blue.commander.transfer(table.blue.archer)
    assert (table.blue.fighter.square, table.blue.commander.square) == ((9, 0), (11, 11))


def test_any_square_of_the_largest_map_can_be_chosen():
    table = deploying(defender="red", size=(128, 128))
    table.choose((5, 127))
    assert table.red.fighter.square == (5, 127)


def test_a12_the_owner_picks_which_unit_goes_next_and_it_finishes_before_another_begins():
    table = lay_out(red(commander=True, fighter=(0, 0), archer=(0, 3), cavalry=(0, 6)), blue(fighter=FAR))
    selections = set(range(Order.SELECT, Order.TRANSFER))
    assert table.legal & selections == {Order.SELECT + 1, Order.SELECT + 2, Order.SELECT + 3}
    table.red.cavalry.move(1, 6)
    assert table.legal & selections == set()
    table.red.cavalry.done()
    assert table.legal & selections == {Order.SELECT + 1, Order.SELECT + 3}
    assert table.red.cavalry.moves() == set()


def test_a12_giving_way_cannot_go_back_and_forth():
    table = lay_out(red(fighter=(0, 0), archer=(0, 3)), blue(fighter=FAR))
    table.give(Order.SELECT + 1)
    assert (table.actor, Order.SELECT in table.legal) == (table.red.archer, False)


def test_a_battle_in_which_nobody_can_do_anything_still_begins_with_a_question():
    table = lay_out(red(fighter=(0, 0)), blue(fighter=FAR), rules="units.fighter.speed = 0")
    assert table.legal == {Order.PASS}
    table.give(Order.PASS)
    assert all(table.env.terminations.values())


def test_a_fallen_battalion_is_skipped():
    table = lay_out(red(archer=(0, 0)), blue(fighter=(3, 0)), blue(fighter=FAR))
    table.blue.fighter.hp = 6
    table.red.archer.attack(table.blue.fighter, dice=[19, 6, 6])
    table.red.archer.done()
    assert table.env.agent_selection == "blue_1"
