"""Where a report goes, so that a lesser one never replaces a fuller one."""

import itertools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from warenv.core.errors import InputError
from warenv.core.files import read_json
from warenv.evaluation.reports.files import report_files

_OVERRUN = 1.1
"""A probe may pass its time a little."""


class _Extent(BaseModel):
    """How far a study got, from its JSON. The defaults are for one that cannot be read, and count it as whole."""

    complete: bool = True
    battles: int = 0
    battles_per_matchup: int = 0
    seconds: float = 0
    flow: Any = True
    against: Any = None
    sweep: Any = None
    second_opinion: Any = None

    @property
    def size(self) -> tuple[int, int, float]:
        """The size of a balance study, in which its parts count most, and then its precision."""
        parts = 2 if self.flow else int(any((self.against, self.sweep, self.second_opinion)))
        return parts, self.battles_per_matchup, math.inf if self.complete else self.battles


def cut_short(interrupted: bool) -> str:
    """The end of the name of a result that Ctrl-C, or else the clock, has stopped."""
    return "interrupted" if interrupted else "partial"


def stems_beside(usual: str, suffix: str) -> Iterator[str]:
    """The usual name, and then without end the others to try."""
    yield usual
    yield f"{usual}-{suffix}"
    yield from (f"{usual}-{suffix}-{number}" for number in itertools.count(2))


def balance_stem(folder: Path, figures: dict[str, Any], interrupted: bool) -> Path:
    new = _Extent.model_validate(figures)
    kind = "sweep" if new.sweep else "against" if new.against else "coarse" if new.flow else "quick"
    stems = stems_beside("balance", kind if new.complete else cut_short(interrupted))
    return _first_free(folder, stems, new, lambda old: old.size > new.size)


def probe_stem(folder: Path, figures: dict[str, Any], interrupted: bool, minutes: float) -> Path:
    """An earlier probe is the fuller if it searched for longer than this one did, or if complete, was allowed to."""
    new = _Extent.model_validate(figures)
    seconds = 60 * minutes if new.complete else new.seconds
    stems = stems_beside("probe", "short" if new.complete else cut_short(interrupted))
    return _first_free(folder, stems, new, lambda old: old.seconds > _OVERRUN * seconds)


def _first_free(folder: Path, stems: Iterator[str], new: _Extent, is_larger: Callable[[_Extent], bool]) -> Path:
    def is_free(stem: Path) -> bool:
        if not any(path.exists() for path in report_files(stem)):
            return True
        old = _read_extent(Path(f"{stem}.json"))
        return not (is_larger(old) or (old.complete and not new.complete))

    return next(filter(is_free, (folder / stem for stem in stems)))


def _read_extent(path: Path) -> _Extent:
    try:
        return _Extent.model_validate(read_json(path))
    except (InputError, ValidationError):
        return _Extent()
