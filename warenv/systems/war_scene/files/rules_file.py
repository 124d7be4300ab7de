"""What a War Scene rules file may say."""

from typing import Annotated, Any, ClassVar, Self

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, model_serializer, model_validator

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.limits import MAX_ROUNDS, MAX_UNITS
from warenv.core.names import fold
from warenv.core.notation import Notation
from warenv.core.schema import (
    Bonus,
    Count,
    DiceText,
    Name,
    Positive,
    Range,
    Section,
    Text,
    Whole,
    at_most,
    ids_of,
    one_of,
    removable,
)
from warenv.core.tables import overlay
from warenv.game.entries import check_factions
from warenv.game.system import BaseRules, Rounds
from warenv.systems.war_scene.rulebook import FEET_PER_SQUARE, MAX_FACTIONS, MAX_TRAP_TYPES, MAX_UNIT_TYPES

PHYSICAL = ("bludgeoning", "piercing", "slashing")
MAGICAL = ("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder")

AS_FILE = "as a file"
"""With this context, `model_dump` leaves out the keys that an effect does not read, which a file may not have."""

_DURATIONS = {"rounds", "minutes"}

# The keys that each effect reads: those that it needs, then those that it can do without.
_SPECIAL_KEYS = {
    "none": ("", ""),
    "stun": ("bonus range", "rounds minutes uses"),
    "rage": ("", "rounds minutes resistance damage speed_factor uses"),
    "heal": ("healing", "range uses"),
    "rally": ("", "range uses"),
    "teleport": ("range dc", "bonus hp_step damage uses"),
    "bless": ("bonus", "range rounds minutes uses"),
}
_FEATURE_KEYS = {
    "none": ("", ""),
    "hide": ("dc", "bonus hp_step rounds minutes"),
    "bond": ("bonus", "rounds minutes"),
    "focus": ("", "rounds minutes"),
    "strike": ("", ""),
    "roar": ("", "bonus hp_step rounds minutes"),
}
_TRAP_KEYS = {
    "wound": ("dc damage", "type charges hits_friends"),
    "darkness": ("", "rounds hits_friends"),
    "snare": ("dc", "rounds hits_friends"),
    "blast": ("dc damage", "type range"),
    "fire": ("damage", "type rounds"),
    "rocks": ("dc damage", "type range release_range"),
}


def _adjacent(feet: tuple[int, int]) -> tuple[int, int]:
    if feet[1] >= 2 * FEET_PER_SQUARE:
        raise InputError(f"melee reaches only the next square, {FEET_PER_SQUARE} feet; use `ranged` for {feet[1]}")
    return feet


DamageType = Annotated[str, one_of("damage type", *PHYSICAL, *MAGICAL)]
Percent = Annotated[Whole, Field(ge=0, le=99)]
_NO_DICE = Notation(0, 1, 0)


class OptionsTable(Section):
    split_moves: bool
    dash: bool
    engagement: bool
    damage_decay: bool
    flee_percent: Percent
    battalion_flee_percent: Percent
    run_to_edge: bool
    concede: bool
    concede_percent: Percent
    units_per_special: Positive
    units_per_feature: Positive
    points_per_unit: Count
    transfer_factor: Count
    morale_shock_dc: Count
    duel_rounds: Rounds
    duel_round_limit: Rounds
    duel_freezes_war: bool
    stamina_duels: bool
    hide_after_attack: bool
    stun_immunity: bool
    stun_crits: bool
    traps_between_units: bool


class WeaponTable(Section):
    bonus: Bonus
    damage: DiceText
    type: DamageType = "slashing"


class MeleeTable(WeaponTable):
    charge: bool = False
    push: bool = False
    range: Annotated[Range, AfterValidator(_adjacent), Field(exclude=True)] = (FEET_PER_SQUARE, FEET_PER_SQUARE)


class RangedTable(WeaponTable):
    range: Range


class EffectTable(Section):
    """An ability or a trap. A key that its effect does not read is an error, as it would do nothing."""

    reads: ClassVar[dict[str, tuple[str, str]]]
    common: ClassVar[set[str]] = {"name", "effect"}

    effect: str
    name: Text = ""
    dc: Count = 0
    damage: DiceText = _NO_DICE
    range: Range = (30, 30)

    @model_validator(mode="after")
    def _keys_suit_effect(self) -> Self:
        effect = self.effect
        needed, optional = (keys.split() for keys in self.reads[effect])
        for key in needed:
            if key not in self.model_fields_set:
                raise InputError(f"the effect {effect!r} needs {key!r}")
        for key in sorted(self.model_fields_set - self.common - {*needed, *optional}):
            raise InputError(
                f"the effect {effect!r} does not use {key!r} (it uses: {', '.join(needed + optional) or 'no keys'})"
            )
        if self.model_fields_set >= _DURATIONS:
            raise InputError("give `rounds` or `minutes`, not both")
        return self

    @model_serializer(mode="wrap")
    def _dump(self, dump: pydantic.SerializerFunctionWrapHandler, info: pydantic.SerializationInfo) -> Any:
        table = dump(self)
        if info.context != AS_FILE:
            return table
        keys = self.common | set(" ".join(self.reads[self.effect]).split())
        if "minutes" in table:
            keys.discard("rounds" if table["minutes"] else "minutes")
        return {key: value for key, value in table.items() if key in keys}


class AbilityTable(EffectTable):
    bonus: Bonus = 0
    hp_step: Positive = 10
    healing: DiceText = _NO_DICE
    rounds: DiceText = Notation(0, 1, 1)
    minutes: Annotated[Positive, at_most(MAX_ROUNDS // 5, "minutes")] = 0
    uses: Count = 0
    speed_factor: Annotated[Whole, Field(ge=1, le=10)] = 1
    resistance: bool = False


class SpecialTable(AbilityTable):
    reads = _SPECIAL_KEYS
    effect: Annotated[str, one_of("effect", *_SPECIAL_KEYS)]


class FeatureTable(AbilityTable):
    reads = _FEATURE_KEYS
    effect: Annotated[str, one_of("effect", *_FEATURE_KEYS)]


class TrapTable(EffectTable):
    reads = _TRAP_KEYS
    common: ClassVar[set[str]] = {"name", "effect", "faction", "cost"}

    effect: Annotated[str, one_of("effect", *_TRAP_KEYS)]
    faction: Name = ""
    cost: Positive
    type: DamageType = "piercing"
    charges: Annotated[Positive, at_most(100, "charges")] = 1
    rounds: Annotated[Count, at_most(MAX_ROUNDS, "rounds")] = 0
    release_range: Positive = 30
    hits_friends: bool = False


class StatsTable(Section):
    name: Text = ""
    hp: Positive
    ac: Annotated[Whole, Field(ge=0, le=100)]
    speed: Count
    flying: bool = False
    melee: Annotated[MeleeTable | None, BeforeValidator(removable)] = None
    ranged: Annotated[RangedTable | None, BeforeValidator(removable)] = None
    special: Annotated[SpecialTable | None, BeforeValidator(removable)] = None


class UnitTable(StatsTable):
    faction: Name = ""
    common: bool = False
    momentum: Count = 0
    can_hide: bool = True
    hp_per_die: Positive = 10
    cost: Count = 0
    cap: Annotated[Count, at_most(MAX_UNITS, "units a battalion")] = MAX_UNITS

    @property
    def is_special(self) -> bool:
        return bool(self.faction) and not self.common


class CommanderTable(StatsTable):
    buff: Bonus
    war_background: bool
    hit_dice: Annotated[Whole, Field(ge=1, le=100)]
    initiative_score: Annotated[Whole, Field(ge=0, le=100)]
    deflects: bool


class BlockadeTable(Section):
    ac: Annotated[Whole, Field(ge=0, le=100)]
    hp: Positive
    cover: Bonus
    cost: Positive


class FactionTable(Section):
    name: Text = ""
    initiative: Bonus
    darkvision: bool = False
    feature: Annotated[FeatureTable | None, BeforeValidator(removable)] = None
    draws_on: Annotated[list[Name], at_most(MAX_FACTIONS, "factions")] = Field(default_factory=list)


class RulesFile(BaseRules):
    options: OptionsTable
    commander: CommanderTable
    blockade: BlockadeTable
    units: Annotated[dict[Name, UnitTable], ids_of("unit", UnitTable), at_most(MAX_UNIT_TYPES, "unit types")]
    factions: Annotated[dict[Name, FactionTable], ids_of("faction", FactionTable), at_most(MAX_FACTIONS, "factions")]
    traps: Annotated[dict[Name, TrapTable], ids_of("trap", TrapTable), at_most(MAX_TRAP_TYPES, "trap types")]

    @model_validator(mode="after")
    def _factions_exist(self) -> Self:
        named = [(f"units.{key}.faction", unit.faction) for key, unit in self.units.items()]
        named += [(f"traps.{key}.faction", trap.faction) for key, trap in self.traps.items()]
        named += [(f"factions.{key}.draws_on", name) for key, table in self.factions.items() for name in table.draws_on]
        check_factions(self.factions, named)
        return self

    def is_open_to(self, faction: str, entry: UnitTable | TrapTable) -> bool:
        """Whether a faction may field a unit or lay a trap."""
        return entry.faction in ("", faction, *self.factions[faction].draws_on)

    def roster_of(self, faction: str) -> list[str]:
        """The ids of the units that a faction can field."""
        return [key for key, unit in self.units.items() if self.is_open_to(faction, unit) and unit.cap]


def apply_changes(base: Table, changes: Table) -> Table:
    """`base` with a file's changes. An ability or a trap that is given another effect loses the old one's numbers."""
    return overlay(_without_replaced(base, changes), changes)


def _without_replaced(base: Table, changes: Table) -> Table:
    if isinstance(base.get("effect"), str):
        if fold(str(changes.get("effect", base["effect"]))) != fold(base["effect"]):
            return {key: base[key] for key in TrapTable.common & base.keys()}
        replaced = _DURATIONS if _DURATIONS & changes.keys() else set()
        return {key: value for key, value in base.items() if key not in replaced}
    return {
        key: _without_replaced(value, changes[key])
        if isinstance(value, dict) and isinstance(changes.get(key), dict)
        else value
        for key, value in base.items()
    }
