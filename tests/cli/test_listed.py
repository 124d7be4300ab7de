"""Whatever of a scenario a command does not play as it is written, it says so."""

import csv
import json
from pathlib import Path

import pytest

from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.game.design import Army, Design
from warenv.game.drawing import Drawing
from warenv.game.variants import Variants

pytestmark = pytest.mark.usefixtures("_time_by_battles")

LISTED = """
map = { width = 12, height = 8 }
[[battalions]]
side = "blue"
faction = "orc"
units = ["fighter", "fighter", "fighter"]
[[battalions]]
side = "red"
faction = "human"
units = ["artillery", "artillery", "artillery"]
"""
KEYS = [f"battalions[{number}].{key}" for number in (0, 1) for key in ("faction", "units")]
QUICK = "--general greedy --quick --precision 15"


@pytest.fixture(autouse=True)
def _scenario(tmp_path):
    (tmp_path / "s.toml").write_text(LISTED)


def result(run, command):
    return json.loads(run(f"{command} --json").out)


def rows_of(path, section):
    return [row[1:] for row in csv.reader(Path(path).read_text("utf-8-sig").splitlines()) if row[0] == section]


def score_of(run, scenario, battles, words=""):
    return result(run, f"match {scenario} --red greedy --blue greedy --battles {battles} {words}")["red_score"]


@pytest.mark.parametrize(
    ("scenario", "keys"),
    [
        ("s.toml", KEYS),
        ("four-aces", ["blue.faction", "blue.units", "red.faction", "red.units"]),
        ("gauntlet", ["red.faction", "red.units"]),
        ("forest-of-shadows", ["blue.elements", "blue.faction", "red.elements", "red.faction"]),
        ("demons.toml", ["red.units"]),
    ],
)
def test_balance_gives_the_listed_matchup_and_says_what_the_rest_leaves_out(run, scenario, keys):
    Path("demons.toml").write_text('system = "demon-lord"\nred.units = []\nblue.size = 3')
    screen = run(f"balance {scenario} {QUICK} --out o").out
    figures = json.loads(Path("o/balance.json").read_text())
    score = score_of(run, scenario, figures["battles_per_matchup"])
    assert (figures["listed"]["score"], figures["replaced"]) == (score, keys)
    for text in (screen, Path("o/balance.html").read_text("utf-8")):
        assert f"as it is listed, red scores {score:.1%}" in text
        assert ", ".join(keys) in text
    assert [float(row[1]) for row in rows_of("o/balance.csv", "listed")] == [score]
    assert [row[0] for row in rows_of("o/balance.csv", "replaced")] == keys


@pytest.mark.parametrize("scenario", ["skirmish", "war", "demon-siege", "army-clash", "stamina", "hordes"])
def test_nothing_is_said_of_a_scenario_that_lists_nothing(run, scenario):
    figures = result(run, f"balance {scenario} --general greedy --quick --precision 50")
    assert (figures["listed"], figures["replaced"]) == (None, [])


def test_the_listed_matchup_is_compared_and_swept(run):
    Path("r.toml").write_text("units.artillery.hp = 1")
    figures = result(run, f"balance s.toml {QUICK} --against r.toml --sweep units.artillery.cap=2,3 --out o")
    before, (illegal, legal) = figures["listed_before"], figures["sweep"]["points"]
    assert before["score"] == score_of(run, "s.toml", before["battles"], "--rules r.toml") < figures["listed"]["score"]
    assert illegal["listed"] is None
    assert legal["listed"]["score"] == score_of(run, "s.toml", legal["listed"]["battles"])


@pytest.mark.parametrize(
    ("words", "stem"), [("probe --minutes 0.02 --out .", "probe"), ("tune --minutes 0.1 --out t.toml", "t-report")]
)
def test_probe_and_tune_say_that_they_draw_their_own_armies(run, words, stem):
    screen = run(f"{words} s.toml --general greedy").out
    assert all(", ".join(KEYS) in text for text in (screen, Path(f"{stem}.html").read_text("utf-8")))
    assert json.loads(Path(f"{stem}.json").read_text())["replaced"] == KEYS
    assert [row[0] for row in rows_of(f"{stem}.csv", "replaced")] == KEYS


@pytest.mark.parametrize("command", ["match --red greedy --blue greedy", "rank greedy random --scenario"])
@pytest.mark.parametrize(
    ("scenario", "keys"), [("s.toml", KEYS[:2]), ("demon-siege", ["blue.defence", "blue.soldiers"])]
)
def test_a_mirror_says_what_blue_loses(run, command, scenario, keys):
    words = f"{command} {scenario} --battles 4"
    assert ", ".join(keys) in run(f"{words} --mirror").out
    assert (result(run, f"{words} --mirror")["replaced"], result(run, words)["replaced"]) == (keys, [])


def test_rank_says_that_drawn_scenarios_take_the_place_of_the_given_one(run):
    assert "of s.toml, only its rules are used" in run("rank greedy random --scenario s.toml --drawn --battles 4").out


def tokens_of(system):
    battles = Battles.one(system, 0)
    return Drawing.of(system).scene(battles.memory).tokens


def test_drawn_armies_do_not_get_the_wounds_of_the_listed_ones(tmp_path):
    (tmp_path / "s.toml").write_text(LISTED + "hp = [9, 45, 45]")
    system, army = load_system(tmp_path / "s.toml"), Army("factions.orc", ("units.fighter",) * 3)
    assert min(token.health for token in tokens_of(system)) < 1
    design = Design.of(system)
    for drawn in (
        Variants.of(system).with_factions("orc", "elf", False),
        design.with_changes({}),
        design.with_armies(army, army),
    ):
        assert {token.health for token in tokens_of(drawn)} == {1}


def test_a_mirror_has_as_many_units_where_red_gives_only_their_squares(tmp_path):
    text = LISTED.replace('units = ["artillery", "artillery", "artillery"]', "at = [[0, 0], [0, 1], [0, 2]]")
    (tmp_path / "s.toml").write_text(text)
    assert [one.count for one in Variants.of(load_system(tmp_path / "s.toml")).mirrored().scenario.battalions] == [3, 3]


def test_a_mirror_leaves_blue_on_its_own_squares(tmp_path):
    sides = 'red.units = [{ kind = "fighter", at = [0, 0] }]\nblue.units = [{ kind = "wizard", at = [2, 7] }]'
    (tmp_path / "s.toml").write_text(f'system = "stamina"\nmap = {{ width = 12, height = 8 }}\n{sides}')
    assert [(one.x, one.y) for one in tokens_of(Variants.of(load_system(tmp_path / "s.toml")).mirrored())] == [
        (0, 0),
        (2, 7),
    ]
