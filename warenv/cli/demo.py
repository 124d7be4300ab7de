"""`warenv demo`."""

from argparse import Namespace

import numpy as np

from warenv.agents import load_general
from warenv.cli.balance import report
from warenv.cli.terminal import play_with_progress
from warenv.cli.train import summary, train_with_progress
from warenv.core.names import BuiltIn
from warenv.evaluation.balance.study import Study
from warenv.evaluation.intervals import estimate, samples_for
from warenv.evaluation.match import Match
from warenv.game.catalogue import load_system
from warenv.game.design import Design
from warenv.game.features import Features

_BATTLES_A_SEAT = 250


def run(arguments: Namespace) -> None:
    system = load_system(arguments.scenario, arguments.rules)
    Design.class_in(system)  # for the report, which comes after the training
    folder = arguments.out / "general"
    about = train_with_progress(system, folder, arguments)
    general = load_general(folder)

    scores = {}
    for name in ("random", "greedy", Features.of(system).baseline):
        seats = (general, load_general(BuiltIn(name)))
        matches = [Match(system, *pair, _BATTLES_A_SEAT, arguments.seed) for pair in (seats, seats[::-1])]
        as_red, as_blue = play_with_progress(matches, arguments)
        scores[name] = estimate(np.mean([as_red.red_scores, 1 - as_blue.red_scores], 0))

    figures = {"training": about, "scores": {name: vars(score) for name, score in scores.items()}}
    preface = [
        summary(about, folder),
        f"Its score in {2 * _BATTLES_A_SEAT} new battles each, from both seats:",
        *(f"  against {name:<10} {score}" for name, score in scores.items()),
        "",
    ]
    study = Study(system, general, samples_for(arguments.precision / 100), arguments.seed, thorough=False)
    report(study, arguments, more_figures=figures, preface=preface)
