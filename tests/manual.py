"""Reading the examples out of a page of the manual, and running them in less time."""

import re
import shlex
from pathlib import Path

from warenv.cli.main import main

LESS_PYTHON = {"10_000": "1", "n_steps=64": "n_steps=2", "battles=200": "battles=4"}
"""What is replaced in Python examples, so that they train for one rollout and rank in four battles."""


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def write_files(text):
    """Write each block that starts with a comment such as `# ford.toml` to that file, and return their names."""
    files = re.findall(r"^```\w+\n# (\w+\.\w+).*?\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    for name, content in files:
        Path(name).write_text(content, encoding="utf-8")
    return [name for name, _ in files]


def commands(text):
    """The commands of a page's shell blocks, one by one and without their comments."""
    lines = (re.sub(r" +# .*", "", line) for block in blocks(text, "sh") for line in block.splitlines())
    return [command for line in lines for command in line.split(" && ")]


def run_command(command, options):
    """Run a `warenv` command with the options that `options` has for it added. Of a repeated one, the last counts."""
    _, name, *rest = shlex.split(command)
    assert main([name, *rest, *options.get(name, "").split()]) == 0, command


def run_python(example, names):
    """Run an example among these global names, and return them."""
    for long, short in LESS_PYTHON.items():
        example = example.replace(long, short)
    exec(example, names)
    return names
