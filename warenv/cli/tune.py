"""`warenv tune`."""

import dataclasses
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import RenderableType

from warenv.cli.inputs import check_free, files_read, make_folder, studied
from warenv.cli.probe import add_commands, lines_of, notes_on, replays_of
from warenv.cli.terminal import runner_with_progress, shown_after_writing, table, tell_kept
from warenv.core.errors import InputError
from warenv.core.writing import write_together
from warenv.evaluation.probe.evaluator import Evaluator
from warenv.evaluation.probe.run import Probe, ProbeRun
from warenv.evaluation.replaced import replaced_by_drawn_armies
from warenv.evaluation.reports.files import render_report, report_files
from warenv.evaluation.reports.naming import cut_short, stems_beside
from warenv.evaluation.reports.rows import tune_rows
from warenv.evaluation.runner import MatchRunner
from warenv.evaluation.tune.metrics import Metric
from warenv.evaluation.tune.rules_text import Edit, edits_of, rules_text
from warenv.evaluation.tune.search import Tuner
from warenv.evaluation.tune.targets import read_targets
from warenv.game.catalogue import rules_reference

_SEARCHING = 0.8
"""The share of the time that goes to tuning. The probe gets the rest."""

_COARSE = 0.08


@dataclasses.dataclass
class _Tuning:
    tuner: Tuner
    finished: bool
    """Whether the search for edits ended by itself."""
    interrupted: bool
    probe_run: ProbeRun | None = None


def run(arguments: Namespace) -> None:
    (system, general), out = studied(arguments), arguments.out
    targets = read_targets(arguments.targets)
    targets = targets.model_copy(update={"lock": [*targets.lock, *arguments.lock]})
    for path in (out, *report_files(_report_stem(out))):
        check_free(path, arguments.overwrite, files_read(arguments, arguments.general, arguments.targets))
    make_folder(out.parent)
    base = rules_reference(arguments.scenario, arguments.rules, out.parent)
    tuning = None
    try:
        with runner_with_progress(arguments, None, arguments.minutes) as runner:
            tuner = Tuner(Evaluator(runner, system, general, arguments.seed), targets)
            finished = _search(tuner, runner)
            tuning = _Tuning(tuner, finished, runner.was_interrupted(finished))
            if finished:
                tuning.probe_run = ProbeRun(tuner.fresh_evaluator(tuner.result.changes, as_file=True))
                tuning.interrupted = runner.was_interrupted(tuning.probe_run.run().complete)
    finally:
        if tuning:  # the edits are kept even if their probe fails
            _report(tuning, base, arguments)
    if tuning.interrupted:
        raise KeyboardInterrupt


def _search(tuner: Tuner, runner: MatchRunner) -> bool:
    """Search for edits. Returns whether the search ended by itself, before the clock or Ctrl-C stopped it."""
    try:
        tuner.run(_SEARCHING)
    except KeyboardInterrupt:
        if tuner.trials:
            return False
        if runner.was_interrupted(False):
            raise
        raise InputError("--minutes: the time ran out before the rules had been measured once") from None
    return True


def _report(tuning: _Tuning, base: str, arguments: Namespace) -> None:
    """Write the rules and their report, all or none, and show them."""
    tuner, probe_run, out = tuning.tuner, tuning.probe_run, arguments.out
    if tuning.interrupted or not tuning.finished:
        out = _beside_earlier(out, cut_short(tuning.interrupted))
    system, best, before, stem = tuner.evaluator.system, tuner.result, tuner.trials[0].metrics, _report_stem(out)
    edits, replaced = edits_of(tuner.evaluator.design, best.changes), replaced_by_drawn_armies(system)
    notes, remarks = notes_on(replaced), _remarks(tuner)
    if probe := probe_run.probe if probe_run else None:
        probe.rules = str(out)
        add_commands(probe, arguments, out, Path(f"{stem}.json"))
    figures = (probe.figures() if probe else {}) | {
        "out": str(out),
        "replaced": replaced,
        "edits": [vars(edit) for edit in edits],
        "before": [_figures(metric) for metric in before],
        "after": [_figures(metric) for metric in best.metrics],
    }
    with shown_after_writing(arguments.json, figures, *notes, *_parts(edits, remarks, probe)) as lines:
        shown: dict[str, Any] = {"rules": system.rules_name, "outcome": _outcome(tuner), "notes": notes, "probe": probe}
        shown |= {"edits": edits, "before": before, "after": best.metrics}
        shown["replays"] = replays_of(probe_run) if probe_run else {}
        report = render_report(stem, "tune", figures, tune_rows(edits, before, best.metrics, probe, replaced), **shown)
        write_together({out: _rules_file(tuner, base, [*notes, *remarks]), **report})
        tell_kept(arguments.out, out)
        lines.append(f"Rules: {out}\nReport: {stem}.html")


def _rules_file(tuner: Tuner, base: str, remarks: list[str]) -> bytes:
    system, general = tuner.evaluator.system, tuner.evaluator.general
    head = f"Written by `warenv tune`, for {Path(system.scenario_name).name} as played by {general.name}."
    return rules_text(tuner.evaluator.design, base, tuner.result.changes, [head, *remarks]).encode(errors="replace")


def _remarks(tuner: Tuner) -> list[str]:
    metrics, remarks = tuner.result.metrics, [_outcome(tuner)]
    if (error := np.median([one.figure.high - one.figure.low for one in metrics]) / 2) > _COARSE:
        remarks.append(f"Figures are only within ±{100 * error:.0f} points; more --minutes would show smaller faults.")
    return remarks + [f"Still missed: {metric.name}, {metric.figure}" for metric in metrics if metric.miss]


def _parts(edits: list[Edit], remarks: list[str], probe: Probe | None) -> list[RenderableType]:
    rows = [[one.line, str(one.before), str(one.after)] for one in edits]
    return [
        *([table(["line", "was", "is"], rows)] if edits else []),
        *remarks,
        *(["\nA fresh probe of the new rules:", *lines_of(probe)] if probe else []),
    ]


def _report_stem(out: Path) -> Path:
    return out.parent / f"{out.stem}-report"


def _beside_earlier(out: Path, suffix: str) -> Path:
    """A free name beside `out`, since a result that was cut short replaces nothing."""
    names = map(out.with_stem, stems_beside(out.stem, suffix))
    return next(one for one in names if not any(path.exists() for path in (one, *report_files(_report_stem(one)))))


def _outcome(tuner: Tuner) -> str:
    before, best = tuner.trials[0], tuner.result
    if not best.changes:
        return "No edit was found that is worth making." if best.miss else "The rules meet the targets as they are."
    missed = [sum(bool(metric.miss) for metric in trial.metrics) for trial in (before, best)]
    edits = f"{len(best.changes)} edit{'s' * (len(best.changes) > 1)}"
    now, then = (
        f"{count}, by {trial.miss:.0f} points" for count, trial in zip(missed[::-1], (best, before), strict=True)
    )
    return f"{edits} made. Targets missed: {now} in all; before, {then}."


def _figures(metric: Metric) -> dict[str, Any]:
    target = {"least": metric.least, "most": metric.most, "met": not metric.miss}
    return {"name": metric.name, **vars(metric.figure), **target}
