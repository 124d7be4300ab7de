"""Names as people type them: any letter case, with spaces, hyphens or underscores."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from warenv.core.errors import InputError


def fold(name: str) -> str:
    """The form in which names are compared."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """A message for a name that is not valid, with the nearest one that is."""
    choices = list(valid)
    nearest = difflib.get_close_matches(fold(name), choices, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]!r}? " if nearest else ""
    more = ", ..." if len(choices) > 20 else ""
    return f"unknown {what} {name!r}; {hint}(valid: {', '.join(choices[:20])}{more})"


def resolve(what: str, name: str, valid: Iterable[str]) -> str:
    """The valid name that `name` spells."""
    choices = {fold(choice): choice for choice in valid}
    if not isinstance(name, str) or fold(name) not in choices:
        raise InputError(unknown(what, str(name), choices.values()))
    return choices[fold(name)]
