"""A battle as a scene to draw."""

from warenv.core.squares import square_name
from warenv.game.drawing import Scene, Token, sign_of, title_for
from warenv.game.status import NOBODY
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.play.conditions import armour_class
from warenv.systems.war_scene.play.traps import is_known, type_of
from warenv.systems.war_scene.rulebook import TrapEffect
from warenv.systems.war_scene.state import Battle, Place, Role, Terrain, TrapState, Unit
from warenv.systems.war_scene.words import Words

_GROUND = {
    Terrain.IMPASSABLE: "impassable",
    Terrain.BLOCKADE: "open",
    Terrain.OPEN: "open",
    Terrain.DIFFICULT: "difficult",
}
_USUAL_HP_PER_DIE = 10
_TIMED = ("stunned", "afraid", "hidden", "focused", "raging", "blessed", "bonded")


def draw(words: Words, side: int | None) -> Scene:
    battle = words.battle
    ground = [
        [_GROUND[Terrain(square_at(battle, x, y).terrain)] for x in range(battle.width)] for y in range(battle.height)
    ]
    for place in range(battle.objective_count):
        ground[battle.objectives[place].y][battle.objectives[place].x] = "objective"
    notes = []
    for number in range(1, battle.trap_count + 1):
        trap = battle.traps[number]
        if is_known(battle, trap, 1 - battle.defender if side is None else side):
            burning = trap.state == TrapState.ACTIVE and type_of(battle, trap).effect == TrapEffect.FIRE
            ground[trap.y][trap.x] = "fire" if burning else "trap"
            notes.append(f"{words.trap(trap.kind)} at {square_name(trap.x, trap.y)}")
    units = [battle.units[index] for index in range(battle.unit_count)]
    notes += [
        f"{words.piece(unit.index)} is duelling: {_left(battle, unit)}"
        for unit in units
        if unit.place == Place.DUELLING
    ]
    tokens = [_token(words, unit) for unit in units if unit.place == Place.FIELD]
    acting = f"{words.agents[battle.agent]} ({words.faction(battle.agent)})"
    return Scene(title_for(battle, battle.round_limit, acting), ground, tokens, notes)


def _left(battle: Battle, unit: Unit) -> str:
    return f"{unit.hp} HP" + f", {unit.wind.dice}/{unit.wind.most} hit dice" * battle.options.stamina_duels


def conditions_of(battle: Battle, unit: Unit) -> list[str]:
    lasting = [name for name in ("caught", "routing") if getattr(unit, name)]
    return lasting + [name for name in _TIMED if getattr(unit, f"{name}_until") > battle.clock]


def _pieces(words: Words, unit: Unit) -> list[str]:
    """How many engines a unit of artillery has left."""
    if unit.role != Role.TROOPS or (each := words.troop_table(unit).hp_per_die) <= _USUAL_HP_PER_DIE:
        return []
    count = -(-unit.hp // each)
    return [f"{count} piece{'s' * (count != 1)}"]


def _token(words: Words, unit: Unit) -> Token:
    battle = words.battle
    details = [f"{unit.hp}/{unit.stats.hp} HP", f"AC {armour_class(battle, unit)}", *_pieces(words, unit)]
    details += (conditions := conditions_of(battle, unit))
    is_work = unit.role == Role.BLOCKADE
    if unit.commander != NOBODY:
        details.append(f"commander {battle.units[unit.commander].hp} HP")
    return Token(
        key=unit.index,
        x=unit.x,
        y=unit.y,
        side=None if is_work else unit.side,
        sign=sign_of(words.unit_type(unit)),
        caption=f"{words.placed(unit.index)}: {', '.join(details)}",
        health=unit.hp / unit.stats.hp,
        starred=unit.commander != NOBODY or unit.role == Role.COMMANDER,
        active=not battle.result and battle.actor != NOBODY and battle.actor in (unit.index, unit.commander),
        colour=None if is_work else battle.battalions[unit.battalion].faction,
        badge="" if is_work or battle.battalion_count == 2 else words.agents[unit.battalion].partition("_")[2],
        troubled=bool(conditions),
    )
