"""The exact odds of the day at hand, and the choices that give a side its best chance of winning it."""

import functools
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from warenv.game.status import NOBODY
from warenv.systems.demon_lord import tables
from warenv.systems.demon_lord.play import can_cast, choice_meant, next_character
from warenv.systems.demon_lord.state import Battle, Character, Choice

Chances = dict[int, Fraction]


class Standing(NamedTuple):
    """Each side's boons, and whether it has a commander, between two choices."""

    boons: tuple[int, int]
    commanded: tuple[bool, bool]


class Outcome(NamedTuple):
    lead: int
    """1 if red's total is the higher, -1 if blue's is, and 0 for a tie."""
    statuses: tuple[int, int]


Outcomes = dict[Outcome, Fraction]


@functools.cache
def totals(boons: int) -> Chances:
    """The chance of each total of a d20 with this many boons."""
    count, sign = abs(boons), 1 if boons > 0 else -1
    extras = (
        {sign * top: Fraction(top**count - (top - 1) ** count, 6**count) for top in range(1, 7)} if count else {0: 1}
    )
    chances: Counter[int] = Counter()
    for face in range(1, 21):
        chances.update({face + extra: Fraction(chance, 20) for extra, chance in extras.items()})
    return dict(chances)  # type: ignore[arg-type]


def _add(total: dict[Outcome, Fraction], outcomes: Outcomes, weight: Fraction) -> None:
    for outcome, chance in outcomes.items():
        total[outcome] = total.get(outcome, 0) + weight * chance


class Day:
    """A day solved by backward induction: a free choice is the best for its side, given the rolls before it."""

    def __init__(self, battle: Battle) -> None:
        self._options, armies = battle.options, battle.armies
        self.start = Standing((armies[0].boons, armies[1].boons), (armies[0].has_commander, armies[1].has_commander))
        self.queue: list[Character] = []
        """The characters who are still to choose, in order."""
        ahead, side = Battle(side_start=battle.side_start, units=battle.units), battle.side
        while (index := next_character(ahead, side)) != NOBODY:
            self.queue.append(battle.units[index])
            ahead.units[index].has_chosen, side = True, 1 - battle.units[index].side
        self.outcomes, self.best = functools.cache(self._outcomes), functools.cache(self._best)
        self._score, self._fought = functools.cache(self._red_score), functools.cache(self._fight)

    def _fight(self, boons: tuple[int, int]) -> Outcomes:
        outcomes: Outcomes = {}
        for red, red_chance in totals(boons[0]).items():
            for blue, blue_chance in totals(boons[1]).items():
                statuses = (tables.status_for(self._options, *one) for one in ((red, red < blue), (blue, blue < red)))
                outcome = Outcome((red > blue) - (red < blue), (next(statuses), next(statuses)))
                outcomes[outcome] = outcomes.get(outcome, 0) + red_chance * blue_chance
        return outcomes

    def choices(self, turn: int) -> list[int]:
        character = self.queue[turn]
        able = (choice for choice in Choice if can_cast(character) or not tables.uses_magic(choice))
        return sorted({int(choice_meant(character, choice)) for choice in able})

    def sequels(self, turn: int, standing: Standing, choice: int) -> Iterator[tuple[Standing, int, Fraction]]:
        """What a choice can lead to, with the character's own boons and the chance."""
        character, boons, commanded = self.queue[turn], list(standing.boons), list(standing.commanded)
        side, modifier = character.side, tables.modifier_for(character.stats, choice)
        rolls = Counter({(0, 0): 20})
        if choice == Choice.COMMAND:
            rolls = Counter({(tables.command_boons(self._options, character.stats, commanded[side]), 0): 20})
            commanded[side] = True
        elif choice != Choice.DUTY:
            rolls = Counter(tables.antic_boons(self._options, choice, face + modifier) for face in range(1, 21))
        for (army, own), faces in rolls.items():
            boons[side] = standing.boons[side] + army
            yield Standing((boons[0], boons[1]), (commanded[0], commanded[1])), own, Fraction(faces, 20)

    def worth(self, turn: int, standing: Standing, choice: int) -> Fraction:
        """The chooser's side's score, with a draw as a half, if all later choices are the best."""
        red = sum(chance * self._score(turn + 1, after) for after, _, chance in self.sequels(turn, standing, choice))
        return Fraction(1 - red if self.queue[turn].side else red)

    def _best(self, turn: int, standing: Standing) -> int:
        return max(self.choices(turn), key=lambda choice: self.worth(turn, standing, choice))

    def _red_score(self, turn: int, standing: Standing) -> Fraction:
        if turn == len(self.queue):
            ends = self._fought(standing.boons).items()
            halves = sum(chance * (2, 0, 1)[tables.winner_of(*one.statuses, one.lead)] for one, chance in ends)
            return Fraction(halves, 2)
        worth = self.worth(turn, standing, self.best(turn, standing))
        return 1 - worth if self.queue[turn].side else worth

    def _outcomes(self, turn: int, standing: Standing) -> Outcomes:
        if turn == len(self.queue):
            return self._fought(standing.boons)
        total: Outcomes = {}
        for after, _, chance in self.sequels(turn, standing, self.best(turn, standing)):
            _add(total, self.outcomes(turn + 1, after), chance)
        return total

    def characters(self) -> Iterator[tuple[Character, Chances, Chances]]:
        """Each character of the queue, with the chances of its choices and of its fates."""
        standings = {self.start: Fraction(1)}
        for turn, character in enumerate(self.queue):
            choices: Chances = {}
            ends: dict[tuple[int, int], Outcomes] = {}
            following: dict[Standing, Fraction] = {}
            for standing, reached in standings.items():
                choice = self.best(turn, standing)
                choices[choice] = choices.get(choice, 0) + reached
                for after, own, chance in self.sequels(turn, standing, choice):
                    following[after] = following.get(after, 0) + reached * chance
                    _add(ends.setdefault((choice, own), {}), self.outcomes(turn + 1, after), reached * chance)
            yield character, choices, self._fates(character, ends)
            standings = following

    def _fates(self, character: Character, ends: dict[tuple[int, int], Outcomes]) -> Chances:
        fates: Chances = {}
        for (choice, own), outcomes in ends.items():
            for outcome, chance in outcomes.items():
                lost = outcome.lead == 2 * character.side - 1
                boons = tables.fate_boons(outcome.statuses[character.side])
                for total, share in totals(own + boons).items():
                    fate = tables.fate_for(self._options, total + tables.modifier_for(character.stats, choice), lost)
                    fates[fate] = fates.get(fate, 0) + chance * share
        return fates
