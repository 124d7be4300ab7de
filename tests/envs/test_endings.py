"""The infos and the log say who won and why, for every way of ending in every system."""

import numpy as np
import pytest

import warenv
from tests.kit import Bout
from tests.playing import SCENARIOS
from tests.tabletop import blue, lay_out, load, red
from warenv.agents import load_general
from warenv.systems.hordes.play.board import take_off
from warenv.systems.hordes.state import Place
from warenv.systems.war_scene.actions import Order

GREEDY = load_general("greedy")
FIELD = {"map": {"width": 8, "height": 5}}
ARMY = {"level": 8, "size": 4, "quality": "d6"}


@pytest.fixture
def told(tmp_path):
    """Let everyone pass to the end. The winner, the ending and the log's last line, which a saved battle tells too."""

    def tell(env):
        while not env.terminations["red_0"]:
            env.step(0)
        env.save_battle(tmp_path / "over.json")
        [story] = {
            (*one.log()[-1:], info.get("winner"), info.get("ending"))
            for one in (env, warenv.load_battle(tmp_path / "over.json"))
            for info in one.infos.values()
        }
        return story

    return tell


@pytest.mark.parametrize(
    ("settings", "story"),
    [
        ({}, ("A draw: time is up", -1, 6)),
        ({"defender": "blue"}, ("Blue wins: time is up, and blue has held out", 1, 8)),
        ({"defender": "blue", "objectives": [[0, 0]]}, ("Red wins: time is up, and red holds more objectives", 0, 7)),
    ],
)
def test_a_war_scene_on_time(told, settings, story):
    assert told(lay_out(red(fighter=(0, 0)), blue(fighter=(9, 9)), round_limit=1, **settings).env) == story


def test_a_war_scene_won_or_conceded(told):
    table = lay_out(red(fighter=(0, 0)), blue(fighter=(1, 0)), rules="units.fighter.hp = 5")
    table.red.fighter.attack(table.blue.fighter, dice=[19, 1, 1])
    assert told(table.env) == ("Red wins: blue has nobody left in the fight", 0, 1)
    table = lay_out(red(fighter=(0, 0)), blue(fighter=(1, 0)), rules="options.concede_percent = 0", round_limit=1)
    table.give(Order.CONCEDE)
    assert told(table.env) == ("Blue wins: red gives up", 1, 2)


def test_an_army_clash(told):
    def clash(at=(7, 4), **settings):
        return Bout("army-clash", [ARMY | {"at": [0, 0]}], [ARMY | {"at": list(at)}], **FIELD, **settings)

    assert told(clash(round_limit=1).env) == ("A draw: time is up", -1, 6)
    held = clash(round_limit=1, objectives=[[7, 4]])
    assert told(held.env) == ("Blue wins: time is up, and blue holds more objectives", 1, 7)
    (worn := clash(round_limit=1)).units[1].size = worn.units[1].ready = 1
    assert told(worn.env) == ("Red wins: time is up, and red has lost less", 0, 9)
    (one := clash()).give("surrender")
    assert told(one.env) == ("Blue wins: red gives up", 1, 2)
    (both := clash()).give("surrender", "surrender")
    assert told(both.env) == ("A draw: each side gives up", -1, 2)
    host = {"level": 60, "size": 30, "quality": "d12", "at": [0, 0]}
    fought = Bout("army-clash", [host], [{"level": 0, "size": 1, "quality": 1, "at": [1, 0]}], **FIELD)
    while not fought.battle.result:
        fought.env.step(GREEDY.act(fought.env) if fought.agent == "red_0" else 0)
    assert told(fought.env) == ("Red wins: blue has nobody left in the fight", 0, 1)


@pytest.mark.parametrize(
    ("dice", "story"),
    [
        ([12, 11], ("Red wins: time is up, and red made the higher roll", 0, 10)),
        ([12, 12], ("A draw: time is up", -1, 6)),
        ([2, 12], ("Blue wins: red's army is broken", 1, 3)),
        ([2, 2], ("A draw: each side's army is broken", -1, 3)),
    ],
)
def test_a_demon_lord_day(told, dice, story):
    side = {"faction": next(iter(warenv.env("demon-lord").system.rules.factions)), "units": []}
    (bout := Bout("demon-lord", side, side)).give("fight", dice=dice)
    assert told(bout.env) == story


def test_a_stamina_fight(told):
    assert told(Bout("stamina", ["fighter"], ["wolf"], round_limit=1, **FIELD).env) == ("A draw: time is up", -1, 6)
    bout = Bout("stamina", [{"kind": "fighter", "hp": 1, "ac": 0, "melee": False, "ranged": False}], ["wolf"], **FIELD)
    while not bout.battle.result:
        bout.env.step(GREEDY.act(bout.env) if bout.agent == "blue_0" else 0)
    assert told(bout.env) == ("Blue wins: red has nobody left in the fight", 1, 1)


@pytest.mark.parametrize(
    ("lost", "story"),
    [
        ([], ("A draw: time is up", -1, 6)),
        ([1], ("Blue wins: time is up, and blue has lost less", 1, 9)),
        ([1, 2], ("Blue wins: red's army is broken", 1, 3)),
        ([0], ("Blue wins: red has lost its general", 1, 5)),
        ([4], ("Blue wins: red has lost its stronghold", 1, 4)),
    ],
)
def test_a_battle_of_hordes(told, lost, story):
    side = {"elements": [{"type": "blades", "count": 4}], "general": 0}
    env = load({"system": "hordes", "red": side, "blue": side, "round_limit": 1}, "options.generalship = false")
    env.reset(seed=0)
    battle = env.system.record_of(env.battles.memory)
    for index in lost:
        take_off(battle, battle.units[index], Place.DESTROYED)
    assert told(env) == story


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_batch_and_the_parallel_environment_tell_the_same_with_the_same_keys_throughout(scenario):
    many, env = warenv.batch(scenario, 1, 3), warenv.parallel_env(scenario)
    many.reset()
    infos = env.reset(seed=3)[1]
    while env.agents:
        assert (many.winners[0], many.endings[0]) == (infos["red_0"]["winner"], infos["red_0"]["ending"]) == (-1, 0)
        many.step(GREEDY.act(many))
        *_, infos = env.step(GREEDY.act(env))
        assert all(list(info) == ["winner", "ending", "action_mask"] for info in infos.values())
    assert (many.winners[0], many.endings[0]) == (infos["red_0"]["winner"], infos["red_0"]["ending"])
    assert many.winners[0] == [-1, 0, 1][int(env.battles.red_rewards(env.battles.rows)[0])]
    assert warenv.Ending(many.endings[0]) != warenv.Ending.ONGOING
    many.step(np.zeros(1, int))
    assert many.terminated[0] or (many.winners[0], many.endings[0]) == (-1, 0)
