"""`warenv balance`."""

import dataclasses
from argparse import Namespace

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table

from warenv.agents import General, load_general
from warenv.cli.terminal import make_folder, play_with_progress, show
from warenv.core.system import System
from warenv.evaluation.balance import Balance, plan_balance, weigh_balance
from warenv.evaluation.intervals import Estimate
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


def _cell(estimate: Estimate) -> str:
    return f"{100 * estimate.score:.0f} ±{50 * (estimate.high - estimate.low):.1f}"


def _matrix(balance: Balance) -> Table:
    columns = [Column(name, justify="right", overflow="fold") for name in ("", *balance.factions, "all")]
    table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True)
    for a, overall in balance.factions.items():
        table.add_row(a, *("" if a == b else _cell(balance.between(a, b)) for b in balance.factions), _cell(overall))
    return table
