import os
from pathlib import Path

import pytest

from warenv.core.errors import InputError
from warenv.core.files import blame, locate, read_bytes, read_toml
from warenv.core.limits import MAX_FILE_BYTES

TEXT = 'Round-Limit = 4\n[[Battalions]]\n"War Cry" = "Élan, Men"\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_keys_are_folded_and_values_kept_however_the_file_is_saved(path, encoding, newline):
    path.write_text(TEXT, encoding, newline=newline)
    assert read_toml(path) == {"round_limit": 4, "battalions": [{"war_cry": "Élan, Men"}]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.encode("cp1252"), "line 3 is not UTF-8 text; save the file as UTF-8"),
        (TEXT.encode("utf-16"), "line 1 is not UTF-8 text"),
        (b"\xef\xbb\xbfa = 1\n\xe9 = 2", "line 2 is not UTF-8 text"),
        ("a = 1\r\nside = “red”\r\n".encode(), "(at line 2, column 8): 'side = “red”'"),
        (b"a = [1,", "not valid TOML: Invalid value (at end of document)"),
        (b"a = " + b"9" * 5000, "not valid TOML"),
        (b"[a]\nb = [0x" + b"f" * 5000 + b"]", "a.b[0]: the number is past the limit of 64 bits"),
        (b"a = " + b"[" * 5000 + b"]" * 5000, "nested too deeply"),
        (b"[[units]]\nHP = 1\nhp = 2", "units[0]: 'HP' and 'hp' are the same key; keep one"),
    ],
    ids=range(9),
)
def test_an_unreadable_file_is_named_with_the_cause(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(InputError) as error:
        read_toml(path)
    assert str(error.value).startswith(f"{path}: ")
    assert cause in str(error.value)


def test_the_size_limit_is_exact(path):
    path.touch()
    os.truncate(path, MAX_FILE_BYTES)
    assert len(read_bytes(path)) == MAX_FILE_BYTES
    os.truncate(path, MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 50 MB"):
        read_bytes(path)


def test_a_folder_is_not_a_file(tmp_path):
    with pytest.raises(InputError, match=tmp_path.name):
        read_toml(tmp_path)


def test_blame_adds_each_place_in_turn():
    with pytest.raises(InputError, match=r"^file: table\.key: wrong$"), blame("file"), blame("table", "."):
        raise InputError("key: wrong")


def test_blame_does_not_hide_a_bug():
    with pytest.raises(ValueError, match=r"^bug$"), blame("file"):
        raise ValueError("bug")


def test_a_built_in_name_wins_over_a_file_unless_it_is_spelt_as_a_path(tmp_path):
    (tmp_path / "as-written").touch()
    built_in = {"as-written": Path("preset.toml")}
    assert locate("rules", "As Written", built_in, tmp_path) == Path("preset.toml")
    assert locate("rules", "./as-written", built_in, tmp_path) == tmp_path / "as-written"
    assert locate("rules", Path("as-written"), built_in, tmp_path) == tmp_path / "as-written"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("skirmsh", "did you mean 'skirmish'"),
        ("", "unknown scenario ''"),
        ("a\0b", "unknown scenario"),
        ("gone.toml", "gone.toml: no such scenario file"),
        ("folder/gone", "gone: no such scenario file"),
        ("x" * 5000, "xxx"),
        (None, "must be a name or a path, not None"),
    ],
    ids=range(7),
)
def test_what_cannot_be_located(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        locate("scenario", source, {"skirmish": Path()}, tmp_path)
