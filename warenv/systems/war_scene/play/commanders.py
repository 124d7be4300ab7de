"""A commander's place: joining a unit, and changing to another."""

from warenv.engine.jit import rule
from warenv.game.geometry import apart
from warenv.systems.war_scene.play.casualties import detach
from warenv.systems.war_scene.play.conditions import is_standing
from warenv.systems.war_scene.refusals import Refusal
from warenv.systems.war_scene.state import Battle, Phase, Place, Role, Unit


@rule
def transfer_refusal(battle: Battle, commander: Unit, unit: Unit) -> int:
    """Why a commander cannot go to this unit of his battalion. Before the battle he can go any distance."""
    if commander.role != Role.COMMANDER:
        return Refusal.NO_SUCH_ABILITY
    if not is_standing(unit) or unit.commander == commander.index:
        return Refusal.WRONG_TARGET
    if battle.phase != Phase.HOST and apart(commander, unit) > battle.options.transfer_factor * commander.stats.speed:
        return Refusal.OUT_OF_RANGE
    return Refusal.NONE


@rule
def embed(battle: Battle, commander: Unit, unit: Unit) -> None:
    detach(battle, commander)
    commander.place, commander.host, commander.x, commander.y = Place.HOSTED, unit.index, unit.x, unit.y
    unit.commander = commander.index
