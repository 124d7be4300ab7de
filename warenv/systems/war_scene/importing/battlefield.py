"""An imported map as a scenario that is ready to play."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.toml_text import comment, entries, heading
from warenv.game.entries import RANDOM_FACTION
from warenv.game.status import SIDES
from warenv.importers.maps import TerrainMap
from warenv.importers.report import Report
from warenv.importers.terrain_words import Ground
from warenv.systems.war_scene.files.scenario_file import DEFAULT_SIZE, TERRAIN_SIGNS

_SIGNS = {Ground[terrain.name]: sign for sign, terrain in TERRAIN_SIGNS.items()}
_FEWEST_ROUNDS = 40


def scenario_text(terrain: TerrainMap, rules: str, source: str, report: Report) -> str:
    battalions = _battalions(terrain.ground != Ground.IMPASSABLE, report)
    opening = comment(
        f"A map imported from {source}. Each tile is a square of 30 feet: . open, ~ difficult, # impassable.",
        "The battalions are drawn from the seed; give each a `faction` and `units` to choose your own.",
        *(f"Note: {note}" for note in report.notes),
    )
    # Armies need longer to meet on a large map.
    settings = entries({"rules": rules, "round_limit": max(_FEWEST_ROUNDS, *terrain.ground.shape)})
    rows = "".join(f'    "{"".join(_SIGNS[square] for square in row)}",\n' for row in terrain.ground)
    blocks = [opening + settings, f"{heading('map')}rows = [\n{rows}]\n"]
    return "\n".join(blocks + [f"[[battalions]]\n{entries(battalion)}" for battalion in battalions])


def _battalions(passable: NDArray[np.bool_], report: Report) -> list[Table]:
    areas, count = ndimage.label(passable)
    sizes = np.bincount(areas[passable], minlength=1)
    size = min(DEFAULT_SIZE, int(sizes.max()) // len(SIDES))
    if not size:
        raise InputError("the map has no two passable squares side by side, so it has no room for a battle")
    battalions = [{"side": side, "faction": RANDOM_FACTION, "size": size} for side in SIDES]
    if count == 1:
        return battalions
    report.notes.append(f"impassable squares cut the map into {count} areas, so both sides start in the largest")
    ends = _two_ends(areas == sizes.argmax(), size)
    return [battalion | {"at": squares} for battalion, squares in zip(battalions, ends, strict=True)]


def _two_ends(area: NDArray[np.bool_], size: int) -> tuple[list[list[int]], list[list[int]]]:
    """Squares for red and for blue, at the ends of the area's longer side."""
    squares = np.argwhere(area.T)
    along = int(np.ptp(squares, axis=0).argmax())
    off_centre = abs(squares[:, 1 - along] - squares[:, 1 - along].mean())
    first = np.lexsort((off_centre, squares[:, along]))[:size]
    last = [index for index in np.lexsort((off_centre, -squares[:, along])) if index not in first][:size]
    return squares[first].tolist(), squares[last].tolist()
