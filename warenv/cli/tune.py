"""`warenv tune`."""

import dataclasses
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from warenv.agents import load_general
from warenv.cli.inputs import check_free, files_read, make_folder
from warenv.cli.probe import finish, lines_of
from warenv.cli.terminal import referee_with_progress, show, table
from warenv.core.errors import InputError
from warenv.core.writing import write_atomically
from warenv.evaluation.probe.ground import Ground
from warenv.evaluation.probe.hunt import Hunt
from warenv.evaluation.reports.files import report_files, write_report
from warenv.evaluation.reports.rows import tune_rows
from warenv.evaluation.tune.gauges import Gauge
from warenv.evaluation.tune.rules_text import edits_of, rules_text
from warenv.evaluation.tune.search import Tuner
from warenv.evaluation.tune.targets import read_targets
from warenv.systems.catalogue import load_system, rules_reference

_SEARCHING = 0.8
"""The share of the time that goes to tuning. The probe gets the rest."""

_COARSE = 0.08


def run(arguments: Namespace) -> None:
    system, general, out = (
        load_system(arguments.scenario, arguments.rules),
        load_general(arguments.general),
        arguments.out,
    )
    targets = read_targets(arguments.targets)
    targets = targets.model_copy(update={"lock": [*targets.lock, *arguments.lock]})
    for path in (out, *report_files(_report_stem(out))):
        check_free(path, arguments.overwrite, files_read(arguments, arguments.general, arguments.targets))
    make_folder(out.parent)
    base = rules_reference(arguments.scenario, arguments.rules, out.parent)
    hunt, interrupted = None, False
    with referee_with_progress(arguments, None, arguments.minutes) as referee:
        tuner = Tuner(Ground(referee, system, general, arguments.seed), targets)
        try:
            tuner.run(_SEARCHING)
        except KeyboardInterrupt:
            interrupted = referee.was_interrupted(False)
            if not tuner.trials:
                if interrupted:
                    raise
                raise InputError("--minutes: the time ran out before the rules had been measured once") from None
        if interrupted:
            out = _beside_earlier(out)
        best, outcome = tuner.result, _outcome(tuner)
        remarks = [
            f"Written by `warenv tune`, for {Path(system.scenario_name).name} as played by {general.name}.",
            outcome,
        ]
        if (error := np.median([one.figure.high - one.figure.low for one in best.gauges]) / 2) > _COARSE:
            remarks.append(
                f"Figures are only within ±{100 * error:.0f} points; more --minutes would show smaller faults."
            )
        remarks += [f"Still missed: {_reading(gauge)}" for gauge in best.gauges if gauge.miss]
        write_atomically(
            out, rules_text(system.design, system.name, base, best.changes, remarks).encode(errors="replace")
        )
        if not interrupted:
            hunt = Hunt(tuner.fresh_ground(best.changes, as_file=True))
            hunt.probe.rules = str(out)
            interrupted = referee.was_interrupted(hunt.run().complete)

    edits, before, stem = edits_of(system.design, best.changes), tuner.trials[0].gauges, _report_stem(out)
    replays, probe = (finish(hunt, arguments, out, Path(f"{stem}.json")), hunt.probe) if hunt else ({}, None)
    figures = (dataclasses.asdict(probe) if probe else {}) | {
        "out": str(out),
        "edits": [vars(edit) for edit in edits],
        "before": [_figures(gauge) for gauge in before],
        "after": [_figures(gauge) for gauge in best.gauges],
    }
    shown = {"rules": system.rules_name, "outcome": outcome, "edits": edits, "before": before, "after": best.gauges}
    page = write_report(
        stem, "tune", figures, tune_rows(edits, before, best.gauges, probe), probe=probe, replays=replays, **shown
    )
    show(
        arguments.json,
        figures,
        *(
            [table(["line", "was", "is"], [[one.line, str(one.before), str(one.after)] for one in edits])]
            if edits
            else []
        ),
        *remarks[1:],
        *(["\nA fresh probe of the new rules:", *lines_of(probe)] if probe else []),
        f"Rules: {out}\nReport: {page}",
    )
    if interrupted:
        raise KeyboardInterrupt


def _report_stem(out: Path) -> Path:
    return out.parent / f"{out.stem}-report"


def _beside_earlier(out: Path) -> Path:
    """What Ctrl-C has cut short replaces nothing."""
    while any(path.exists() for path in (out, *report_files(_report_stem(out)))):
        out = out.with_stem(f"{out.stem}-interrupted")
    return out


def _outcome(tuner: Tuner) -> str:
    before, best = tuner.trials[0], tuner.result
    if not best.changes:
        return "No edit was found that is worth making." if best.miss else "The rules meet the targets as they are."
    missed = [sum(bool(gauge.miss) for gauge in trial.gauges) for trial in (before, best)]
    edits = f"{len(best.changes)} edit{'s' * (len(best.changes) > 1)}"
    now, then = (
        f"{count}, by {trial.miss:.0f} points" for count, trial in zip(missed[::-1], (best, before), strict=True)
    )
    return f"{edits} made. Targets missed: {now} in all; before, {then}."


def _reading(gauge: Gauge) -> str:
    return f"{gauge.name}, {gauge.figure}"


def _figures(gauge: Gauge) -> dict[str, Any]:
    return {"name": gauge.name, **vars(gauge.figure), "least": gauge.least, "most": gauge.most, "met": not gauge.miss}
