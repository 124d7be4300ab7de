"""Seeded damage to a sound file of each kind gives a result or a clear error, and never a crash."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

import warenv
from tests.playing import SCENARIOS
from warenv.cli.main import main
from warenv.core.notation import parse_dice
from warenv.game.catalogue import built_in_scenarios, load_campaign, rules_files
from warenv.render.export import as_page
from warenv.render.replay import read_replay

STORED, TUTORIALS = Path(__file__).parent / "stored" / "1", Path(__file__).parents[1] / "docs" / "tutorials.md"
ODD = [
    "0",
    "-1",
    "1",
    "47",
    "9" * 30,
    "1.5",
    "true",
    '""',
    '"é"',
    '"random"',
    '"3d6"',
    "[]",
    "[[]]",
    "[1, 2]",
    "{}",
    "null",
]
VALUE = re.compile(r'-?\b\d+\b|"[^"\n]*"|\btrue\b|\bfalse\b|\[[^][]*\]')


def damaged(text, count):
    """A value made odd or swapped for another of the file's, or a line lost or doubled."""
    chance, values, lines = random.Random(0), list(VALUE.finditer(text)), text.splitlines(keepends=True)
    for _ in range(count):
        spot, line = chance.choice(values), chance.randrange(len(lines))
        if chance.random() < 0.15:
            yield "".join(lines[:line] + lines[line : line + 1] * chance.choice((0, 2)) + lines[line + 1 :])
        else:
            yield text[: spot.start()] + chance.choice([*ODD, *[chance.choice(values)[0]] * 8]) + text[spot.end() :]


def accepted(text, path, read, count=60):
    total = 0
    for variant in damaged(text, count):
        path.write_text(variant, encoding="utf-8")
        with suppress(warenv.InputError):
            read(path)
            total += 1
    return total / count


def play(scenario, rules=None):
    many = warenv.batch(scenario, 2, 0, rules=rules)
    many.reset()
    for _ in range(30):
        many.step(many.random_actions())


def test_dice():
    chance, read = random.Random(0), 0
    for _ in range(3000):
        count, sides, plus = (chance.choice((0, 1, 2, 6, 100, 101, 1001, 10**30)) for _ in range(3))
        with suppress(warenv.InputError):
            parse_dice("".join(chance.choices("0123456789dD+- x.²", k=chance.randrange(8))))
        with suppress(warenv.InputError):
            assert tuple(parse_dice(f"{count}{chance.choice('dD')}{sides} + {plus}")) == (count, sides, plus)
            read += 1
    assert 0 < read < 3000


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenarios(scenario, tmp_path):
    assert accepted(built_in_scenarios()[scenario].read_text("utf-8"), tmp_path / "s.toml", play) < 1


@pytest.mark.parametrize("scenario", ["skirmish", "demon-lord", "army-clash", "stamina", "hordes"])
def test_rules(scenario, tmp_path):
    text = rules_files(scenario)[0].read_text("utf-8")
    assert 0 < accepted(text, tmp_path / "r.toml", lambda path: play(scenario, path)) < 1


def test_replays_and_campaigns(tmp_path):
    replay, campaign = ((STORED / name).read_text("utf-8") for name in ("replay.json", "campaign.toml"))
    assert 0 < accepted(replay, tmp_path / "r.json", lambda path: as_page(read_replay(path)), 200) < 1
    assert 0 < accepted(campaign, tmp_path / "c.toml", load_campaign) < 1


@pytest.mark.parametrize(("kind", "name"), [("units", "raiders.csv"), ("map", "bridge.tmj")])
def test_imports_write_only_files_that_pass_the_check(kind, name, tmp_path):
    text, out, statuses = (
        re.search(rf"# {name}\n(.*?)```", TUTORIALS.read_text("utf-8"), re.S)[1],
        tmp_path / "o.toml",
        set(),
    )
    for variant in damaged(text, 80):
        (tmp_path / name).write_text(variant, encoding="utf-8")
        statuses.add(status := main(["import", kind, str(tmp_path / name), "--out", str(out), "--overwrite"]))
        assert status == 2 or main(["check", str(out)]) == 0
    assert statuses == {0, 2}
