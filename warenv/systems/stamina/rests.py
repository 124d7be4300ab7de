"""What happens between two fights."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.rosters.records import ABSENT
from warenv.game.status import NOBODY
from warenv.systems.stamina.board import is_up
from warenv.systems.stamina.state import ABILITIES, Battle, EventKind, Fighter, Rest


@rule
def refresh(one: Fighter) -> None:
    one.hp, one.hit_die, one.out, one.fainted = one.stats.hp, one.stats.hit_die, one.kind == ABSENT, False
    one.wind.dice = one.wind.most = one.stats.level
    for slot in range(len(ABILITIES)):
        one.used[slot] = 0


@rule
def _regain(battle: Battle, one: Fighter) -> None:
    """The maximum comes back, or under the grittier rule one die of it, and the die grows a size."""
    one.wind.most = min(one.wind.most + 1, one.stats.level) if battle.series.options.gritty else one.stats.level
    one.wind.dice, one.hit_die, one.fainted = one.wind.most, min(one.hit_die + 2, one.stats.hit_die), False


@rule
def _rest_long(battle: Battle, one: Fighter) -> None:
    _regain(battle, one)
    for slot in range(len(ABILITIES)):
        one.used[slot] = 0


@rule
def begin_rest(battle: Battle) -> None:
    rest = battle.series.rests[battle.fight]
    note(battle, EventKind.REST, NOBODY, NOBODY, rest, 0, 0)
    short = rest == Rest.SHORT or rest == Rest.GOOD
    for one in battle.units[: battle.side_start[2]]:
        one.wind.extra, one.wind.spent, one.owed, one.prepared, one.has_paid = 0, 0, False, NOBODY, False
        if short or not battle.series.options.gritty:
            one.wind.dice = one.wind.most
        if battle.series.fresh[one.side]:
            refresh(one)
        elif rest == Rest.LONG:
            _rest_long(battle, one)
        one.acted = not (short and is_up(one))


@rule
def may_spend(one: Fighter) -> bool:
    return one.wind.dice > 0 and one.hp < one.stats.hp


@rule
def spend_die(battle: Battle, one: Fighter) -> None:
    healed = min(max(one.hit_die + one.stats.constitution, 0), one.stats.hp - one.hp)
    one.hp, one.wind.dice, one.has_paid = one.hp + healed, one.wind.dice - 1, True
    note(battle, EventKind.HEALED, one.index, NOBODY, healed, one.hp, one.wind.dice)


@rule
def end_rest(battle: Battle) -> None:
    """Spending shrinks the die once. If it was a d4 already, the rest becomes a long one."""
    for one in battle.units[: battle.side_start[2]]:
        one.hit_die -= 2 * one.has_paid
        if one.hit_die < 4 and not one.out:
            _rest_long(battle, one)
        elif battle.series.rests[battle.fight] == Rest.GOOD:
            _regain(battle, one)
        one.x, one.y, one.has_paid = one.home.x, one.home.y, False
    battle.fight, battle.fight_start = battle.fight + 1, battle.round
