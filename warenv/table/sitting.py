"""One battle at the table, for the length of a request: who commands what, and what each request sets going."""

import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.names import resolve
from warenv.game.battles import Battles
from warenv.game.cards import Card
from warenv.game.catalogue import saved_system
from warenv.game.drawing import Drawing
from warenv.game.saved_battles import SavedBattle, battle_table, setup_table
from warenv.game.status import SIDES
from warenv.render.replay import Replay
from warenv.systems.war_scene.system import WarScene
from warenv.systems.war_scene.umpire import Umpire
from warenv.table.cells import Deed, Settings
from warenv.table.ledger import LOST_LINES, Frames, Ledger, LostBattleError
from warenv.table.rolls import Rolls, WantedRoll, give_with_rolls, opening_rolls
from warenv.table.shelf import HUMAN, Shelf


@functools.lru_cache(8)
def _system(setup: str) -> WarScene:
    try:
        return cast(WarScene, saved_system(_as_file(json.loads(setup))))
    except (InputError, ValueError) as error:
        raise LostBattleError(f"its scenario and rules cannot be read ({error})") from None


def _as_file(table: Table) -> SavedBattle:
    return SavedBattle(Path("the battle"), table)


def _words_for(card: Card) -> str:
    """To pass or to pick a square may be a secret, and yet lead on to rolls that have nothing to do with it."""
    return "" if card.kind in ("pass", "place") else str(card)


def settings_of(shelf: Shelf, system: WarScene, seats: Mapping[str, str], real_dice: bool) -> Settings:
    """A seat that is not named is a person's on red, and the veteran's on blue."""
    named = {resolve("battalion", agent, system.agents): general for agent, general in seats.items()}
    filled = {
        agent: named.get(agent, "veteran" if side else HUMAN)
        for agent, side in zip(system.agents, system.sides, strict=True)
    }
    for general in set(filled.values()) - {HUMAN}:
        shelf.general(general).check_suits(system)
    return Settings(filled, real_dice, json.dumps(setup_table(system)))


class Sitting:
    def __init__(self, shelf: Shelf, ledger: Ledger, side: str | None = None, seed: int | None = None) -> None:
        """For a side's window, or without `side` for the game master's. With a seed, the battle starts."""
        self.shelf, self.ledger, self.system = shelf, ledger, _system(ledger.settings.setup)
        self.seats, self.real_dice = ledger.settings.seats, ledger.settings.real_dice
        self.window = None if side is None else SIDES.index(resolve("side", side, SIDES))
        if self.window is not None and self.window not in self.human_sides:
            raise InputError(f"side: no person plays {SIDES[self.window]}")
        self.battles = Battles(self.system, 1)
        self.status, self.umpire = self.battles.first, Umpire(self.system, self.battles.memory)
        self.frames: Frames = []
        """What this request has shown a spectator."""
        self.wanted: WantedRoll | None = None
        self.begun: Deed | None = None
        """The order that waits for that roll, unless a person may still think better of it."""
        self._unframed: list[str] = []
        self._changed = False
        if seed is None:
            self.load()
        else:
            self.battles.start(self.battles.rows, seed, 0)
            self._happened(self.system.log_text(self.battles.memory))
            self._carry_on(Deed("the start"))

    def load(self) -> None:
        """Take up the ledger's last sound position."""
        self.battles.memory[:] = self.ledger.restore(lambda table: _as_file(table).restore(self.system))
        self.wanted = None
        self.begun = self.ledger.begun(self._resume)

    def _resume(self, deed: Deed) -> None:
        card, copy = self._card_of(deed), Battles.copy_of(self.system, self.battles.memory)
        self.wanted = give_with_rolls(copy, deed.actions, deed.rolls, _words_for(card))

    @property
    def commander(self) -> str | None:
        """Of the battalion to act."""
        return None if self.status.result else self.seats[self.system.agents[self.status.agent]]

    @property
    def human_sides(self) -> set[int]:
        return {side for side, seat in zip(self.system.sides, self.seats.values(), strict=True) if seat == HUMAN}

    def options(self) -> Iterator[tuple[list[int], Card]]:
        """The legal orders, with each far square as one choice."""
        yield from self._options(self.battles, [])

    def _options(self, battles: Battles, before: list[int]) -> Iterator[tuple[list[int], Card]]:
        for action in battles.first.orders[: battles.first.order_count]:
            if (card := self.system.card(battles.memory, action)).kind != "narrow":
                if not (before and card.kind == "pass"):
                    yield [*before, action], card
                continue
            copy = Battles.copy_of(self.system, battles.memory)
            copy.give([action])
            yield from self._options(copy, [*before, action])

    def _card_of(self, deed: Deed) -> Card:
        """Of a legal order. A general narrows down a far square an action at a time."""
        if deed.by_general and deed.actions in ([one] for one in self.status.orders[: self.status.order_count]):
            return self.system.card(self.battles.memory, deed.actions[0])
        if not (card := next((card for option, card in self.options() if option == deed.actions), None)):
            raise InputError(f"actions: {deed.actions} is not among the options")
        return card

    def order(self, actions: Sequence[int], rolls: Rolls) -> None:
        if self.commander != HUMAN:
            raise InputError("the battle is over" if self.status.result else "a general is to act, and not a person")
        if self.window not in (None, self.status.side):
            raise InputError(f"it is {SIDES[self.status.side]}'s turn")
        card = self._card_of(deed := Deed("", self.status.side, list(actions)))
        if self.begun and deed.actions != self.begun.actions:
            raise InputError(f"actions: the order {self.begun.actions} has begun; finish it, or undo")
        if rolls and not self.begun:
            rolls = opening_rolls(self.battles, actions, rolls)
        deed = replace(deed, text=f"{self.system.agents[self.status.agent]} {card}", rolls=list(rolls))
        before = self.umpire.is_secret and Drawing.of(self.system).scene(self.battles.memory)
        self._give(deed, card)
        unseen = (
            self.umpire.is_secret
            and not self._unframed
            and Drawing.of(self.system).scene(self.battles.memory) == before
        )
        self._carry_on(replace(deed, unseen=unseen))

    def let_general_play(self, rolls: Rolls) -> None:
        """To the end of the turn, or until a person has to act or to roll."""
        if self.commander in (HUMAN, None):
            raise InputError("the battle is over" if self.status.result else "a person is to act, and not a general")
        turn = self.status.clock, self.status.side
        deed = self._general_gives(rolls)
        while self._general_is_free() and (self.status.clock, self.status.side) == turn:
            self._general_gives([])
        self._carry_on(deed)

    def corrected(self, log: list[str]) -> None:
        """Keep what the umpire has just changed. It ends any order that had begun."""
        self.wanted = self.begun = None
        self._happened(log)
        self._carry_on(Deed(log[0], self.window))

    def _carry_on(self, deed: Deed) -> None:
        """Let the generals answer a deed, and store it with their answers. They give their secret orders unasked."""
        while self._general_is_free() and (self.umpire.is_secret or self._generals_answer_at_once()):
            self._general_gives([])
        if self._changed:
            self._frame()
            self.ledger.add(deed, battle_table(self.battles.memory, self.system), self.frames)
        self.ledger.set_begun(self.begun)

    def _generals_answer_at_once(self) -> bool:
        """With no person left in the battle, that would be all the rest of it in one request."""
        return not self.real_dice and any(self.seats[agent] == HUMAN for agent in self.umpire.standing_agents())

    def _happened(self, log: list[str]) -> None:
        self._unframed, self._changed = self._unframed + log, True
        if log and not self.umpire.is_secret:
            self._frame()

    def _frame(self) -> None:
        scene = Drawing.of(self.system).scene(self.battles.memory)
        if self._unframed or not self.frames or self.frames[-1][0] != scene:
            self.frames.append((scene, self._unframed))
        self._unframed = []

    def _general_is_free(self) -> bool:
        return self.commander not in (HUMAN, None) and not self.wanted

    def _general_gives(self, rolls: Rolls) -> Deed:
        actions = np.zeros(1, np.int64)
        self.shelf.general(self.commander or "").choose(self.battles, self.battles.rows, actions)
        side = self.status.side if self.window is None else self.window
        text = f"the general's orders for {self.system.agents[self.status.agent]}"
        deed = Deed(text, side, actions.tolist(), list(rolls), by_general=True)
        self._give(deed, self._card_of(deed))
        return deed

    def _give(self, deed: Deed, card: Card) -> None:
        if self.real_dice or deed.rolls:
            self.wanted = give_with_rolls(self.battles, deed.actions, deed.rolls, _words_for(card))
        else:
            self.wanted = None
            self.battles.give(deed.actions)
        if not self.wanted:
            self.begun = None
            self._happened(self.system.log_text(self.battles.memory))
        # What has happened so far may be a secret trap, which must not be free to find.
        elif self.begun or deed.by_general or deed.rolls or self.wanted.so_far:
            self.begun = deed

    def replay(self) -> Replay:
        replay, lost = Replay(self.ledger.title), list[str]()
        for frames in self.ledger.frames():
            if frames is None:
                lost = [LOST_LINES]
            for scene, log in frames or ():
                if log or lost or not replay.frames or scene.title != replay.frames[-1].title:
                    replay.add(scene, lost + log)
                lost = []
        if lost:
            replay.add(Drawing.of(self.system).scene(self.battles.memory), lost)
        return replay
