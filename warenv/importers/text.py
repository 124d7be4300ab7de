"""Text in files that other programs wrote."""

import json
import unicodedata
from typing import Any

from bs4 import UnicodeDammit

from warenv.core.errors import InputError


def decode(content: bytes) -> str:
    # Detectors that go by statistics misread a short sheet with one accent, so the likely encodings are named.
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from None
    except RecursionError:
        raise InputError("tables or lists are nested too deeply") from None


def one_line(text: str) -> str:
    """Without the line breaks and invisible characters that come with pasted text."""
    words = ("".join(filter(str.isprintable, word)) for word in unicodedata.normalize("NFC", text).split())
    return " ".join(filter(None, words))
