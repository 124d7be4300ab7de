"""`warenv odds`."""

from argparse import Namespace

from warenv.cli.inputs import names_saved_battle, opened_position, refuse_unused
from warenv.cli.terminal import show, table
from warenv.core.files import blame
from warenv.game.odds import ExactOdds


def run(arguments: Namespace) -> None:
    if names_saved_battle(arguments):
        refuse_unused(arguments, ["--seed"], "a saved battle leaves nothing to draw, and its odds are exact")
    battles = opened_position(arguments)
    with blame(arguments.file):
        odds = ExactOdds.of(battles.system).tables(battles.memory)
    figures = {
        title: {name: {"chance": float(chance), "exact": str(chance)} for name, chance in chances.items()}
        for title, chances in odds.items()
    }
    rows = [
        [title * (place == 0), name, f"{float(chance):.2%}"]
        for title, chances in odds.items()
        for place, (name, chance) in enumerate(entry for entry in chances.items() if entry[1])
    ]
    show(arguments.json, figures, *battles.system.log_text(battles.memory), table(["", "outcome", "chance"], rows))
