"""The steps of one unit's order as one sentence."""

import itertools
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace

from warenv.game.cards import Card

UNTOLD = ("narrow", "select", "pass")
"""The kinds of step that go without saying, unless there is no other."""


def _is_singular(card: Card) -> bool:
    """Whether the subject takes a singular verb, as a person or a name like "Ogre" or "Swarm of Rats" does."""
    head = re.split(r" (?:at|of) |[(,]", card.subject.lower())[0].rstrip(string.digits + " ")
    return card.is_one or bool(head and not re.search(r"([^sui]s|men|ry|folk|drow)$", head))


def _does(deed: str) -> str:
    def inflected(verb: re.Match[str]) -> str:
        stem = re.sub(r"(?<![aeiou])y$", "i", verb[0])
        return stem + ("es" if stem.endswith(("sh", "ch", "ss", "i", "o")) else "s")

    return re.sub(r"(?:^|(?<=, and ))[a-z-]+", inflected, deed)


def _told(cards: Sequence[Card]) -> Iterator[Card]:
    """The steps worth telling. A table moves a unit straight to where it ends up, so a run of moves is one."""
    worth_telling = (card for card in cards if card.kind not in UNTOLD)
    for moving, group in itertools.groupby(worth_telling, lambda card: card.kind in ("move", "dash")):
        run = list(group)
        moves = [place for place, card in enumerate(run) if card.kind == "move"]
        if not moving:
            yield from run
        elif moves:
            last, dashes = run[moves[-1]], [card.deed for card in run[: moves[-1]] if card.kind == "dash"]
            yield replace(last, deed=re.sub(r"^\w+", dashes[0], last.deed)) if dashes else last


def sentence_of(cards: Sequence[Card]) -> str:
    """An order in words: "Archers at C4 move to D6 and shoot the Berserkers at H7: +7 against AC 10, 90% to hit"."""
    told = list(_told(cards)) or [Card("pass", "", "hold") if cards[0].kind == "dash" else cards[-1]]
    deeds = [_does(card.deed) if _is_singular(cards[0]) else card.deed for card in told]
    deeds[:-1] = [f"{deed} ({card.odds})" if card.odds else deed for deed, card in zip(deeds, told[:-1], strict=False)]
    text = " and ".join(filter(None, [", ".join(deeds[:-1]), deeds[-1]]))
    text = f"{cards[0].subject} {text}{told[-1].odds and f': {told[-1].odds}'}".strip()
    return text[0].upper() + text[1:]
