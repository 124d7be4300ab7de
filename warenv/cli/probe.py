"""`warenv probe`."""

import dataclasses
import itertools
import shlex
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from warenv.agents import General, load_general
from warenv.agents.network import Network
from warenv.cli.inputs import make_folder, missing_for_training, report_stem
from warenv.cli.terminal import referee_with_progress, show
from warenv.core.errors import InputError
from warenv.core.files import Source
from warenv.core.system import System
from warenv.evaluation.probe.ground import Ground
from warenv.evaluation.probe.hunt import Exploiter, Hunt, Probe
from warenv.evaluation.probe.recheck import read_finding, recheck
from warenv.evaluation.recording import record_battle
from warenv.evaluation.reports.files import write_report
from warenv.evaluation.reports.rows import probe_rows
from warenv.render.replay import Replay
from warenv.systems.catalogue import load_system, to_type


def run(arguments: Namespace) -> None:
    system, general = load_system(arguments.scenario, arguments.rules), load_general(arguments.general)
    general = general.for_system(system)
    if arguments.recheck:
        finding = read_finding(arguments.recheck, arguments.finding)
        with referee_with_progress(arguments, finding.battles) as referee:
            figure = recheck(Ground(referee, system, general, arguments.seed), finding)
        figures = {"summary": finding.summary, **vars(figure)}
        show(arguments.json, figures, finding.summary, f"Played again under {system.rules_name}: {figure}")
        return
    if not arguments.out:
        raise InputError("give --out DIR, where the report goes (see 'warenv probe --help')")
    make_folder(arguments.out)
    with referee_with_progress(arguments, None, arguments.minutes) as referee:
        hunt = Hunt(Ground(referee, system, general, arguments.seed), _exploiter(general, arguments))
        probe = hunt.run()
        interrupted = referee.was_interrupted(probe.complete)
    stem = report_stem(arguments.out, "probe", interrupted)
    replays = finish(hunt, arguments, arguments.rules, Path(f"{stem}.json"))
    figures = dataclasses.asdict(probe)
    page = write_report(stem, "probe", figures, probe_rows(probe), probe=probe, replays=replays)
    show(arguments.json, figures, *lines_of(probe), f"Report: {page}")
    if interrupted:
        raise KeyboardInterrupt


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


def finish(hunt: Hunt, arguments: Namespace, rules: Source | None, figures: Path) -> dict[int, Replay]:
    """Give each finding its command, and record its typical battle."""
    probe = hunt.probe
    words = [
        "warenv",
        "probe",
        to_type(arguments.scenario),
        *(["--rules", to_type(rules)] if rules else []),
        "--seed",
        probe.seed,
    ]
    for number, finding in enumerate(probe.findings + probe.blind_spots, 1):
        finding.command = shlex.join(map(str, [*words, "--recheck", figures, "--finding", number]))
    replays = {}
    with suppress(KeyboardInterrupt):
        for finding in probe.findings + probe.blind_spots:
            replays[finding.first_battle] = record_battle(hunt.battles[finding.first_battle])
    return replays


def lines_of(probe: Probe) -> list[str]:
    lines = (
        []
        if probe.findings
        else ["Nothing found." if probe.complete else "It was stopped before it could confirm anything."]
    )
    for number, finding in enumerate(probe.findings + probe.blind_spots, 1):
        if number == len(probe.findings) + 1:
            lines.append(f"Blind spots of {probe.general}, which are no fault of the rules:")
        lines.append(f"{number}. {finding.summary} ({finding.low:.0%} to {finding.high:.0%})")
        lines += [f"   Culprits: {', '.join(finding.culprits)}"] * bool(finding.culprits)
    return [*lines, probe.budget_text() + ("." if probe.complete else "; then it was stopped.")]
