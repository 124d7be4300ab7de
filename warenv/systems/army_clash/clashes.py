"""The dice of a clash: the Aces' duel, the pools, and their comparison."""

from typing import Annotated

from warenv.engine.dice import roll_die
from warenv.engine.jit import rule
from warenv.engine.records import Array, Record, record, scratch
from warenv.game.events import note_more
from warenv.game.rosters.records import ATTACKS, MAX_SIDE, count_use
from warenv.game.status import NOBODY
from warenv.systems.army_clash.armies import clash_quality, faces_of, stepped, tactic_timed
from warenv.systems.army_clash.state import D4, D12, MAX_EXPLOSIONS, MAX_SIZE, Army, Battle, EventKind, Timing


@record
class Die(Record):
    rank: int  # by result, and then by morale
    result: int
    owner: int
    is_explosion: bool


@record
class Pool(Record):
    """A side's dice, the highest first."""

    count: int
    dice: Annotated[Array[Die], MAX_SIDE * MAX_SIZE * (1 + MAX_EXPLOSIONS)]


new_pool = scratch(Pool)


@rule
def leader_of(battle: Battle, side: int) -> int:
    """The army in the clash whose Ace has the highest level, or NOBODY."""
    found = NOBODY
    for army in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        if army.in_clash and (found == NOBODY or army.stats.level > battle.units[found].stats.level):
            found = army.index
    return found


@rule
def may_duel(battle: Battle, red: Army, blue: Army) -> bool:
    return max(tactic_timed(battle, red, Timing.DUEL), tactic_timed(battle, blue, Timing.DUEL)) != NOBODY


@rule
def duel(battle: Battle, red: Army, blue: Army) -> None:
    reds, blues = roll_die(battle.dice, 20), roll_die(battle.dice, 20)
    note_more(battle, EventKind.DUEL, red.index, blue.index, reds, red.stats.level, blues, blue.stats.level, 0)
    lead = min(max(reds + red.stats.level - blues - blue.stats.level, -1), 1)
    red.edge, blue.edge = red.edge + lead, blue.edge - lead
    for army in (red, blue):
        if tactic_timed(battle, army, Timing.DUEL) != NOBODY:
            count_use(army, tactic_timed(battle, army, Timing.DUEL))


@rule
def _add(battle: Battle, pool: Pool, army: Army, face: int, is_explosion: bool) -> None:
    literal, place = battle.field.options.literal_morale, pool.count
    result = face + army.stats.level * literal
    rank = 64 * result + army.stats.level * (not literal)
    while place > 0 and pool.dice[place - 1].rank < rank:
        pool.dice[place], place = pool.dice[place - 1], place - 1
    die, pool.count = pool.dice[place], pool.count + 1
    die.rank, die.result, die.owner, die.is_explosion = rank, result, army.index, is_explosion


@rule
def _roll(battle: Battle, pool: Pool, army: Army, quality: int) -> None:
    """Roll one die into a pool, with its explosions. A fixed result never explodes."""
    faces = faces_of(quality)
    if not D4 <= quality <= D12:
        _add(battle, pool, army, faces, False)
        return
    for explosions in range(1 + battle.field.options.explosion_limit):
        face = roll_die(battle.dice, faces)
        _add(battle, pool, army, face, explosions > 0)
        battle.luck += (face - 0.5 * (faces + 1)) * (0.01 - 0.02 * army.side)
        if face < faces:
            return


@rule
def roll_pool(battle: Battle, side: int, pool: Pool) -> None:
    pool.count = 0
    for army in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        if army.in_clash:
            quality, count = clash_quality(battle, army, army.x, army.y), max(min(army.commit, army.ready), 1)
            note_more(battle, EventKind.COMMIT, army.index, NOBODY, count, quality, int(army.ready == 0), army.edge, 0)
            army.ready, army.commit = max(army.ready - count, 0), 0
            count_use(army, ATTACKS)
            for number in range(count):
                _roll(battle, pool, army, stepped(quality, army.edge * (number == 0)))


@rule
def compare_pools(battle: Battle) -> None:
    """Pair the dice, highest first. A tie that morale does not break goes to an army that stood, not moved."""
    reds, blues = new_pool(), new_pool()
    roll_pool(battle, 0, reds)
    roll_pool(battle, 1, blues)
    for place in range(min(reds.count, blues.count)):
        red, blue = reds.dice[place], blues.dice[place]
        lead = 2 * (red.rank - blue.rank) + battle.units[blue.owner].moved - battle.units[red.owner].moved
        side = 0 if lead > 0 else 1 if lead < 0 else NOBODY
        explosions = int(red.is_explosion), int(blue.is_explosion)
        note_more(battle, EventKind.PAIR, red.owner, blue.owner, red.result, blue.result, side, *explosions)
        if lead != 0:
            winner, loser = (red, blue) if lead > 0 else (blue, red)
            battle.units[winner.owner].wins += 1
            battle.units[loser.owner].losses += not loser.is_explosion
