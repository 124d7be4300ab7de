"""What a War Scene scenario file may say."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from warenv.core.errors import InputError
from warenv.core.limits import MAX_BATTALIONS, MAX_MAP_SIDE, MAX_UNITS
from warenv.core.names import shown
from warenv.core.schema import Coordinates, Count, Name, Number, Section, Whole, at_most, lines_of, one_of
from warenv.game.entries import RANDOM_FACTION
from warenv.game.status import SIDES
from warenv.game.system import BaseScenario, Rounds
from warenv.systems.war_scene.play.situation import Condition
from warenv.systems.war_scene.state import MAX_OBJECTIVES, MAX_PREP_TIME, Terrain

TERRAIN_SIGNS = {".": Terrain.OPEN, "~": Terrain.DIFFICULT, "#": Terrain.IMPASSABLE}
DEFAULT_SIZE = 5


def _conditions(value: Any) -> Any:
    """Parse "stunned, raging 3", or a list of such, into the rounds that each condition lasts."""
    if isinstance(value, dict):
        return value
    found = {}
    for text in ",".join(map(str, value if isinstance(value, list) else [value])).split(","):
        if parts := text.split():
            found[parts[0]] = " ".join(parts[1:]) or 1
    return found


def _commander(value: Any) -> Any:
    if not isinstance(value, bool | dict | None):
        raise InputError(f"should be true, false or a table of stats, not {shown(value)}")
    return {} if value is True else None if value is False else value


Side = Annotated[str, one_of("side", *SIDES)]
Length = Annotated[Whole, Field(ge=1), at_most(MAX_MAP_SIDE, "squares a side")]
Rows = Annotated[list[str], at_most(MAX_MAP_SIDE, "squares a side"), BeforeValidator(lines_of)]
Conditions = Annotated[
    dict[
        Annotated[str, one_of("condition", *(one.name.lower() for one in Condition))],
        Annotated[Whole, Field(ge=1), at_most(255, "rounds")],
    ],
    BeforeValidator(_conditions),
]
Share = Annotated[Number, Field(ge=0, le=0.4)]


class MapTable(Section):
    rows: Rows = Field(default_factory=list)
    width: Length | None = None
    height: Length | None = None
    difficult: Share = 0.0
    impassable: Share = 0.0

    @model_validator(mode="after")
    def _is_a_rectangle(self) -> Self:
        if not self.rows and not (self.width and self.height):
            raise InputError("give `rows`, or both `width` and `height`")
        rows = self.layout
        if not 0 < len(rows[0]) <= MAX_MAP_SIDE:
            raise InputError(f"rows[0] has {len(rows[0])} squares; the limit is 1 to {MAX_MAP_SIDE} squares a side")
        for y, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise InputError(f"rows[{y}] has {len(row)} squares, but rows[0] has {len(rows[0])}")
            for x, sign in enumerate(row):
                if sign not in TERRAIN_SIGNS:
                    raise InputError(
                        f"{sign!r} at [{x}, {y}] is not terrain; use . (open), ~ (difficult) or # (impassable)"
                    )
        if (self.width or len(rows[0]), self.height or len(rows)) != (len(rows[0]), len(rows)):
            raise InputError(f"`rows` is {len(rows[0])} x {len(rows)}, which is not the `width` and `height` given")
        return self

    @property
    def layout(self) -> list[str]:
        return [row.strip() for row in self.rows] or ["." * (self.width or 0)] * (self.height or 0)


class BattalionTable(Section):
    side: Side
    faction: Name
    units: Annotated[list[Name], Field(min_length=1), at_most(MAX_UNITS, "units a battalion")] | None = None
    size: Annotated[Whole, Field(ge=1), at_most(MAX_UNITS, "units a battalion")] | None = None
    at: Annotated[list[Coordinates], at_most(MAX_UNITS, "units a battalion")] | None = None
    commander: Annotated[dict[str, Any] | None, BeforeValidator(_commander)] = Field(default_factory=dict)
    initiative: Annotated[Whole, Field(ge=1, le=100)] | None = None
    hp: Annotated[list[Count], at_most(MAX_UNITS, "units a battalion")] | None = None
    conditions: Annotated[list[Conditions], at_most(MAX_UNITS, "units a battalion")] | None = None

    @model_validator(mode="after")
    def _counts_agree(self) -> Self:
        if self.units and self.faction == RANDOM_FACTION:
            raise InputError(f"a {RANDOM_FACTION!r} faction draws its own army; give `size` in place of `units`")
        if self.units and self.size not in (None, len(self.units)):
            raise InputError(f"`size` is {self.size}, but `units` lists {len(self.units)}")
        if self.at is not None and len(self.at) != self.count:
            raise InputError(f"`at` needs a square for each of the {self.count} units, and has {len(self.at)}")
        for key, entries in (("hp", self.hp), ("conditions", self.conditions)):
            if entries is not None and len(entries) != (count := len(self.units or ())):
                raise InputError(f"`{key}` needs an entry for each of the {count} in `units`, and has {len(entries)}")
        return self

    @property
    def count(self) -> int:
        return len(self.units or ()) or self.size or len(self.at or ()) or DEFAULT_SIZE

    def as_drawn(self) -> Self:
        """This battalion with a drawn army, and so without the wounds and conditions of its listed units."""
        return self.model_copy(update={"units": None, "size": self.count, "hp": None, "conditions": None})


class WorkTable(Section):
    kind: Name
    at: Coordinates


class ScenarioFile(BaseScenario):
    round: Rounds | None = None
    turn: Name | None = None
    defender: Side | None = None
    prep_time: Annotated[Count, at_most(MAX_PREP_TIME, "for preparation time")] = 0
    deploy: bool = False
    extra_hp: Annotated[Count, at_most(1000, "extra hit points")] = 0
    objectives: Annotated[list[Coordinates], at_most(MAX_OBJECTIVES, "objectives")] = Field(default_factory=list)
    map: MapTable
    battalions: Annotated[list[BattalionTable], at_most(MAX_BATTALIONS, "battalions")]
    works: Annotated[list[WorkTable], at_most(MAX_PREP_TIME, "works")] = Field(default_factory=list)

    @property
    def seating(self) -> list[int]:
        """The battalions in the order of their agents: red's, then blue's."""
        return sorted(range(len(self.battalions)), key=lambda number: SIDES.index(self.battalions[number].side))

    @property
    def agents(self) -> tuple[str, ...]:
        sides = [self.battalions[number].side for number in self.seating]
        return tuple(f"{side}_{sides[:seat].count(side)}" for seat, side in enumerate(sides))

    @model_validator(mode="after")
    def _is_a_battle(self) -> Self:
        for side in SIDES:
            if all(battalion.side != side for battalion in self.battalions):
                raise InputError(f"battalions: {side} has no battalion")
        for key in ("prep_time", "works"):
            if getattr(self, key) and not self.defender:
                raise InputError(f"{key}: only a defender prepares; name one with `defender`")
        if (self.round or 1) > self.round_limit:
            raise InputError(f"round: {self.round} is past the `round_limit` of {self.round_limit}")
        return self

    @model_validator(mode="after")
    def _squares_are_open(self) -> Self:
        rows = self.map.layout
        starts = [
            (f"battalions[{number}].at[{place}]", square)
            for number, battalion in enumerate(self.battalions)
            for place, square in enumerate(battalion.at or ())
        ]
        objectives = [(f"objectives[{place}]", square) for place, square in enumerate(self.objectives)]
        works = [(f"works[{place}].at", work.at) for place, work in enumerate(self.works)]
        blockades = [entry for entry, work in zip(works, self.works, strict=True) if work.kind == "blockade"]
        for group in (starts + blockades, objectives + blockades, works):
            taken: dict[tuple[int, int], str] = {}
            for place, (x, y) in group:
                if x >= len(rows[0]) or y >= len(rows):
                    raise InputError(f"{place}: [{x}, {y}] is off the {len(rows[0])} x {len(rows)} map")
                if rows[y][x] == "#":
                    raise InputError(f"{place}: [{x}, {y}] is impassable")
                if taken.setdefault((x, y), place) != place:
                    raise InputError(f"{place}: [{x}, {y}] is already taken by {taken[x, y]}")
        units = sum(battalion.count for battalion in self.battalions)
        room = sum(len(row) - row.count("#") for row in rows) - len(blockades)
        if units > room:
            raise InputError(f"map: it has room for {room} units, and the battalions have {units}")
        return self
