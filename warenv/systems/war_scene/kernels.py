"""The entry points that start battles and give orders."""

from warenv.engine.jit import rule
from warenv.game.kernels import Kernels
from warenv.systems.war_scene.planes import Cell
from warenv.systems.war_scene.play.muster import muster_battle
from warenv.systems.war_scene.play.orders import give_order
from warenv.systems.war_scene.play.victory import ending_of
from warenv.systems.war_scene.setup import Setup
from warenv.systems.war_scene.state import Battle
from warenv.systems.war_scene.tactics.ratings import rate_units


@rule
def raise_armies(battle: Battle, setup: Setup) -> None:
    """Fill a battle, which a PASS then starts. Playing on here would compile all the rules into two kernels."""
    battle.steps = -1
    muster_battle(battle, setup)
    rate_units(battle)


KERNELS = Kernels(Battle, Setup, Cell, raise_armies, give_order, None, ending_of)
take_step = KERNELS.take_step
