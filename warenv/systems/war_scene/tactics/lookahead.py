"""A copy of a battle as the side to act may imagine it, for looking ahead."""

from warenv.engine.dice import seed_dice
from warenv.engine.jit import kernel
from warenv.engine.records import Bytes, Ints
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.state import TrapState, battle_at

_STREAM = 2**30


@kernel
def imagine_battles(memory: Bytes, rows: Ints, trial: int, steady: bool) -> None:
    """The attacker imagines a field without the traps that it has not found."""
    for row in rows:
        battle = battle_at(memory, row)
        seed_dice(battle.dice, battle.seed ^ (battle.clock << 32), battle.number, _STREAM + trial)
        battle.imagined = steady
        for number in range(1, battle.trap_count + 1):
            trap = battle.traps[number]
            if trap.state == TrapState.SECRET and battle.side != battle.defender:
                trap.state, square_at(battle, trap.x, trap.y).trap = TrapState.SPENT, 0
