import os
import tomllib
import tracemalloc
from pathlib import Path

import pytest

from warenv.core.errors import InputError
from warenv.core.files import blame, locate, read_bytes, read_json, read_toml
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


DEEP = {
    "key": lambda parts: "a" + ".a" * (parts - 1) + " = 1",
    "quoted key": lambda parts: "a" + " . 'b.#'" * (parts - 2) + '."\\"" = 1',
    "header": lambda parts: "[a" + ".a" * (parts - 1) + "]",
    "header of a list": lambda parts: "[[a" + ".1" * (parts - 2) + "]]",
    "header and key": lambda parts: "[a.b.c]\nx = 1.5\na" + ".a" * (parts - 4) + " = 1",
    "key in an inline table": lambda parts: "a = [{ x = '}', a" + ".a" * (parts - 3) + " = 1 }]",
    "inline tables": lambda parts: "a = " + "{ a = " * (parts - 1) + "1" + " }" * (parts - 1),
    "lists": lambda parts: "a = " + "[\n" * (parts - 1) + "1" + "]" * (parts - 1),
    "key after odd strings": lambda parts: 'x = """a""""\ny = \'\\\' # """\na' + ".a" * (parts - 1) + " = 1",
}


@pytest.mark.parametrize("shape", DEEP)
def test_the_depth_limit_is_exact(path, shape):
    path.write_text(DEEP[shape](32))
    assert "a" in read_toml(path)
    path.write_text(DEEP[shape](33))
    with pytest.raises(InputError, match="nested too deeply; the limit is 32 levels"):
        read_toml(path)


@pytest.mark.parametrize("shape", DEEP)
def test_a_deep_file_is_refused_before_it_takes_much_memory(path, shape):
    path.write_text(DEEP[shape](3000))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"line \d+: .* the limit is 32 levels"):
            read_toml(path)
        assert tracemalloc.get_traced_memory()[1] < MAX_FILE_BYTES + 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "text",
    [
        "# DOTS",
        '"DOTS" = "\\"DOTS" # it\'s DOTS',
        "['DOTS']\nb = 'DOTS\\'",
        'a = """\nDOTS = ""\\"\n[DOTS]"""',
        "a = '''\nDOTS = ''\n[DOTS]'''",
        "a = [" + "1.5, [0.5], { b.c = 07:32:00.5 }, # DOTS\n" * 99 + "]",
        "".join(f"[a.b{number}]\nc.d = 1\n" for number in range(99)),
    ],
    ids=range(7),
)
def test_dots_and_brackets_that_nest_nothing_do_not_count(path, text):
    path.write_text(text := text.replace("DOTS", "a.[{" * 99))
    assert read_toml(path) == tomllib.loads(text)


def test_a_maps_row_without_its_quotes_is_not_called_too_deep(path):
    path.write_text("[map]\n" + "." * 40)
    with pytest.raises(InputError, match=r"not valid TOML: .*line 2"):
        read_toml(path)


def test_json_has_the_same_depth_limit(path):
    path.write_text('{"a":' + "[" * 99 + "]" * 99 + "}")
    with pytest.raises(InputError, match=r"a: .* the limit is 32 levels"):
        read_json(path)


def test_a_name_is_ambiguous_only_if_it_is_also_the_files_path(tmp_path):
    (tmp_path / "as-written").touch()
    built_in = {"as-written": Path("preset.toml")}
    assert locate("rules", "As Written", built_in, tmp_path) == Path("preset.toml")
    with pytest.raises(InputError, match="'as-written' is ambiguous"):
        locate("rules", "as-written", built_in, tmp_path)
    assert locate("rules", "builtin:as-written", built_in, tmp_path) == Path("preset.toml")
    assert locate("rules", "./as-written", built_in, tmp_path) == tmp_path / "as-written"
    assert locate("rules", Path("as-written"), built_in, tmp_path) == tmp_path / "as-written"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("skirmsh", "did you mean 'skirmish'"),
        ("", "unknown scenario ''"),
        ("builtin:skirmsh", "unknown built-in scenario 'skirmsh'; did you mean 'skirmish'"),
        ("a\0b", "unknown scenario"),
        ("gone.toml", "gone.toml: no such scenario file"),
        ("folder/gone", "gone: no such scenario file"),
        ("x" * 5000, "xxx"),
        (None, "must be a name or a path, not None"),
    ],
    ids=range(8),
)
def test_what_cannot_be_located(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        locate("scenario", source, {"skirmish": Path()}, tmp_path)
