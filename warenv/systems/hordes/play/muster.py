"""Starting a battle: the armies, the field, generalship and the Gem, and deployment."""

from warenv.engine.dice import Dice, below, new_dice, roll_dice, roll_die
from warenv.engine.jit import rule
from warenv.engine.records import scratch
from warenv.game.events import note
from warenv.game.geometry import as_seen, zigzag
from warenv.game.rosters.records import ABSENT, DRAWN, FIELD, MAX_SIDE, Contingent, Roster, draw_faction
from warenv.game.status import NOBODY, seed_stream
from warenv.systems.hordes.measures import MAX_ARMY, MAX_TYPES
from warenv.systems.hordes.play.board import home_of, put, put_near, take_off
from warenv.systems.hordes.play.legal import list_orders
from warenv.systems.hordes.play.sequence import open_bound
from warenv.systems.hordes.play.troops import is_general, type_of
from warenv.systems.hordes.play.victory import chief_of, update_strength
from warenv.systems.hordes.state import Arm, Arrival, Artefact, Battle, Element, EventKind, Place, Setup, Terrain

CHEAP, COSTLY_POINTS = 2, 12
"""Elements of more than 2 points may be at most half of an army; among its eight picks, that is 12 points."""

_ZONE, _SWORD, _ADVANTAGE, _ERROR = 6, 8, 17, 8
_new_picks = scratch(Contingent)


@rule
def _draw_picks(setup: Setup, side: int, roster: Roster, dice: Dice, picks: Contingent) -> None:
    costly = 0
    for place in range(MAX_SIDE):
        kind = setup.sides[side].kinds[place]
        while kind == DRAWN:
            kind, alike = roster.kinds[below(dice, roster.count)], 0
            for other in range(place):
                alike += picks.kinds[other] == kind
            cost = setup.types[kind].cost
            kind = DRAWN if alike >= setup.caps[kind] or (cost > CHEAP and costly + cost > COSTLY_POINTS) else kind
        picks.kinds[place] = kind
        costly += setup.types[kind].cost if kind != ABSENT and setup.types[kind].cost > CHEAP else 0


@rule
def _enrol(battle: Battle, side: int, command: int, kind: int) -> Element:
    one = battle.units[battle.side_start[side + 1]]
    one.index, one.kind, one.side, one.owner, one.command = battle.side_start[side + 1], kind, side, side, command
    one.label = one.character = one.aim = NOBODY
    one.allied = battle.commands[command].is_ally
    one.out, one.place, one.facing, one.x = True, Place.WAITING.value, 2 * side, DRAWN
    battle.side_start[side + 1] += 1
    return one


@rule
def _fill(battle: Battle, number: int, picks: Contingent, points: int, room: int) -> None:
    """Enrol the picks in turn, again and again, as far as the points go. A missing pick takes 2 points away."""
    side, costly, added = battle.commands[number].side, 0, True
    for place in range(MAX_SIDE):
        points -= CHEAP * (picks.kinds[place] == ABSENT and points > CHEAP)
    left = points
    while added:
        added = False
        for place in range(MAX_SIDE):
            cost = battle.types[picks.kinds[place]].cost if picks.kinds[place] != ABSENT else 1000
            if room > 0 and cost <= left and (cost <= CHEAP or 2 * (costly + cost) <= points):
                _enrol(battle, side, number, picks.kinds[place])
                left, costly, room, added = left - cost, costly + cost * (cost > CHEAP), room - 1, True


@rule
def _attach(battle: Battle, which: int, index: int) -> None:
    """Put a character in an element, if both are still free."""
    if battle.characters[which].element == NOBODY and battle.units[index].character == NOBODY:
        battle.characters[which].element, battle.units[index].character = index, which


@rule
def _dearest_leader(battle: Battle, first: int, end: int, for_champion: bool) -> int:
    found, best = first, -1
    for index in range(first, end):
        kind, has_room = type_of(battle, battle.units[index]), battle.units[index].character == NOBODY
        worth = kind.cost + 50 * (kind.arrival <= Arrival.HORDE) + 100 * kind.may_lead + 200 * (for_champion & has_room)
        found, best = (index, worth) if worth > best else (found, best)
    return found


@rule
def _appoint(battle: Battle, setup: Setup, number: int, first: int, end: int) -> None:
    """The general is the one named, or else the dearest that may lead. Champions join him only if no other has room."""
    command, leader = battle.commands[number], NOBODY
    for which in range(setup.character_count):
        enlisted, character = setup.characters[which], battle.characters[which]
        if enlisted.command == number:
            character.level, character.is_element, character.element = enlisted.level, enlisted.is_element, NOBODY
            leader = which if enlisted.is_general else leader
            if enlisted.place != NOBODY:
                _attach(battle, which, first + enlisted.place)
    named = command.general != NOBODY
    command.general = first + command.general if named else _dearest_leader(battle, first, end, leader != NOBODY)
    if leader != NOBODY:
        _attach(battle, leader, command.general)
    rider = battle.units[command.general].character
    if rider != NOBODY and setup.characters[rider].is_element:
        command.skill = setup.characters[rider].skill
    for which in range(setup.character_count):
        if setup.characters[which].command == number:
            for index in range(first, end):
                if index != command.general and type_of(battle, battle.units[index]).arrival <= Arrival.HORDE:
                    _attach(battle, which, index)
            _attach(battle, which, command.general)


@rule
def _raise_side(battle: Battle, setup: Setup, side: int) -> None:
    dice, picks, later = new_dice(), _new_picks(), 1
    _draw_picks(setup, side, draw_faction(battle, setup, side, dice), dice, picks)
    battle.side_start[side + 1] = battle.side_start[side]
    for number in range(setup.command_count):
        later += (setup.musters[number].count + 1) * (setup.musters[number].command.side == side)
    for number in range(setup.command_count):
        muster, first = setup.musters[number], battle.side_start[side + 1]
        if muster.command.side == side:
            battle.commands[number], later = muster.command, later - muster.count - 1
            for place in range(muster.count):
                listed = muster.elements[place]
                one = _enrol(battle, side, number, listed.kind)
                one.label, one.x, one.y, one.facing = listed.label, listed.x, listed.y, listed.facing
            room = MAX_ARMY - later - battle.side_start[side + 1] + battle.side_start[side]
            _fill(battle, number, picks, muster.points, room)
            _appoint(battle, setup, number, first, battle.side_start[side + 1])
    _enrol(battle, side, chief_of(battle, side).command, setup.stronghold)


@rule
def _may_be_cut_off(battle: Battle, one: Element) -> bool:
    return one.place == Place.WAITING and type_of(battle, one).arm != Arm.STRONGHOLD and not is_general(battle, one)


@rule
def _cut_off(battle: Battle, one: Element, by_gem: int) -> None:
    take_off(battle, one, Place.CUT_OFF)
    note(battle, EventKind.CUT_OFF, one.index, NOBODY, by_gem, 0, 0)


@rule
def generalship_for(total: int) -> int:
    """What a roll for generalship gives: 1 for a tactical advantage, -1 for an error, or 0."""
    return int(total >= _ADVANTAGE) - (total <= _ERROR)


@rule
def roll_generalship(battle: Battle) -> None:
    """A command nets its general's result, its chief's, and the enemy chief's advantage. Each net error is a pass."""
    for number in range(battle.command_count):
        command, face = battle.commands[number], roll_die(battle.dice, 20)
        skill = command.skill + _SWORD * ((command.artefacts >> Artefact.SWORD) & 1)
        note(battle, EventKind.GENERALSHIP, command.general, NOBODY, face, skill, 0)
        command.pips = generalship_for(face + skill)
    for one in battle.units[: battle.side_start[2]]:
        chief, enemy = chief_of(battle, one.side).command, chief_of(battle, 1 - one.side).command
        errors = max(battle.commands[enemy].pips, 0) - battle.commands[one.command].pips
        for _ in range(errors - battle.commands[chief].pips * (chief != one.command)):
            if _may_be_cut_off(battle, one) and roll_die(battle.dice, 6) == 1:
                _cut_off(battle, one, 0)
    for number in range(battle.command_count):
        battle.commands[number].pips = 0


@rule
def wield_gem(battle: Battle, victim: int) -> None:
    """The victim gives up its cheapest elements first, and those with champions last."""
    owed = roll_dice(battle.dice, 2, 6)
    while owed > 0:
        found, least = NOBODY, 1 << 30
        for one in battle.units[battle.side_start[victim] : battle.side_start[victim + 1]]:
            worth = type_of(battle, one).cost + 100 * (one.character != NOBODY)
            found, least = (one.index, worth) if worth < least and _may_be_cut_off(battle, one) else (found, least)
        if found == NOBODY:
            return
        _cut_off(battle, battle.units[found], 1)
        owed -= type_of(battle, battle.units[found]).cost


@rule
def _scatter(battle: Battle, count: int) -> None:
    """Scatter woods, rough ground and hills between the armies, in twins, so that both sides see the same field."""
    dice, depth = new_dice(), min(_ZONE, battle.width // 4)
    seed_stream(dice, battle, FIELD)
    for _ in range((count + 1) // 2):
        left, top = depth + below(dice, battle.width - 2 * depth), below(dice, battle.height)
        terrain = (Terrain.HILL.value, Terrain.ROUGH.value, Terrain.WOODS.value)[below(dice, 3)]
        across, down = 2 + below(dice, 2), 2 + below(dice, 3)
        for y in range(top, min(top + down, battle.height)):
            for x in range(left, min(left + across, battle.width - depth)):
                square, twin = y * battle.width + x, battle.width * battle.height - 1 - y * battle.width - x
                is_held = battle.occupants[square] or battle.occupants[twin]
                if not (battle.terrain[square] or battle.terrain[twin] or is_held):
                    battle.terrain[square] = battle.terrain[twin] = terrain


@rule
def _starts_on_field(battle: Battle, one: Element) -> bool:
    comes_later = type_of(battle, one).arrival > Arrival.HORDE and not is_general(battle, one)
    return one.place == Place.WAITING and not comes_later and battle.commands[one.command].present


@rule
def _deploy(battle: Battle, number: int, band: int, bands: int) -> None:
    """Deploy a command in a line at the front of its zone, its general in the middle. Any more form a second line."""
    side, general, file = battle.commands[number].side, battle.commands[number].general, 0
    front, length = max(min(_ZONE, battle.width // 4) - 1, 0), max(battle.height // bands - 1, 1)
    for step in range(-1, battle.side_start[2]):
        one = battle.units[general if step < 0 else step]
        if one.command == number and _starts_on_field(battle, one):
            row = (2 * band + 1) * battle.height // (2 * bands) + zigzag(file % length)
            x, y = as_seen(battle, front - file // length, row, side)
            file += 1
            if not put_near(battle, one, x, y):
                _cut_off(battle, one, 0)


@rule
def begin(battle: Battle, setup: Setup) -> None:
    battle.options, battle.width, battle.height = setup.options, setup.width, setup.height
    battle.command_count, battle.character_count = setup.command_count, setup.character_count
    for square in range(battle.width * battle.height):
        battle.terrain[square] = setup.terrain[square]
    for kind in range(MAX_TYPES):
        battle.types[kind] = setup.types[kind]
    for number in range(setup.command_count):
        battle.commands[number].side = setup.musters[number].command.side
    for side in range(2):
        _raise_side(battle, setup, side)
    battle.first_side = below(battle.dice, 2) if setup.defender == NOBODY else setup.defender
    if battle.options.generalship:
        roll_generalship(battle)
    for number in range(battle.command_count):
        if (battle.commands[number].artefacts >> Artefact.GEM) & 1:
            wield_gem(battle, 1 - battle.commands[number].side)
    for one in battle.units[: battle.side_start[2]]:
        if one.x != DRAWN and one.place == Place.WAITING:
            put(battle, one, one.x, one.y)
        one.x = max(one.x, 0)
    _scatter(battle, setup.features)
    for side in range(2):
        x, y = home_of(battle, side)
        put_near(battle, battle.units[battle.side_start[side + 1] - 1], x, y)
        bands = band = 0
        for number in range(battle.command_count):
            bands += battle.commands[number].side == side and battle.commands[number].present
        for number in range(battle.command_count):
            if battle.commands[number].side == side and battle.commands[number].present:
                _deploy(battle, number, band, bands)
                band += 1
    update_strength(battle)
    open_bound(battle)
    list_orders(battle)
