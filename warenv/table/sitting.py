"""One battle at the table, for the length of a request: who commands what, and what each request sets going."""

import dataclasses
import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import cast

import numpy as np

from warenv.core.battles import Battles
from warenv.core.cards import Card
from warenv.core.errors import InputError
from warenv.core.files import Table
from warenv.core.names import resolve
from warenv.core.saved_battles import SavedBattle, battle_table, setup_table
from warenv.core.scene import Scene, Token
from warenv.render.replay import Replay
from warenv.systems.catalogue import saved_system
from warenv.systems.war_scene.system import WarScene
from warenv.systems.war_scene.umpire import Umpire
from warenv.table.rolls import Rolls, WantedRoll, give_with_rolls
from warenv.table.shelf import HUMAN, Shelf
from warenv.table.store import Ledger


@functools.lru_cache(8)
def _system(setup: str) -> WarScene:
    return cast(WarScene, saved_system(SavedBattle(Path("the battle"), json.loads(setup))))


def settings_of(shelf: Shelf, system: WarScene, seats: Mapping[str, str], real_dice: bool) -> Table:
    """A seat that is not named is a person's on red, and the veteran's on blue."""
    named = {resolve("battalion", agent, system.agents): general for agent, general in seats.items()}
    filled = {
        agent: named.get(agent, "veteran" if side else HUMAN)
        for agent, side in zip(system.agents, system.sides, strict=True)
    }
    for general in set(filled.values()) - {HUMAN}:
        shelf.general(general).check_suits(system)
    return {"seats": filled, "real_dice": real_dice, "setup": json.dumps(setup_table(system))}


class Sitting:
    def __init__(self, shelf: Shelf, ledger: Ledger, seed: int | None = None) -> None:
        """With a seed, the battle starts."""
        self.shelf, self.ledger, self.system = shelf, ledger, _system(ledger.settings["setup"])
        self.seats: dict[str, str] = ledger.settings["seats"]
        self.real_dice: bool = ledger.settings["real_dice"]
        self.battles = Battles(self.system, 1)
        self.status, self.umpire = self.battles.first, Umpire(self.system, self.battles.memory)
        self.frames: list[tuple[Scene, list[str]]] = []
        """What this request has shown a spectator."""
        self.wanted: WantedRoll | None = None
        self._unframed: list[str] = []
        self._changed = False
        if seed is None:
            saved = SavedBattle(Path("the battle"), ledger.latest("position", 1)[0])
            self.battles.memory[:] = saved.restore(self.system)
        else:
            self.battles.start(self.battles.rows, seed, 0)
            self.happened(self.system.log_text(self.battles.memory))
            self.carry_on()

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

    def order(self, actions: Sequence[int], rolls: Rolls) -> None:
        if self.commander != HUMAN:
            raise InputError("the battle is over" if self.status.result else "a general is to act, and not a person")
        if not (card := next((card for option, card in self.options() if option == list(actions)), None)):
            raise InputError(f"actions: {list(actions)} is not among the options")
        if (begun := self.ledger.begun) and list(actions) != begun:
            raise InputError(f"actions: the order {begun} has begun; finish it, or undo")
        self._give(actions, rolls, card)
        # What has happened so far may be a secret trap, which must not be free to find.
        if self.wanted and self.wanted.so_far:
            self.ledger.begun = list(actions)
        self.carry_on()

    def let_general_play(self, rolls: Rolls) -> None:
        """To the end of the turn, or until a person has to act or to roll."""
        if self.commander in (HUMAN, None):
            raise InputError("the battle is over" if self.status.result else "a person is to act, and not a general")
        turn = self.status.clock, self.status.side
        self._general_gives(rolls)
        while self._general_is_free() and (self.status.clock, self.status.side) == turn:
            self._general_gives([])
        self.carry_on()

    def carry_on(self) -> None:
        """Generals answer a person at once, unless dice are real. Even then they give their secret orders unasked."""
        while self._general_is_free() and (self.umpire.is_secret or (self.human_sides and not self.real_dice)):
            self._general_gives([])
        if self._changed:
            self._frame()
            self.ledger.add(
                self.frames[-1][0].title,
                battle_table(self.battles.memory, self.system),
                [line for _, log in self.frames for line in log],
                [[dataclasses.asdict(scene), log] for scene, log in self.frames],
            )

    def happened(self, log: list[str]) -> None:
        self._unframed, self._changed = self._unframed + log, True
        if log and not self.umpire.is_secret:
            self._frame()

    def _frame(self) -> None:
        scene = self.system.scene(self.battles.memory)
        if self._unframed or not self.frames or self.frames[-1][0] != scene:
            self.frames.append((scene, self._unframed))
        self._unframed = []

    def _general_is_free(self) -> bool:
        return self.commander not in (HUMAN, None) and not self.wanted

    def _general_gives(self, rolls: Rolls) -> None:
        actions = np.zeros(1, np.int64)
        self.shelf.general(self.commander or "").choose(self.battles, self.battles.rows, actions)
        self._give(actions.tolist(), rolls, self.system.card(self.battles.memory, int(actions[0])))

    def _give(self, actions: Sequence[int], rolls: Rolls, card: Card) -> None:
        if self.real_dice or rolls:
            # To pass or to pick a square may be a secret, and yet lead on to rolls that have nothing to do with it.
            self.wanted = give_with_rolls(
                self.battles, actions, rolls, "" if card.kind in ("pass", "place") else str(card)
            )
        else:
            self.battles.give(actions)
        if not self.wanted:
            self.happened(self.system.log_text(self.battles.memory))

    def replay(self) -> Replay:
        replay = Replay(self.ledger.title)
        for scene, log in (frame for frames in self.ledger.latest("frames") for frame in frames):
            if log or not replay.frames or scene["title"] != replay.frames[-1].title:
                replay.add(Scene(**scene | {"tokens": [Token(**token) for token in scene["tokens"]]}), log)
        return replay

    def saved_battle(self) -> Table:
        memory = self.battles.memory
        for side in {0, 1} - self.human_sides if not self.status.result else ():
            if self.system.scene(memory, side) != self.system.scene(memory):
                raise InputError("a saved battle would show a general's secrets; ask again when it has none left")
        return setup_table(self.system) | battle_table(memory, self.system)
