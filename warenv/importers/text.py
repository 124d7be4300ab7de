"""Text in files that other programs wrote."""

from bs4 import UnicodeDammit

from warenv.core.errors import InputError
from warenv.core.names import one_line, shown
from warenv.importers.report import Report


def decode(content: bytes, report: Report | None = None) -> str:
    """The text of a file whose encoding is not known. The report is told of any guess."""
    # Detectors that go by statistics misread a short sheet with one accent, so the likely encodings are named.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, assumed = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if report and (decoded.contains_replacement_characters or not assumed.startswith("utf")):
        sample = next((line for line in text.splitlines() if not line.isascii()), "")
        report.notes.append(
            f"the file is not Unicode, so it was read as {assumed}, which gives {shown(one_line(sample))}; if that is "
            "garbled, pass its --encoding, such as cp1251 or mac-roman, or save all of it as UTF-8"
        )
    return text


def decode_as(content: bytes, encoding: str) -> str:
    """The text of a file in the encoding that the user named."""
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not {encoding} text; pass another --encoding") from None
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {shown(encoding)}; some are utf-8, cp1252, cp1251 and mac-roman") from None
