"""A general's orders for a whole turn, as a table can follow them.

The turn is played out in copies of the battle, each with its own dice. The most typical copy is told, and the others
show which of its orders would change with the rolls.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from warenv.agents.general import General
from warenv.agents.sentences import UNTOLD, sentence_of
from warenv.engine.records import Ints
from warenv.game.battles import Battles, check_ongoing
from warenv.game.cards import Card
from warenv.game.drawing import Drawing
from warenv.game.lookahead import Lookahead
from warenv.game.system import System

_COPIES, _ALTERNATIVES = 32, 2

Key = tuple[int, int]
"""An actor, and how many separate orders it has had before in this turn."""


@dataclass
class AdvisedOrder:
    text: str
    steps: list[Card]
    actions: list[int]
    """The actions for `env.step`, including those that only choose the unit or end its turn."""
    rolls: bool
    depends_on: list[int] = field(default_factory=list)
    """The orders, counted from 1, whose rolls can change this one."""
    holds: float = 1.0
    """The share of the copies in which it is given."""
    otherwise: str = ""
    alternatives: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Plan:
    title: str
    agent: str
    general: str
    orders: list[AdvisedOrder]


@dataclass
class _Rollout:
    """The turn as it went in one copy of the battle."""

    trial: int
    actions: list[int] = field(default_factory=list)
    rolled: list[bool] = field(default_factory=list)
    places: dict[Key, list[int]] = field(default_factory=dict)
    """The places in `actions` of those that make up each order."""

    def note(self, actor: int, action: int, card: Card) -> None:
        if card.kind != "select":
            last = next(reversed(self.places), None)
            goes_on = last and last[0] == actor and (actor >= 0 or card.kind in ("narrow", "place"))
            key = last if last and goes_on else (actor, sum(one == actor for one, _ in self.places))
            self.places.setdefault(key, []).append(len(self.actions))
        self.actions.append(action)

    def order(self, key: Key) -> tuple[int, ...]:
        return tuple(self.actions[place] for place in self.places.get(key, ()))


class _Planner:
    def __init__(self, battles: Battles, general: General) -> None:
        self._system: System = battles.system
        self._start, self._general, self._one = battles.memory[0], general, Battles(battles.system, 1)
        self._turn = battles.status[["side", "clock"]][0].item()

    def _determinize(self, copies: Battles, row: int, trial: int) -> None:
        copies.memory[row] = self._start
        Lookahead.of(self._system).determinize(copies.memory, copies.rows[row : row + 1], trial)

    def _in_turn(self, copies: Battles, rows: Ints) -> Ints:
        side, clock = self._turn
        return copies.ongoing(rows[(copies.side[rows] == side) & (copies.status["clock"][rows] == clock)])

    def rollouts(self) -> list[_Rollout]:
        copies = Battles(self._system, min(_COPIES, self._general.battles_a_job))
        rollouts, actions, cards = [_Rollout(row) for row in copies.rows.tolist()], np.zeros_like(copies.rows), {}
        for rollout in rollouts:
            self._determinize(copies, rollout.trial, rollout.trial)
        rows, dice = copies.rows, copies.status["dice"]["words"]
        while len(rows := self._in_turn(copies, rows)):
            self._general.choose(copies, rows, actions)
            for row, *deed in np.c_[rows, copies.status["actor"][rows], actions[rows]].tolist():
                if (key := tuple(deed)) not in cards:
                    cards[key] = self._system.card(copies.memory[row : row + 1], deed[1])
                rollouts[row].note(deed[0], deed[1], cards[key])
            before = dice[rows]
            self._system.apply(copies.memory, rows, actions)
            for row, rolled in zip(rows.tolist(), (dice[rows] != before).any(1).tolist(), strict=True):
                rollouts[row].rolled.append(rolled)
        return rollouts

    def _replay(self, rollout: _Rollout, end: int) -> None:
        self._determinize(self._one, 0, rollout.trial)
        self._one.give(rollout.actions[:end])

    def cards(self, rollout: _Rollout, key: Key) -> list[Card]:
        places, cards = rollout.places[key], []
        self._replay(rollout, places[0])
        for action in rollout.actions[places[0] : places[-1] + 1]:
            cards.append(self._system.card(self._one.memory, action))
            self._one.give([action])
        return cards

    def _best(self, count: int) -> list[int]:
        actions = np.empty((1, count), np.int64)
        self._general.shortlist(self._one, self._one.rows, actions)
        return [action for action in actions[0].tolist() if action >= 0]

    def alternatives(self, rollout: _Rollout, key: Key, cards: list[Card]) -> list[str]:
        """The next best targets and first steps, each carried on to the end of that unit's order."""
        forks = dict.fromkeys([*[at for at, card in enumerate(cards) if card.chance is not None][:1], 0])
        one, found = self._one, list[str]()
        for count, fork in enumerate(forks, 1 + _ALTERNATIVES - len(forks)):
            self._replay(rollout, rollout.places[key][0] + fork)
            position = one.memory.copy()
            for action in self._best(_ALTERNATIVES + 3):
                one.memory[:] = position
                branch = [*cards[:fork], self._system.card(one.memory, action)]
                if len(found) >= count or branch[-1].kind == "select" or action == rollout.order(key)[fork]:
                    continue
                one.give([action])
                while len(self._in_turn(one, one.rows)) and one.first.actor == key[0]:
                    card = self._system.card(one.memory, action := self._best(1)[0])
                    if key[0] < 0 and card.kind not in ("narrow", "place"):
                        break
                    branch.append(card)
                    one.give([action])
                found += {sentence_of(branch)} - {sentence_of(cards), *found}
        return found


def _causes(orders: list[AdvisedOrder], other: list[Card], own_roll: bool) -> list[int]:
    """The rolls that the last order depends on: those at its own targets, or else any before it."""
    targets = {card.square for card in (*orders[-1].steps, *other) if card.chance is not None}
    rolled = [number for number, order in enumerate(orders[:-1], 1) if order.rolls]
    alike = [number for number in rolled if any(card.square in targets for card in orders[number - 1].steps)]
    return [*alike, len(orders)] if own_roll else alike or rolled


def plan_turn(battles: Battles, general: General) -> Plan:
    """Plan the turn of the side to act, from what it may know. The battle is left as it is."""
    system, battle = battles.system, battles.memory
    Lookahead.of(system), Drawing.of(system)
    general.check_suits(system)
    check_ongoing(battles)
    planner, orders, given = _Planner(battles, general), list[AdvisedOrder](), 0
    rollouts = planner.rollouts()
    votes = Counter((key, rollout.order(key)) for rollout in rollouts for key in rollout.places)
    # A turn that ends early, as when the enemy breaks, has few orders to be untypical in.
    main = max(rollouts, key=lambda rollout: sum(votes[key, rollout.order(key)] for key in rollout.places))
    for key, places in main.places.items():
        cards = planner.cards(main, key)
        if cards[0].is_one and all(card.kind in UNTOLD for card in cards) and (orders or len(main.places) > 1):
            continue
        steps, rolls = [card for card in cards if card.kind not in UNTOLD], any(main.rolled[at] for at in places)
        orders.append(order := AdvisedOrder(sentence_of(cards), steps, main.actions[given : places[-1] + 1], rolls))
        order.alternatives, given = planner.alternatives(main, key, cards), places[-1] + 1
        versions = {rollout.order(key): rollout for rollout in rollouts if rollout.order(key) != main.order(key)}
        retold = {one: planner.cards(rollout, key) if one else [] for one, rollout in versions.items()}
        # Other steps may come to the same at the table.
        differing = {one for one, told in retold.items() if not told or sentence_of(told) != order.text}
        if others := [rollout for rollout in rollouts if rollout.order(key) in differing]:
            other = max(others, key=lambda rollout: votes[key, rollout.order(key)])
            told = retold[other.order(key)]
            first_roll = next((at for at, place in enumerate(places, 1) if main.rolled[place]), len(places) + 1)
            order.depends_on = _causes(orders, told, other.order(key)[:first_roll] == main.order(key)[:first_roll])
            order.holds, order.otherwise = 1 - len(others) / len(rollouts), sentence_of(told) if told else "No order"
    if orders:
        orders[-1].actions += main.actions[given:]
    return Plan(Drawing.of(system).scene(battle).title, system.agents[battles.first.agent], general.name, orders)
