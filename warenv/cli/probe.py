"""`warenv probe`."""

import itertools
import shlex
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from warenv.agents import General
from warenv.agents.network import Network
from warenv.cli.inputs import make_folder, missing_for_training, refuse_unused, studied
from warenv.cli.terminal import runner_with_progress, show, shown_after_writing, tell_kept
from warenv.core.errors import InputError
from warenv.core.files import Source
from warenv.core.writing import write_together
from warenv.evaluation.probe.evaluator import Evaluator
from warenv.evaluation.probe.recheck import read_finding, recheck
from warenv.evaluation.probe.run import Exploiter, Probe, ProbeRun
from warenv.evaluation.recording import record_battle
from warenv.evaluation.replaced import drawn_armies_note
from warenv.evaluation.reports.files import render_report
from warenv.evaluation.reports.naming import probe_stem
from warenv.evaluation.reports.rows import probe_rows
from warenv.game.catalogue import to_type
from warenv.game.system import System
from warenv.render.replay import Replay


def run(arguments: Namespace) -> None:
    system, general = studied(arguments)
    general = general.for_system(system)
    if arguments.recheck:
        _recheck(system, general, arguments)
        return
    refuse_unused(arguments, ["--finding"], "it picks a finding of the file given with --recheck")
    if not arguments.out:
        raise InputError("give --out DIR, where the report goes (see 'warenv probe --help')")
    make_folder(arguments.out)
    with runner_with_progress(arguments, None, arguments.minutes) as runner:
        probe_run = ProbeRun(Evaluator(runner, system, general, arguments.seed), _exploiter(general, arguments))
        probe = probe_run.run()
        interrupted = runner.was_interrupted(probe.complete)
    stem = probe_stem(arguments.out, probe.figures(), interrupted, arguments.minutes)
    add_commands(probe, arguments, arguments.rules, Path(f"{stem}.json"))
    figures, notes = probe.figures(), notes_on(probe.replaced)
    with shown_after_writing(arguments.json, figures, *notes, *lines_of(probe)) as lines:
        shown = {"probe": probe, "replays": replays_of(probe_run), "notes": notes}
        write_together(render_report(stem, "probe", figures, probe_rows(probe), **shown))
        tell_kept(arguments.out / "probe.html", page := Path(f"{stem}.html"))
        lines.append(f"Report: {page}")
    if interrupted:
        raise KeyboardInterrupt


def _recheck(system: System, general: General, arguments: Namespace) -> None:
    refuse_unused(arguments, ["--out", "--minutes"], "--recheck plays all of a finding's battles, and writes nothing")
    finding = read_finding(
        arguments.recheck, arguments.finding, general.name if "--general" in arguments.given else None
    )
    with runner_with_progress(arguments, finding.battles) as runner:
        figure = recheck(Evaluator(runner, system, general, arguments.seed), finding)
    figures = {"summary": finding.summary, **vars(figure)}
    show(arguments.json, figures, finding.summary, f"Played again under {system.rules_name}: {figure}")


def _exploiter(general: General, arguments: Namespace) -> Exploiter | None:
    if not isinstance(general, Network) or missing_for_training():
        return None

    def train(system: System, seconds: float) -> General:
        from warenv.training.exploiter import train_exploiter

        # An earlier one stays, since the report that names it may stay too.
        folders = (arguments.out / f"probe-exploiter-{number}" for number in itertools.count(1))
        return train_exploiter(
            general, next(one for one in folders if not one.exists()), arguments.seed, system, seconds
        )

    return train


def add_commands(probe: Probe, arguments: Namespace, rules: Source | None, figures: Path) -> None:
    """Give each finding the command that plays it again."""
    setup = [to_type(arguments.scenario), *(["--rules", to_type(rules)] if rules else [])]
    words = ["warenv", "probe", *setup, "--seed", probe.seed]
    for number, finding in enumerate(probe.findings + probe.blind_spots, 1):
        finding.command = shlex.join(map(str, [*words, "--recheck", figures, "--finding", number]))


def replays_of(probe_run: ProbeRun) -> dict[int, Replay]:
    """A typical battle of each finding, by the finding's first battle."""
    probe, replays = probe_run.probe, {}
    with suppress(KeyboardInterrupt):
        for finding in probe.findings + probe.blind_spots:
            replays[finding.first_battle] = record_battle(probe_run.battles[finding.first_battle])
    return replays


def notes_on(replaced: list[str]) -> list[str]:
    return [f"{drawn_armies_note(replaced)} 'warenv balance' also plays it as it is listed."] if replaced else []


def lines_of(probe: Probe) -> list[str]:
    nothing = "Nothing found." if probe.complete else "It was stopped before it could confirm anything."
    lines = [] if probe.findings else [nothing]
    for number, finding in enumerate(probe.findings + probe.blind_spots, 1):
        if number == len(probe.findings) + 1:
            lines.append(f"Blind spots of {probe.general}, which are no fault of the rules:")
        lines.append(f"{number}. {finding.summary} ({finding.low:.0%} to {finding.high:.0%})")
        lines += [f"   Culprits: {', '.join(finding.culprits)}"] * bool(finding.culprits)
    return [*lines, probe.budget_text() + ("." if probe.complete else "; then it was stopped.")]
