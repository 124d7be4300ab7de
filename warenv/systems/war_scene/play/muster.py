"""Starting a battle: raising the battalions and standing them on the field."""

from warenv.engine.dice import Dice, below, new_dice
from warenv.engine.jit import rule
from warenv.engine.records import scratch
from warenv.game.geometry import as_seen, zigzag
from warenv.game.status import NOBODY, seed_stream
from warenv.systems.war_scene.play.armies import draw_army
from warenv.systems.war_scene.play.board import put, put_anywhere_near, put_near
from warenv.systems.war_scene.play.commanders import embed
from warenv.systems.war_scene.play.landscape import lay_map, scatter
from warenv.systems.war_scene.play.preparation import enrol
from warenv.systems.war_scene.play.situation import stand_works, take_up
from warenv.systems.war_scene.rulebook import MELEE, RANGED, Army, UnitType
from warenv.systems.war_scene.setup import DRAWN, Muster, Setup
from warenv.systems.war_scene.state import Battle, Phase, Place, Role, Terrain, Unit

# A battle's streams of dice. Keeping them apart lets two battles share a field or an army and differ in the rest.
_FIELD, _LINE, _ARMIES = range(1, 4)

_new_army = scratch(Army)


@rule
def enlarge(unit: Unit, kind: UnitType, extra_hp: int) -> None:
    unit.stats.hp += extra_hp
    for which in range(2):
        unit.stats.weapons[which].damage.count += extra_hp // kind.hp_per_die


@rule
def _raise_battalion(battle: Battle, setup: Setup, number: int, dice: Dice) -> None:
    muster, battalion = setup.battalions[number], battle.battalions[number]
    seed_stream(dice, battle, _ARMIES + muster.draw)
    drawn_faction = below(dice, setup.rules.faction_count)
    battalion.side, battalion.faction = muster.side, drawn_faction if muster.faction == DRAWN else muster.faction
    faction = setup.rules.factions[battalion.faction]
    battalion.initiative_bonus, battalion.traps, battalion.feature = faction.initiative, faction.traps, faction.feature
    battalion.initiative, army = muster.initiative, muster.army
    if army.kinds[0] == DRAWN:
        army = _new_army()
        army.count = muster.army.count
        draw_army(dice, setup.rules, faction, army)

    battalion.first, battalion.commander = battle.unit_count, NOBODY
    for place in range(army.count):
        unit = enrol(battle, Role.TROOPS, muster.side, number)
        unit.kind = army.kinds[place]
        unit.stats = setup.rules.unit_types[unit.kind].stats
        unit.stats.darkvision |= faction.darkvision
        enlarge(unit, setup.rules.unit_types[unit.kind], setup.extra_hp)
        unit.hp = unit.stats.hp
        battalion.hp += unit.hp
        unit.fixed = muster.at[place].x != DRAWN
        if unit.fixed:
            put(battle, unit, muster.at[place].x, muster.at[place].y)
    battalion.end, battalion.starting_hp = battle.unit_count, battalion.hp
    if muster.has_commander:
        commander = enrol(battle, Role.COMMANDER, muster.side, number)
        commander.stats, commander.hp, commander.fixed = muster.commander, muster.commander.hp, muster.host != DRAWN
        commander.wind.most = commander.stats.hit_dice
        commander.stats.darkvision |= faction.darkvision
        commander.place = Place.FLED  # off the field until he is given a host
        battalion.commander, battalion.buff = commander.index, muster.buff
    battle.side_start[muster.side + 1] = battle.unit_count


@rule
def _form_line(battle: Battle, muster: Muster, number: int, centre: int) -> None:
    """Deploy a battalion around row `centre` of its side's view: close combat in front, shooters behind."""
    battalion, zone = battle.battalions[number], battle.zones[muster.side]
    front = zone.right - zone.left - 1
    fighters = shooters = 0
    for index in range(battalion.first, battalion.end):
        unit = battle.units[index]
        if not unit.fixed:
            shoots = unit.stats.weapons[RANGED].long_reach > 0 and unit.stats.weapons[MELEE].long_reach == 0
            file = shooters if shoots else fighters
            shooters, fighters = shooters + shoots, fighters + (not shoots)
            row = min(max(centre - zigzag(file), 0), battle.height - 1)
            x, y = as_seen(battle, max(front - shoots, 0), row, muster.side)
            if not put_near(battle, unit, x, y, zone):
                put_anywhere_near(battle, unit, x, y)
    if muster.has_commander:
        embed(battle, battle.units[battalion.commander], battle.units[battalion.first + max(muster.host, 0)])


@rule
def _deploy_side(battle: Battle, setup: Setup, first: int, end: int, dice: Dice) -> None:
    """Each battalion gets a band of rows. On generated terrain its place in the band varies, alike for both sides."""
    seed_stream(dice, battle, _LINE)
    band = battle.height // (end - first)
    varied = setup.difficult_squares + setup.impassable_squares > 0
    for number in range(first, end):
        centre = (2 * (number - first) + 1) * battle.height // (2 * (end - first))
        shift = below(dice, band // 2 + 1) - band // 4 if varied else 0
        _form_line(battle, setup.battalions[number], number, centre + shift)


@rule
def muster_battle(battle: Battle, setup: Setup) -> None:
    """Fill a cleared battle, whose seed is set. A PASS then leads to its first question."""
    battle.width, battle.height, battle.origin = setup.width, setup.height, setup.origin
    battle.defender, battle.prep_left, battle.defended_half = setup.defender, setup.prep_left, setup.defended_half
    battle.first_round, battle.first_turn = setup.first_round, setup.first_turn
    battle.last_blood_round = setup.first_round - 1
    battle.options, battle.works = setup.rules.options, setup.rules.works
    battle.battalion_count, battle.objective_count = setup.battalion_count, setup.objective_count
    for side in range(2):
        battle.zones[side] = setup.zones[side]
        battle.strength[side] = 1.0
    for place in range(setup.objective_count):
        battle.objectives[place] = setup.objectives[place]
    lay_map(battle, setup)

    dice = new_dice()
    reds = 0
    for number in range(setup.battalion_count):
        _raise_battalion(battle, setup, number, dice)
        reds += setup.battalions[number].side == 0
    stand_works(battle, setup)
    _deploy_side(battle, setup, 0, reds, dice)
    _deploy_side(battle, setup, reds, setup.battalion_count, dice)
    seed_stream(dice, battle, _FIELD)
    scatter(battle, dice, Terrain.IMPASSABLE, setup.impassable_squares)
    scatter(battle, dice, Terrain.DIFFICULT, setup.difficult_squares)
    for number in range(setup.battalion_count if setup.has_wounds else 0):
        take_up(battle, setup, number)

    first_to_deploy = below(dice, 2) if setup.defender == NOBODY else setup.defender
    battle.deploys_first = first_to_deploy if setup.deploy else NOBODY
    battle.phase, battle.agent, battle.active = Phase.PREPARE, NOBODY, NOBODY
