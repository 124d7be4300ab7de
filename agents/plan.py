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
    """For `env.step`, with those that only choose the unit or end its turn."""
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
class _Course:
    """One copy's turn."""

    trial: int
    actions: list[int] = field(default_factory=list)
    rolled: list[bool] = field(default_factory=list)
    places: dict[Key, list[int]] = field(default_factory=dict)
    """Of the actions that make up each order."""

    def note(self, actor: int, action: int, card: Card) -> None:
        if card.kind != "select":
            last = next(reversed(self.places), None)
            goes_on = last and last[0] == actor and (actor >= 0 or card.kind in ("narrow", "place"))
            key = last if last and goes_on else (actor, sum(one == actor for one, _ in self.places))
            self.places.setdefault(key, []).append(len(self.actions))
        self.actions.append(action)

    def order(self, key: Key) -> tuple[int, ...]:
        return tuple(self.actions[place] for place in self.places.get(key, ()))


class _Adviser:
    def __init__(self, battles: Battles, general: General) -> None:
        self._system: System = battles.system
        self._start, self._general, self._one = battles.memory[0], general, Battles(battles.system, 1)
        self._turn = battles.status[["side", "clock"]][0].item()

    def _imagine(self, copies: Battles, row: int, trial: int) -> None:
        copies.memory[row] = self._start
        Lookahead.of(self._system).determinize(copies.memory, copies.rows[row : row + 1], trial)

    def _in_turn(self, copies: Battles, rows: Ints) -> Ints:
        side, clock = self._turn
        return copies.ongoing(rows[(copies.side[rows] == side) & (copies.status["clock"][rows] == clock)])

    def courses(self) -> list[_Course]:
        copies = Battles(self._system, min(_COPIES, self._general.battles_a_job))
        courses, actions, cards = [_Course(row) for row in copies.rows.tolist()], np.zeros_like(copies.rows), {}
        for course in courses:
            self._imagine(copies, course.trial, course.trial)
        rows, dice = copies.rows, copies.status["dice"]["words"]
        while len(rows := self._in_turn(copies, rows)):
            self._general.choose(copies, rows, actions)
            for row, *deed in np.c_[rows, copies.status["actor"][rows], actions[rows]].tolist():
                if (key := tuple(deed)) not in cards:
                    cards[key] = self._system.card(copies.memory[row : row + 1], deed[1])
                courses[row].note(deed[0], deed[1], cards[key])
            before = dice[rows]
            self._system.apply(copies.memory, rows, actions)
            for row, rolled in zip(rows.tolist(), (dice[rows] != before).any(1).tolist(), strict=True):
                courses[row].rolled.append(rolled)
        return courses

    def _give(self, action: int) -> None:
        self._one.give([action])

    def _wind(self, course: _Course, end: int) -> None:
        self._imagine(self._one, 0, course.trial)
        for action in course.actions[:end]:
            self._give(action)

    def cards(self, course: _Course, key: Key) -> list[Card]:
        places, cards = course.places[key], []
        self._wind(course, places[0])
        for action in course.actions[places[0] : places[-1] + 1]:
            cards.append(self._system.card(self._one.memory, action))
            self._give(action)
        return cards

    def _best(self, count: int) -> list[int]:
        actions = np.empty((1, count), np.int64)
        self._general.shortlist(self._one, self._one.rows, actions)
        return [action for action in actions[0].tolist() if action >= 0]

    def alternatives(self, course: _Course, key: Key, cards: list[Card]) -> list[str]:
        """The next best targets and first steps, each carried on to the end of that unit's order."""
        forks = dict.fromkeys([*[at for at, card in enumerate(cards) if card.chance is not None][:1], 0])
        one, found = self._one, list[str]()
        for count, fork in enumerate(forks, 1 + _ALTERNATIVES - len(forks)):
            self._wind(course, course.places[key][0] + fork)
            position = one.memory.copy()
            for action in self._best(_ALTERNATIVES + 3):
                one.memory[:] = position
                branch = [*cards[:fork], self._system.card(one.memory, action)]
                if len(found) >= count or branch[-1].kind == "select" or action == course.order(key)[fork]:
                    continue
                self._give(action)
                while len(self._in_turn(one, one.rows)) and one.first.actor == key[0]:
                    card = self._system.card(one.memory, action := self._best(1)[0])
                    if key[0] < 0 and card.kind not in ("narrow", "place"):
                        break
                    branch.append(card)
                    self._give(action)
                found += {sentence_of(branch)} - {sentence_of(cards), *found}
        return found


def _causes(orders: list[AdvisedOrder], other: list[Card], own_roll: bool) -> list[int]:
    """The rolls that the last order depends on: those at its own targets, or else any before it."""
    targets = {card.square for card in (*orders[-1].steps, *other) if card.chance is not None}
    rolled = [number for number, order in enumerate(orders[:-1], 1) if order.rolls]
    alike = [number for number in rolled if any(card.square in targets for card in orders[number - 1].steps)]
    return [*alike, len(orders)] if own_roll else alike or rolled


def plan_turn(battles: Battles, general: General) -> Plan:
    """For the side to act, from what it may know. The battle is left as it is."""
    system, battle = battles.system, battles.memory
    Lookahead.of(system), Drawing.of(system)
    general.check_suits(system)
    check_ongoing(battles)
    adviser, orders, given = _Adviser(battles, general), list[AdvisedOrder](), 0
    courses = adviser.courses()
    votes = Counter((key, course.order(key)) for course in courses for key in course.places)
    # A turn that ends early, as when the enemy breaks, has few orders to be untypical in.
    main = max(courses, key=lambda course: sum(votes[key, course.order(key)] for key in course.places))
    for key, places in main.places.items():
        cards = adviser.cards(main, key)
        if cards[0].is_one and all(card.kind in UNTOLD for card in cards) and (orders or len(main.places) > 1):
            continue
        steps, rolls = [card for card in cards if card.kind not in UNTOLD], any(main.rolled[at] for at in places)
        orders.append(order := AdvisedOrder(sentence_of(cards), steps, main.actions[given : places[-1] + 1], rolls))
        order.alternatives, given = adviser.alternatives(main, key, cards), places[-1] + 1
        versions = {course.order(key): course for course in courses if course.order(key) != main.order(key)}
        retold = {one: adviser.cards(course, key) if one else [] for one, course in versions.items()}
        # Other steps may come to the same at the table.
        differing = {one for one, told in retold.items() if not told or sentence_of(told) != order.text}
        if others := [course for course in courses if course.order(key) in differing]:
            other = max(others, key=lambda course: votes[key, course.order(key)])
            told = retold[other.order(key)]
            first_roll = next((at for at, place in enumerate(places, 1) if main.rolled[place]), len(places) + 1)
            order.depends_on = _causes(orders, told, other.order(key)[:first_roll] == main.order(key)[:first_roll])
            order.holds, order.otherwise = 1 - len(others) / len(courses), sentence_of(told) if told else "No order"
    if orders:
        orders[-1].actions += main.actions[given:]
    return Plan(Drawing.of(system).scene(battle).title, system.agents[battles.first.agent], general.name, orders)
