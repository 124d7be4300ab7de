import json
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from warenv.cli.main import main


@pytest.fixture
def data():
    return Path(__file__).parent / "data"


@pytest.fixture
def samples():
    """Real files, which are not part of the project."""
    folder = Path(__file__).parents[3] / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("the sample files are absent")
    return folder


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main(list(map(str, words))) == status, capsys.readouterr().err
        return capsys.readouterr()

    return run


def _saved(source, name):
    if isinstance(source, Path):
        return source
    text = json.dumps(source) if isinstance(source, dict | list) else source
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


@pytest.fixture
def imported(run):
    """Import a file or its content, check the result, and give the report together with the result's tables."""

    def imported(kind, source, *options, name="input"):
        report = run("import", kind, _saved(source, name), "--out", "out.toml", "--overwrite", "--json", *options).out
        run("check", "out.toml")
        return SimpleNamespace(**json.loads(report), **tomllib.loads(Path("out.toml").read_text(encoding="utf-8")))

    return imported


@pytest.fixture
def refused(run):
    def refused(kind, source, *options, name="input"):
        message = run("import", kind, _saved(source, name), "--out", "none.toml", *options, status=2).err
        assert not Path("none.toml").exists()
        return message

    return refused
