"""Scenarios that take a battle up part-way."""

import pytest

import warenv
from warenv.game.drawing import Drawing
from warenv.systems.war_scene.state import Place, battle_at

SCENARIO = """
defender = "blue"
prep_time = 5
round = 4
turn = "Blue"
works = [{ kind = "blockade", at = [7, 0] }, { kind = "Fire Line", at = [6, 2] }]
[map]
width = 12
height = 6
impassable = 0.3
[[battalions]]
side = "red"
faction = "orc"
units = ["fighter", "berserkers", "archer"]
hp = [0, 12, 60]
conditions = ["", "Raging 3, blessed", ["stunned"]]
initiative = 30
[[battalions]]
side = "blue"
faction = "human"
units = ["archer"]
initiative = 2
"""


def env_of(tmp_path, text, seed=0):
    (tmp_path / "s.toml").write_text(text)
    env = warenv.env(tmp_path / "s.toml")
    env.reset(seed=seed)
    return env


@pytest.mark.parametrize("seed", range(5))
def test_the_battle_stands_as_the_file_says_and_can_be_saved(tmp_path, seed):
    env = env_of(tmp_path, SCENARIO, seed)
    battle, scene = battle_at(env.battles.memory, 0), Drawing.of(env.system).scene(env.battles.memory, 1)
    assert (env.agent_selection, battle.round, battle.units[0].place) == ("blue_0", 4, Place.DESTROYED)
    assert [token.caption.split(": ")[1] for token in scene.tokens if token.side != 1] == [
        "12/30 HP, AC 12, raging, blessed",
        "60/60 HP, AC 15, stunned, commander 52 HP",
        "50/50 HP, AC 10",
    ]
    assert (scene.notes, Drawing.of(env.system).scene(env.battles.memory, 0).notes) == (["Fire Line at G3"], [])
    env.save_battle(tmp_path / "b.json")
    assert (warenv.load_battle(tmp_path / "b.json").state() == env.state()).all()


def test_a_condition_lasts_its_rounds(tmp_path):
    env, actors = env_of(tmp_path, SCENARIO), {}
    battle = battle_at(env.battles.memory, 0)
    while battle.round < 8:
        actors.setdefault(battle.round, set()).add((battle.actor, battle.units[1].raging_until > battle.clock))
        env.step(0)
    assert [(2, True) in actors[number] for number in range(4, 8)] == [False, True, True, False]


def test_without_a_turn_the_defender_still_prepares_and_initiative_decides(tmp_path):
    env = env_of(tmp_path, SCENARIO.replace('round = 4\nturn = "Blue"', ""))
    assert battle_at(env.battles.memory, 0).prep_left == 5
    env.step(0)
    assert env.log() == ["red_0 rolls 30 for initiative", "blue_0 rolls 2 for initiative"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0, 12, 60", "0, 12, 600", r"hp\[2\]: archer has at most 60"),
        ("0, 12, 60", "0, 3, 8", "the battalion has fled"),
        ("0, 12, 60", "12, 60", "an entry for each of the 3"),
        ('["stunned"]', '"raging"', "archer cannot rage"),
        ('["stunned"]', '"stuned"', "did you mean 'stunned'"),
        ('"Blue"', '"blue_1"', "turn: unknown battalion"),
        ("round = 4", "round = 41", "past the `round_limit`"),
        ("[6, 2]", "[7, 0]", "already taken"),
        ("Fire Line", "moat", r"works\[1\].kind: unknown work"),
        ("prep_time = 5", "prep_time = 250", "past the limit of 250"),
    ],
)
def test_a_position_that_cannot_be_is_refused(tmp_path, old, new, message):
    with pytest.raises(warenv.InputError, match=message):
        env_of(tmp_path, SCENARIO.replace(old, new))
