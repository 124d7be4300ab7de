"""A damaged or edited file is either a position that can be played or an error that says what is wrong."""

import copy
import json
import random
import re

import numpy as np
import pytest

import warenv
from tests.systems.war_scene.saving.samples import STORED, melee_positions
from warenv.core.limits import MAX_FILE_BYTES
from warenv.game.battles import Battles
from warenv.game.catalogue import check_file
from warenv.game.drawing import Drawing
from warenv.game.features import UnitTables
from warenv.game.saving import Saving
from warenv.game.status import TO_ACT
from warenv.systems.war_scene.state import Phase, Place, TrapState, TrapWindow, battle_at

TEXT = STORED.read_text("utf-8")
GONE = object()
ODD = [GONE, None, True, "", "x", [], {}, [0], 0.5, float("nan"), -1, 255, 2**15, 2**30 - 1, 2**31, 2**64, "\ud800"]
GUARD = 0xA5


@pytest.fixture
def path(tmp_path):
    return tmp_path / "battle.json"


def put(table, place, value):
    for key in place[:-1]:
        table = table[key]
    if value is GONE:
        del table[place[-1]]
    else:
        table[place[-1]] = value


def places(value, place=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield (*place, key), item
        yield from places(item, (*place, key))


def refusal(path):
    with pytest.raises(warenv.InputError, match=f"^{re.escape(str(path))}: ") as caught:
        warenv.load_battle(path)
    return str(caught.value).removeprefix(f"{path}: ")


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("format", GONE, "this is not a saved battle"),
        ("version", 2, "version: the file has version 2, and this warenv reads 1"),
        ("system", "chess", "unknown system 'chess'"),
        ("family", "tset", "family: unknown family 'tset'; did you mean 'test'?"),
        ("dice.words", [0] * 4, "dice.words: all four are 0"),
        ("rules.base", "other.toml", "rules: unknown key 'base'"),
        ("rules.units.archer.hp", 0, "rules: units.archer.hp: should be at least 1"),
        ("scenario.map.width", 500, "scenario: map.width: 500 is past the limit"),
        ("position.rond", 1, "position: unknown key 'rond'; did you mean 'round'?"),
        ("position.clock", 0, "position.clock: this `round` and `turn` make it"),
        ("position.turn_order", ["red_0"] * 6, "position.turn_order: should name each battalion once"),
        ("position.phase", "deploy", "position.phase: 'deploy' is not asked in round"),
        ("position.actor", None, "position.actor: should be a unit"),
        ("position.prep_left", 12, "position.prep_left: the works cost"),
        ("position.terrain.2", "....", "position.terrain[2]: should be 9 of the signs"),
        ("position.terrain", ["#" * 9] * 7, "position.traps[0]: "),
        ("position.units.0.x", 9, "position.units[0].x: should be a whole number from 0 to 8, not 9"),
        ("position.units.0.hp", GONE, "position.units[0].hp: missing"),
        ("position.units.0.kind", "dragon", "position.units[0].kind: unknown unit 'dragon'"),
        ("position.units.0.pledged", True, "position.units[0].pledged: there is no challenge"),
        ("position.units.3.host", 4, "position.units[3].host: should be troops of his battalion"),
        ("position.units.3", GONE, "position.units: should list 17, not 16"),
        ("position.traps.0.owner", "red_0", "position.traps[0].owner: unknown defending battalion 'red_0'"),
    ],
)
def test_an_error_names_the_file_the_place_and_the_cause(place, value, message, path):
    table = json.loads(TEXT)
    put(table, [int(key) if key.isdigit() else key for key in place.split(".")], value)
    path.write_text(json.dumps(table))
    assert refusal(path).startswith(message)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(b"", "not valid JSON", id="empty"),
        pytest.param(TEXT.encode()[:5000], "not valid JSON", id="truncated"),
        pytest.param(b"[" * 200_000, "nested too deeply", id="deep"),
        pytest.param(b"9" * 5000, "not valid JSON", id="long number"),
        pytest.param(b"[]", "not a saved battle", id="list"),
        pytest.param(TEXT.encode("utf-16"), "save the file as UTF-8", id="utf-16"),
    ],
)
def test_a_file_that_is_no_saved_battle(content, message, path):
    path.write_bytes(content)
    assert message in refusal(path)


def test_a_file_that_is_missing_or_too_large(path):
    assert "No such file" in refusal(path)
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert "limit of 50 MB" in refusal(path)


def test_a_file_that_other_tools_have_rewritten_is_the_same_position(path):
    path.write_text(
        json.dumps(json.loads(TEXT, parse_int=float), sort_keys=True, indent="\t"), "utf-8-sig", newline="\r\n"
    )
    assert np.array_equal(warenv.load_battle(path).state(), warenv.load_battle(STORED).state())


def test_check_knows_a_saved_battle_by_any_name_and_looks_at_its_position(tmp_path):
    path = tmp_path / "battle.save"
    path.write_text(TEXT, "utf-8")
    assert check_file(path) == "saved battle"
    with pytest.raises(warenv.InputError, match=r"a saved battle is for .warenv advise"):
        warenv.env(path)
    path.write_text(TEXT.replace('"ongoing"', '"paused"'), "utf-8")
    with pytest.raises(warenv.InputError, match=r"position\.result: unknown result 'paused'"):
        check_file(path)


def test_odd_values_anywhere_in_a_file_never_crash(path):
    chance, refused = random.Random(0), 0
    spots = [place for place, _ in places(json.loads(TEXT)) if len(place) <= 3 or chance.random() < 0.1]
    for place in chance.sample(spots, 100):
        table = json.loads(TEXT)
        put(table, place, chance.choice(ODD))
        path.write_text(json.dumps(table))
        try:
            warenv.load_battle(path, render_mode="ansi").render()
        except warenv.InputError as error:
            refused += str(error).startswith(f"{path}: ")
    assert refused > 50


def mutated(position, agents, chance):
    """With one to three edits, most of them plausible enough to pass a check of their own field."""
    position = copy.deepcopy(position)
    names = [[member.name.lower() for member in kind] for kind in (Phase, Place, TrapState, TrapWindow)] + [agents]
    for _ in range(chance.randint(1, 3)):
        spots = [(place, value) for place, value in places(position) if not isinstance(value, dict | list)]
        telling = [spot for spot in spots if spot[0][-1] in ("place", "x", "y", "hp", "host", "pledged", "kind")]
        place, value = chance.choice(chance.choice([spots, telling, [spot for spot in spots if len(spot[0]) == 1]]))
        if isinstance(value, bool):
            choices = [not value]
        elif isinstance(value, str):
            alike = [other for where, other in spots if where[-1] == place[-1]]
            choices = next((kind for kind in names if value in kind), alike)
        else:
            choices = [*range(-1, 17), None, 2**13, 2**29]
        put(position, place, chance.choice(choices))
    return position


def play_on(battles, chance):
    """Call on every kernel, in the second of three rows of memory."""
    system, rows, memory = battles.system, battles.rows[1:2], battles.memory[1:2]
    battle, grids = battle_at(memory, 0), np.zeros((3, *system.grid_shape), np.uint8)
    tables = np.zeros((3, *UnitTables.of(system).shape), np.uint8)
    for _ in range(12):
        system.observe(battles.memory, rows, TO_ACT, grids)
        UnitTables.of(system).fill(battles.memory, rows, TO_ACT, tables)
        system.log_text(memory)
        if battle.result:
            break
        battles.describe(rows)
        action = chance.choice(battle.orders[: battle.order_count])
        system.card(memory, action)
        system.apply(battles.memory, rows, np.full(3, action))
    Drawing.of(system).scene(memory)
    assert not grids[::2].any()
    assert not tables[::2].any()


@pytest.mark.parametrize("seed", range(2))
def test_an_edited_position_that_is_accepted_stays_sound_and_within_its_memory(seed):
    system, positions = melee_positions()
    chance, battles, played = random.Random(seed), Battles(system, 3), 0
    for memory in 4 * positions:
        position = mutated(Saving.of(system).save(memory), system.agents, chance)
        battles.memory[::2], battles.memory[1] = GUARD, 0
        try:
            Saving.of(system).load(battles.memory[1:2], position)
        except warenv.InputError:
            continue
        play_on(battles, chance)
        played += 1
        assert (battles.memory[::2] == GUARD).all()
        # Loading checks every index, so this fails if play has led to a position that compiled code would misread.
        Saving.of(system).load(np.zeros_like(memory), Saving.of(system).save(battles.memory[1:2]))
    assert len(positions) < played < 3 * len(positions)
