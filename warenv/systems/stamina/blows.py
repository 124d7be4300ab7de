"""Attacks, the reactions to them, and abilities."""

from warenv.engine.dice import roll_die
from warenv.engine.jit import rule
from warenv.game.d20 import is_hit
from warenv.game.events import note, note_more
from warenv.game.geometry import apart, distance, neighbour
from warenv.game.rosters.records import ATTACKS, count_use
from warenv.game.status import NOBODY, offer
from warenv.systems.stamina.board import can_afford, escalation, is_free, is_threatened, is_up, note_strain, spend
from warenv.systems.stamina.state import MELEE, RANGED, Ability, Battle, EventKind, Fighter, Order, Use
from warenv.systems.stamina.wind import Grade, fixed_damage, grade_of, pay_for_blow, recover


@rule
def weapon_for(one: Fighter, x: int, y: int) -> int:
    """The weapon that reaches a square, close combat first, or NOBODY."""
    gap, weapons = distance(one, x, y), one.stats.weapons
    return MELEE if gap <= weapons[MELEE].long_reach else RANGED if gap <= weapons[RANGED].long_reach else NOBODY


@rule
def has_pack(battle: Battle, one: Fighter, target: Fighter) -> bool:
    found = False
    for friend in battle.units[battle.side_start[one.side] : battle.side_start[one.side + 1] * one.stats.pack_tactics]:
        found = found or (friend.index != one.index and is_up(friend) and apart(friend, target) == 1)
    return found


@rule
def edge_of(battle: Battle, one: Fighter, weapon: int, target: Fighter) -> int:
    """A shot has disadvantage at long range, or from within an enemy's reach."""
    far = apart(one, target) > one.stats.weapons[weapon].reach
    hampered = weapon == RANGED and (far or is_threatened(battle, one.side, one.x, one.y))
    return int(has_pack(battle, one, target)) - hampered


@rule
def wound(battle: Battle, one: Fighter, damage: int) -> None:
    one.hp = max(one.hp - damage, 0)
    one.out, battle.last_blood = one.hp == 0, battle.round
    note(battle, EventKind.DAMAGE, one.index, NOBODY, min(damage, 30_000), one.hp, 0)


@rule
def swing(battle: Battle, one: Fighter, target: Fighter) -> bool:
    """Roll and pay for a blow. Returns whether it waits for its target's reaction."""
    blow, most = battle.blow, one.wind.most
    blow.attacker, blow.weapon = one.index, weapon_for(one, target.x, target.y)
    face, bonus = roll_die(battle.dice, 20), one.stats.weapons[blow.weapon].bonus
    blow.grade = grade_of(face, edge_of(battle, one, blow.weapon, target))
    note_more(battle, EventKind.BLOW, one.index, target.index, face, bonus, target.stats.ac, blow.grade, 0)
    battle.luck += (face - 10.5) * (0.002 - 0.004 * one.side)
    pay_for_blow(one.wind, face, escalation(battle))
    note_strain(battle, one, most)
    count_use(one, ATTACKS)
    if has_pack(battle, one, target):
        count_use(one, Use.PACK)
    if is_hit(face, bonus, target.stats.ac):
        wound(battle, target, blow_damage(battle, blow.grade))
    return not is_hit(face, bonus, target.stats.ac)


@rule
def blow_damage(battle: Battle, grade: int) -> int:
    return fixed_damage(battle.units[battle.blow.attacker].stats.weapons[battle.blow.weapon].damage, grade)


@rule
def escapes(battle: Battle, x: int, y: int) -> bool:
    attacker = battle.units[battle.blow.attacker]
    return distance(attacker, x, y) > attacker.stats.weapons[battle.blow.weapon].long_reach


@rule
def offer_reactions(battle: Battle, one: Fighter) -> None:
    """A counter needs a weapon of the blow's own kind."""
    attacker, options = battle.units[battle.blow.attacker], battle.series.options
    if not can_afford(battle, one, 1):
        return
    if one.stats.deflects:
        offer(battle, Order.DEFLECT)
    if options.counter and apart(one, attacker) <= one.stats.weapons[battle.blow.weapon].long_reach:
        offer(battle, Order.COUNTER)
    for direction in range(8 if options.dodge and one.stats.speed > 0 else 0):
        x, y = neighbour(one.x, one.y, direction, one.side)
        if is_free(battle, x, y):
            offer(battle, Order.STEP + direction)


@rule
def react(battle: Battle, one: Fighter, action: int) -> None:
    attacker, grade = battle.units[battle.blow.attacker], battle.blow.grade
    if action != Order.PASS:
        spend(battle, one, 1)
    if action >= Order.STEP:
        one.x, one.y = neighbour(one.x, one.y, action - Order.STEP, one.side)
        note(battle, EventKind.STEP, one.index, NOBODY, one.x, one.y, 1)
        battle.leaving = NOBODY
        if escapes(battle, one.x, one.y):
            return
    elif action == Order.DEFLECT:
        grade = Grade.MINIMUM.value
        note(battle, EventKind.DEFLECT, one.index, NOBODY, 0, 0, 0)
        count_use(one, Use.DEFLECT)
    elif action == Order.COUNTER:
        note(battle, EventKind.COUNTER, one.index, attacker.index, 0, 0, 0)
        wound(battle, attacker, fixed_damage(one.stats.weapons[battle.blow.weapon].damage, Grade.MINIMUM))
    wound(battle, one, blow_damage(battle, grade))


@rule
def is_left(one: Fighter, slot: int) -> bool:
    ability = one.stats.abilities[slot]
    return ability.reach > 0 and not 0 < ability.uses <= one.used[slot]


@rule
def side_aimed_at(one: Fighter, ability: Ability) -> int:
    return one.side + 0 if ability.heals else 1 - one.side


@rule
def use_ability(battle: Battle, one: Fighter, slot: int, target: Fighter) -> None:
    """Healing also gives back a hit die for each of its dice. A save halves harm."""
    ability, one.used[slot] = one.stats.abilities[slot], one.used[slot] + 1
    amount = fixed_damage(ability.amount, Grade.AVERAGE)
    note(battle, EventKind.USE, one.index, target.index, slot, 0, 0)
    count_use(one, slot)
    if ability.heals:
        amount = min(amount, target.stats.hp - target.hp)
        target.hp += amount
        recover(target.wind, ability.amount.count)
        note(battle, EventKind.HEALED, target.index, NOBODY, amount, target.hp, target.wind.dice)
    else:
        face = roll_die(battle.dice, 20)
        note(battle, EventKind.SAVE, target.index, NOBODY, face, target.stats.save, ability.dc)
        wound(battle, target, amount // 2 if face + target.stats.save >= ability.dc else amount)
