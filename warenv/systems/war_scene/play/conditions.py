"""What is true of a unit just now: its conditions, and the bonuses that follow from them."""

from warenv.engine.dice import Roll, roll, roll_d20
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.status import NOBODY
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.board import has_cover, occupant_beside, square_at
from warenv.systems.war_scene.rulebook import TrapEffect
from warenv.systems.war_scene.state import Battalion, Battle, Place, Role, TrapState, Unit


@rule
def after_rounds(battle: Battle, rounds: int) -> int:
    """The clock at the start of the current battalion's turn, that many rounds from now."""
    return battle.clock + rounds * battle.battalion_count


@rule
def roll_duration(battle: Battle, unit: Unit, rounds: Roll) -> int:
    """The clock at which something that the unit begins now will end."""
    count = roll(battle.dice, rounds)
    if rounds.count > 0:
        note(battle, EventKind.LASTS, unit.index, NOBODY, min(count, 30_000), 0, 0)
    return after_rounds(battle, count)


@rule
def members_end(battalion: Battalion) -> int:
    """The end of a battalion's units, counting its commander."""
    return max(battalion.end, battalion.commander + 1)


@rule
def is_standing(unit: Unit) -> bool:
    """Whether these are troops that are still in the fight."""
    return unit.role == Role.TROOPS and unit.place == Place.FIELD and not unit.routing


@rule
def is_helpless(battle: Battle, unit: Unit) -> bool:
    return unit.caught or unit.stunned_until > battle.clock


@rule
def is_able(battle: Battle, unit: Unit) -> bool:
    return unit.place <= Place.DUELLING and not unit.routing and not is_helpless(battle, unit)


@rule
def body_of(battle: Battle, unit: Unit) -> Unit:
    """The piece that carries a unit about the map: a commander's host, or else the unit itself."""
    return battle.units[unit.host if unit.place == Place.HOSTED else unit.index]


@rule
def is_hidden(battle: Battle, unit: Unit) -> bool:
    return body_of(battle, unit).hidden_until > battle.clock


@rule
def is_under(battle: Battle, x: int, y: int, effect: int) -> bool:
    """Whether a sprung trap with this lasting effect covers the square."""
    number = square_at(battle, x, y).trap
    if number == 0:
        return False
    trap = battle.traps[number]
    return trap.state == TrapState.ACTIVE and battle.works.trap_types[trap.kind].effect == effect


@rule
def is_blinded(battle: Battle, unit: Unit, x: int, y: int) -> bool:
    return is_under(battle, x, y, TrapEffect.DARKNESS) and not unit.stats.darkvision and unit.place != Place.DUELLING


@rule
def is_engaged(battle: Battle, side: int, x: int, y: int) -> bool:
    """Whether an enemy that can fight stands next to the square."""
    for direction in range(8):
        index = occupant_beside(battle, x, y, direction, 0)
        if index != NOBODY and battle.units[index].side == 1 - side and is_able(battle, battle.units[index]):
            return True
    return False


@rule
def speed_of(battle: Battle, unit: Unit) -> int:
    speed = unit.stats.speed + unit.stats.momentum * unit.rolling
    return speed * unit.stats.special.speed_factor if unit.raging_until > battle.clock else speed


@rule
def granted_bonus(battle: Battle, unit: Unit) -> int:
    """What a blessing and a bond add to AC, attack and damage."""
    return unit.blessing * (unit.blessed_until > battle.clock) + unit.bond * (unit.bonded_until > battle.clock)


@rule
def attack_bonus(battle: Battle, unit: Unit) -> int:
    """All that is added to attack and damage. A commander's buff serves one unit a turn."""
    bonus = granted_bonus(battle, unit)
    if unit.commander != NOBODY:
        battalion = battle.battalions[unit.battalion]
        if battalion.buffed_at != battle.clock or battalion.buffed_unit == unit.index:
            bonus += battalion.buff
    return bonus


@rule
def armour_class(battle: Battle, unit: Unit) -> int:
    ac = unit.stats.ac + granted_bonus(battle, unit)
    if unit.commander != NOBODY:
        ac += battle.battalions[unit.battalion].buff
    if unit.role != Role.BLOCKADE and unit.place != Place.DUELLING and has_cover(battle, unit.x, unit.y):
        ac += battle.works.cover
    return ac


@rule
def resists(battle: Battle, unit: Unit, physical: bool) -> bool:
    return physical and unit.raging_until > battle.clock and unit.stats.special.resistance


@rule
def check(battle: Battle, unit: Unit, bonus: int, dc: int, edge: int) -> bool:
    """Roll a d20 against a DC. Unlike an attack, a check has no automatic results."""
    face = roll_d20(battle.dice, edge)
    passed = face + bonus >= dc
    note(battle, EventKind.PASSED if passed else EventKind.FAILED, unit.index, NOBODY, face, bonus, dc)
    return passed


@rule
def ability_edge(battle: Battle, unit: Unit) -> int:
    return -1 if is_blinded(battle, unit, unit.x, unit.y) else 0
