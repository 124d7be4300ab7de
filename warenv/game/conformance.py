"""Checks on a rule system from another package, so that its author gets a message and not a traceback."""

import inspect
from typing import Any

import numpy as np

from warenv.core.errors import InputError
from warenv.game.battles import Battles
from warenv.game.features import Features
from warenv.game.forms import form_of
from warenv.game.parts import SystemPart
from warenv.game.saving import Saving
from warenv.game.status import PASS, TO_ACT, draw_random_orders
from warenv.game.system import System

_BATTLES, _MOST_ORDERS = 20, 100_000
_DECLARED = {System: ("scenario_schema", "rules_schema", "kernels"), Features: ("loop",), Saving: ("event_kinds",)}


def check_declarations(system: type[System]) -> None:
    """Raise `InputError` if the class or one of its parts is incomplete. Nothing is compiled."""
    _check_class(system, System)
    for part in system.parts:
        _check_class(part, SystemPart)
    if Features.is_in(system):
        Features.of(system)
    if Saving.is_in(system):
        try:
            form_of(system.kernels.battle, without=tuple(Saving.class_in(system).extras))
        except TypeError as error:
            raise InputError(str(error)) from None


def _check_class(found: Any, base: type) -> None:
    if not (inspect.isclass(found) and issubclass(found, base)):
        raise InputError(f"{found!r} should be a subclass of {base.__name__}")
    needed = [name for kind, names in _DECLARED.items() if issubclass(found, kind) for name in names]
    lacking = [name for name in needed if not hasattr(found, name)] + sorted(getattr(found, "__abstractmethods__", ()))
    if lacking:
        raise InputError(f"{found.__name__} does not define {', '.join(lacking)}")


def check_random_play(system: System) -> None:
    """Play some battles at random, and raise `InputError` at the first position that breaks the core interface."""
    system = system.varied(keep_log=True)
    grid, actions = np.zeros(system.grid_shape, np.uint8), np.zeros(1, np.int64)
    for number in range(_BATTLES):
        battles = Battles.one(system, 0, number)
        while not battles.first.result:
            if fault := _fault_in(battles):
                raise InputError(f"after {battles.first.steps} random orders in battle {number}, {fault}")
            system.observe(battles.memory, battles.rows, TO_ACT, grid)
            draw_random_orders(battles.memory, battles.rows, actions)
            system.card(battles.memory, int(actions[0]))
            system.apply(battles.memory, battles.rows, actions)
            system.log_text(battles.memory)


def _fault_in(battles: Battles) -> str | None:
    system, status = battles.system, battles.first
    orders = status.orders[: status.order_count]
    if PASS not in orders or len(set(orders)) < len(orders):
        return f"the legal orders are {orders}; they should include PASS, and none twice"
    if not 0 <= min(orders) <= max(orders) < system.action_count:
        return f"the legal orders are {orders}, but the Shape has only {system.action_count} actions"
    if (status.agent, status.side) not in enumerate(system.sides):
        return f"agent {status.agent} of side {status.side} is asked, but the Shape's sides are {system.sides}"
    return "it is still not over; every order should use up something finite" if status.steps > _MOST_ORDERS else None
