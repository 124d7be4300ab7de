"""Orders and events in the words of the table."""

from warenv.core.squares import square_name
from warenv.game.cards import Card
from warenv.game.entries import name_at
from warenv.game.events import Event
from warenv.game.rosters.seated import SeatedSystem
from warenv.game.status import SIDES
from warenv.systems.army_clash.armies import clash_quality, faces_of
from warenv.systems.army_clash.marches import destination
from warenv.systems.army_clash.state import D4, D12, Battle, EventKind, Order, Phase

_PLAIN = {Order.SETTLE: "settle", Order.PURSUE: "stay with the enemy, and pursue", Order.DUEL: "offer a duel of Aces"}
_MOVES: dict[int, str] = {Order.PASS: "withdraw", Order.PURSUE: "pursue"}
_PASSES = {Phase.ORDERS: "hold", Phase.DUEL: "refuse a duel", Phase.TACTICS: "use no more tactics"}


def dice_text(count: int, quality: int) -> str:
    return f"{count}d{faces_of(quality)}" if D4 <= quality <= D12 else f"{count} x a fixed {faces_of(quality)}"


def card_of(system: SeatedSystem, battle: Battle, action: int) -> Card:
    army = battle.units[battle.actor]
    subject = system.placed(army)
    if battle.phase == Phase.COMMIT:
        count = action - Order.COMMIT + 2 if action else 1
        return Card("attack", subject, f"commit {dice_text(count, clash_quality(battle, army, army.x, army.y))}")
    if action == Order.PASS:
        return Card("pass", subject, _PASSES[Phase(battle.phase)])
    if action == Order.SURRENDER:
        return Card("concede", subject, "surrender")
    if action < Order.MOVE:
        return Card("other", subject, _PLAIN[Order(action)])
    if action >= Order.TACTIC:
        return Card("ability", subject, f"use {name_at(system.rules.tactics, action - Order.TACTIC)}")
    square, verb = destination(army, action), "force-march" if action >= Order.MARCH else "move"
    return Card("move", subject, f"{verb} to {square_name(*square)}", square)


def _pair(system: SeatedSystem, event: Event) -> str:
    red, blue, winner, *explosions = event.numbers[:]
    reds, blues = (f"{one}{' (exploded)' * flag}" for one, flag in zip((red, blue), explosions, strict=True))
    result = "a tie" if winner < 0 else f"{SIDES[winner]} wins"
    return f"{system.agents[event.actor]} {reds} against {system.agents[event.target]} {blues}: {result}"


def event_text(system: SeatedSystem, battle: Battle, event: Event) -> str:
    first, second, third, fourth, _ = event.numbers[:]
    match EventKind(event.kind):
        case EventKind.CLASH:
            return f"A clash at {square_name(first, second)}"
        case EventKind.PAIR:
            return _pair(system, event)
        case EventKind.MOVE:
            how = _MOVES.get(third, "force-march" if third >= Order.MARCH else "move")
            what = f"{how} to {square_name(first, second)}"
        case EventKind.REST:
            what = f"{'settle' if second else 'rest'}, with {first} dice ready"
        case EventKind.DUEL:
            what = f"duel with {system.name_of(battle, event.target)}, {first}+{second} against {third}+{fourth}"
        case EventKind.COMMIT:
            edge = f", one die {'better' if fourth > 0 else 'worse'}" * bool(fourth)
            what = f"roll {dice_text(first, second)}{' as a stand-in' * third}{edge}"
        case EventKind.TACTIC:
            what = name_at(system.rules.tactics, first)
        case EventKind.LOSS:
            what = f"lose {first}" + f", now {dice_text(second, third)}" * (third >= D4)
        case EventKind.MUTINY:
            what = f"some desert their Ace, now {dice_text(first, second)}"
        case EventKind.DEFEAT | EventKind.SURRENDER:
            what = "defeated" if event.kind == EventKind.DEFEAT else "surrender"
    return f"{system.name_of(battle, event.actor)}: {what}"
