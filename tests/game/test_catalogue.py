import ntpath
import os
import re
from pathlib import Path

import pytest

from warenv.core.errors import InputError
from warenv.game.catalogue import MAX_BASES, built_in_scenarios, check_file, load_system, rules_reference

FIELD = """
[map]
width = 6
height = 6

[[battalions]]
side = "red"
faction = "orc"

[[battalions]]
side = "blue"
faction = "elf"
"""


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


@pytest.mark.parametrize("name", built_in_scenarios())
def test_each_built_in_scenario_checks_and_keeps_its_name(name):
    assert check_file(name) == "scenario"
    assert load_system(name.upper()).scenario_name == name


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (FIELD, "scenario"),
        ('System = "War Scene"\nrules = "AS_WRITTEN"' + FIELD, "scenario"),
        ('base = "as-written"', "rules"),
        ('system = "war-scene"\n[units.fighter]\nhp = 3', "rules"),
    ],
)
def test_check_file_tells_the_kinds_apart(text, kind):
    assert check_file(write("file.toml", text)) == kind


def test_the_preset_checks():
    assert check_file("as-written") == "rules"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing yet", "the file is empty"),
        ("round_limit = 4", "map: missing"),
        ("[maps]\n[[battalion]]", "unknown key 'maps'; did you mean 'map'?"),
        ("[unit.fighter]", "unknown key 'unit'; did you mean 'units'?"),
        ('rule = "as-written"' + FIELD, "unknown key 'rule'; did you mean 'rules'?"),
        ('base = "as-written"' + FIELD, "unknown key 'base' (valid: system, rules, "),
        ('rules = "as-written"\n[units.fighter]', "unknown key 'rules' (valid: system, base, "),
        (FIELD + 'rules = "as-written"', "battalions[1]: unknown key 'rules' here; it belongs at the top"),
        ('system = "war-seen"' + FIELD, "unknown system 'war-seen'; did you mean 'war-scene'?"),
        ('system = 5\nbase = "as-written"', "unknown system '5'"),
        ('rules = "as-writen"' + FIELD, "rules: unknown rules 'as-writen'; did you mean 'as-written'?"),
        ('rules = "gone.toml"' + FIELD, "rules: gone.toml: no such rules file"),
        ('rules = "file.toml"' + FIELD, "rules: file.toml: this is a scenario, and a rules file is needed"),
        ("base = 5", "base: rules must be a name or a path, not 5"),
        ('base = "file.toml"', "base: file.toml is its own base"),
    ],
)
def test_a_fault_names_the_file(text, message):
    with pytest.raises(InputError, match="^" + re.escape(f"file.toml: {message}")):
        check_file(write("file.toml", text))


@pytest.mark.parametrize("text", ['base = "as-written"', "[units.fighter]\nhp = 3"])
def test_a_rules_file_is_not_a_scenario(text):
    with pytest.raises(InputError, match="this is a rules file, and a scenario is needed"):
        load_system(write("rules.toml", text))


def test_each_path_is_relative_to_the_file_that_gives_it_and_later_layers_win():
    write("game/rules/first.toml", "[units.fighter]\nhp = 1\nac = 2")
    write("game/rules/second.toml", 'base = "first.toml"\n[units.fighter]\nhp = 3')
    fighter = load_system(write("game/field.toml", 'rules = "rules/second.toml"' + FIELD)).rules.units["fighter"]
    assert (fighter.hp, fighter.ac, fighter.speed) == (3, 2, 60)


def test_given_rules_replace_the_scenarios_own():
    write("game/own.toml", "[units.fighter]\nac = 2")
    scenario = write("game/field.toml", 'rules = "own.toml"' + FIELD)
    fighter = load_system(scenario, Path(write("given.toml", "[units.fighter]\nhp = 3"))).rules.units["fighter"]
    assert (fighter.hp, fighter.ac) == (3, 16)


def test_a_patch_does_not_leak_into_later_loads():
    plain = load_system("skirmish").rules_hash
    assert load_system("skirmish", write("patch.toml", "[units.fighter]\nhp = 3")).rules_hash != plain
    assert load_system("skirmish", write("same.toml", "[units.fighter]\nhp = 50")).rules_hash == plain


def test_a_fault_in_a_base_is_blamed_on_the_base():
    write("first.toml", "[units.fighter]\nhp = 0")
    with pytest.raises(InputError, match=r"^first\.toml: units\.fighter\.hp: "):
        check_file(write("second.toml", 'base = "first.toml"\n[units.fighter]\nhp = 3'))


def test_a_loop_of_bases_is_found_by_any_spelling_of_the_path():
    write("inner/b.toml", 'base = "../a.toml"')
    with pytest.raises(InputError, match=r"a\.toml is its own base"):
        check_file(write("a.toml", 'base = "inner/b.toml"'))


def test_the_chain_of_bases_has_a_limit():
    write("1.toml", 'base = "as-written"')
    for number in range(2, MAX_BASES + 2):
        write(f"{number}.toml", f'base = "{number - 1}.toml"')
    assert check_file(f"{MAX_BASES}.toml") == "rules"
    with pytest.raises(InputError, match="past the limit of 32 files"):
        check_file(f"{MAX_BASES + 1}.toml")


def test_a_scenario_may_take_the_map_of_another(tmp_path):
    sides = '[[battalions]]\nside = "red"\nfaction = "orc"\n[[battalions]]\nside = "blue"\nfaction = "elf"\n'
    (tmp_path / "field.toml").write_text(f"map = {{ width = 9, height = 7 }}\n{sides}")
    (tmp_path / "s.toml").write_text(f'map = "field.toml"\n{sides}')
    assert load_system(tmp_path / "s.toml").grid_shape[:2] == (7, 9)
    (tmp_path / "s.toml").write_text(f'map = "s.toml"\n{sides}')
    with pytest.raises(InputError, match=r"map: s.toml has no \[map\] of its own"):
        load_system(tmp_path / "s.toml")


def test_rules_on_another_windows_drive_are_named_by_their_whole_path(tmp_path, monkeypatch):
    (tmp_path / "house.toml").write_text('base = "tuned"')
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("C:/house.toml", "D:/out"))
    assert (
        rules_reference("skirmish", tmp_path / "house.toml", tmp_path / "out") == (tmp_path / "house.toml").as_posix()
    )
