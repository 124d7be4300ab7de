"""`warenv resolve`."""

import secrets
from argparse import Namespace

from warenv.agents import load_general
from warenv.cli.terminal import opened_position, show
from warenv.core.status import Result


def run(arguments: Namespace) -> None:
    arguments.seed = secrets.randbelow(1_000_000) if arguments.seed is None else arguments.seed
    general, battles = load_general(arguments.general), opened_position(arguments)
    system = battles.system
    general.check_suits(system)
    log, actions = system.log_text(battles.memory), battles.rows.copy()
    while not battles.first.result:
        general.choose(battles, battles.rows, actions)
        system.apply(battles.memory, battles.rows, actions)
        log += system.log_text(battles.memory)
    figures = {"seed": arguments.seed, "result": Result(battles.first.result).name.lower(), "log": log}
    show(arguments.json, figures, *log, f"{system.scene(battles.memory).title} (seed {arguments.seed})")
