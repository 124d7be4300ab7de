"""From D20 characters to elements and champions, and what a battle gives them."""

from dataclasses import dataclass
from fractions import Fraction

from warenv.core.names import resolve
from warenv.game.status import Result
from warenv.systems.hordes.files import CharacterTable, RulesFile
from warenv.systems.hordes.play.champions import DESTROYED_IT, FELL_TO_IT
from warenv.systems.hordes.state import Arm, Battle, Fate

_HOLD_POINTS = 4


def level_of(character: CharacterTable, rules: RulesFile) -> int:
    """A character's level: the total of its classes, and the highest tier that its dearest item reaches."""
    return sum(character.classes.values()) + sum(character.item_price >= price for price in rules.conversion.prices)


def element_of(character: CharacterTable, rules: RulesFile, scale: str) -> str:
    """The type of a character's own element, by its highest class, or "" for a mere champion."""
    levels = {resolve("class", name, rules.classes): level for name, level in character.classes.items()}
    calling = rules.classes[max(levels, key=levels.__getitem__)]
    spare = level_of(character, rules) - rules.scales[scale][calling.column]
    flies = character.flying and calling.flying and spare >= rules.conversion.flying_levels
    return calling.flying if flies else calling.element if spare >= 0 else ""


@dataclass(frozen=True)
class Aftermath:
    fate: str
    """One of unharmed, unconscious, returned, captured and slain."""
    experience: Fraction
    """A multiple of the experience for a challenge rating equal to the character's level."""
    plunder_rolls: int
    plunder_level: int
    recognised: bool
    remark: str

    def __str__(self) -> str:
        plunder = f"{self.plunder_rolls} treasure rolls at level {self.plunder_level}"
        plunder = plunder if self.plunder_rolls else "no plunder"
        return f"{self.fate}{self.remark}; experience x {self.experience}; {plunder}" + "; recognised" * self.recognised


def aftermath_of(battle: Battle, number: int) -> Aftermath:
    character = battle.characters[number]
    if character.element < 0:
        return Aftermath("unharmed", Fraction(), 0, 0, False, ", having had no element to serve in")
    own, (recognition, plunder, d6, d4, days) = battle.units[character.element], character.rolls[:]
    won, experience, level = battle.result == Result.RED_WINS + own.owner, Fraction(), 0
    for foe in (one for one in battle.units[: battle.side_start[2]] if character.met[one.index]):
        deeds, kind = character.met[foe.index], battle.types[foe.kind]
        factor = Fraction(2 if deeds & DESTROYED_IT else 1, 2 if deeds & FELL_TO_IT else 1)
        experience += Fraction(kind.cost, max(battle.types[own.kind].cost, 1)) * factor
        if deeds & DESTROYED_IT:
            level = max(level, 2 * kind.cost, 2 * _HOLD_POINTS * (kind.arm == Arm.STRONGHOLD))
    hold = battle.side_start[2 - own.owner] - 1
    level *= 2 if character.met[hold] & DESTROYED_IT else 1
    fate, remark = {
        Fate.UNHARMED: ("unharmed", ""),
        Fate.UNCONSCIOUS: (
            "unconscious",
            f" (wakes after {d6} hours with {d4} HP, each item looted on an even chance, "
            f"and is back in {days} {'hours' if won else 'days'})",
        ),
        Fate.CAPTURED: ("returned", "") if won else ("captured", f" (ransom {d6 * 1000 * character.level:,} gp)"),
        Fate.SLAIN: ("slain", f" (the body is {'recovered' if won else 'lost'})"),
    }[Fate(character.fate)]
    plunders, recognised = won and level > 0, recognition + character.boldness <= 0
    return Aftermath(fate, experience, plunder * plunders, level * plunders, recognised, remark)
