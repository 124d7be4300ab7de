"""Monsters from 5e SRD JSON, each still one creature with 5e's numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import one_line
from warenv.importers import distances
from warenv.importers.attack_index import AttackIndex, Plan
from warenv.importers.attacks import Attack, assumed_range, attacks_of, does_more_than_damage, is_occasional
from warenv.importers.measures import DAMAGE_TYPES
from warenv.importers.multiattack import Routine, best_routine, read_multiattack
from warenv.importers.report import Omission, Report
from warenv.importers.stat_blocks import Action, StatBlock, is_multiattack, read_stat_block

_NOT_KEPT = {
    "bonus_actions": "bonus actions",
    "reactions": "reactions",
    "legendary_actions": "legendary actions",
    "damage_vulnerabilities": "vulnerabilities",
    "damage_resistances": "resistances",
    "damage_immunities": "damage immunities",
    "condition_immunities": "condition immunities",
    "proficiencies": "saving throws or skills",
    "forms": "other forms",
}


@dataclass(frozen=True)
class Creature:
    name: str
    place: str
    ac: int
    hp: int
    speeds: dict[str, int]
    melee: Routine | None
    ranged: Routine | None
    dropped: list[Omission]


def read_monsters(document: Any, report: Report) -> list[Creature]:
    creatures = []
    for place, entry in _entries(document):
        name = one_line(str(entry.get("name") or "")) if isinstance(entry, dict) else ""
        with report.skipping(name or "a monster with no name", place):
            creatures.append(_creature(read_stat_block(entry), place, report))
    return creatures


def _entries(document: Any) -> list[tuple[str, Any]]:
    """One monster, a list of them, or such a list under a key, as an API gives it."""
    if isinstance(document, list):
        return [(f"[{index}]", entry) for index, entry in enumerate(document)]
    if isinstance(document, dict):
        if "tilesets" in document:
            raise InputError("this is a Tiled map; use 'warenv import map'")
        for key in ("results", "monsters"):
            if isinstance(document.get(key), list):
                return [(f"{key}{place}", entry) for place, entry in _entries(document[key])]
        if "name" in document:
            return [("", document)]
    raise InputError("expected a 5e SRD monster, with `name`, `armor_class` and `hit_points`, or a list of them")


def _creature(block: StatBlock, place: str, report: Report) -> Creature:
    offered = [(action, attacks_of(action)) for action in block.actions if not is_multiattack(action.name)]
    everyday = [attack for action, attacks in offered if not is_occasional(action) for attack in attacks]
    usable = everyday or [attack for _, attacks in offered for attack in attacks]
    if not usable:
        raise InputError("it has no attack that deals damage")
    plans, unread = _multiattacks(AttackIndex(block, usable))
    report.notes += [f"{block.name}: {part.name} is not counted, since {part.reason}" for part in unread]
    melee, ranged = (best_routine(plans, usable, kind) for kind in ("melee", "ranged"))
    used = [attack for routine in (melee, ranged) if routine for attack, _ in routine.blows]
    dropped = unread + [omission for action, attacks in offered for omission in _lost_from(action, attacks, used)]
    # An armour class that needs a spell or a posture is not the usual one.
    ac = max(block.armor_class, key=lambda armour: (armour.type not in ("spell", "condition"), armour.value)).value
    return Creature(block.name, place, ac, block.hit_points, _speeds(block), melee, ranged, [*dropped, *_extras(block)])


def _multiattacks(attack_index: AttackIndex) -> tuple[list[Plan], list[Omission]]:
    """The turns that the monster's multiattacks offer, and what in them could not be read."""
    plans: list[Plan] = []
    unread = Report()
    for action in attack_index.block.actions:
        if is_multiattack(action.name):
            with unread.skipping(action.name, ""):
                parse = read_multiattack(action, attack_index)
                plans += parse.plans
                lacking = dict.fromkeys(parse.lacking)
                unread.skipped += [Omission(f"{name} in {action.name}", "it has no such action") for name in lacking]
    return plans, unread.skipped


def _speeds(block: StatBlock) -> dict[str, int]:
    with blame("speed"):
        if isinstance(block.speed, str):
            return distances.speeds(block.speed)
        speeds: dict[str, int] = {}
        for key, value in block.speed.items():
            if key.lower() not in ("hover", "notes") and value is not None:
                # A value with no gait of its own comes back as walking, and is this key's.
                given, gait = distances.speeds(str(value)), distances.gait_of(one_line(key))
                speeds |= {gait if own == "walk" else own: feet for own, feet in given.items()}
        return speeds


def _lost_from(action: Action, attacks: list[Attack], used: list[Attack]) -> Iterator[Omission]:
    if not attacks:
        yield Omission(action.name, "it is not a roll to hit for damage")
    elif not any(attack in used for attack in attacks):
        why = "it cannot be used every turn" if is_occasional(action) else "a unit keeps only its best attacks"
        yield Omission(action.name, why)
    else:
        if is_occasional(action):
            yield Omission(f"limits on {action.name}", "there is no other attack, so it is made every turn")
        if assumption := assumed_range(action):
            yield Omission(f"range of {action.name}", assumption)
        for kind in sorted({attack.type for attack in attacks} - {"", *DAMAGE_TYPES}):
            yield Omission(f"{kind} damage of {action.name}", "it is not one of 5e's damage types")
        if does_more_than_damage(action):
            yield Omission(f"other effects of {action.name}", "a unit's attack only deals damage")


def _extras(block: StatBlock) -> Iterator[Omission]:
    for trait in block.special_abilities:
        yield Omission(trait.name, "a unit has no spells" if "pellcast" in trait.name else "a unit has no traits")
    for key, kind in _NOT_KEPT.items():
        if names := getattr(block, key):
            yield Omission(f"{kind} ({', '.join(names)})", f"a unit has no {kind}")
    senses = block.senses.split(",") if isinstance(block.senses, str) else block.senses
    if special := [one_line(sense) for sense in senses if sense and "passive" not in sense.lower()]:
        yield Omission(f"senses ({', '.join(special)})", "a unit has no senses of its own")
