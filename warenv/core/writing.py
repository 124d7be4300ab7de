"""Writing files so that a failure never leaves half of one, and replacing a file never opens it to more readers."""

import os
import secrets
import shutil
import stat
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from warenv.core.errors import InputError
from warenv.core.files import blame

_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


@dataclass
class _Replacement:
    path: Path
    """The path as the user wrote it, for messages."""
    target: Path
    draft: Path
    backup: Path | None = None


def make_writable(folder: Path) -> None:
    """Create the folder, and raise `OSError` unless files can be made in it."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def write_atomically(path: Path, content: bytes) -> None:
    """Replace one file, whole or not at all. It keeps its permissions."""
    write_together({path: content})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Replace all of the files or none.

    Every draft is written before any is moved into place, and if a move fails, the earlier ones are undone.
    """
    with ExitStack() as cleanup:
        replacements = [_prepare(path, content, cleanup) for path, content in contents.items()]
        if len(replacements) > 1:
            for replacement in replacements:
                _back_up(replacement, cleanup)
        with ExitStack() as rollback:
            for replacement in replacements:
                if len(replacements) > 1:
                    rollback.callback(_undo, replacement)
                with blame(replacement.path):
                    _move(replacement.draft, replacement.target)
            rollback.pop_all()


def _prepare(path: Path, content: bytes, cleanup: ExitStack) -> _Replacement:
    with blame(path):
        if path.exists() and not path.is_file():
            raise InputError("it is a folder" if path.is_dir() else "it is not an ordinary file")
        target = Path(os.path.realpath(path))  # a link stays, and its target is replaced
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_beside(target)
        cleanup.callback(_discard, draft)
        _write_like(target, draft, content)
    return _Replacement(path, target, draft)


def _back_up(replacement: _Replacement, cleanup: ExitStack) -> None:
    target = replacement.target
    with blame(replacement.path):
        if target.exists():
            old = target.stat()
            replacement.backup = _draft_beside(target)
            cleanup.callback(lambda: _discard(replacement.backup) if replacement.backup else None)
            _write_like(target, replacement.backup, target.read_bytes())
            with suppress(PermissionError):
                os.utime(replacement.backup, ns=(old.st_atime_ns, old.st_mtime_ns))


def _undo(replacement: _Replacement) -> None:
    if replacement.draft.exists():
        return
    # Taken from the cleanup, because it is the only copy if it cannot be moved back.
    backup, replacement.backup = replacement.backup, None
    if backup is None:
        _discard(replacement.target)
    else:
        with blame(f"{replacement.path} could not be put back, and its old content is in {backup}"):
            _move(backup, replacement.target)


def _draft_beside(target: Path) -> Path:
    return target.parent / f".{secrets.token_hex(8)}.part"


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _write_like(target: Path, draft: Path, content: bytes) -> None:
    """Write a new file with the permissions of `target`, or the usual ones if there is no such file."""
    replacing = target.exists()
    mode = target.stat().st_mode & stat.S_IRWXU if replacing else 0o666
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if replacing:
        # Some file systems have no permissions to set. The draft then stays as closed as it began.
        with suppress(PermissionError):
            _copy_permissions(target, draft)


def _copy_permissions(target: Path, draft: Path) -> None:
    old = target.stat()
    if (draft.stat().st_uid, draft.stat().st_gid) != (old.st_uid, old.st_gid):
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    if draft.stat().st_gid == old.st_gid:
        shutil.copystat(target, draft)  # with any access control list
        os.utime(draft)
    else:
        # The new group gets no more than everyone had.
        draft.chmod(stat.S_IMODE(old.st_mode) & (~stat.S_IRWXG | (old.st_mode & stat.S_IRWXO) << 3))


def _move(source: Path, target: Path) -> None:
    """Move, with retries: Windows refuses to replace an open file, and a virus scanner soon closes it."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    try:
        source.replace(target)
    except PermissionError as error:
        raise InputError(f"{error.strerror or error}; if another program has the file open, close it") from None
