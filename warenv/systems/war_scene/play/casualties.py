"""Taking damage, breaking and fleeing, and what becomes of a commander whose unit is gone."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.board import lift, put, square_at
from warenv.systems.war_scene.play.conditions import check, is_standing, members_end, resists
from warenv.systems.war_scene.state import Battalion, Battle, Place, Role, Unit


@rule
def breaking_point(battle: Battle, unit: Unit) -> int:
    """The hit points at or below which a unit is out of the fight."""
    return unit.stats.hp * battle.options.flee_percent // 100 if unit.role == Role.TROOPS else 0


@rule
def detach(battle: Battle, commander: Unit) -> None:
    """Take a commander out of his host or off his own square."""
    if commander.place == Place.HOSTED:
        battle.units[commander.host].commander = NOBODY
    lift(battle, commander)


@rule
def strand(battle: Battle, commander: Unit) -> None:
    """Leave a commander alone on the square that his host has just left."""
    detach(battle, commander)
    put(battle, commander, commander.x, commander.y)


@rule
def remove(battle: Battle, unit: Unit, fate: int) -> None:
    detach(battle, unit)
    battle.duellists -= unit.place == Place.DUELLING
    unit.place = fate
    note(battle, EventKind.FLED if fate == Place.FLED else EventKind.DESTROYED, unit.index, NOBODY, 0, 0, 0)
    if unit.role == Role.BLOCKADE:
        square_at(battle, unit.x, unit.y).terrain = unit.kind
    elif unit.commander != NOBODY:
        strand(battle, battle.units[unit.commander])


@rule
def break_unit(battle: Battle, unit: Unit) -> None:
    if battle.options.run_to_edge:
        unit.routing = True
    else:
        remove(battle, unit, Place.FLED)


@rule
def withdraw(battle: Battle, battalion: Battalion) -> None:
    """Take a whole battalion off the field, with its commander."""
    battalion.hp = 0
    for index in range(battalion.first, members_end(battalion)):
        if battle.units[index].place <= Place.DUELLING:
            remove(battle, battle.units[index], Place.FLED)


@rule
def count_heads(battle: Battle, battalion: Battalion) -> None:
    """Bring a battalion's strength, and its side's, up to date. Too weak a battalion leaves."""
    battalion.hp = 0
    for index in range(battalion.first, battalion.end):
        if is_standing(battle.units[index]):
            battalion.hp += battle.units[index].hp
    if 100 * battalion.hp <= battalion.starting_hp * battle.options.battalion_flee_percent:
        withdraw(battle, battalion)
    hp, starting_hp = side_hp(battle, battalion.side)
    battle.strength[battalion.side] = hp / starting_hp


@rule
def side_hp(battle: Battle, side: int) -> tuple[int, int]:
    """The hit points that a side's troops have, and had at the start."""
    hp = starting_hp = 0
    for number in range(battle.battalion_count):
        battalion = battle.battalions[number]
        if battalion.side == side:
            hp += battalion.hp
            starting_hp += battalion.starting_hp
    return hp, starting_hp


@rule
def shake_morale(battle: Battle, battalion: Battalion) -> None:
    for index in range(battalion.first, battalion.end):
        unit = battle.units[index]
        if is_standing(unit) and not check(battle, unit, 0, battle.options.morale_shock_dc, 0):
            break_unit(battle, unit)


@rule
def lose_hp(battle: Battle, unit: Unit, damage: int) -> None:
    unit.hp = max(unit.hp - damage, 0)
    note(battle, EventKind.DAMAGE, unit.index, NOBODY, 0, damage, unit.hp)
    if unit.hp == 0:
        remove(battle, unit, Place.DESTROYED)
        if unit.role == Role.COMMANDER and battle.options.morale_shock_dc > 0:
            shake_morale(battle, battle.battalions[unit.battalion])
    elif unit.hp <= breaking_point(battle, unit):
        break_unit(battle, unit)


@rule
def wound(battle: Battle, unit: Unit, damage: int, physical: bool) -> None:
    """Deal damage. What the unit cannot absorb goes on to its commander."""
    if resists(battle, unit, physical):
        damage //= 2
    if damage <= 0 or unit.place > Place.DUELLING:
        return
    commander, overflow = unit.commander, damage - unit.hp
    lose_hp(battle, unit, damage)
    if commander != NOBODY and overflow > 0:
        lose_hp(battle, battle.units[commander], overflow)
    if unit.role != Role.BLOCKADE:
        count_heads(battle, battle.battalions[unit.battalion])
