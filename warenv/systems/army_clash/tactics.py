"""The tactics that a clash's wins buy, and its losses."""

from warenv.engine.jit import rule
from warenv.game.events import note
from warenv.game.rosters.records import count_use
from warenv.game.status import NOBODY, offer
from warenv.systems.army_clash.armies import known_count, lose_dice, mutiny
from warenv.systems.army_clash.hexes import can_enter, hex_beside, hex_distance, largest_at
from warenv.systems.army_clash.state import MAX_TACTICS, Army, Battle, EventKind, Order, Timing


@rule
def picked(battle: Battle, army: Army) -> tuple[int, int, int, int, int, bool]:
    """An army's picks so far: their count, how many grant, what they inflict, save and cost, and any withdrawal."""
    count = granting = inflicts = saves = pays = 0
    withdraws = False
    for number in range(MAX_TACTICS if army.picks else 0):
        if (army.picks >> number) & 1:
            tactic = battle.field.tactics[number]
            count, granting, withdraws = count + 1, granting + (tactic.grants > 0), withdraws or tactic.withdraws
            inflicts, saves, pays = inflicts + tactic.inflicts, saves + tactic.saves, pays + tactic.pays
    return count, granting, inflicts, saves, pays, withdraws


@rule
def ally_to_help(battle: Battle, army: Army) -> int:
    """The ally in the clash that has the fewest tactics to spend, or NOBODY."""
    found, fewest = NOBODY, 1 << 30
    for ally in battle.units[battle.side_start[army.side] : battle.side_start[army.side + 1]]:
        if ally.in_clash and ally.index != army.index and ally.wins + ally.granted < fewest:
            found, fewest = ally.index, ally.wins + ally.granted
    return found


@rule
def offer_tactics(battle: Battle, army: Army) -> None:
    """Offer each tactic that an army has not used in this clash. What an ally has granted cannot be granted on."""
    count, granting = picked(battle, army)[:2]
    for place in range(known_count(army) if count < army.wins + army.granted else 0):
        number = army.stats.tactics[place]
        tactic = battle.field.tactics[number]
        may_grant = tactic.grants == 0 or (granting < army.wins and ally_to_help(battle, army) != NOBODY)
        if tactic.timing == Timing.CLASH and not (army.picks >> number) & 1 and may_grant:
            offer(battle, Order.TACTIC + number)


@rule
def pick(battle: Battle, army: Army, number: int) -> None:
    army.picks |= 1 << number
    if battle.field.tactics[number].grants:
        ally = battle.units[ally_to_help(battle, army)]
        ally.granted, ally.answered = ally.granted + battle.field.tactics[number].grants, False


@rule
def _target_of(battle: Battle, army: Army) -> int:
    """The largest enemy in the clash that is not withdrawing, or NOBODY."""
    found = NOBODY
    for enemy in battle.units[battle.side_start[1 - army.side] : battle.side_start[2 - army.side]]:
        stays = enemy.in_clash and not picked(battle, enemy)[5]
        found = enemy.index if stays and (found == NOBODY or enemy.size > battle.units[found].size) else found
    return found


@rule
def _withdraw(battle: Battle, army: Army) -> None:
    """Move an army to the neighbouring hex free of enemies that is nearest to its home, if there is one."""
    best, best_x, best_y = 1 << 30, army.x + 0, army.y + 0
    for way in range(6):
        x, y = hex_beside(army.x, army.y, (way + 3 * army.side) % 6)
        away = hex_distance(x, y, army.home.x, army.home.y)
        if away < best and can_enter(battle, army, x, y) and largest_at(battle, 1 - army.side, x, y) == NOBODY:
            best, best_x, best_y = away, x, y
    if best < 1 << 30:
        army.x, army.y = best_x, best_y
        note(battle, EventKind.MOVE, army.index, NOBODY, army.x, army.y, Order.PASS)


@rule
def end_clash(battle: Battle) -> None:
    """The tactics are shown, and all losses are taken together."""
    for army in battle.units[: battle.side_start[2]]:
        for number in range(MAX_TACTICS if army.picks else 0):
            if (army.picks >> number) & 1:
                note(battle, EventKind.TACTIC, army.index, NOBODY, number, 0, 0)
                count_use(army, number)
        if army.picks and _target_of(battle, army) != NOBODY:
            battle.units[_target_of(battle, army)].losses += picked(battle, army)[2]
    for army in battle.units[: battle.side_start[2]]:
        saves, pays = picked(battle, army)[3:5]
        if army.in_clash and max(army.losses - saves, 0) + pays > 0:
            lose_dice(battle, army, max(army.losses - saves, 0) + pays)
    for army in battle.units[: battle.side_start[2]]:
        if army.in_clash and not army.out:
            mutiny(battle, army)
            if picked(battle, army)[5]:
                _withdraw(battle, army)
        army.in_clash, army.picks, army.granted, army.wins, army.losses, army.edge = False, 0, 0, 0, 0, 0
