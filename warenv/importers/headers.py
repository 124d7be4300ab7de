"""The header of a table of units: which column is which, however they are spelt."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from openpyxl.utils.cell import get_column_letter

from warenv.core.errors import InputError
from warenv.core.names import shown
from warenv.importers.distances import FEET, OTHER_UNIT, is_harmless
from warenv.importers.measures import SCALE

# Each column's spellings, the best first.
_COLUMNS = {
    "Name": "name unitname unit",
    "AC": "ac armorclass armourclass",
    "HP": "hp hitpoints health",
    "Speed": "speed movement move",
    "Attack Bonus": "attackbonus atkbonus tohit tohitbonus tohitmodifier tohitmod hitbonus attackmodifier attackmod "
    "attack atk bonus",
    "Damage": "damage dmg damagedice",
    "Damage Bonus": "damagebonus dmgbonus damagemodifier damagemod dmgmod",
    "Damage Type": "damagetype dmgtype",
    "Range": "range attackrange weaponrange normalrange shortrange rng reachrange rangereach",
    "Long Range": "longrange rangelong maxrange rangemax maximumrange",
    "Fly Speed": "flyspeed flyingspeed speedfly speedflying",
    "Faction": "faction",
    "Cost": "cost pointcost pointscost unitcost costperunit points pts pointvalue pointsvalue price",
}
_SPELLINGS = {word: (column, rank) for column, words in _COLUMNS.items() for rank, word in enumerate(words.split())}
REQUIRED = tuple(_COLUMNS)[:6]
_DISTANCES = ("Speed", "Fly Speed", "Range", "Long Range")
_REMARKS = r"\([^()]*\)|\[[^][]*]"
_UNIT = rf"(?:\bin )?(?:{FEET}|{OTHER_UNIT})"
# Words that stand in for a statistic or name its type, and that nobody would head a column with.
_NO_HEADING = re.compile(
    r"tb[adc]|to ?do|to be \w+|pending|unknown|var(?:ies|iable|ious)|depends|none|n/a|nil|see .+|as .+|same.*|ditto"
    r"|immune|infinite|unlimited|(?:very )?(?:high|low|slow|fast|good|poor|weak|strong)|lots|many|few"
    r"|text|string|integer|numeric|(?:a|whole) number|required|optional"
)


@dataclass(frozen=True)
class Header:
    cells: list[str]
    columns: dict[str, int] = field(default_factory=dict)
    fault: str = ""
    """Why the rows under it cannot be read."""

    @property
    def unread(self) -> dict[int, str]:
        return {index: cell for index, cell in enumerate(self.cells) if cell and index not in self.columns.values()}


def columns_in(cells: list[str]) -> dict[str, list[int]]:
    """Where each column is, under the best of its spellings that the row has."""
    known = [(*found, index) for index, cell in enumerate(cells) if (found := _column_of(cell))]
    best = {column: rank for column, rank, _ in sorted(known, reverse=True)}
    return {column: [at for *found, at in known if found == [column, rank]] for column, rank in best.items()}


def _column_of(cell: str) -> tuple[str, int] | None:
    """A remark may tell two columns apart, as in "Range (long)", and is otherwise no part of the name."""
    whole = re.sub(_UNIT, "", cell.casefold())
    column = _SPELLINGS.get(re.sub(r"[\W_]", "", re.sub(_REMARKS, "", whole)))
    with_remarks = _SPELLINGS.get(re.sub(r"[\W_]", "", whole))
    return with_remarks if with_remarks and (not column or with_remarks[0] != column[0]) else column


def missing_from(cells: list[str]) -> list[str]:
    found = columns_in(cells)
    return [column for column in REQUIRED if column not in found]


def read_header(cells: list[str], place: str) -> Header:
    found, columns = columns_in(cells), {}
    if missing := ", ".join(missing_from(cells)):
        fault = f"its header ({place}) has no column for {missing}; if that is no header, remove it"
        return Header(cells, {"Name": found["Name"][0]} if "Name" in found else {}, fault)
    for column, (index, *others) in found.items():
        if column in ("Cost", "Damage Type") and (others or SCALE.search(_remarks_in(cells[index]))):
            continue  # a unit can do without these, so they are only listed as not read
        if others:
            letters = " and ".join(get_column_letter(one + 1) for one in (index, others[0]))
            raise InputError(f"columns {letters} are both {column}; remove or rename one")
        _check_unit(column, cells[index])
        columns[column] = index
    header = Header(cells, columns)
    # Without its range, every bow would pass for a melee weapon.
    for cell in header.unread.values() if "Range" not in columns else ():
        if re.search(r"(?<![a-z])(ranges?|rng|distance)(?![a-z])", cell.casefold()):
            raise InputError(f"the column {shown(cell)} may be a range; call it Range and give feet, or rename it")
    return header


def _remarks_in(cell: str) -> str:
    return " ".join(re.findall(_REMARKS, cell.casefold()))


def _check_unit(column: str, cell: str) -> None:
    text, remarks = cell.casefold(), _remarks_in(cell)
    if column in _DISTANCES:
        unknown = not re.search(FEET, text) and (not is_harmless(remarks) or '"' in text)
        if unknown or re.search(rf"{OTHER_UNIT}|(/|per )(s|sec|second|min|minute|h|hour)\b", text):
            raise InputError(f"the column {shown(cell)} is not in feet; give distances in feet, under {column} (ft)")
    if SCALE.search(remarks):
        raise InputError(f"the column {shown(cell)} has a multiplier; give the numbers in full")


def second_line(header: Header, cells: list[str]) -> list[str] | None:
    """The header's cells with these as their remarks, if this row goes on with it, giving units or sub-columns."""
    name = header.columns["Name"]
    if has_figures(cells) or cells[name : name + 1] not in ([], [""], [header.cells[name]]):
        return None
    joined, group = [], ""
    for above, below in zip_longest(header.cells, cells, fillvalue=""):
        group = above or group
        joined.append(f"{group} ({below.strip('()[]')})" if below not in ("", above) else above)
    return joined


def has_figures(cells: list[str]) -> bool:
    return any(re.match(r"[^\w(]*d?\d", cell) for cell in cells)


def is_legend(header: Header, cells: list[str]) -> bool:
    """Whether a row of words right under the header describes its columns, as "text, number, number, feet" does."""
    found, words = columns_in(cells), [cell.casefold() for cell in cells]
    in_place = all(header.columns.get(column) in places for column, places in found.items())
    types = sum(word in ("text", "string", "number", "num", "integer", "int", "numeric") for word in words)
    return not has_figures(cells) and in_place and (len(found) > 1 or types > 1) and bool(missing_from(cells))


def check_legend(header: Header, cells: list[str]) -> None:
    """Refuse a legend that gives a column of distances a unit other than feet."""
    for column, at in header.columns.items():
        cell = "".join(cells[at : at + 1])
        may_be_unit = re.search(OTHER_UNIT, cell.casefold()) or not (" " in cell or _column_of(cell))
        if column in _DISTANCES and may_be_unit:
            _check_unit(column, f"{header.cells[at]} ({cell})")


def starts_another_table(header: Header, cells: list[str]) -> bool:
    """Whether a row has headings where the table has numbers. Words that are not known count as headings."""
    if has_figures(cells):
        return False
    under = {
        cells[at].casefold() for column, at in header.columns.items() if column in REQUIRED[1:] and at < len(cells)
    }
    words = [cell for cell in under if re.search(r"[^\W\d]", cell)]
    is_footnote = re.match(r"(?i)\*|notes?:|nb\b", cells[0])  # which its commas have cut into cells
    return len(columns_in(cells)) > 1 or (
        len(words) > 2 and not is_footnote and not any(map(_NO_HEADING.fullmatch, words))
    )
