"""From a checked rules file to the engine's rulebook."""

from warenv.engine.dice import Roll
from warenv.systems.war_scene.files.rules_file import (
    PHYSICAL,
    AbilityTable,
    MeleeTable,
    RangedTable,
    RulesFile,
    StatsTable,
    TrapTable,
    UnitTable,
)
from warenv.systems.war_scene.rulebook import (
    FEET_PER_SQUARE,
    MELEE,
    RANGED,
    Ability,
    Effect,
    Options,
    Rulebook,
    Stats,
    TrapEffect,
    TrapType,
    UnitType,
    Weapon,
)

_ROUNDS_PER_MINUTE = 5


def squares(feet: int) -> int:
    """Feet as squares, rounded down, though any distance at all is at least one square."""
    return max(feet // FEET_PER_SQUARE, min(feet, 1))


def encode_stats(table: StatsTable) -> Stats:
    stats = Stats(hp=table.hp, ac=table.ac, speed=squares(table.speed), flying=table.flying)
    if table.melee:
        stats.weapons[MELEE] = _weapon(table.melee)
        stats.weapons[MELEE].charge, stats.weapons[MELEE].push = table.melee.charge, table.melee.push
    if table.ranged:
        stats.weapons[RANGED] = _weapon(table.ranged)
    stats.special = _ability(table.special)
    return stats


def encode_rules(rules: RulesFile, book: Rulebook) -> None:
    book.options = Options(**dict(rules.options))
    works, blockade = book.works, rules.blockade
    works.blockade_ac, works.blockade_hp = blockade.ac, blockade.hp
    works.blockade_cost, works.cover = blockade.cost, blockade.cover
    for number, trap in enumerate(rules.traps.values()):
        works.trap_types[number] = _trap_type(trap)
    for number, unit in enumerate(rules.units.values()):
        book.unit_types[number] = _unit_type(unit, rules)
    book.faction_count = len(rules.factions)
    for number, (key, table) in enumerate(rules.factions.items()):
        faction = book.factions[number]
        faction.initiative, faction.darkvision = table.initiative, table.darkvision
        faction.feature = _ability(table.feature)
        faction.traps = sum(rules.is_open_to(key, trap) << kind for kind, trap in enumerate(rules.traps.values()))
        for kind, unit in enumerate(rules.units.values()):
            if rules.is_open_to(key, unit) and unit.cap > 0:
                faction.roster[faction.roster_count] = kind
                faction.roster_count += 1


def _weapon(table: MeleeTable | RangedTable) -> Weapon:
    reach, long_reach = map(squares, table.range)
    return Weapon(table.bonus, Roll(*table.damage), reach, long_reach, table.type in PHYSICAL)


def _ability(table: AbilityTable | None) -> Ability:
    if table is None:
        return Ability(hp_step=1, speed_factor=1)
    return Ability(
        effect=Effect[table.effect.upper()],
        bonus=table.bonus,
        dc=table.dc,
        hp_step=table.hp_step,
        amount=Roll(*(table.healing if table.effect == "heal" else table.damage)),
        rounds=Roll(0, 1, table.minutes * _ROUNDS_PER_MINUTE) if table.minutes else Roll(*table.rounds),
        reach=squares(table.range[0]),
        long_reach=squares(table.range[1]),
        uses=table.uses,
        speed_factor=table.speed_factor,
        resistance=table.resistance,
    )


def _unit_type(table: UnitTable, rules: RulesFile) -> UnitType:
    stats = encode_stats(table)
    stats.momentum, stats.can_hide = squares(table.momentum), table.can_hide
    stats.darkvision = bool(table.faction) and rules.factions[table.faction].darkvision
    return UnitType(
        stats=stats, hp_per_die=table.hp_per_die, cost=table.cost, cap=table.cap, is_special=table.is_special
    )


def _trap_type(table: TrapTable) -> TrapType:
    return TrapType(
        effect=TrapEffect[table.effect.upper()],
        cost=table.cost,
        dc=table.dc,
        damage=Roll(*table.damage),
        charges=table.charges,
        rounds=table.rounds,
        reach=squares(table.range[1]),
        release_reach=squares(table.release_range),
        physical=table.type in PHYSICAL,
        hits_friends=table.hits_friends,
    )
