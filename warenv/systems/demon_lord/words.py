"""Choices and events in the words of the table."""

from enum import IntEnum

from warenv.game.cards import Card
from warenv.game.events import Event
from warenv.game.rosters.seated import SeatedSystem
from warenv.game.status import SIDES
from warenv.systems.demon_lord.play import choice_meant
from warenv.systems.demon_lord.state import AXES, ArmyStatus, Battle, Choice, EventKind, Fate
from warenv.systems.demon_lord.tables import TARGET, axis_tier, modifier_for, size_tier

DEEDS = {
    Choice.DUTY: "fight in the ranks",
    Choice.COMMAND: "command the army",
    Choice.HEROICS: "try heroics",
    Choice.MAGIC_HEROICS: "try heroics with magic",
    Choice.COWARDICE: "turn coward",
    Choice.MAGIC_COWARDICE: "turn coward with magic",
}


def label(member: IntEnum) -> str:
    return member.name.lower().replace("_", " ")


def boons_text(boons: int) -> str:
    return f"{abs(boons)} {'boon' if boons > 0 else 'bane'}{'s' * (abs(boons) > 1)}" if boons else "no boons"


def card_of(system: SeatedSystem, battle: Battle, action: int) -> Card:
    if (character := battle.units[battle.actor]).out:
        return Card("other", "", "fight the day")
    choice, name = Choice(choice_meant(character, action)), system.kind_of(character).name
    if choice < Choice.HEROICS:
        assists = choice == Choice.COMMAND and battle.armies[battle.side].has_commander
        return Card("other", name, "assist the commander" if assists else DEEDS[choice], is_one=True)
    modifier = modifier_for(character.stats, choice)
    chance = min(max(21 - TARGET + modifier, 0), 20) / 20
    return Card("ability", name, DEEDS[choice], None, f"{modifier:+}, {chance:.0%} to succeed", chance, True)


def _advantages(battle: Battle, side: int) -> str:
    own, enemy = battle.armies[side].ratings, battle.armies[1 - side].ratings
    tiers = {"size": size_tier(battle.options, own, enemy)}
    tiers |= {key: axis_tier(own, enemy, at) for at, key in enumerate(AXES)}
    return ", ".join(f"{key} {tier}" for key, tier in tiers.items() if tier) or "none"


def _order_of_battle(battle: Battle, day: int, reds: int, blues: int, *carried: int) -> str:
    lead = f"{SIDES[blues > reds]} keeps {boons_text(abs(reds - blues))}" if reds != blues else "they cancel"
    sides = zip(SIDES, carried, strict=True)
    carries = "".join(f"; {side} carries {boons_text(one)} over" for side, one in sides if one)
    return f"Day {day}, advantages: red ({_advantages(battle, 0)}), blue ({_advantages(battle, 1)}); {lead}{carries}"


def _roll(face: int, modifier: int, boons: int, extra: int) -> str:
    parts = f"{modifier:+}" * bool(modifier) + f"{extra:+} for {boons_text(boons)}" * bool(boons)
    return f"{face + modifier + extra}" + f" ({face}{parts})" * bool(parts)


def event_text(system: SeatedSystem, battle: Battle, event: Event) -> str:
    first, second, third, fourth, fifth = event.numbers[:]
    match EventKind(event.kind):
        case EventKind.ORDER_OF_BATTLE:
            return _order_of_battle(battle, *event.numbers[:])
        case EventKind.BATTLE_ROLL:
            army = f"{SIDES[first]} ({system.faction_name(battle, first)})"
            return f"{army}: battle roll {_roll(second, 0, third, fourth)}"
        case EventKind.STATUS:
            return f"{SIDES[first]}: {'loses the day, and is ' * third}{label(ArmyStatus(second))}"
        case EventKind.POST:
            what = "fights in the ranks" if first == Choice.DUTY else "commands" if second else "assists the commander"
            what += f", for {boons_text(third)}" * bool(third)
        case EventKind.ANTIC:
            gains = f"{boons_text(fourth)} for the army, {boons_text(fifth)} on their fate"
            what = f"{label(Choice(first))}, roll {_roll(second, third, 0, 0)}: {gains}"
        case EventKind.FATE:
            what = f"fate roll {_roll(first, second, third, fourth)}: {label(Fate(fifth))}"
        case EventKind.WOUND:
            what = f"takes {first} damage, now {second} of {third}" + ", and is incapacitated" * (second >= third)
        case EventKind.INSANITY:
            what = f"Will roll {_roll(first, second, 0, 0)}: {'gains 1 insanity' if third else 'stays sane'}"
    return f"{system.name_of(battle, event.actor)}: {what}"
