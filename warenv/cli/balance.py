"""`warenv balance`."""

import dataclasses
from argparse import Namespace

from rich.console import RenderableType

from warenv.agents import General, load_general
from warenv.cli.terminal import make_folder, play_with_progress, score_cell, show, table
from warenv.core.system import System
from warenv.evaluation.balance import Balance, plan_balance, weigh_balance
from warenv.evaluation.report import PAGE, write_report
from warenv.systems.catalogue import load_system


def run(arguments: Namespace) -> None:
    system = load_system(arguments.scenario, arguments.rules)
    balance, parts = report(system, load_general(arguments.general), arguments)
    show(arguments.json, dataclasses.asdict(balance), *parts)


def report(system: System, general: General, arguments: Namespace) -> tuple[Balance, list[RenderableType]]:
    matches = plan_balance(system, general, arguments.precision / 100, arguments.seed)
    if arguments.out:
        make_folder(arguments.out)
    balance = weigh_balance(matches, play_with_progress(matches, arguments))
    parts: list[RenderableType] = [
        f"{balance.scenario} under {balance.rules}, played by {balance.general}: {balance.battles:,} battles from seed "
        f"{balance.seed}\nScore of the row against the column, in percent, with 95% intervals",
        _matrix(balance),
        f"first mover  {balance.first_mover}",
        f"red seat     {balance.red_seat}",
        f"draws        {balance.draw_rate}",
        f"length       {balance.mean_rounds:.1f} rounds",
    ]
    if arguments.out:
        write_report(balance, arguments.out)
        parts.append(f"report       {arguments.out / PAGE}")
    return balance, parts


def _matrix(balance: Balance) -> RenderableType:
    rows = [
        [a, *("" if a == b else score_cell(balance.between(a, b)) for b in balance.factions), score_cell(overall)]
        for a, overall in balance.factions.items()
    ]
    return table(["", *balance.factions, "all"], rows)
