"""`warenv resolve`."""

from argparse import Namespace

from warenv.agents import General, load_general
from warenv.cli.terminal import given_or_fresh, opened_position, show
from warenv.core.battles import Battles
from warenv.core.status import Result


def play_out(general: General, battles: Battles) -> list[str]:
    """One battle to its end. Returns its log."""
    general.check_suits(system := battles.system)
    log, actions = system.log_text(battles.memory), battles.rows.copy()
    while not battles.first.result:
        general.choose(battles, battles.rows, actions)
        system.apply(battles.memory, battles.rows, actions)
        log += system.log_text(battles.memory)
    return log


def run(arguments: Namespace) -> None:
    arguments.seed = given_or_fresh(arguments.seed)
    log = play_out(load_general(arguments.general), battles := opened_position(arguments))
    figures = {"seed": arguments.seed, "result": Result(battles.first.result).name.lower(), "log": log}
    show(arguments.json, figures, *log, f"{battles.system.scene(battles.memory).title} (seed {arguments.seed})")
