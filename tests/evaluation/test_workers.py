import sys
from unittest.mock import MagicMock

import pytest

from warenv.evaluation import jobs


@pytest.mark.parametrize(("platform", "asked", "started"), [("win32", 128, 61), ("win32", 8, 8), ("linux", 128, 128)])
def test_windows_gets_no_more_processes_than_its_pool_takes(monkeypatch, platform, asked, started):
    monkeypatch.setattr(jobs, "ProcessPoolExecutor", pool := MagicMock())
    monkeypatch.setattr(jobs, "multiprocessing", context := MagicMock())
    context.get_context().Pipe.return_value = MagicMock(), MagicMock()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        with jobs.workers(asked, processes=True):
            pass
    assert pool.call_args.args[0] == started
