"""The four steps of an engagement: the order of battle, the characters' antics, the outcome, and their fates."""

from warenv.engine.dice import below, roll_dice, roll_die
from warenv.engine.jit import rule
from warenv.game.endings import Ending
from warenv.game.events import note, note_more
from warenv.game.rosters.records import TURNS, ask, count_use, muster, waits
from warenv.game.status import NOBODY, PASS, Result, offer
from warenv.game.victory import declare_winner
from warenv.systems.demon_lord import tables
from warenv.systems.demon_lord.state import AXES, ArmyStatus, Battle, Character, Choice, EventKind, Fate, Setup, Use


@rule
def roll_boons(battle: Battle, boons: int) -> int:
    """Roll a d6 for each boon and take the highest; for banes, subtract the highest."""
    highest = 0
    for _ in range(abs(boons)):
        highest = max(highest, roll_die(battle.dice, 6))
    return highest if boons > 0 else -highest


@rule
def open_day(battle: Battle) -> None:
    """Settle the order of battle (step 1). The side with more advantages keeps the difference."""
    battle.round += 1
    red, blue = battle.armies[0], battle.armies[1]
    reds = tables.advantages(battle.options, red.ratings, blue.ratings)
    blues = tables.advantages(battle.options, blue.ratings, red.ratings)
    note_more(battle, EventKind.ORDER_OF_BATTLE, NOBODY, NOBODY, battle.round, reds, blues, red.carried, blue.carried)
    red.boons, blue.boons = max(reds - blues, 0) + red.carried, max(blues - reds, 0) + blue.carried
    red.has_commander = blue.has_commander = False
    for character in battle.units[: battle.side_start[2]]:
        character.has_chosen, character.boons = False, 0


@rule
def next_character(battle: Battle, side: int) -> int:
    """The first of `side` who is still to choose, or else of the other side, or NOBODY."""
    for turn in range(2):
        for index in range(battle.side_start[side ^ turn], battle.side_start[(side ^ turn) + 1]):
            if not (battle.units[index].out or battle.units[index].has_chosen):
                return index
    return NOBODY


@rule
def can_cast(character: Character) -> bool:
    return character.castings_used < character.stats.castings


@rule
def choice_meant(character: Character, action: int) -> int:
    """A character whose choice the scenario declares has only PASS, which stands for that choice."""
    declared = character.stats.declared
    return action if declared < 0 else declared - (tables.uses_magic(declared) and not can_cast(character))


@rule
def list_orders(battle: Battle) -> None:
    character, battle.order_count = battle.units[battle.actor], 0
    is_free = character.stats.declared < 0 and not character.out
    offer(battle, PASS)
    for choice in range(1, Choice.MAGIC_COWARDICE + 1):
        if is_free and (can_cast(character) or not tables.uses_magic(choice)):
            offer(battle, choice)
    battle.playable_count = battle.order_count


@rule
def act(battle: Battle, character: Character, choice: int) -> None:
    """Carry out a character's choice (step 2)."""
    army = battle.armies[character.side]
    character.has_chosen, character.choice = True, choice
    count_use(character, TURNS)
    if choice < Choice.HEROICS:
        commands = choice == Choice.COMMAND and not army.has_commander
        gained = tables.command_boons(battle.options, character.stats, not commands)
        army.boons, army.has_commander = army.boons + gained, army.has_commander or commands
        note(battle, EventKind.POST, character.index, NOBODY, choice, int(commands), gained)
        if gained:
            count_use(character, Use.PROFESSION)
        return
    if tables.uses_magic(choice):
        character.castings_used += 1
        count_use(character, Use.MAGIC)
    face, modifier = roll_die(battle.dice, 20), tables.modifier_for(character.stats, choice)
    gained, character.boons = tables.antic_boons(battle.options, choice, face + modifier)
    army.boons += gained
    note_more(battle, EventKind.ANTIC, character.index, NOBODY, choice, face, modifier, gained, character.boons)


@rule
def _battle_roll(battle: Battle, side: int) -> int:
    boons, face = battle.armies[side].boons, roll_die(battle.dice, 20)
    extra = roll_boons(battle, boons)
    note_more(battle, EventKind.BATTLE_ROLL, NOBODY, NOBODY, side, face, boons, extra, 0)
    battle.luck += (face - 10.5) * (0.05 - 0.1 * side)
    return face + extra


@rule
def meet_fate(battle: Battle, character: Character, lost: bool) -> None:
    """Roll a character's fate (step 4)."""
    stats = character.stats
    boons = character.boons + tables.fate_boons(battle.armies[character.side].status)
    face, modifier = roll_die(battle.dice, 20), tables.modifier_for(stats, character.choice)
    extra = roll_boons(battle, boons)
    character.fate = fate = tables.fate_for(battle.options, face + modifier + extra, lost)
    note_more(battle, EventKind.FATE, character.index, NOBODY, face, modifier, boons, extra, fate)
    if tables.wound_dice(fate):
        damage = max(roll_dice(battle.dice, tables.wound_dice(fate), 6) - stats.soak, 1)
        character.damage = min(character.damage + damage, stats.health)
        note(battle, EventKind.WOUND, character.index, NOBODY, damage, character.damage, stats.health)
    if fate == Fate.TRAUMA or fate == Fate.BLOODY_WOUNDS:
        face = roll_die(battle.dice, 20)
        fails = int(face + stats.will < tables.TARGET)
        character.insanity += fails
        note(battle, EventKind.INSANITY, character.index, NOBODY, face, stats.will, fails)
    character.out = fate <= Fate.DYING or character.damage >= stats.health


@rule
def update_strength(battle: Battle) -> None:
    """An army has all its strength until it breaks or loses the battle."""
    for side in range(2):
        beaten = tables.is_broken(battle.armies[side].status) or battle.result == Result.BLUE_WINS - side
        battle.strength[side] = 0.0 if beaten else 1.0
        for character in battle.units[battle.side_start[side] : battle.side_start[side + 1]]:
            character.share = battle.strength[side] / (battle.side_start[side + 1] - battle.side_start[side])


@rule
def fight(battle: Battle) -> None:
    """Roll the day's outcome, and then the characters' fates (steps 3 and 4)."""
    red, blue = _battle_roll(battle, 0), _battle_roll(battle, 1)
    for side in range(2):
        army, lost = battle.armies[side], blue < red if side else red < blue
        army.status = tables.status_for(battle.options, blue if side else red, lost)
        army.carried = tables.carried_boons(army.status)
        note(battle, EventKind.STATUS, NOBODY, NOBODY, side, army.status, int(lost))
    for character in battle.units[: battle.side_start[2]]:
        if not character.out:
            meet_fate(battle, character, blue < red if character.side else red < blue)
    statuses = battle.armies[0].status, battle.armies[1].status
    if tables.is_broken(min(statuses)) or battle.round == battle.round_limit:
        declare_winner(battle, tables.winner_of(statuses[0], statuses[1], red - blue))
        update_strength(battle)


@rule
def give_order(battle: Battle, action: int) -> None:
    """The sides take turns to choose, and each antic is rolled at once."""
    while True:
        character = battle.units[battle.actor]
        if not character.out:
            act(battle, character, choice_meant(character, action))
        following = next_character(battle, 1 - character.side)
        while following == NOBODY and not battle.result:
            fight(battle)
            if not battle.result:
                open_day(battle)
                following = next_character(battle, battle.first_side)
        battle.clock += 1
        ask(battle, 0, max(following, 0))
        list_orders(battle)
        if waits(battle):
            return
        action = PASS


@rule
def begin(battle: Battle, setup: Setup) -> None:
    muster(battle, setup)
    battle.options, battle.first_side = setup.options, below(battle.dice, 2)
    for side in range(2):
        army, given = battle.armies[side], setup.armies[side]
        army.ratings, army.status = setup.factions[battle.factions[side]], ArmyStatus.COMBAT_READY.value
        army.ratings.soldiers = army.ratings.soldiers if given.soldiers < 0 else given.soldiers
        for axis in range(len(AXES)):
            army.ratings.axes[axis] = army.ratings.axes[axis] if given.axes[axis] < 0 else given.axes[axis]
    for character in battle.units[: battle.side_start[2]]:
        character.fate = Fate.SURVIVED.value
    update_strength(battle)
    open_day(battle)
    ask(battle, 0, max(next_character(battle, battle.first_side), 0))
    list_orders(battle)


@rule
def ending_of(battle: Battle) -> Ending:
    if tables.is_broken(min(battle.armies[0].status, battle.armies[1].status)):
        return Ending.ROUT
    return Ending.TIME if battle.result == Result.DRAW else Ending.HIGHER_ROLL
