"""`warenv advise`."""

import dataclasses
from argparse import Namespace
from collections.abc import Iterator

from warenv.agents.advice import Advice, advise
from warenv.cli.terminal import general_in_character, show
from warenv.core.battles import Battles
from warenv.core.errors import InputError
from warenv.core.files import blame, locate
from warenv.core.saved_battles import is_saved_battle, read_battle
from warenv.systems.catalogue import built_in_scenarios, load_system, saved_system


def _position(arguments: Namespace) -> Battles:
    if not is_saved_battle(path := locate("scenario or saved battle", arguments.file, built_in_scenarios())):
        battles = Battles(load_system(arguments.file, arguments.rules), 1)
        battles.start(battles.rows, arguments.seed, 0)
        return battles
    if arguments.rules:
        raise InputError(f"--rules: {path} is a saved battle, which has its own rules")
    saved = read_battle(path)
    battles = Battles(saved_system(saved), 1)
    battles.memory[:] = saved.restore(battles.system)
    return battles


def _lines(advice: Advice) -> Iterator[str]:
    yield f"{advice.title}. Its side's chance of winning is about {min(max(advice.win_chance, 0.01), 0.99):.0%}."
    for number, order in enumerate(advice.orders, 1):
        yield f"\n{number}. {order.text}"
        if order.depends_on:
            rolls = ", ".join("this one" if one == number else str(one) for one in order.depends_on)
            yield f"   Depends on a roll (in order {rolls}), and stands {order.holds:.0%} of the time."
            yield f"   If not: {order.otherwise}"
        yield from (f"   Or: {text}" for text in order.alternatives)


def run(arguments: Namespace) -> None:
    general, battles = general_in_character(arguments), _position(arguments)
    with blame(arguments.file):
        advice = advise(battles, general)
    show(arguments.json, dataclasses.asdict(advice), *_lines(advice))
