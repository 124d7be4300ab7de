"""The rules' tables, without dice. Play and the exact odds both read them."""

from warenv.engine.jit import rule
from warenv.game.victory import side_ahead
from warenv.systems.demon_lord.state import AXES, ArmyStatus, Choice, Fate, Options, Ratings, Stats

TARGET, TRIUMPH = 10, 20


@rule
def size_tier(options: Options, own: Ratings, enemy: Ratings) -> int:
    significant = own.soldiers >= options.significant_ratio * enemy.soldiers
    return 2 if own.soldiers >= options.overwhelming_ratio * enemy.soldiers else 1 if significant else 0


@rule
def axis_tier(own: Ratings, enemy: Ratings, axis: int) -> int:
    """The advantage in one rating: 1 if it is significant, and 2 if it is overwhelming."""
    return min(max(own.axes[axis] - enemy.axes[axis], 0), 2)


@rule
def advantages(options: Options, own: Ratings, enemy: Ratings) -> int:
    boons = size_tier(options, own, enemy)
    for axis in range(len(AXES)):
        boons += axis_tier(own, enemy, axis)
    return boons


@rule
def uses_magic(choice: int) -> bool:
    return choice == Choice.MAGIC_HEROICS or choice == Choice.MAGIC_COWARDICE


@rule
def modifier_for(stats: Stats, choice: int) -> int:
    """The modifier for the roll of an antic, and for the fate that follows any choice."""
    return stats.will if choice < Choice.HEROICS else stats.magic if uses_magic(choice) else stats.attack


@rule
def command_boons(options: Options, stats: Stats, has_commander: bool) -> int:
    """Whoever comes to command after the first only assists."""
    return options.profession_boons if stats.military and not has_commander else 0


@rule
def antic_boons(options: Options, choice: int, total: int) -> tuple[int, int]:
    """What heroics or cowardice gives the army, and the character."""
    successes = 2 if total >= TRIUMPH else 1 if total >= TARGET else 0
    if choice >= Choice.COWARDICE:
        army, own = -1 if successes == 2 else 0, successes
    else:
        army, own = -1 if total <= 1 else successes, -1 if successes else -2
    factor = options.magic_factor if uses_magic(choice) else 1
    return factor * army, factor * own


@rule
def status_for(options: Options, total: int, lost: bool) -> int:
    band = 0 if total <= 0 else min(total // 5 + 1, 5)
    return max(band - (lost and options.loser_drops), 0)


@rule
def is_broken(status: int) -> bool:
    return status <= ArmyStatus.ROUTED


@rule
def carried_boons(status: int) -> int:
    return 1 if status == ArmyStatus.UNSTOPPABLE else -1 if status == ArmyStatus.SHAKEN else 0


@rule
def fate_boons(status: int) -> int:
    return 1 if status >= ArmyStatus.UNSCATHED else 0


@rule
def fate_for(options: Options, total: int, lost: bool) -> int:
    row = Fate.DEAD.value
    for least in (1, 2, 5, 7, 9, 10, 15, 20):
        row += total >= least
    return row - (lost and options.loser_drops)


@rule
def wound_dice(fate: int) -> int:
    return 6 - fate if Fate.BLOODY_WOUNDS <= fate <= Fate.SCARS else 0


@rule
def winner_of(red_status: int, blue_status: int, lead: int) -> int:
    """The winner of a battle that ends with these statuses and with red's total this far ahead, or NOBODY."""
    if is_broken(red_status) or is_broken(blue_status):
        lead = is_broken(blue_status) - is_broken(red_status)
    return side_ahead(lead)
