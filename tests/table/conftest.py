import subprocess
import sys

import pytest

from tests.table.playing import client_of


@pytest.fixture
def client(tmp_path):
    return client_of(tmp_path)


class Server:
    """`warenv table` as a user starts it."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self):
        command = ["-m", "warenv", "table", "--no-browser", "--port", str(self.port), "--dir", str(self.folder)]
        self.process = subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[4]
        self.port = int(self.url.strip("/").rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    yield (running := Server(tmp_path_factory.mktemp("table")))
    running.kill()
