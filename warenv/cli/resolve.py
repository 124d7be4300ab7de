"""`warenv resolve`."""

from argparse import Namespace

from warenv.agents import load_general
from warenv.cli.inputs import given_or_fresh, opened_position
from warenv.cli.terminal import show
from warenv.core.status import Result
from warenv.evaluation.recording import play_out


def run(arguments: Namespace) -> None:
    arguments.seed = given_or_fresh(arguments.seed)
    log = play_out(load_general(arguments.general), battles := opened_position(arguments))
    figures = {"seed": arguments.seed, "result": Result(battles.first.result).name.lower(), "log": log}
    show(arguments.json, figures, *log, f"{battles.system.scene(battles.memory).title} (seed {arguments.seed})")
