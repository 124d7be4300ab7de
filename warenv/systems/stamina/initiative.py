"""Rounds, and the order of turns within one. Nobody rolls: a character's group follows from its initiative score."""

from warenv.engine.dice import roll_die
from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.status import NOBODY
from warenv.systems.stamina.board import escalation, is_up
from warenv.systems.stamina.state import SITS_OUT, Battle, EventKind, Fighter
from warenv.systems.stamina.wind import recover


@rule
def is_due(battle: Battle, one: Fighter) -> bool:
    return is_up(one) and one.group == battle.group and not one.acted


@rule
def _standing(battle: Battle, side: int) -> int:
    """The rank of a side's best member in the group: by hit dice, then their maximum, then their size."""
    best = -1
    for one in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
        if is_due(battle, one):
            best = max(best, ((one.wind.dice + one.wind.extra) * 256 + one.wind.most) * 256 + one.hit_die)
    return best


@rule
def _open_group(battle: Battle, group: int) -> None:
    battle.group = group
    for one in battle.units[: battle.side_start[2]]:
        one.acted = False
    red, blue = _standing(battle, 0), _standing(battle, 1)
    while red == blue and red >= 0:
        red, blue = roll_die(battle.dice, 20), roll_die(battle.dice, 20)
    battle.next_side = 1 if blue > red else 0


@rule
def _form_groups(battle: Battle) -> None:
    """In a surprise round the surprising side is one group, and the other sits it out."""
    surprised = battle.series.surprised if battle.round == 1 else NOBODY
    ceiling, battle.group_count = 1 << 30, 0
    for one in battle.units[: battle.side_start[2]]:
        one.group = SITS_OUT
    while True:
        score = -(1 << 30)
        for one in battle.units[: battle.side_start[2]]:
            if is_up(one) and one.side != surprised and one.stats.initiative < ceiling:
                score = max(score, one.stats.initiative)
        if score == -(1 << 30):
            return
        most = 1 if surprised != NOBODY else battle.series.options.max_groups
        most = most if battle.series.options.step_initiative or surprised != NOBODY else battle.side_start[2]
        ceiling, battle.group_count = score, min(battle.group_count + 1, most)
        for one in battle.units[: battle.side_start[2]]:
            if is_up(one) and one.side != surprised and one.stats.initiative == score:
                one.group = battle.group_count - 1


@rule
def _lend(battle: Battle, one: Fighter) -> None:
    """For a fight's first round, lend a hit die for surprise or advantage, or withhold one for the opposite."""
    surprised = battle.series.surprised if battle.round == 1 else NOBODY
    edge = one.stats.initiative_edge + (0 if surprised == NOBODY else -1 if surprised == one.side else 1)
    one.wind.extra, one.owed = int(edge > 0), edge < 0 and one.wind.dice > 0
    one.wind.dice -= one.owed


@rule
def open_round(battle: Battle) -> None:
    battle.round += 1
    note(battle, EventKind.ROUND, NOBODY, NOBODY, battle.round, escalation(battle), 0)
    for one in battle.units[: battle.side_start[2] if battle.round == battle.fight_start + 1 else 0]:
        _lend(battle, one)
    _form_groups(battle)
    battle.reached = 0 if battle.series.options.step_initiative else battle.group_count - 1
    _open_group(battle, 0)


@rule
def close_round(battle: Battle) -> None:
    for one in battle.units[: battle.side_start[2]]:
        recover(one.wind, int(one.owed) + (not battle.series.options.gritty))
        one.wind.extra, one.owed = 0, False


@rule
def next_due(battle: Battle) -> int:
    """Who acts next, or NOBODY when the round is over. Sides alternate in a group, and each pass adds a group."""
    while True:
        for turn in range(2):
            side = battle.next_side ^ turn
            for index in range(battle.side_start[side], battle.side_start[side + 1]):
                if is_due(battle, battle.units[index]):
                    return index
        if battle.group < battle.reached:
            _open_group(battle, battle.group + 1)
        elif battle.reached + 1 < battle.group_count:
            battle.reached += 1
            _open_group(battle, 0)
        else:
            return NOBODY
