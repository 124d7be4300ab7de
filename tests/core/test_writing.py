import os
import stat
import time
from pathlib import Path

import pytest

from warenv.core.errors import InputError
from warenv.core.writing import write_atomically, write_together


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.toml"


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def contents_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def fail_on(monkeypatch, function, calls, error):
    """Make `os.<function>` raise on the calls with these numbers, counted from 1."""
    real, made = getattr(os, function), []

    def flaky(*arguments):
        made.append(arguments)
        if len(made) in calls:
            raise error
        return real(*arguments)

    monkeypatch.setattr(os, function, flaky)
    monkeypatch.setattr(time, "sleep", lambda _: None)


def test_a_write_makes_its_folder_replaces_the_file_and_leaves_no_draft(tmp_path):
    path = tmp_path / "new" / ("n" * 250)
    write_atomically(path, b"old")
    write_atomically(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"new"]


def test_a_failed_write_keeps_the_old_file(path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left")

    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=r"file\.toml: No space left"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_a_write_to_the_current_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"^\.: "):
        write_atomically(Path(), b"")
    assert not list(tmp_path.iterdir())


def test_a_pipe_is_not_replaced_by_a_file(path):
    os.mkfifo(path)
    with pytest.raises(InputError, match="not an ordinary file"):
        write_atomically(path, b"new")
    assert path.is_fifo()


def test_a_new_file_has_the_usual_mode(path, usual_umask):
    write_atomically(path, b"new")
    assert mode_of(path) == 0o644


@pytest.mark.parametrize("mode", [0o600, 0o400, 0o640, 0o664, 0o666, 0o755], ids=oct)
def test_a_replaced_file_keeps_its_mode_and_its_draft_is_never_more_open(path, mode, usual_umask, monkeypatch):
    path.write_bytes(b"old")
    path.chmod(mode)
    os.utime(path, (0, 0))
    real, at_birth = os.open, []

    def watched(*arguments):
        descriptor = real(*arguments)
        at_birth.append(stat.S_IMODE(os.fstat(descriptor).st_mode))
        return descriptor

    monkeypatch.setattr(os, "open", watched)
    write_atomically(path, b"new")
    assert (path.read_bytes(), mode_of(path), at_birth) == (b"new", mode, [mode & 0o700])
    assert path.stat().st_mtime > 0


def test_a_link_stays_and_its_target_keeps_its_mode(path):
    path.touch(0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    write_atomically(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), mode_of(path)) == (True, b"new", 0o600)


@pytest.mark.parametrize(("refusals", "mode"), [((), 0o664), ((1,), 0o644)])
def test_a_file_keeps_its_group_or_else_the_new_group_gains_nothing(path, monkeypatch, refusals, mode):
    path.touch()
    path.chmod(0o664)
    own = path.stat().st_gid
    group = next((group for group in os.getgroups() if group != own), own + 1)
    try:
        os.chown(path, -1, group)
    except OSError:
        pytest.skip("this user has only one group")
    fail_on(monkeypatch, "chown", refusals, PermissionError())
    write_atomically(path, b"new")
    assert (path.stat().st_gid, mode_of(path)) == (own if refusals else group, mode)


def test_a_write_waits_for_a_reader_to_close_the_file_as_on_windows(path, monkeypatch):
    path.write_bytes(b"old")
    fail_on(monkeypatch, "replace", (1, 2, 3), PermissionError(13, "Access is denied"))
    write_atomically(path, b"new")
    assert contents_of(path.parent) == {"file.toml": b"new"}


def test_a_reader_that_never_closes_the_file_is_named_as_the_likely_cause(path, monkeypatch):
    path.write_bytes(b"old")
    fail_on(monkeypatch, "replace", range(100), PermissionError(13, "Access is denied"))
    with pytest.raises(InputError, match=r"file\.toml: Access is denied; if another program has the file open"):
        write_atomically(path, b"new")
    assert contents_of(path.parent) == {"file.toml": b"old"}


@pytest.fixture
def report(tmp_path):
    """New contents for three files, of which the first and last exist."""
    for name in "ac":
        (tmp_path / name).write_bytes(b"old")
        (tmp_path / name).chmod(0o600)
        os.utime(tmp_path / name, (5, 5))
    return {tmp_path / name: b"new" for name in "abc"}


def test_files_are_written_together(tmp_path, report):
    write_together(report)
    assert contents_of(tmp_path) == dict.fromkeys("abc", b"new")


@pytest.mark.parametrize(("error", "raised"), [(OSError(28, "Full"), InputError), (KeyboardInterrupt,) * 2])
@pytest.mark.parametrize(("function", "call"), [("fsync", 3), ("fsync", 5), *(("replace", call) for call in (1, 2, 3))])
def test_a_failure_at_any_step_leaves_all_the_old_files(tmp_path, report, monkeypatch, function, call, error, raised):
    fail_on(monkeypatch, function, (call,), error)
    with pytest.raises(raised):
        write_together(report)
    assert contents_of(tmp_path) == dict.fromkeys("ac", b"old")
    assert {(mode_of(file), file.stat().st_mtime) for file in tmp_path.iterdir()} == {(0o600, 5)}


def test_a_folder_in_the_way_of_one_file_stops_them_all(tmp_path, report):
    (tmp_path / "b").mkdir()
    with pytest.raises(InputError, match="b: it is a folder"):
        write_together(report)
    (tmp_path / "b").rmdir()
    assert contents_of(tmp_path) == dict.fromkeys("ac", b"old")


def test_an_old_file_that_cannot_be_put_back_is_kept_and_named(tmp_path, report, monkeypatch):
    fail_on(monkeypatch, "replace", (2, 3), OSError(5, "Input/output error"))
    with pytest.raises(InputError, match="a could not be put back") as error:
        write_together(report)
    [kept] = tmp_path.glob(".*")
    assert kept.read_bytes() == b"old"
    assert str(kept) in str(error.value)
