"""`warenv match`."""

from argparse import Namespace
from dataclasses import replace

from warenv.agents.lookup import general_for
from warenv.cli.inputs import check_free, files_read, make_folder
from warenv.cli.terminal import play_with_progress, shown_after_writing
from warenv.evaluation.intervals import estimate
from warenv.evaluation.match import Match
from warenv.evaluation.recording import record_battle
from warenv.evaluation.replaced import mirror_note, replaced_in
from warenv.game.catalogue import load_system
from warenv.game.drawing import Drawing
from warenv.game.variants import Variants


def run(arguments: Namespace) -> None:
    system = load_system(arguments.scenario, arguments.rules)
    red, blue = general_for(system, arguments.red), general_for(system, arguments.blue)
    played = Variants.of(system).mirrored() if arguments.mirror else system
    match = Match(played, red, blue, arguments.battles, arguments.seed)
    if arguments.replay:
        Drawing.of(system)
        check_free(arguments.replay, arguments.overwrite, files_read(arguments, arguments.red, arguments.blue))
        make_folder(arguments.replay.parent)
    (outcomes,) = play_with_progress([match], arguments)
    names = {"scenario": system.scenario_name, "rules": system.rules_name, "red": red.name, "blue": blue.name}
    replaced = replaced_in(system, [played]) if arguments.mirror else []
    figures = {**names, "seed": match.seed, "mirror": arguments.mirror, "replaced": replaced, **outcomes.report()}
    with shown_after_writing(
        arguments.json,
        figures,
        f"{system.scenario_name}, {match.battles:,} battles from seed {match.seed}",
        *[mirror_note(replaced)] * arguments.mirror,
        f"red ({red.name}) wins {figures['red_wins']}, blue ({blue.name}) wins {figures['blue_wins']}, "
        f"draws {figures['draws']}",
        f"red scores {estimate(outcomes.red_scores)}; a battle lasts {outcomes.rounds.mean():.1f} rounds",
    ):
        if arguments.replay:
            record_battle(replace(match, battles=1)).save(arguments.replay)
