"""Plug-ins in a folder of their own, which only the processes started from here can see."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "hilltop"
NO_PARTS = {
    "import features, parts, rules": "import rules",
    "    parts = (features.HilltopFeatures, wp.Lookahead, parts.HilltopDrawing, parts.HilltopSaving)\n": "",
}
"""The edits to system.py that leave only the core interface."""

_COMMANDS = """
import contextlib, io, json, sys
from warenv.cli.main import main
results = []
for command in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as errors:
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
    results.append((status, errors.getvalue() if status else out.getvalue()))
print(json.dumps(results))
"""


def edited(text, edits):
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text


class Site:
    def __init__(self, folder):
        self.packages, self.work = folder / "packages", folder / "work"
        self.packages.mkdir(), self.work.mkdir()
        self.variables = {"PYTHONPATH": str(self.packages)}

    def pip_install(self, *options):
        """Install a copy of the example, since pip builds in the folder that it is given."""
        source = shutil.copytree(EXAMPLE, self.work.parent / "source", ignore=shutil.ignore_patterns("build", "*-info"))
        offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", *offline, *options, source], check=True)

    def add_entry_point(self, name, value):
        (info := self.packages / f"warenv_{name}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: warenv-{name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[warenv.systems]\n{name} = {value}\n")

    def add_variant(self, name, changes=None):
        """Install the example under another name, with edits to some of its files, or with None for no such file."""
        package, changes = self.packages / f"warenv_{name}", changes or {}
        for path in (source := EXAMPLE / "warenv_hilltop").rglob("*"):
            edits = changes.get(path.name, {})
            if path.suffix in (".py", ".toml") and edits is not None:
                target = package / str(path.relative_to(source)).replace("hilltop", name)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(edited(path.read_text("utf-8"), edits).replace("hilltop", name), "utf-8")
        self.add_entry_point(name, f"warenv_{name}.system:Hilltop")
        return package

    def python(self, code, *arguments):
        command, variables = [sys.executable, "-c", code, *arguments], os.environ | self.variables
        done = subprocess.run(command, cwd=self.work, env=variables, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stderr
        return done

    def warenv(self, *commands):
        """For each command, its exit status, and its output or else its complaint."""
        results = json.loads(self.python(_COMMANDS, *commands).stdout)
        return dict(zip(commands, map(tuple, results), strict=True))

    def outputs(self, *commands):
        results = self.warenv(*commands)
        assert not any(status for status, _ in results.values()), results
        return [text for _, text in results.values()]
