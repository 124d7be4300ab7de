import json
from pathlib import Path

import pytest

from warenv.cli.main import main
from warenv.game.catalogue import load_system
from warenv.systems.war_scene.importing.costs import estimate_cost

HEADER = "Name,AC,HP,Speed,Attack Bonus,Damage,Range,Faction\n"


def sheet(*names, faction=""):
    return HEADER + "".join(f"{name},15,{40 + place},60,5,2d8,,{faction}\n" for place, name in enumerate(names))


def rules_in(path):
    return load_system("skirmish", path).rules


@pytest.mark.parametrize(
    ("source", "faction", "units"),
    [("army.csv", "Goblins", ["Wolf Riders", "slingers"]), ("monsters.json", "mixed", ["cinder_drake", "Reed Raider"])],
)
def test_a_whole_battalion_of_imported_units_fights(imported, run, data, source, faction, units):
    imported("units", data / source)
    Path("battle.toml").write_text(f"""
        rules = "out.toml"
        map = {{ width = 12, height = 12 }}
        battalions = [
            {{ side = "red", faction = "{faction}", units = {json.dumps(units * 4)}, commander = false }},
            {{ side = "blue", faction = "human", units = ["fighter"], commander = false }},
        ]""")
    result = run("match", "battle.toml", "--red", "veteran", "--battles", 4, "--threads", 1, "--json")
    assert json.loads(result.out)["red_wins"] == 4


def test_a_factions_units_can_fill_a_battalion_and_no_option_changes(imported):
    result = imported("units", sheet("Pikes", faction="ORC"))
    assert (result.units["pikes"]["faction"], result.units["pikes"]["common"]) == ("orc", True)
    assert not hasattr(result, "options")


def test_a_faction_like_a_built_in_one_is_new_and_says_so(imported):
    assert "elves is a new faction, apart from elf" in imported("units", sheet("Pikes", faction="Elves")).notes


def test_units_of_one_name_stay_apart(imported):
    result = imported("units", sheet("Pikes", "PIKES", "Pikes 2", "Pike"))
    hp = {key: unit["hp"] for key, unit in result.units.items()}
    assert hp == {"pikes": 40, "pikes_3": 41, "pikes_2": 42, "pike": 43}
    assert "pikes_3" in result.notes[0]


def test_a_unit_with_a_built_in_id_replaces_it_wholly_and_openly(imported):
    names = list(rules_in("tuned").units)
    result = imported("units", sheet(*names), "--rules", "tuned")
    replaced = rules_in("out.toml").units
    imported("units", sheet(*names), "--prefix", "My")
    beside = rules_in("out.toml").units
    assert [replaced[name].model_dump() for name in names] == [beside[f"my_{name}"].model_dump() for name in names]
    assert beside["archer"] == rules_in("as-written").units["archer"]
    assert sum("replaces" in note for note in result.notes) == len(names)


def test_names_stay_text(imported, run):
    name = '[/b] "x"\n[options] \\ #'
    result = imported("units", sheet('"' + name.replace('"', '""') + '"'), name="a\nb.csv")
    assert [unit["name"] for unit in result.units.values()] == [name.replace("\n", " ")]
    assert "[/b]" in run("import", "units", "a\nb.csv", "--out", "other.toml").out


def test_limits_are_refused_by_name_and_only_picks_units(imported, refused):
    many = sheet(*(f"Unit {number}" for number in range(499)))
    assert "limit of 512 unit types" in refused("units", many)
    assert list(imported("units", many, "--only", "unit-7").units) == ["unit_7"]
    assert "unknown unit 'Ogre'" in refused("units", many, "--only", "Ogre")
    rows = "".join(f"Unit {number},15,40,60,5,2d8,,Clan {number}\n" for number in range(27))
    assert "limit of 32 factions" in refused("units", HEADER + rows)


def test_costs_are_on_the_scale_of_the_tuned_preset():
    basic = [unit for unit in rules_in("tuned").units.values() if not unit.faction]
    assert [estimate_cost(unit) for unit in basic] == pytest.approx([unit.cost for unit in basic], abs=1)


def test_a_base_is_named_from_the_written_file(run, data):
    Path("house.toml").write_text("units.fighter.hp = 77")
    run("import", "units", data / "army.csv", "--rules", "house.toml", "--out", "rules/army.toml")
    assert rules_in("rules/army.toml").units["fighter"].hp == 77
    words = "import", "units", data / "army.csv", "--rules", "house.toml", "--out", "house.toml", "--overwrite"
    assert "reads this file" in run(*words, status=2).err


def test_a_file_is_replaced_only_when_asked(run, data):
    Path("mine.toml").write_text("mine")
    assert "--overwrite" in run("import", "units", data / "army.csv", "--out", "mine.toml", status=2).err
    assert Path("mine.toml").read_text() == "mine"


def test_rules_of_a_system_without_the_part_say_so(tmp_path, capsys):
    (rules := tmp_path / "mine.toml").write_text('system = "stamina"')
    assert main(["import", "units", "army.csv", "--rules", str(rules), "--out", str(tmp_path / "out.toml")]) == 2
    assert "mine.toml: stamina has no Importing part" in capsys.readouterr().err
