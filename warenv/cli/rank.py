"""`warenv rank`."""

import dataclasses
from argparse import Namespace

from warenv.agents import load_general
from warenv.cli.terminal import play_with_progress, score_cell, show, table
from warenv.evaluation.rank import fit_ranking, plan_ranking, unseen_variants
from warenv.evaluation.replaced import mirror_note, replaced_in
from warenv.game.catalogue import load_system
from warenv.game.system import System
from warenv.game.variants import Variants


def run(arguments: Namespace) -> None:
    system = load_system(arguments.scenario, arguments.rules)
    generals = [load_general(name) for name in arguments.generals]
    variants = unseen_variants(system, arguments.move_stats / 100, arguments.drawn, arguments.mirror, arguments.seed)
    matches = plan_ranking(variants, generals, arguments.battles, arguments.seed)
    ranking = fit_ranking(generals, play_with_progress(matches, arguments))
    names = [standing.general for standing in ranking.standings]
    standings = [
        [one.general, f"{one.rating:+.0f}", f"{one.low:+.0f} to {one.high:+.0f}", f"{one.nash:.0%}"]
        for one in ranking.standings
    ]
    payoffs = [[a, *("" if a == b else score_cell(ranking.payoffs[a][b]) for b in names)] for a in names]
    setup = {"scenario": variants[0].scenario_name, "rules": variants[0].rules_name, "seed": arguments.seed}
    replaced, notes = _replaced(system, arguments)
    show(
        arguments.json,
        setup | {"mirror": arguments.mirror, "replaced": replaced} | dataclasses.asdict(ranking),
        "{scenario} under {rules}, from seed {seed}: ".format(**setup) + f"{ranking.battles_per_pair:,} battles a pair",
        *notes,
        table(["", "rating", "95% interval", "Nash share"], standings),
        "Score of the row against the column, in percent, with 95% intervals",
        table(["", *names], payoffs),
    )


def _replaced(system: System, arguments: Namespace) -> tuple[list[str], list[str]]:
    """The keys of the scenario that are not played as they are written, and sentences that say so."""
    if arguments.drawn:
        note = f"Scenarios and optional rules are drawn: of {system.scenario_name}, only its rules are used."
        return list(system.documents()[0]), [note, *[mirror_note([])] * arguments.mirror]
    if arguments.mirror:
        return (places := replaced_in(system, [Variants.of(system).mirrored()])), [mirror_note(places)]
    return [], []
