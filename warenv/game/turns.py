"""What a plug-in's rules call to hand play on, and the kernels that check that they have done so."""

from collections.abc import Callable
from typing import Any

from warenv.core.errors import InputError
from warenv.engine.jit import rule
from warenv.engine.records import Record
from warenv.game import kernels
from warenv.game.endings import NO_WINNER
from warenv.game.status import MAX_LEGAL_ORDERS, PASS, BaseSetup, Result, Status, offer


@rule
def allow(battle: Status, action: int) -> None:
    """List a legal order that generals may give. Any that give the battle up come after these, through `offer`."""
    if battle.order_count >= MAX_LEGAL_ORDERS:
        raise InputError("the rule system lists more than MAX_LEGAL_ORDERS orders at once")
    offer(battle, action)
    battle.playable_count = battle.order_count


@rule
def ask(battle: Status, side: int, agent: int, actor: int) -> None:
    """Wait for an agent's order for one piece, or for NOBODY in particular. So far only PASS is legal."""
    battle.side, battle.agent, battle.actor, battle.order_count = side, agent, actor, 0
    allow(battle, PASS)


@rule
def finish(battle: Status, winner: int) -> None:
    """End the battle with a win for a side, or with NO_WINNER in a draw."""
    battle.result = Result.DRAW.value if winner == NO_WINNER else Result.RED_WINS.value + winner


@rule
def _check_waiting(battle: Status) -> None:
    if battle.playable_count < 1:
        raise InputError("the rule system lists no legal order; its rules must end with a call to `ask` or `finish`")
    if battle.round > battle.round_limit:
        raise InputError("the rule system plays on past the round limit; its rules must call `finish` by then")


class Kernels(kernels.Kernels):
    """Kernels that raise `InputError` for rules that would otherwise leave every tool waiting for ever."""

    def __init__(
        self,
        battle: type[Status],
        setup: type[BaseSetup],
        cell: type[Record],
        begin: Callable[[Any, Any], None],
        give_order: Callable[[Any, int], None],
        *others: Any,
        **named: Any,
    ) -> None:
        @rule
        def checked_begin(battle: Status, setup: BaseSetup) -> None:
            begin(battle, setup)
            if battle.result:
                raise InputError("the rule system ends a battle before its first order")
            _check_waiting(battle)

        @rule
        def checked_order(battle: Status, action: int) -> None:
            battle.order_count = battle.playable_count = 0
            give_order(battle, action)
            if not battle.result:
                _check_waiting(battle)

        super().__init__(battle, setup, cell, checked_begin, checked_order, *others, **named)
