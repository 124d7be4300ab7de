"""`warenv advise`."""

import dataclasses
import math
from argparse import Namespace
from collections.abc import Iterator

from warenv.agents.lookup import general_for
from warenv.cli.inputs import general_in_character, names_saved_battle, opened_position
from warenv.cli.terminal import show
from warenv.core.files import blame
from warenv.evaluation.advice import Advice, advise
from warenv.game.saved_battles import reseed


def _chance_lines(advice: Advice) -> Iterator[str]:
    played = advice.playouts
    if finished := played.wins + played.draws + played.losses:
        low, high = math.floor(100 * advice.low), math.ceil(100 * advice.high)
        yield f"Its side's chance of winning is {advice.win_chance:.0%} (95% interval: {low}% to {high}%)."
        counts = f"{played.wins} won, {played.draws} drawn (each counts as half) and {played.losses} lost"
        generals = " and ".join(f"{general} as {side}" for side, general in played.generals.items())
        yield f"Playouts: {finished}, with {generals}; {counts}. {played.caveat}".strip()
    if played.unfinished and finished:
        yield f"Another {played.unfinished} did not end in time; --playouts N waits for N of them."
    elif played.unfinished:
        yield "Its side's chance of winning is unknown (0% to 100%): no playout ended in time."
        yield "--playouts N waits for N of them."


def _lines(advice: Advice) -> Iterator[str]:
    yield f"{advice.title}."
    yield from _chance_lines(advice)
    for number, order in enumerate(advice.orders, 1):
        yield f"\n{number}. {order.text}"
        if order.depends_on:
            rolls = " or ".join("this order" if one == number else f"order {one}" for one in order.depends_on)
            yield f"   Depends on a roll in {rolls}, and stands {order.holds:.0%} of the time."
            yield f"   If not: {order.otherwise}"
        yield from (f"   Or: {text}" for text in order.alternatives)


def run(arguments: Namespace) -> None:
    battles = opened_position(arguments)
    general = general_in_character(general_for(battles.system, arguments.general), arguments)
    if "--seed" in arguments.given and names_saved_battle(arguments):
        reseed(battles.memory, arguments.seed)
    with blame(arguments.file):
        advice = advise(battles, general, arguments.playouts, arguments.threads)
    show(arguments.json, dataclasses.asdict(advice), *_lines(advice))
