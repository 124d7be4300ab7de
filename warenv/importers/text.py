"""Text in files that other programs wrote."""

from bs4 import UnicodeDammit


def decode(content: bytes) -> str:
    # Detectors that go by statistics misread a short sheet with one accent, so the likely encodings are named.
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
