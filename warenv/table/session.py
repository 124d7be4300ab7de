"""One battle at the table, for the length of a request: who commands what, and what each request sets going."""

import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.names import resolve
from warenv.game.battles import Battles
from warenv.game.cards import Card
from warenv.game.catalogue import saved_system
from warenv.game.drawing import Drawing, Scene
from warenv.game.editing import Editing
from warenv.game.saved_battles import SavedBattle, battle_table, setup_table
from warenv.game.status import SIDES
from warenv.game.system import System
from warenv.render.replay import Replay
from warenv.table.history import LOST_LINES, Frames, History, LostBattleError
from warenv.table.library import HUMAN, Library
from warenv.table.rolls import Rolls, WantedRoll, give_with_rolls, opening_rolls
from warenv.table.serialization import Command, Settings


@functools.lru_cache(8)
def _system(setup: str) -> System:
    try:
        return saved_system(_as_file(json.loads(setup)))
    except (InputError, ValueError) as error:
        raise LostBattleError(f"its scenario and rules cannot be read ({error})") from None


def _as_file(table: Table) -> SavedBattle:
    return SavedBattle(Path("the battle"), table)


def _words_for(card: Card) -> str:
    """How a wanted roll names its order. To pass or to pick a square may be a secret, so those get no words."""
    return "" if card.kind in ("pass", "place") else str(card)


def settings_of(library: Library, system: System, seats: Mapping[str, str], real_dice: bool) -> Settings:
    """A new battle's settings. A seat that is not named is a person's on red, and the default general's on blue."""
    named = {resolve("battalion", agent, system.agents): general for agent, general in seats.items()}
    filled = {
        agent: named.get(agent, library.default_general if side else HUMAN)
        for agent, side in zip(system.agents, system.sides, strict=True)
    }
    for general in set(filled.values()) - {HUMAN}:
        library.general(general).check_suits(system)
    return Settings(filled, real_dice, json.dumps(setup_table(system)))


class GameSession:
    def __init__(self, library: Library, history: History, side: str | None = None, seed: int | None = None) -> None:
        """Open a battle for a side's window, or without `side` for the game master's. With a seed, start it."""
        self.library, self.history, self.system = library, history, _system(history.settings.setup)
        self.seats, self.real_dice = history.settings.seats, history.settings.real_dice
        self.window = None if side is None else SIDES.index(resolve("side", side, SIDES))
        if self.window is not None and self.window not in self.human_sides:
            raise InputError(f"side: no person plays {SIDES[self.window]}")
        self.battles = Battles(self.system, 1)
        self.status, self.editor = self.battles.first, Editing.of(self.system).editor(self.battles.memory)
        self.frames: Frames = []
        """What this request has shown a spectator."""
        self.wanted: WantedRoll | None = None
        self.pending: Command | None = None
        """The order that waits for the wanted roll, unless a person may still think better of it."""
        self._unframed: list[str] = []
        self._changed = False
        if seed is None:
            self.load()
        else:
            self.battles.start(self.battles.rows, seed, 0)
            self._record(self.system.log_text(self.battles.memory))
            self._commit(Command("the start"))

    def load(self) -> None:
        """Take up the history's last sound position."""
        self.battles.memory[:] = self.history.restore(lambda table: _as_file(table).restore(self.system))
        self.wanted = None
        self.pending = self.history.pending(self._resume)

    def _resume(self, command: Command) -> None:
        card, copy = self._card_of(command), Battles.copy_of(self.system, self.battles.memory)
        self.wanted = give_with_rolls(copy, command.actions, command.rolls, _words_for(card))

    @property
    def commander(self) -> str | None:
        """Who commands the agent to act: `HUMAN`, a general's name, or None once the battle is over."""
        return None if self.status.result else self.seats[self.system.agents[self.status.agent]]

    @property
    def human_sides(self) -> set[int]:
        return {side for side, seat in zip(self.system.sides, self.seats.values(), strict=True) if seat == HUMAN}

    def scene(self, side: int | None = None) -> Scene:
        return Drawing.of(self.system).scene(self.battles.memory, side)

    def options(self) -> Iterator[tuple[list[int], Card]]:
        """The legal orders, where an order that narrows a choice is joined with each that may follow it."""
        return self._options(self.battles, [])

    def _options(self, battles: Battles, before: list[int]) -> Iterator[tuple[list[int], Card]]:
        for action in battles.first.orders[: battles.first.order_count]:
            if (card := self.system.card(battles.memory, action)).kind != "narrow":
                if not (before and card.kind == "pass"):
                    yield [*before, action], card
                continue
            copy = Battles.copy_of(self.system, battles.memory)
            copy.give([action])
            yield from self._options(copy, [*before, action])

    def _card_of(self, command: Command) -> Card:
        """The card of a command's order, which must be legal. A general narrows down a square an action at a time."""
        if command.by_general and command.actions in ([one] for one in self.status.orders[: self.status.order_count]):
            return self.system.card(self.battles.memory, command.actions[0])
        if not (card := next((card for option, card in self.options() if option == command.actions), None)):
            raise InputError(f"actions: {command.actions} is not among the options")
        return card

    def order(self, actions: Sequence[int], rolls: Rolls) -> None:
        if self.commander != HUMAN:
            raise InputError("the battle is over" if self.status.result else "a general is to act, and not a person")
        if self.window not in (None, self.status.side):
            raise InputError(f"it is {SIDES[self.status.side]}'s turn")
        card = self._card_of(command := Command("", self.status.side, list(actions)))
        if self.pending and command.actions != self.pending.actions:
            raise InputError(f"actions: the order {self.pending.actions} has begun; finish it, or undo")
        if rolls and not self.pending:
            rolls = opening_rolls(self.battles, actions, rolls)
        command = replace(command, text=f"{self.system.agents[self.status.agent]} {card}", rolls=list(rolls))
        before = self.editor.is_secret and self.scene()
        self._give(command, card)
        unseen = self.editor.is_secret and not self._unframed and self.scene() == before
        self._commit(replace(command, unseen=unseen))

    def let_general_play(self, rolls: Rolls) -> None:
        """Let a general play to the end of the turn, or until a person has to act or to roll."""
        if self.commander in (HUMAN, None):
            raise InputError("the battle is over" if self.status.result else "a person is to act, and not a general")
        turn = self.status.clock, self.status.side
        command = self._general_gives(rolls)
        while self._general_is_free() and (self.status.clock, self.status.side) == turn:
            self._general_gives([])
        self._commit(command)

    def commit_edit(self, log: list[str]) -> None:
        """Keep what the editor has just changed. It ends any order that had begun, so that must be one's own."""
        if self.pending and self.window not in (None, self.pending.side) and self.commander == HUMAN:
            raise InputError(f"{SIDES[self.status.side]} has begun an order; correct this once it is finished")
        self.wanted = self.pending = None
        self._record(log)
        self._commit(Command(log[0], self.window))

    def _commit(self, command: Command) -> None:
        """Let the generals answer a command, and store it with their answers. They give their secret orders unasked."""
        while self._general_is_free() and (self.editor.is_secret or self._generals_answer_at_once()):
            self._general_gives([])
        if self._changed:
            self._add_frame()
            self.history.add(command, battle_table(self.battles.memory, self.system), self.frames)
        self.history.set_pending(self.pending)

    def _generals_answer_at_once(self) -> bool:
        """Whether generals play unasked. With no person left, one request would then play the whole battle."""
        return not self.real_dice and any(self.seats[agent] == HUMAN for agent in self.editor.standing_agents())

    def _record(self, log: list[str]) -> None:
        self._unframed, self._changed = self._unframed + log, True
        if log and not self.editor.is_secret:
            self._add_frame()

    def _add_frame(self) -> None:
        scene = self.scene()
        if self._unframed or not self.frames or self.frames[-1][0] != scene:
            self.frames.append((scene, self._unframed))
        self._unframed = []

    def _general_is_free(self) -> bool:
        return self.commander not in (HUMAN, None) and not self.wanted

    def _general_gives(self, rolls: Rolls) -> Command:
        actions = np.zeros(1, np.int64)
        self.library.general(self.commander or "").choose(self.battles, self.battles.rows, actions)
        side = self.status.side if self.window is None else self.window
        text = f"the general's orders for {self.system.agents[self.status.agent]}"
        command = Command(text, side, actions.tolist(), list(rolls), by_general=True)
        self._give(command, self._card_of(command))
        return command

    def _give(self, command: Command, card: Card) -> None:
        if self.real_dice or command.rolls:
            self.wanted = give_with_rolls(self.battles, command.actions, command.rolls, _words_for(card))
        else:
            self.wanted = None
            self.battles.give(command.actions)
        if not self.wanted:
            self.pending = None
            self._record(self.system.log_text(self.battles.memory))
        # What has happened so far may be a secret trap, which must not be free to find.
        elif self.pending or command.by_general or command.rolls or self.wanted.so_far:
            self.pending = command

    def replay(self) -> Replay:
        replay, lost = Replay(self.history.title), list[str]()
        for frames in self.history.frames():
            if frames is None:
                lost = [LOST_LINES]
            for scene, log in frames or ():
                if log or lost or not replay.frames or scene.title != replay.frames[-1].title:
                    replay.add(scene, lost + log)
                lost = []
        if lost:
            replay.add(self.scene(), lost)
        return replay
