import shlex

import pytest

from warenv.cli.main import main
from warenv.evaluation.runner import MatchRunner


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        assert main(shlex.split(command)) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def _time_by_battles(monkeypatch):
    """A thousand to the second, so that a slow machine gets as far."""
    monkeypatch.setattr(MatchRunner, "seconds_spent", property(lambda self: self.played / 1000))
    monkeypatch.setattr(
        MatchRunner, "seconds_left", property(lambda self: self.deadline - self.started - self.played / 1000)
    )
