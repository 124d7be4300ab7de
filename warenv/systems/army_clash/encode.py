"""From checked files to the records, checking what needs both the scenario and the rules."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from warenv.core.errors import InputError
from warenv.core.files import blame
from warenv.core.names import resolve
from warenv.game.geometry import Point
from warenv.game.rosters.encode import record_from
from warenv.game.rosters.records import DRAWN
from warenv.game.rosters.seated import SeatedSystem
from warenv.game.status import SIDES
from warenv.systems.army_clash.files import TERRAIN_SIGNS, SeatedUnit, UnitTable
from warenv.systems.army_clash.state import Cause, Field, Options, Setup, Stats, Tactic, Terrain, Timing

_MAX_TAGS = 62
_TERRAINS = {"land": (Terrain.LAND, Terrain.SHORE), "sea": (Terrain.SEA, Terrain.SHORE), "air": tuple(Terrain)}


class ArmyClashEncoding(SeatedSystem):
    @cached_property
    def _rows(self) -> list[str]:
        with blame("map"):
            return list(self.scenario.map.layout)

    def encode(self, setup: Setup) -> tuple[int, ...]:
        """Fill the setup, and return each agent's side."""
        self._tags: dict[str, int] = {}
        sides = self.seat_units(setup)
        self._fill(setup.field)
        self._check_seats()
        return sides

    def _set_of(self, tags: Iterable[str]) -> int:
        bits = {1 << self._tags.setdefault(tag, len(self._tags)) for tag in tags}
        if len(self._tags) > _MAX_TAGS:
            raise InputError(f"wants, weaknesses and tags are past the limit of {_MAX_TAGS} different words")
        return sum(bits)

    def _hex(self, at: tuple[int, int], movement: str) -> Point:
        x, y = at
        if x >= len(self._rows[0]) or y >= len(self._rows):
            raise InputError(f"[{x}, {y}] is off the {len(self._rows[0])} x {len(self._rows)} map")
        if list(TERRAIN_SIGNS).index(sign := self._rows[y][x]) not in _TERRAINS[movement]:
            raise InputError(f"[{x}, {y}] is {TERRAIN_SIGNS[sign]}, and this army goes by {movement}")
        return Point(x, y)

    def stats_of(self, table: SeatedUnit) -> Stats:
        """A unit's stats as a record. An individual has no tactics but its own."""
        tactics = self.rules.tactics
        basic = [key for key, tactic in tactics.items() if tactic.basic and table.quality > 1]
        sure = dict.fromkeys([*basic, *[table.ace_tactic] * bool(table.ace_tactic)])
        known = [list(tactics).index(resolve("tactic", key, tactics)) for key in sure | dict.fromkeys(table.tactics)]
        terrains = sum(1 << terrain for terrain in _TERRAINS[table.movement])
        stats = Stats(table.level, table.size, max(table.quality // 2 - 1, 0), terrains)
        stats.wants, stats.weakness, stats.tags = map(self._set_of, (table.wants, table.weakness, table.tags))
        stats.sure_tactics, stats.tactic_count = len(sure), len(known)
        for place, number in enumerate(known):
            stats.tactics[place] = number
        with blame("at"):
            stats.at = self._hex(table.at, table.movement) if table.at else Point(DRAWN, DRAWN)
        return stats

    def can_field(self, table: UnitTable) -> bool:
        return any(list(TERRAIN_SIGNS).index(sign) in _TERRAINS[table.movement] for sign in set("".join(self._rows)))

    def _fill(self, field: Field) -> None:
        scenario, field.options = self.scenario, Options(**dict(self.rules.options))
        scenario.map.encode(field)
        for number, one in enumerate(self.rules.tactics.values()):
            field.tactics[number] = record_from(Tactic, one, timing=Timing[one.timing.upper()])
        for side, table in enumerate(scenario.sides):
            field.causes[side] = Cause(self._set_of(table.fights_for), self._set_of(table.exploits))
        field.objective_count = len(scenario.objectives)
        for place, at in enumerate(scenario.objectives):
            with blame(f"objectives[{place}]"):
                field.objectives[place] = self._hex(at, "air")

    def _check_seats(self) -> None:
        """Check that each army has somewhere to stand, and that a player's Aces have no more levels than they."""
        levels: Counter[tuple[str, str]] = Counter()
        for kind in (one for one in self.kinds.values() if one.place.startswith(SIDES)):
            side = kind.place.partition(".")[0]
            with blame(kind.place):
                if not self.can_field(kind.table):
                    raise InputError(f"it goes by {kind.table.movement}, and the map has none")
                if kind.table.player:
                    players = getattr(self.scenario, side).players
                    levels[key := (side, resolve("player", kind.table.player, players))] += kind.table.level
                    if levels[key] > players[key[1]]:
                        raise InputError(f"{key[1]} has {players[key[1]]} levels, and Aces of {levels[key]} in all")
        for side, table in zip(SIDES, self.scenario.sides, strict=True):
            if table.units == []:
                raise InputError(f"{side}.units: a side needs an army")
