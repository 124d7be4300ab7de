"""The option `stamina_duels`. A commander's blow is 4d6+6: 10 at least, and 18 on average."""

import pytest

from tests.tabletop import blue, lay_out, red
from warenv.agents import load_general
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.state import Phase, Place


def duel(**stats):
    table = lay_out(
        red(commander={"hp": 200} | stats, fighter=(0, 0)),
        blue(commander={"hp": 200}, fighter=(1, 0)),
        rules="options.stamina_duels = true",
    )
    table.red.fighter.challenge(table.blue.fighter, dice=[19, 1, 1, 20, 1])
    table.skip_to_phase(Phase.DUEL)
    return table, table.battle.units[1], table.battle.units[3]


def strike(table, face):
    table.give(table.red.commander.attack_order(table.blue.commander), dice=[face])


def test_a_duellist_strikes_fixed_blows_until_he_reaches_his_cap_and_regains_a_die_a_round():
    table, hero, rival = duel()
    for _ in range(3):
        strike(table, 15)
    assert (rival.hp, hero.wind.dice, table.battle.actor) == (146, 5, rival.index)
    table.give(Order.PASS)
    assert (hero.wind.dice, table.battle.actor) == (6, hero.index)


@pytest.mark.parametrize(("answer", "left"), [("pass", (200, 182)), ("deflect", (200, 190)), ("counter", (190, 182))])
def test_a_poor_blow_lets_its_target_choose(answer, left):
    table, hero, rival = duel()
    strike(table, 2)
    assert (table.phase, table.env.agent_selection) == (Phase.REACT, "blue_0")
    table.give(
        {"pass": 0, "deflect": Order.FEATURE, "counter": table.blue.commander.attack_order(table.red.commander)}[answer]
    )
    assert ((hero.hp, rival.hp), table.battle.actor) == (left, hero.index)


def test_one_who_strains_to_nothing_is_carried_off_and_the_duel_ends():
    table, hero, rival = duel(hit_dice=1)
    for _ in range(2):
        strike(table, 15)
    assert (hero.place, rival.place, rival.hp) == (Place.FLED, Place.HOSTED, 164)


@pytest.mark.parametrize("name", ["tactician", "veteran"])
def test_generals_fight_such_a_duel_without_fainting(name):
    (table, hero, rival), general = duel(hit_dice=2), load_general(name)
    while table.phase in (Phase.DUEL, Phase.REACT):
        table.env.step(general.act(table.env))
    assert rival.hp < 200
    assert hero.wind.most > 0
