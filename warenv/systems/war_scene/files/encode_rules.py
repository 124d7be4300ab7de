"""From a checked rules file to the engine's rulebook."""

from typing import Any

from warenv.core.schema import Section
from warenv.engine.dice import Roll
from warenv.engine.records import R
from warenv.systems.war_scene import rulebook
from warenv.systems.war_scene.files import rules_file
from warenv.systems.war_scene.rulebook import FEET_PER_SQUARE, MELEE, RANGED, TrapEffect

_ROUNDS_PER_MINUTE = 5


def squares(feet: int) -> int:
    """Feet as squares, rounded down, though any distance at all is at least one square."""
    return max(feet // FEET_PER_SQUARE, min(feet, 1))


def _record(cls: type[R], table: Section, **converted: Any) -> R:
    """A record of the `converted` fields, and of the others that the table has under the same names."""
    return cls(**{name: value for name, value in table if hasattr(cls, name)} | converted)


def encode_stats(table: rules_file.StatsTable, **converted: Any) -> rulebook.Stats:
    stats = _record(rulebook.Stats, table, speed=squares(table.speed), special=_ability(table.special), **converted)
    for which, weapon in ((MELEE, table.melee), (RANGED, table.ranged)):
        if weapon:
            stats.weapons[which] = _weapon(weapon)
    return stats


def encode_rules(rules: rules_file.RulesFile, book: rulebook.Rulebook) -> None:
    book.options = rulebook.Options(**dict(rules.options))
    works, blockade = book.works, rules.blockade
    works.blockade_ac, works.blockade_hp = blockade.ac, blockade.hp
    works.blockade_cost, works.cover = blockade.cost, blockade.cover
    for number, trap in enumerate(rules.traps.values()):
        works.trap_types[number] = _trap_type(trap)
    for number, unit in enumerate(rules.units.values()):
        darkvision = bool(unit.faction) and rules.factions[unit.faction].darkvision
        stats = encode_stats(unit, momentum=squares(unit.momentum), darkvision=darkvision)
        book.unit_types[number] = _record(rulebook.UnitType, unit, stats=stats, is_special=unit.is_special)
    book.faction_count, kinds = len(rules.factions), {key: kind for kind, key in enumerate(rules.units)}
    for number, (key, table) in enumerate(rules.factions.items()):
        faction = book.factions[number]
        faction.initiative, faction.darkvision = table.initiative, table.darkvision
        faction.feature = _ability(table.feature)
        faction.traps = sum(rules.is_open_to(key, trap) << kind for kind, trap in enumerate(rules.traps.values()))
        for name in rules.roster_of(key):
            faction.roster[faction.roster_count] = kinds[name]
            faction.roster_count += 1


def _weapon(table: rules_file.MeleeTable | rules_file.RangedTable) -> rulebook.Weapon:
    damage, physical = Roll(*table.damage), table.type in rules_file.PHYSICAL
    return _record(rulebook.Weapon, table, damage=damage, physical=physical, **_reaches(table.range))


def _reaches(feet: tuple[int, int]) -> dict[str, int]:
    return {"reach": squares(feet[0]), "long_reach": squares(feet[1])}


def _ability(table: rules_file.AbilityTable | None) -> rulebook.Ability:
    if table is None:
        return rulebook.Ability(hp_step=1, speed_factor=1)
    effect = rulebook.Effect[table.effect.upper()]
    amount = Roll(*(table.healing if table.effect == "heal" else table.damage))
    rounds = Roll(0, 1, table.minutes * _ROUNDS_PER_MINUTE) if table.minutes else Roll(*table.rounds)
    return _record(rulebook.Ability, table, effect=effect, amount=amount, rounds=rounds, **_reaches(table.range))


def _trap_type(table: rules_file.TrapTable) -> rulebook.TrapType:
    trap = _record(rulebook.TrapType, table, effect=TrapEffect[table.effect.upper()], damage=Roll(*table.damage))
    trap.reach, trap.release_reach = squares(table.range[1]), squares(table.release_range)
    trap.physical = table.type in rules_file.PHYSICAL
    return trap
