"""Describing summonses, artefacts and Valiant Actions."""

from warenv.engine.jit import rule
from warenv.engine.records import Floats
from warenv.game.status import NOBODY
from warenv.systems.hordes.measures import MAX_VALIANT
from warenv.systems.hordes.play.arrivals import ambush_side, summoned, summons_pips
from warenv.systems.hordes.play.artefacts import Features, enslaver_of, find_features, may_shift, new_features
from warenv.systems.hordes.play.board import ahead, occupant
from warenv.systems.hordes.play.factors import distant_factors
from warenv.systems.hordes.play.legal import is_target
from warenv.systems.hordes.play.outcomes import verdict
from warenv.systems.hordes.play.sequence import champion_to_ask
from warenv.systems.hordes.play.stakes import loss_by, worth_of
from warenv.systems.hordes.play.troops import is_engaged, type_of
from warenv.systems.hordes.state import Battle, Contest, Element, Order, Phase, Terrain
from warenv.systems.hordes.tactics.prospects import stand_worth
from warenv.systems.hordes.tactics.rows import OrderFeatures, order_at


@rule
def target_worth(battle: Battle, phase: int, target: Element) -> float:
    if phase == Phase.HAMMER:
        return worth_of(battle, target)
    if phase == Phase.TALISMAN:
        caster = battle.units[enslaver_of(battle, target)]
        own, theirs = distant_factors(battle, caster, target, Contest.SPELL, 0, False)
        chance = min(max(0.42 + 0.15 * (own - theirs), 0.0), 1.0)
        return (worth_of(battle, target) + type_of(battle, target).cost) * chance
    lurker = battle.units[summoned(battle, Order.LURKER)]
    side, x, y, place = ambush_side(battle, lurker, target), lurker.x + 0, lurker.y + 0, lurker.place + 0
    facing, charged, (near_x, near_y) = lurker.facing + 0, lurker.charged, ahead(target.x, target.y, side, 1)
    gain, loss = stand_worth(battle, lurker, near_x, near_y, (side + 2) & 3)
    lurker.x, lurker.y, lurker.out, lurker.place, lurker.facing, lurker.charged = x, y, True, place, facing, charged
    return gain - loss + 0.3


@rule
def _horn_worth(battle: Battle, found: Features, number: int, direction: int) -> float:
    """The worth of moving a feature, by the elements that it would bring bad going or a hill under, or take it from."""
    worth, terrain = 0.0, battle.terrain[found.squares[found.starts[number]]]
    for place in range(found.starts[number], found.starts[number + 1]):
        for moved in range(2):
            square = found.squares[place]
            x, y = ahead(square % battle.width, square // battle.width, direction, moved * battle.options.horn_shift)
            if occupant(battle, x, y) != NOBODY:
                one = battle.units[occupant(battle, x, y)]
                harm = -0.5 if terrain == Terrain.HILL else 0.0 if type_of(battle, one).rough else 1.0
                sign = (2 * moved - 1) * (-1 if one.side == battle.side else 1)
                worth += harm * sign * (0.4 if is_engaged(battle, one) else 0.1)
    return worth


@rule
def _best_horn(battle: Battle, found: Features, first: int, end: int) -> float:
    best = 0.0
    for choice in range(4 * first, 4 * end):
        if may_shift(battle, found, choice // 4, choice % 4):
            best = max(best, _horn_worth(battle, found, choice // 4, choice % 4))
    return best


@rule
def describe_horn(battle: Battle, action: int, row: OrderFeatures) -> None:
    found = new_features()
    find_features(battle, found)
    row.is_artefact, row.pips = 1.0, 1.0
    if action == Order.HORN:
        row.gain = _best_horn(battle, found, 0, found.count)
    elif action >= Order.PICK:
        row.gain = _best_horn(battle, found, action - Order.PICK, action - Order.PICK + 1)
    else:
        row.gain = _horn_worth(battle, found, found.numbers[battle.subject] - 1, action - Order.FACE + 2 * battle.side)


@rule
def describe_summons(battle: Battle, action: int, row: OrderFeatures) -> None:
    if action <= Order.UNSPELL:
        one = battle.units[summoned(battle, action)]
        row.pips, row.brings = summons_pips(battle, one, action), worth_of(battle, one) * (action != Order.LURKER)
    else:
        row.is_artefact = 1.0
        row.pips = battle.options.hammer_pips if action == Order.HAMMER else battle.options.spell_pips
    if action == Order.LURKER or action >= Order.TALISMAN:
        phase = Phase.LURKER.value if action == Order.LURKER else action - Order.TALISMAN + Phase.TALISMAN
        row.gain = -5.0
        for one in battle.units[: battle.side_start[2]]:
            if is_target(battle, phase, one):
                row.gain = max(row.gain, target_worth(battle, phase, one))


@rule
def _worth_with_die(battle: Battle, which: int, die: int) -> float:
    fight = battle.fight
    own, theirs = die + fight.factors[which], fight.dice[1 - which] + fight.factors[1 - which]
    gain = loss_by(battle, battle.units[fight.elements[1 - which]], verdict(battle, 1 - which, theirs, own), False)
    return gain - loss_by(battle, battle.units[fight.elements[which]], verdict(battle, which, own, theirs), False)


@rule
def describe_valiant(battle: Battle, orders: Floats) -> None:
    which, hope = champion_to_ask(battle), 0.0
    one = battle.units[battle.fight.elements[which]]
    character = battle.characters[one.character]
    for die in range(1, 7):
        hope += (_worth_with_die(battle, which, die) - _worth_with_die(battle, which, battle.fight.dice[which])) / 6
    for line in range(1, battle.playable_count):
        row, modifier = order_at(orders, line), battle.orders[line] - Order.VALIANT - MAX_VALIANT
        row.is_valiant, row.boldness = 1.0, -modifier / 10
        row.chance, row.peril = min(max(character.level - modifier, 0), 20) / 20, min(max(7 - modifier, 0), 20) / 20
        row.gain, row.loss = row.chance * hope, row.peril * worth_of(battle, one) * character.is_element
