"""`warenv balance`."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from warenv.agents import General, load_general
from warenv.cli.inputs import make_folder, studied
from warenv.cli.terminal import runner_with_progress, score_cell, shown_after_writing, table, tell_kept
from warenv.core.names import BuiltIn
from warenv.core.writing import write_together
from warenv.evaluation.balance.compare import plan_sweep
from warenv.evaluation.balance.matchups import Matrix
from warenv.evaluation.balance.study import Balance, Study
from warenv.evaluation.balance.verdict import about_listed, verdict
from warenv.evaluation.intervals import samples_for
from warenv.evaluation.match import Match
from warenv.evaluation.recording import record_battle
from warenv.evaluation.reports.files import render_report
from warenv.evaluation.reports.naming import balance_stem
from warenv.evaluation.reports.rows import balance_rows
from warenv.evaluation.runner import play_matches
from warenv.game.catalogue import load_system
from warenv.game.design import Design
from warenv.game.system import System
from warenv.game.variants import Variants
from warenv.render.replay import Replay

_TRIES_FOR_A_WIN = 8


def run(arguments: Namespace) -> None:
    system, general = studied(arguments)
    thorough = not (arguments.quick or arguments.against or arguments.sweep)
    checker = arguments.check or (BuiltIn("search:quick") if thorough and general.name == "veteran" else None)
    study = Study(
        system,
        general,
        samples_for(arguments.precision / 100),
        arguments.seed,
        thorough,
        load_general(checker) if checker else None,
        load_system(arguments.scenario, arguments.against) if arguments.against else None,
        plan_sweep(system, arguments.sweep) if arguments.sweep else None,
    )
    report(study, arguments, arguments.minutes)


def report(
    study: Study,
    arguments: Namespace,
    minutes: float | None = None,
    more_figures: dict[str, Any] | None = None,
    preface: Sequence[RenderableType] = (),
) -> None:
    """Run the study, write its report and show it. What Ctrl-C has stopped is reported, and then raised again."""
    if arguments.out:
        make_folder(arguments.out)
    with runner_with_progress(arguments, study.planned_battles(), minutes) as runner:
        balance = study.run(runner)
        interrupted = runner.was_interrupted(balance.complete)
    figures = balance.figures() | (more_figures or {})
    with shown_after_writing(arguments.json, figures, *preface, *_parts(balance)) as lines:
        if arguments.out:
            lines.append(f"Report: {_write(study, balance, arguments.out, interrupted)}")
    if interrupted:
        raise KeyboardInterrupt


def _write(study: Study, balance: Balance, folder: Path, interrupted: bool) -> Path:
    """Write the report's files, and return the path of its page."""
    figures, sentences = balance.figures(), [*about_listed(balance), *verdict(balance)]
    shown = {"balance": balance, "verdict": sentences, "replay": None, "works": Design.of(study.system).works_title}
    with suppress(KeyboardInterrupt):
        shown["replay"] = _widest(study.system, study.general, balance)
    stem = balance_stem(folder, figures, interrupted)
    write_together(render_report(stem, "balance", figures, balance_rows(balance), **shown))
    tell_kept(folder / "balance.html", page := Path(f"{stem}.html"))
    return page


def _widest(system: System, general: General, balance: Balance) -> Replay:
    """A battle of the least even match-up. If there was time, it is the first of a few that the favourite wins."""
    widest = max(balance.matrix.matchups, key=lambda matchup: abs(matchup.score - 0.5))
    system = Variants.of(system).with_factions(widest.a, widest.b, widest.score < 0.5)
    first = Match(system, general, general, 1, balance.seed)
    tries = (replace(first, first=number) for number in range(_TRIES_FOR_A_WIN * balance.complete))
    return record_battle(next((one for one in tries if play_matches([one])[0].red_scores[0] == 1), first))


def _parts(balance: Balance) -> list[RenderableType]:
    matrix = balance.matrix
    parts: list[RenderableType] = [
        f"{balance.scenario} under {balance.rules}: {balance.battles:,} battles from seed {balance.seed}",
        *about_listed(balance),
        "Score of the row against the column, in percent, with 95% intervals",
        _matrix(matrix),
        f"first mover  {matrix.first_mover}",
        f"red seat     {matrix.red_seat}",
        f"draws        {matrix.draw_rate}",
        f"out of time  {matrix.stall_rate}",
        f"length       {matrix.mean_rounds:.1f} rounds",
    ]
    if flow := balance.flow:
        parts.append(f"comebacks    {flow.comebacks}")
        parts.append(f"luck         dice explain {flow.dice_share:.0%} of the margin, armies {flow.army_share:.0%}")
    parts += [f"defender     {score} with a budget of {budget}" for budget, score in balance.defence.items()]
    if balance.units:
        rows = [[one.name, f"{one.cost:.0f} ±{one.high - one.cost:.0f}"] for one in balance.units]
        parts.append(table(["unit", "point cost"], rows))
    if balance.parts:
        rows = [[one.name, f"{one.used_in:.0%}", score_cell(one.worth)] for one in balance.parts]
        parts.append(table(["ability or work", "used in", "points of score"], rows))
    if balance.sweep:
        rows = [
            [
                str(one.value),
                *(score_cell(one.factions[name]) for name in matrix.factions),
                score_cell(one.holder) if one.holder else "",
                *[score_cell(one.listed) if one.listed else "not legal"] * bool(balance.listed),
            ]
            for one in balance.sweep.points
        ]
        heads = ["value", *matrix.factions, "with it", *["red as listed"] * bool(balance.listed)]
        parts += [f"\nScores by {balance.sweep.line}", table(heads, rows)]
    return [*parts, *verdict(balance)]


def _matrix(matrix: Matrix) -> RenderableType:
    rows = [
        [a, *("" if a == b else score_cell(matrix.between(a, b)) for b in matrix.factions), score_cell(overall)]
        for a, overall in matrix.factions.items()
    ]
    return table(["", *matrix.factions, "all"], rows)
