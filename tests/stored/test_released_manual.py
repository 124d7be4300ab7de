"""Every example in a released manual still runs.

`VERSION/manual/PAGE/examples.md` has a page's code blocks word for word, and then the commands in its running text.
Beside it are the files that the page takes for granted.
"""

import shutil
import subprocess
import webbrowser
from pathlib import Path

import pytest
import uvicorn
from fastapi.testclient import TestClient

import warenv
from tests.manual import blocks, commands, run_command, run_python, write_files
from warenv.game.catalogue import kind_of

PAGES = sorted(Path(__file__).parent.glob("*/manual/*"))

SKIPPED = (
    "python3 -m venv ",
    ". .venv/bin/activate",
    "pip install ",
    "examples/check",  # it installs four trainers with pip
    "VENVS=runs/venvs examples/check",
    "python -m benchmarks",  # it needs the peers that pip installs
    "tensorboard ",
    "pytest",  # these three are for working on the suite that this test is in
    "WARENV_REWRITE=1 python -m pytest",
    "git diff ",
)

SHORTER = {
    "demo": "--minutes 0.005 --precision 25 --threads 1",
    "train": "--minutes 0.005 --threads 1",
    "match": "--battles 2 --threads 1",
    "rank": "--battles 4 --threads 1",
    "balance": "--quick --precision 25 --general greedy --threads 1",
    "probe": "--minutes 0.01 --general greedy --threads 1",
    "tune": "--minutes 0.1 --general greedy --threads 1",
    "table": "--port 0 --dir table",
}
"""The options that are added to each command: less time, fewer battles, a quicker general, and any free port."""

FILLED_IN = {
    "[SCENARIO ...] [--rules FILE] [--general FILE]": "tonight.toml --rules tuned --general veteran",
    "advise FILE": "advise tonight.toml",
    "--replay FILE": "--replay another.json",
    "SCENARIO": "demon-lord",
    "A B": "greedy random",
    "DIR": "runs/mine",
}
"""What stands for the placeholders in commands."""


@pytest.fixture
def _no_windows(monkeypatch):
    """No browser opens, and the table answers one request and stops."""

    def serve(server, sockets):
        with sockets[0] as listener:
            assert TestClient(server.config.app, "http://{}:{}".format(*listener.getsockname())).get("/").is_success

    monkeypatch.setattr(webbrowser, "open", lambda *_: True)
    monkeypatch.setattr(uvicorn.Server, "run", serve)


def run(command, number):
    if "--next" in command:  # as the page says, the players first enter how their adventure went
        campaign = Path("mine.toml")
        campaign.write_text(campaign.read_text("utf-8").replace("# Enter", 'result = "victory"\n#'), "utf-8")
    if command.startswith("printf "):
        subprocess.run(command, shell=True, check=True)
    elif not command.startswith(SKIPPED):
        assert command.startswith("warenv ")
        for placeholder, value in FILLED_IN.items():
            command = command.replace(placeholder, value)
        # The running text leaves this out.
        lacks_out = command.startswith(("warenv train", "warenv probe", "warenv export")) and "--out" not in command
        run_command(command + f" --out out{number}{'.onnx' * ('export' in command)}" * lacks_out, SHORTER)


def use(file):
    if file == "terrain.toml":
        run_command("warenv import map ford.tmx --terrain terrain.toml --out with-table.toml", {})
    else:
        run_command(f"warenv check {file}", {})
    if kind_of(Path(file)) == "scenario":
        run_command(f"warenv match {file} --red greedy --blue random", SHORTER)


@pytest.mark.usefixtures("_no_windows")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parents[1].name}/{page.name}")
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(page, tmp_path / "page"))
    text = Path("examples.md").read_text("utf-8")
    files = [name for name in write_files(text) if name.endswith(".toml")]
    assert len(files) == len(blocks(text, "toml"))

    # A Python block may read what a shell block wrote, and a command in the running text what either did.
    in_blocks, _, in_text = text.partition("In the text:")
    for number, command in enumerate(commands(in_blocks)):
        run(command, number)
    names = {"warenv": warenv, "env": warenv.env()}
    names["env"].reset(seed=0)
    for example in blocks(text, "python"):
        run_python(example, names)
    for number, command in enumerate(commands(in_text)):
        run(command, number)
    for file in files:
        use(file)
