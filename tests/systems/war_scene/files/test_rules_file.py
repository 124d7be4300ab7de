import re
import tomllib

import pytest

from tests.systems.war_scene.files.desk import SAMPLE_RULES, load, scenario, start, write
from warenv.core.errors import InputError
from warenv.engine.records import Record, field_types
from warenv.game.catalogue import check_file
from warenv.systems.war_scene.files.rules_file import OptionsTable
from warenv.systems.war_scene.rulebook import MELEE, RANGED, Effect, TrapEffect
from warenv.systems.war_scene.setup import setup_at

UNIT = {"hp": 9, "ac": 9, "speed": 30}
SPECIALS = "units.rogues.special"


def numbers(record, prefix=""):
    """Every number of a record that is not in an array, and those of its weapons, by dotted name."""
    found = {}
    for name in field_types(type(record)):
        value = getattr(record, name)
        if name == "weapons":
            found |= numbers(value[MELEE], f"{prefix}melee.") | numbers(value[RANGED], f"{prefix}ranged.")
        elif isinstance(value, Record):
            found |= numbers(value, prefix if name == "stats" else f"{prefix}{name}.")
        elif isinstance(value, int):
            found[prefix + name] = value
    return found


def rulebook(rules):
    """What the engine is told, by the ids of the rules file."""
    system = load(scenario({"units": ["cavalry"]}, {"units": ["cavalry"]}), rules)
    setup = setup_at(system.setup, 0)
    book = setup.rules
    found = numbers(book) | numbers(setup.battalions[0].commander, "commander.") | {"buff": setup.battalions[0].buff}
    for ids, records in (
        (system.rules.units, book.unit_types),
        (system.rules.factions, book.factions),
        (system.rules.traps, book.works.trap_types),
    ):
        for key, record in zip(ids, records, strict=False):
            found |= numbers(record, f"{key}.")
    return found


def changes(rules, base=None):
    before = rulebook(base)
    return {name: value for name, value in rulebook(rules).items() if before.get(name, 0) != value}


def test_the_sample_changes_one_number():
    assert check_file(write("rules.toml", SAMPLE_RULES)) == "rules"
    assert changes(SAMPLE_RULES) == {"artillery.hp": 60}


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("units.fighter.hp = 7", {"fighter.hp": 7}),
        ('Units."King\'s Men".AC = 0', {"kings_men.ac": 0}),
        ("units.fighter.speed = 119", {"fighter.speed": 3}),
        ("units.fighter.speed = 25", {"fighter.speed": 1}),
        ("units.fighter.speed = 0", {"fighter.speed": 0}),
        ("units.fighter.flying = true", {"fighter.flying": True}),
        ("units.fighter.momentum = 60", {"fighter.momentum": 2}),
        ("units.fighter.can_hide = false", {"fighter.can_hide": False}),
        ("units.fighter.hp_per_die = 7", {"fighter.hp_per_die": 7}),
        ("units.fighter.cost = 7", {"fighter.cost": 7}),
        ("units.fighter.cap = 7", {"fighter.cap": 7}),
        ("units.shamans.cap = 0", {"shamans.cap": 0, "orc.roster_count": 5}),
        ('units.juicer.faction = "Drow"', {"juicer.darkvision": 1, "drow.roster_count": 7, "dwarf.roster_count": 5}),
        ("units.fighter.melee.bonus = -7", {"fighter.melee.bonus": -7}),
        ('units.fighter.melee.damage = "3d8-1"', {"fighter.melee.damage.count": 3, "fighter.melee.damage.plus": -1}),
        ('units.fighter.melee.type = "Fire"', {"fighter.melee.physical": False}),
        ("units.fighter.melee.charge = true", {"fighter.melee.charge": True}),
        ("units.fighter.melee.push = true", {"fighter.melee.push": True}),
        ("units.fighter.melee.range = [5, 10]", {}),
        ("units.archer.ranged.range = [30, 90]", {"archer.ranged.reach": 1, "archer.ranged.long_reach": 3}),
        ('units.archer.ranged.range = "30 / 90"', {"archer.ranged.reach": 1, "archer.ranged.long_reach": 3}),
        ("units.archer.ranged.range = 300", {"archer.ranged.reach": 10}),
        ("units.rogues.special.bonus = 7", {"rogues.special.bonus": 7}),
        ("units.rogues.special.uses = 7", {"rogues.special.uses": 7}),
        ("units.rogues.special.rounds = 7", {"rogues.special.rounds.plus": 7}),
        ("units.rogues.special.minutes = 2", {"rogues.special.rounds.plus": 10}),
        ("units.rogues.special.range = [60, 120]", {"rogues.special.long_reach": 4}),
        ('units.rogues.special.effect = "STUN"', {}),
        ('units.fey_fighters.special.healing = "2d4+7"', {"fey_fighters.special.amount.plus": 7}),
        ('units.battleragers.special.damage = "1d12"', {"battleragers.special.amount.sides": 12}),
        ("units.berserkers.special.resistance = false", {"berserkers.special.resistance": False}),
        ("units.berserkers.special.speed_factor = 7", {"berserkers.special.speed_factor": 7}),
        ("units.wizards.special.dc = 7", {"wizards.special.dc": 7}),
        ("factions.orc.feature.hp_step = 7", {"orc.feature.hp_step": 7}),
        ('factions.elf.feature.effect = "strike"', {"elf.feature.effect": Effect.STRIKE}),
        ("factions.orc.initiative = 7", {"orc.initiative": 7}),
        ("factions.mixed.darkvision = true", {"mixed.darkvision": True}),
        ('factions.mixed.draws_on = ["Drow", "dwarf"]', {"mixed.roster_count": 8, "mixed.traps": 0b1111}),
        ("traps.spikes.cost = 7", {"spikes.cost": 7}),
        ("traps.spikes.dc = 7", {"spikes.dc": 7}),
        ('traps.spikes.damage = "7d6+2"', {"spikes.damage.count": 7}),
        ('traps.spikes.type = "acid"', {"spikes.physical": False}),
        ("traps.spikes.charges = 7", {"spikes.charges": 7}),
        ("traps.spikes.hits_friends = false", {"spikes.hits_friends": False}),
        ("traps.fire_line.rounds = 7", {"fire_line.rounds": 7}),
        ("traps.rock_fall.range = 90", {"rock_fall.reach": 3}),
        ("traps.rock_fall.release_range = 90", {"rock_fall.release_reach": 3}),
        ('traps.darkness_globe.faction = "mixed"', {"drow.traps": 0b11, "mixed.traps": 0b111}),
        ("commander.hp = 7", {"commander.hp": 7}),
        ("commander.melee.bonus = 7", {"commander.melee.bonus": 7}),
        ("commander.buff = 7", {"buff": 7}),
        ("commander.war_background = true", {"buff": 2}),
        ("blockade.ac = 7", {"works.blockade_ac": 7}),
        ("blockade.hp = 7", {"works.blockade_hp": 7}),
        ("blockade.cost = 7", {"works.blockade_cost": 7}),
        ("blockade.cover = 7", {"works.cover": 7}),
    ],
)
def test_a_key_changes_only_what_it_names(line, changed):
    assert changes(line) == changed


@pytest.mark.parametrize("key", OptionsTable.model_fields)
def test_an_option_changes_only_itself(key):
    written = rulebook(None)[f"options.{key}"]
    value = not written if isinstance(written, bool) else 7
    assert changes({"options": {key: value}}) == {f"options.{key}": value}


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("units.fighter.melee = false", "fighter.melee.long_reach"),
        ("units.archer.ranged = false", "archer.ranged.long_reach"),
        ("units.rogues.special = false", "rogues.special.effect"),
        ('units.rogues.special.effect = "none"', "rogues.special.effect"),
        ("factions.orc.feature = false", "orc.feature.effect"),
        ("commander.melee = false", "commander.melee.long_reach"),
    ],
)
def test_a_weapon_or_ability_can_be_removed(line, number):
    assert changes(line)[number] == 0


def test_another_effect_keeps_only_the_name_faction_and_cost():
    trap = load(scenario(), '[traps.mountain_cap]\neffect = "darkness"').rules.traps["mountain_cap"]
    kept = {"effect": "darkness", "name": "Mountain Cap", "faction": "dwarf", "cost": 4}
    assert trap.model_dump(exclude_unset=True) == kept


def test_rounds_replace_the_minutes_of_a_base():
    write("first.toml", f"{SPECIALS}.minutes = 2")
    assert changes(f'base = "first.toml"\n{SPECIALS}.rounds = 3') == {"rogues.special.rounds.plus": 3}


def test_a_unit_may_be_called_effect():
    base = {"units": {"effect": UNIT}}
    write("first.toml", base)
    assert changes('base = "first.toml"\nunits.effect.hp = 3', base) == {"effect.hp": 3}


def test_a_new_faction_fields_its_unit_and_lays_its_trap():
    rules = """
        factions."Hill Giant" = { initiative = -1, feature = { effect = "bond", bonus = 3 } }
        units.Stone-Throwers = { faction = "hill-giant", hp = 90, ac = 12, speed = 60 }
        traps.tar = { faction = "hill giant", effect = "snare", cost = 1, dc = 12 }
    """
    battle = start(scenario(red={"faction": "Hill Giant", "units": ["stone throwers"]}), rules)
    giants, orcs = battle.battalions[:2]
    assert (giants.initiative_bonus, giants.feature.effect, giants.feature.bonus) == (-1, Effect.BOND, 3)
    assert (battle.units[0].hp, battle.units[0].stats.speed) == (90, 2)
    assert (battle.works.trap_types[7].effect, giants.traps >> 7, orcs.traps >> 7) == (TrapEffect.SNARE, 1, 0)


@pytest.mark.parametrize(
    ("key", "named"), [("archers", {"name": "Archers"}), ("archer2", {}), ("horse_archer", {}), ("heavy_cavalry", {})]
)
def test_an_id_like_another_can_still_be_added(key, named):
    assert changes({"units": {key: UNIT | named}})[f"{key}.hp"] == 9


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("units.figter.hp = 3", "units: unknown unit 'figter'; did you mean 'fighter'?"),
        ("units.dragon.hp = 3", "to add it as a new unit, give ac, speed"),
        ("units.artilery = { hp = 60, ac = 10, speed = 30 }", "did you mean 'artillery'?"),
        ("factions.orcs.initiative = 3", "to add it as a new faction, give it a name"),
        ("traps.spike.dc = 3", "traps: unknown trap 'spike'; did you mean 'spikes'?"),
        ("units.dragon = { hpp = 3 }", "units.dragon: unknown key 'hpp'; did you mean 'hp'?"),
        ('units."".hp = 3', "units: '' is not an id"),
        ('units."a\\u001b".hp = 3', "units: 'a\\x1b' is not an id"),
        ("units.fighter = false", "units.fighter: should be a table, not false"),
        ("units.fighter.hp = 0", "units.fighter.hp: should be at least 1"),
        ("units.fighter.hp = 10001", "units.fighter.hp: should be within the limit of 10000"),
        ("units.fighter.ac = 101", "units.fighter.ac: should be within the limit of 100"),
        ("units.fighter.speed = -30", "units.fighter.speed: should be at least 0"),
        ("units.fighter.hp_per_die = 0", "units.fighter.hp_per_die: should be at least 1"),
        ("units.fighter.cap = 21", "units.fighter.cap: 21 is past the limit of 20"),
        ('units.fighter.faction = "orcs"', "units.fighter.faction: unknown faction 'orcs'; did you mean 'orc'?"),
        ("units.fighter.ranged.bonus = 3", "units.fighter.ranged.damage: missing"),
        ('units.fighter.melee.damage = "2x6"', "units.fighter.melee.damage: '2x6' is not a roll"),
        ('units.fighter.melee.type = "fyre"', "unknown damage type 'fyre'; did you mean 'fire'?"),
        ("units.fighter.melee.range = 60", "units.fighter.melee.range: melee reaches only the next square"),
        ("units.archer.ranged.push = true", "units.archer.ranged: unknown key 'push'"),
        ("units.archer.ranged.range = [90, 60]", "range: the normal range, 90, is past the long range, 60"),
        ("units.archer.ranged.range = [1, 2, 3]", "range: a range is [normal, long] in feet, or one number"),
        (f'{SPECIALS}.effect = "hide"', f"{SPECIALS}.effect: unknown effect 'hide'"),
        (f'{SPECIALS}.effect = "heal"', f"{SPECIALS}: the effect 'heal' needs 'healing'"),
        (f"{SPECIALS}.dc = 3", f"{SPECIALS}: the effect 'stun' does not use 'dc'"),
        (f"{SPECIALS} = {{ rounds = 1, minutes = 1 }}", f"{SPECIALS}: give `rounds` or `minutes`, not both"),
        (f"{SPECIALS}.minutes = 201", "minutes: 201 is past the limit of 200 minutes"),
        ("units.berserkers.special.speed_factor = 11", "speed_factor: should be within the limit of 10"),
        ("factions.orc.feature.hp_step = 0", "factions.orc.feature.hp_step: should be at least 1"),
        ("factions.random.initiative = 1", "factions.random: scenarios use this name"),
        ('factions.mixed.draws_on = ["elfs"]', "factions.mixed.draws_on: unknown faction 'elfs'"),
        ('traps.spikes.faction = "elfs"', "traps.spikes.faction: unknown faction 'elfs'"),
        ("traps.spikes.cost = 0", "traps.spikes.cost: should be at least 1"),
        ("traps.spikes.charges = 101", "traps.spikes.charges: 101 is past the limit of 100"),
        ("traps.fire_line.rounds = 1001", "traps.fire_line.rounds: 1001 is past the limit of 1000 rounds"),
        ("blockade.cost = 0", "blockade.cost: should be at least 1"),
        ("options.dashes = true", "options: unknown key 'dashes'; did you mean 'dash'?"),
        ("options.flee_percent = 100", "options.flee_percent: should be within the limit of 99"),
        ("options.units_per_special = 0", "options.units_per_special: should be at least 1"),
        ('options.duel_rounds = "1001"', "options.duel_rounds: 1001 is past the limit of 1000 rounds"),
    ],
)
def test_a_fault_is_given_its_place_and_cause(line, message):
    with pytest.raises(InputError, match=r"^rules\.toml: .*" + re.escape(message)):
        check_file(write("rules.toml", line))


@pytest.mark.parametrize(
    ("section", "entry", "limit", "built_in"),
    [
        ("units", UNIT, 512, 14),
        ("factions", {"initiative": 0}, 32, 6),
        ("traps", {"effect": "darkness", "cost": 1}, 16, 7),
    ],
)
def test_the_limits_on_added_entries_are_exact(section, entry, limit, built_in):
    entries = {f"new_{number}": entry for number in range(limit - built_in)}
    assert len(getattr(load(scenario(), {section: entries}).rules, section)) == limit
    with pytest.raises(InputError, match=f"{section}: {limit + 1} is past the limit of {limit} "):
        load(scenario(), {section: entries | {"one_more": entry}})


def test_the_order_of_keys_does_not_change_the_hash():
    units = tomllib.loads(SAMPLE_RULES)["units"]
    backwards = {key: dict(reversed(unit.items())) for key, unit in reversed(units.items())}
    assert load(scenario(), {"units": backwards}).rules_hash == load(scenario(), SAMPLE_RULES).rules_hash
