"""`warenv advise`."""

import dataclasses
from argparse import Namespace
from collections.abc import Iterator

from warenv.agents.advice import Advice, advise
from warenv.cli.inputs import general_in_character, opened_position
from warenv.cli.terminal import show
from warenv.core.files import blame


def _lines(advice: Advice) -> Iterator[str]:
    yield f"{advice.title}. Its side's chance of winning is about {min(max(advice.win_chance, 0.01), 0.99):.0%}."
    for number, order in enumerate(advice.orders, 1):
        yield f"\n{number}. {order.text}"
        if order.depends_on:
            rolls = " or ".join("this order" if one == number else f"order {one}" for one in order.depends_on)
            yield f"   Depends on a roll in {rolls}, and stands {order.holds:.0%} of the time."
            yield f"   If not: {order.otherwise}"
        yield from (f"   Or: {text}" for text in order.alternatives)


def run(arguments: Namespace) -> None:
    general, battles = general_in_character(arguments), opened_position(arguments)
    with blame(arguments.file):
        advice = advise(battles, general)
    show(arguments.json, dataclasses.asdict(advice), *_lines(advice))
