"""A valid file with one random change is either refused with an `InputError`, or plays."""

import copy
import random
import tomllib
from collections import Counter
from importlib import resources
from pathlib import Path

import pytest

from tests.systems.war_scene.files.desk import SAMPLE_RULES, SAMPLE_SCENARIO, play, scenario, write
from warenv.core.errors import InputError
from warenv.game.catalogue import check_file, load_system

PRESET = tomllib.loads((resources.files("warenv.systems.war_scene") / "data/rules/as-written.toml").read_text("utf-8"))
DRAWN = {"faction": "random", "units": None, "size": 3}
BUSY = scenario(
    DRAWN,
    {"units": ["shamans", "archer"], "at": [[5, 0], [5, 1]], "commander": {"host": 1, "melee": {"damage": "1d6"}}},
    map={"width": 6, "height": 4, "difficult": 0.2, "impassable": 0.1},
    objectives=[[2, 2]],
    deploy=True,
    extra_hp=10,
)
NUMBERS = [0, 1, 2, 3, 20, 30, 99, 10_000, -1, 21, 129, 2**31, 2**63, 0.3, 1e30, float("nan"), float("inf")]
WORDS = ["", " ", "7", "1e9", "1d4-9", "red", "elf", "random", "archer", "rage", "fire", "none", ".#", "\0", "é" * 300]
OTHERS = [True, False, [], [[]], [1, 2], [[1, 2]], ["orc"], {}, [{}], {"effect": "heal"}, {"effect": {}}, {"hp": 1}]


def slots(value):
    """Each table or list inside `value`, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [slot for key in keys for slot in ((value, key), *slots(value[key]))]


def mutate_table(table, chance):
    table = copy.deepcopy(table)
    holder, key = chance.choice(slots(table))
    other_holder, other_key = chance.choice(slots(table))
    match chance.randrange(6):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[str(other_key)] = copy.deepcopy(other_holder[other_key])
        case 1:
            holder.append(holder[key])
        case 2 | 3:
            holder[key] = chance.choice(WORDS if isinstance(holder[key], str) else NUMBERS)
        case _:
            holder[key] = chance.choice(NUMBERS + WORDS + OTHERS)
    write("mutant.toml", table)


def mutate_bytes(text, chance):
    content = bytearray(text.encode())
    place = chance.randrange(len(content))
    content[place : place + chance.choice([0, 1, 1, 20])] = chance.choice([b"", chance.randbytes(1), b"9", b"\n", b"["])
    Path("mutant.toml").write_bytes(content)


def outcome(seed):
    field = write("field.toml", scenario(DRAWN, DRAWN, defender="blue", prep_time=4))
    try:
        files = ("mutant.toml", None) if check_file("mutant.toml") == "scenario" else (field, "mutant.toml")
        load_system(*files)
    except InputError as error:
        return str(error)
    assert play(*files, steps=15, seed=seed)[0]
    return None


@pytest.mark.parametrize(
    ("mutate", "valid"),
    [
        (mutate_table, tomllib.loads(SAMPLE_SCENARIO)),
        (mutate_table, BUSY),
        (mutate_table, PRESET),
        (mutate_bytes, SAMPLE_SCENARIO),
        (mutate_bytes, SAMPLE_RULES),
    ],
    ids=["sample", "busy", "preset", "scenario bytes", "rules bytes"],
)
def test_a_mutant_is_refused_by_name_or_plays(mutate, valid):
    played = Counter()
    for seed in range(120):
        mutate(valid, random.Random(seed))
        message = outcome(seed)
        assert message is None or (message.startswith("mutant.toml: ") and "\n" not in message), seed
        played[message is None] += 1
    assert min(played[True], played[False]) >= 5
