"""Player characters in a battle: Valiant Actions, the Champion's Fate, and what they take away from it."""

from warenv.engine.dice import roll_die
from warenv.engine.jit import rule
from warenv.game.events import note, note_more
from warenv.game.status import NOBODY
from warenv.systems.hordes.state import Battle, Element, EventKind, Fate, Outcome

FOUGHT, DESTROYED_IT, FELL_TO_IT = 1, 2, 4


@rule
def has_champion(battle: Battle, one: Element) -> bool:
    """Whether an unharmed character serves in an element. One who is an element of its own counts too."""
    return one.character != NOBODY and one.side == one.owner and battle.characters[one.character].fate == Fate.UNHARMED


@rule
def may_be_valiant(battle: Battle, one: Element) -> bool:
    return has_champion(battle, one) and battle.characters[one.character].tried_at != battle.clock


@rule
def try_valiant(battle: Battle, which: int, modifier: int) -> None:
    """Try a Valiant Action for one of the fight's two elements. The new die stands, even if it is worse."""
    fight = battle.fight
    one = battle.units[fight.elements[which]]
    character, face, again = battle.characters[one.character], roll_die(battle.dice, 20), 0
    character.tried_at, character.boldness = battle.clock, character.boldness + modifier
    fight.tried[which], fight.modifiers[which] = 1, modifier
    if face + modifier <= character.level:
        fight.dice[which] = again = roll_die(battle.dice, 6)
    note_more(battle, EventKind.VALIANT, one.index, NOBODY, one.character, face, modifier, again, 0)


@rule
def fate_for(total: int) -> int:
    return int(total <= 7) + (total <= 4) + (total <= 1)


@rule
def roll_fate(battle: Battle, one: Element, outcome: int, tried: bool, modifier: int) -> bool:
    """Roll a champion's fate if the outcome calls for it. Returns whether it destroys the character's own element."""
    if not has_champion(battle, one):
        return False
    character = battle.characters[one.character]
    shaken = outcome == Outcome.RECOIL or outcome == Outcome.FLEE or outcome == Outcome.QUIT
    if not (tried or outcome == Outcome.DESTROYED or (shaken and not character.is_element)):
        return False
    modifier -= 4 if outcome == Outcome.DESTROYED else 2 if shaken and outcome != Outcome.RECOIL else 0
    face = roll_die(battle.dice, 20)
    character.fate = fate_for(face + modifier)
    note_more(battle, EventKind.FATE, one.index, NOBODY, one.character, face, modifier, character.fate, 0)
    return character.is_element and character.fate != Fate.UNHARMED


@rule
def credit(battle: Battle, one: Element, foe: Element, own_outcome: int, their_outcome: int) -> None:
    """Record a fight for the champion who was in the element at its start."""
    destroyed, fell = their_outcome == Outcome.DESTROYED, own_outcome == Outcome.DESTROYED
    battle.characters[one.character].met[foe.index] |= FOUGHT | DESTROYED_IT * destroyed | FELL_TO_IT * fell


@rule
def roll_aftermath(battle: Battle) -> None:
    for number in range(battle.character_count):
        rolls = battle.characters[number].rolls
        for place in range(5):
            rolls[place] = roll_die(battle.dice, 20 if place == 0 else 6 if place < 3 else 4)
        note(battle, EventKind.AFTERMATH, NOBODY, NOBODY, number, 0, 0)
