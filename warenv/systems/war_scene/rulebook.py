"""The numbers and options of the rules, as the engine reads them. Distances are in squares."""

from enum import IntEnum
from typing import Annotated

from warenv.core.limits import MAX_UNITS
from warenv.engine.dice import Roll
from warenv.engine.records import I16, U8, Array, Record, record

FEET_PER_SQUARE = 30
MAX_UNIT_TYPES = 512
MAX_FACTIONS = 32
MAX_TRAP_TYPES = 16

MELEE = 0
RANGED = 1


class Effect(IntEnum):
    """What an ability does. Special actions and special features are each one of these, with numbers filled in."""

    NONE = 0
    STUN = 1
    RAGE = 2
    HEAL = 3
    RALLY = 4
    TELEPORT = 5
    BLESS = 6
    HIDE = 7
    BOND = 8
    FOCUS = 9
    STRIKE = 10
    ROAR = 11


class TrapEffect(IntEnum):
    WOUND = 1
    DARKNESS = 2
    SNARE = 3
    # The owner chooses when to set off the rest.
    BLAST = 4
    FIRE = 5
    ROCKS = 6


@record
class Weapon(Record):
    bonus: int
    damage: Roll
    reach: int
    long_reach: int  # 0 when the unit has no such weapon
    physical: bool
    charge: bool
    push: bool


@record
class Ability(Record):
    effect: int
    bonus: int
    dc: int
    hp_step: int  # the roll or its DC gains 1 for each this many hit points
    amount: Roll
    rounds: Roll
    reach: int
    long_reach: int
    uses: int  # 0 for no limit
    speed_factor: int
    resistance: bool


@record
class Stats(Record):
    hp: int
    ac: int
    speed: int
    momentum: int
    flying: bool
    can_hide: bool
    darkvision: bool
    deflects: bool  # this and the next two are for stamina duels
    hit_dice: U8
    initiative_score: U8
    weapons: Annotated[Array[Weapon], 2]
    special: Ability


@record
class UnitType(Record):
    stats: Stats
    hp_per_die: int
    cost: int
    cap: int
    is_special: bool


@record
class TrapType(Record):
    effect: int
    cost: int
    dc: int
    damage: Roll
    charges: int
    rounds: int
    reach: int
    release_reach: int
    physical: bool
    hits_friends: bool


@record
class Army(Record):
    count: int
    kinds: Annotated[Array[I16], MAX_UNITS]


@record
class Faction(Record):
    initiative: int
    darkvision: bool
    feature: Ability
    traps: int  # a bit for each trap type that it may lay
    roster_count: int
    roster: Annotated[Array[I16], MAX_UNIT_TYPES]
    cheapest: Annotated[Array[Army], MAX_UNITS]  # a legal army of each size that the scenario draws


@record
class Options(Record):
    split_moves: bool
    dash: bool
    engagement: bool
    damage_decay: bool
    run_to_edge: bool
    concede: bool
    hide_after_attack: bool
    stun_immunity: bool
    stun_crits: bool
    duel_freezes_war: bool
    stamina_duels: bool
    traps_between_units: bool
    flee_percent: int
    battalion_flee_percent: int
    concede_percent: int
    morale_shock_dc: int
    units_per_special: int
    units_per_feature: int
    points_per_unit: int
    transfer_factor: int
    duel_rounds: int
    duel_round_limit: int


@record
class Fieldworks(Record):
    """What a defender can build."""

    blockade_ac: int
    blockade_hp: int
    blockade_cost: int
    cover: int
    trap_types: Annotated[Array[TrapType], MAX_TRAP_TYPES]


@record
class Rulebook(Record):
    options: Options
    works: Fieldworks
    faction_count: int
    factions: Annotated[Array[Faction], MAX_FACTIONS]
    unit_types: Annotated[Array[UnitType], MAX_UNIT_TYPES]
