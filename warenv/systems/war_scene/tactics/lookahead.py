"""Determinization: taking what the side to act may not know out of a copy of a battle."""

from warenv.engine.jit import kernel
from warenv.engine.records import Bytes, Ints
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.state import TrapState, battle_at


@kernel
def forget_secrets(memory: Bytes, rows: Ints, averaged: bool) -> None:
    """The attacker's copy has none of the traps that it has not found."""
    for row in rows:
        battle = battle_at(memory, row)
        battle.averaged = averaged
        for number in range(1, battle.trap_count + 1):
            trap = battle.traps[number]
            if trap.state == TrapState.SECRET and battle.side != battle.defender:
                trap.state, square_at(battle, trap.x, trap.y).trap = TrapState.SPENT, 0
