"""What an army is and knows: its quality just now, its tactics, and how it loses dice."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.status import NOBODY
from warenv.game.victory import check_survivors
from warenv.systems.army_clash.state import D4, FIXED_ONE, FIXED_TWELVE, Army, Battle, EventKind


@rule
def faces_of(quality: int) -> int:
    return 1 if quality <= FIXED_ONE else min(2 + 2 * quality, 12)


@rule
def known_count(army: Army) -> int:
    """How many tactics an army knows: as many as its dice have faces, and at a d4 its Ace's besides."""
    return min(max(faces_of(army.quality), army.stats.sure_tactics), army.stats.tactic_count)


@rule
def tactic_timed(battle: Battle, army: Army, timing: int) -> int:
    """The first tactic with this timing that an army knows, or NOBODY."""
    for place in range(known_count(army)):
        if battle.field.tactics[army.stats.tactics[place]].timing == timing:
            return army.stats.tactics[place]
    return NOBODY


@rule
def is_unwilling(battle: Battle, army: Army) -> bool:
    cause = battle.field.causes[army.side].fights_for
    return cause != 0 and army.stats.wants != 0 and cause & army.stats.wants == 0


@rule
def is_exposed(battle: Battle, army: Army, x: int, y: int) -> bool:
    """Whether the enemy, with its armies in that hex, has something that this one is weak to."""
    means = battle.field.causes[1 - army.side].exploits
    for enemy in battle.units[battle.side_start[1 - army.side] : battle.side_start[2 - army.side]]:
        means |= enemy.stats.tags * (not enemy.out and enemy.x == x and enemy.y == y)
    return means & army.stats.weakness != 0


@rule
def clash_quality(battle: Battle, army: Army, x: int, y: int) -> int:
    """An army's quality in a clash at [x, y]. With all its dice spent it rolls a stand-in, a step lower."""
    spent = army.ready == 0 and army.size > 0
    steps = int(is_unwilling(battle, army)) + is_exposed(battle, army, x, y) + army.fatigued + spent
    return max(army.quality - steps, FIXED_ONE)


@rule
def stepped(quality: int, steps: int) -> int:
    return min(max(quality + steps, FIXED_ONE), FIXED_TWELVE)


@rule
def lose_dice(battle: Battle, army: Army, count: int) -> None:
    """Take an army's losses. Spent dice go first, and once it has no dice each loss lowers its quality."""
    lost = min(count, army.size)
    army.size, army.quality = army.size - lost, max(army.quality - (count - lost), FIXED_ONE)
    army.ready, army.out = min(army.ready, army.size), army.quality < D4
    note(battle, EventKind.LOSS, army.index, NOBODY, count, army.size, army.quality)
    if army.out:
        note(battle, EventKind.DEFEAT, army.index, NOBODY, 0, 0, 0)


@rule
def mutiny(battle: Battle, army: Army) -> None:
    """After a clash, shrink an army whose Ace's level is too low for it."""
    too_many, too_good = army.size > army.stats.level, army.quality > D4 and faces_of(army.quality) > army.stats.level
    if too_many or too_good:
        army.size, army.quality = army.size - too_many, army.quality - too_good
        army.ready = min(army.ready, army.size)
        note(battle, EventKind.MUTINY, army.index, NOBODY, army.size, army.quality, 0)


@rule
def update_strength(battle: Battle) -> None:
    """An army is worth the losses that it can still take. A side without one has lost."""
    for side in range(2):
        whole, battle.strength[side] = 0, 0.0
        for army in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
            whole += army.stats.size + army.stats.quality
        for army in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
            army.share = 0.0 if army.out else max(army.size + army.quality, 1) / max(whole, 1)
            battle.strength[side] += army.share
    check_survivors(battle)
