"""`warenv check`."""

from argparse import Namespace

from warenv.cli.terminal import show
from warenv.game.catalogue import check_file, load_system


def run(arguments: Namespace) -> None:
    if arguments.rules is None:
        kind = check_file(arguments.file)
    else:
        load_system(arguments.file, arguments.rules)
        kind = "scenario"
    show(arguments.json, {"file": arguments.file, "kind": kind, "valid": True}, f"{arguments.file}: valid {kind} file")
