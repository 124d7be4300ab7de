"""Names as people type them: any letter case, with spaces, hyphens or underscores."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from warenv.core.errors import InputError

_LONGEST_SHOWN = 80
_MOST_LISTED = 20
_NORMALIZED_AT_ONCE = 500

BUILT_IN_PREFIX = "builtin:"
"""What users write before a built-in name, where a file of theirs has the same name."""


class BuiltIn(str):
    """A built-in name that warenv itself chose, such as a default. No file of that name makes it ambiguous."""

    __slots__ = ()


def _normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Normalize in pieces, because the time to sort a run of accents grows with the square of its length."""
    starts = range(0, len(text), _NORMALIZED_AT_ONCE)
    return "".join([unicodedata.normalize(form, text[start : start + _NORMALIZED_AT_ONCE]) for start in starts])


def fold(name: str) -> str:
    """The form in which names are compared. Apostrophes are dropped, so that "King's Men" is `kings_men`."""
    plain = re.sub(r"['\u2019]", "", _normalized("NFKC", name).casefold())
    return re.sub(r"[\s_\u2010-\u2015-]+", "_", plain.strip())


def name_of(key: str, name: str) -> str:
    return name or key.replace("_", " ")


def title_of(key: str, name: str) -> str:
    return name or key.replace("_", " ").title()


def shown(value: object) -> str:
    """A value from a file, cut short enough to quote in a message."""
    text = str(value).lower() if isinstance(value, bool) else repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def nearest(name: str, valid: Iterable[str], likeness: float = 0.5) -> str | None:
    """The valid name most like `name`, if any is as alike as `likeness`, which runs from 0 to 1."""
    choices = {fold(choice): choice for choice in valid}
    matches = difflib.get_close_matches(fold(name[:_LONGEST_SHOWN]), choices, n=1, cutoff=likeness)
    return choices[matches[0]] if matches else None


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """A message for a name that is not valid, with the nearest one that is."""
    choices = list(valid)
    meant = nearest(name, choices)
    hint = f"; did you mean {meant!r}?" if meant else ""
    more = ", ..." if len(choices) > _MOST_LISTED else ""
    return f"unknown {what} {shown(name)}{hint} (valid: {', '.join(choices[:_MOST_LISTED])}{more})"


def resolve_entry(what: str, name: str, entries: Mapping[str, Any], *others: str) -> str:
    """The id of the unit or faction that has `name` as its id, or else alone has it as its `name`."""
    ids, called = [*entries, *others], [key for key, entry in entries.items() if fold(entry.name) == fold(str(name))]
    return called[0] if name and len(called) == 1 and fold(str(name)) not in ids else resolve(what, name, ids)


def resolve(what: str, name: str, valid: Iterable[str]) -> str:
    """The valid name that `name` spells."""
    choices = {fold(choice): choice for choice in valid}
    if not isinstance(name, str) or fold(name) not in choices:
        raise InputError(unknown(what, str(name), choices.values()))
    return choices[fold(name)]


def one_line(text: str) -> str:
    """The text without the line breaks and invisible characters that come with pasted text."""
    words = ("".join(filter(str.isprintable, word)) for word in _normalized("NFC", text).split())
    return " ".join(filter(None, words))
