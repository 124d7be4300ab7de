"""What the saved positions of systems of rosters share: factions by name, and terrain as rows of signs."""

from collections.abc import Sequence
from typing import Any, ClassVar

from warenv.core.files import Table
from warenv.engine.fields import Names
from warenv.game.forms import Scope
from warenv.game.parts import Owner
from warenv.game.saving import Saving, terrain_in

TERRAIN = {"terrain": list[str]}
"""The `extras` of a system whose seed draws its terrain."""


def terrain_grid(field: Any, names: Sequence[str]) -> list[list[str]]:
    starts = range(0, field.width * field.height, field.width)
    return [[names[square] for square in field.terrain[start : start + field.width]] for start in starts]


class RosterSaving(Saving[Owner]):
    terrain_signs: ClassVar[str] = ""
    """The sign of each kind of terrain, if `extras` is `TERRAIN`."""

    def names(self) -> dict[str, Names]:
        return super().names() | {"faction": self.system.rules.factions.keys()}

    def write_extras(self, scope: Scope) -> Table:
        signs = self.terrain_signs
        return {"terrain": ["".join(row) for row in terrain_grid(scope.battle, signs)]} if signs else {}

    def read_extras(self, position: Any, scope: Scope) -> None:
        battle, signs = scope.battle, self.terrain_signs
        for x, y, sign in terrain_in(position.terrain, battle.width, battle.height, signs) if signs else ():
            battle.terrain[y * battle.width + x] = signs.index(sign)
