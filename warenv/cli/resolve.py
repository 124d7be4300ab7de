"""`warenv resolve`."""

from argparse import Namespace

from warenv.agents.lookup import general_for
from warenv.cli.inputs import given_or_fresh, names_saved_battle, opened_position
from warenv.cli.terminal import show
from warenv.evaluation.recording import play_out
from warenv.game.battles import Battles
from warenv.game.drawing import Drawing
from warenv.game.saved_battles import reseed
from warenv.game.status import Result


def run(arguments: Namespace) -> None:
    battles, seed = _battle_and_seed(arguments)
    general, drawing = general_for(battles.system, arguments.general), Drawing.of(battles.system)
    dice = "it was already over" if battles.first.result else "its own dice" if seed is None else f"seed {seed}"
    log = play_out(general, battles)
    figures = {"seed": seed, "result": Result(battles.first.result).name.lower(), "log": log}
    show(arguments.json, figures, *log, f"{drawing.scene(battles.memory).title} ({dice})")


def _battle_and_seed(arguments: Namespace) -> tuple[Battles, int | None]:
    """The battle to resolve and its seed, which is None where no seed decides the rolls."""
    if not names_saved_battle(arguments):
        arguments.seed = given_or_fresh(arguments.seed)
        return opened_position(arguments), arguments.seed
    battles = opened_position(arguments)
    if arguments.seed is None or battles.first.result:
        return battles, None
    reseed(battles.memory, arguments.seed)
    return battles, arguments.seed
