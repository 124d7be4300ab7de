"""The engine's attacks and traps against exact values that were worked out apart from it.

A position is copied once for each way that its dice can fall, and the engine gives the same order in every copy.
"""

import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from tests.tabletop import ADVANTAGE, DISADVANTAGE, PLAIN, WEST, blue, lay_out, red
from warenv.engine.dice import fix_rolls, seed_dice
from warenv.systems.war_scene.actions import Order
from warenv.systems.war_scene.play.attacks import weapon_for
from warenv.systems.war_scene.play.odds import forecast
from warenv.systems.war_scene.state import Phase, battle_at

D20 = range(1, 21)
ACS = (10, 14, 16, 18)

# name: faction, unit, distance to the target, sides of the damage dice
ATTACKERS = {
    "fighter": ("mixed", "fighter", 1, 8),
    "archer": ("mixed", "archer", 2, 6),
    "cavalry": ("mixed", "cavalry", 1, 8),
    "artillery": ("mixed", "artillery", 2, 10),
    "rogues": ("drow", "rogues", 1, 6),
    "priestesses": ("drow", "priestesses", 2, 8),
    "battleragers": ("dwarf", "battleragers", 1, 8),
    "battleragers raging": ("dwarf", "battleragers", 1, 8),
    "juicer": ("dwarf", "juicer", 1, 10),
    "fey fighters": ("elf", "fey_fighters", 1, 8),
    "pegasus melee": ("elf", "pegasus_riders", 1, 8),
    "pegasus ranged": ("elf", "pegasus_riders", 2, 6),
    "kings men": ("human", "kings_men", 1, 8),
    "wizards": ("human", "wizards", 2, 6),
    "berserkers": ("orc", "berserkers", 1, 10),
    "shamans": ("orc", "shamans", 2, 6),
    "stun": ("drow", "rogues", 2, 0),
}

# The chance to hit and the mean damage, against each of ACS.
EXACT = {
    PLAIN: {
        "fighter": "0.8/10.05 0.6/7.65 0.5/6.45 0.4/5.25",
        "archer": "0.9/9.35 0.7/7.35 0.6/6.35 0.5/5.35",
        "cavalry": "0.75/10.2 0.55/7.6 0.45/6.3 0.35/5",
        "artillery": "0.85/14.15 0.65/10.95 0.55/9.35 0.45/7.75",
        "rogues": "0.8/7.55 0.6/5.75 0.5/4.85 0.4/3.95",
        "priestesses": "0.8/9.25 0.6/7.05 0.5/5.95 0.4/4.85",
        "battleragers": "0.9/12.15 0.7/9.55 0.6/8.25 0.5/6.95",
        "battleragers raging": "0.9/16.425 0.7/12.925 0.6/11.175 0.5/9.425",
        "juicer": "0.9/14.95 0.7/11.75 0.6/10.15 0.5/8.55",
        "fey fighters": "0.8/10.85 0.6/8.25 0.5/6.95 0.4/5.65",
        "pegasus melee": "0.8/10.05 0.6/7.65 0.5/6.45 0.4/5.25",
        "pegasus ranged": "0.8/7.55 0.6/5.75 0.5/4.85 0.4/3.95",
        "kings men": "0.8/10.05 0.6/7.65 0.5/6.45 0.4/5.25",
        "wizards": "0.8/11.325 0.6/8.625 0.5/7.275 0.4/5.925",
        "berserkers": "0.85/12.45 0.65/9.65 0.55/8.25 0.45/6.85",
        "shamans": "0.85/8.85 0.65/6.85 0.55/5.85 0.45/4.85",
        "stun": "0.7 0.5 0.4 0.3",
    },
    ADVANTAGE: {
        "fighter": "0.96/12.3975 0.84/10.9575 0.75/9.8775 0.64/8.5575",
        "archer": "0.99/10.5825 0.91/9.7825 0.84/9.0825 0.75/8.1825",
        "cavalry": "0.9375/13.065 0.7975/11.245 0.6975/9.945 0.5775/8.385",
        "artillery": "0.9775/16.7125 0.8775/15.1125 0.7975/13.8325 0.6975/12.2325",
        "rogues": "0.96/9.3225 0.84/8.2425 0.75/7.4325 0.64/6.4425",
        "priestesses": "0.96/11.4375 0.84/10.1175 0.75/9.1275 0.64/7.9175",
        "battleragers": "0.99/13.7475 0.91/12.7075 0.84/11.7975 0.75/10.6275",
        "battleragers raging": "0.99/18.64125 0.91/17.24125 0.84/16.01625 0.75/14.44125",
        "juicer": "0.99/16.9125 0.91/15.6325 0.84/14.5125 0.75/13.0725",
        "fey fighters": "0.96/13.3575 0.84/11.7975 0.75/10.6275 0.64/9.1975",
        "pegasus melee": "0.96/12.3975 0.84/10.9575 0.75/9.8775 0.64/8.5575",
        "pegasus ranged": "0.96/9.3225 0.84/8.2425 0.75/7.4325 0.64/6.4425",
        "kings men": "0.96/12.3975 0.84/10.9575 0.75/9.8775 0.64/8.5575",
        "wizards": "0.96/13.98375 0.84/12.36375 0.75/11.14875 0.64/9.66375",
        "berserkers": "0.9775/14.7575 0.8775/13.3575 0.7975/12.2375 0.6975/10.8375",
        "shamans": "0.9775/10.4575 0.8775/9.4575 0.7975/8.6575 0.6975/7.6575",
        "stun": "0.91 0.75 0.64 0.51",
    },
    DISADVANTAGE: {
        "fighter": "0.64/7.7025 0.36/4.3425 0.25/3.0225 0.16/1.9425",
        "archer": "0.81/8.1175 0.49/4.9175 0.36/3.6175 0.25/2.5175",
        "cavalry": "0.5625/7.335 0.3025/3.955 0.2025/2.655 0.1225/1.615",
        "artillery": "0.7225/11.5875 0.4225/6.7875 0.3025/4.8675 0.2025/3.2675",
        "rogues": "0.64/5.7775 0.36/3.2575 0.25/2.2675 0.16/1.4575",
        "priestesses": "0.64/7.0625 0.36/3.9825 0.25/2.7725 0.16/1.7825",
        "battleragers": "0.81/10.5525 0.49/6.3925 0.36/4.7025 0.25/3.2725",
        "battleragers raging": "0.81/14.20875 0.49/8.60875 0.36/6.33375 0.25/4.40875",
        "juicer": "0.81/12.9875 0.49/7.8675 0.36/5.7875 0.25/4.0275",
        "fey fighters": "0.64/8.3425 0.36/4.7025 0.25/3.2725 0.16/2.1025",
        "pegasus melee": "0.64/7.7025 0.36/4.3425 0.25/3.0225 0.16/1.9425",
        "pegasus ranged": "0.64/5.7775 0.36/3.2575 0.25/2.2675 0.16/1.4575",
        "kings men": "0.64/7.7025 0.36/4.3425 0.25/3.0225 0.16/1.9425",
        "wizards": "0.64/8.66625 0.36/4.88625 0.25/3.40125 0.16/2.18625",
        "berserkers": "0.7225/10.1425 0.4225/5.9425 0.3025/4.2625 0.2025/2.8625",
        "shamans": "0.7225/7.2425 0.4225/4.2425 0.3025/3.0425 0.2025/2.0425",
        "stun": "0.49 0.25 0.16 0.09",
    },
}


def outcomes(table, action, throws, measure):
    """What `measure(battle)` is after the order, for each throw of the dice. Dice past a throw's end are real."""
    memory = np.repeat(table.env.battles.memory, len(throws), axis=0)
    battles = [battle_at(memory, row) for row in range(len(throws))]
    for row, (battle, throw) in enumerate(zip(battles, throws, strict=True)):
        seed_dice(battle.dice, 0, row, 0)
        fix_rolls(battle.dice, *throw)
    assert action in table.legal
    table.env.system.apply(memory, np.arange(len(throws)), np.full(len(throws), action))
    return [measure(battle) for battle in battles]


def losses(table, action, throws, piece):
    return outcomes(table, action, throws, lambda battle: piece.hp - battle.units[piece.index].hp)


def facing(name, edge=PLAIN):
    """The attacker, to act, and a target with HP to spare. Fey War Tactics give advantage, darkness disadvantage."""
    faction, unit, gap, _ = ATTACKERS[name]
    rules = f"""
        units.archer.hp = 1000
        factions.{faction}.feature.effect = "focus"
        factions.drow.darkvision = false
    """
    table = lay_out(
        red(faction, **{unit: (5, 0)}),
        blue("drow", archer=(6 + gap, 0)),
        size=(12, 1),
        rules=rules,
        works=[("darkness_globe", (6 if edge == DISADVANTAGE else 11, 0))],
    )
    attacker = table.red.units[0]
    attacker.move(6, 0)
    if name.endswith("raging"):
        attacker.special(dice=[4])
        table.skip_to(table.red, round=2)
    if edge == ADVANTAGE:
        attacker.feature()
    return table, attacker, table.blue.archer


def d20_throws(edge):
    """Each distinct throw for an attack roll, with its chance."""
    if edge == PLAIN:
        return {(face,): Fraction(1, 20) for face in D20}
    return {pair: Fraction(len(set(pair)), 400) for pair in itertools.combinations_with_replacement(D20, 2)}


@pytest.mark.parametrize("edge", [PLAIN, ADVANTAGE, DISADVANTAGE], ids=["plain", "advantage", "disadvantage"])
@pytest.mark.parametrize("name", [name for name in ATTACKERS if name != "stun"])
def test_an_attack_has_its_exact_chance_and_mean_damage(name, edge):
    table, attacker, target = facing(name, edge)
    chances, action = d20_throws(edge), attacker.attack_order(target)
    for ac, figures in zip(ACS, EXACT[edge][name].split(), strict=True):
        target.unit.stats.ac = ac
        # Damage is a sum of dice, so its mean lies halfway between the lowest throw and the highest.
        least, most = (
            losses(table, action, [throw + (face,) * 6 for throw in chances], target)
            for face in (1, ATTACKERS[name][3])
        )
        chance = sum(p for p, loss in zip(chances.values(), least, strict=True) if loss > 0)
        mean = sum(p * (low + high) / 2 for p, low, high in zip(chances.values(), least, most, strict=True))
        assert [chance, mean] == [Fraction(figure) for figure in figures.split("/")]

        which = weapon_for(table.battle, attacker.unit, target.unit, True)
        assert forecast(table.battle, attacker.unit, which, target.unit) == pytest.approx((chance, mean))


@pytest.mark.parametrize("edge", [PLAIN, ADVANTAGE, DISADVANTAGE], ids=["plain", "advantage", "disadvantage"])
def test_the_rogues_stun_has_its_exact_chance(edge):
    table, rogues, target = facing("stun", edge)
    chances = d20_throws(edge)
    for ac, figure in zip(ACS, EXACT[edge]["stun"].split(), strict=True):
        target.unit.stats.ac = ac
        stunned = outcomes(
            table, rogues.special_order(target), chances, lambda battle: battle.units[target.index].stunned_until > 0
        )
        assert sum(itertools.compress(chances.values(), stunned)) == Fraction(figure)


def assert_real_dice_agree(fixed, real):
    """Fixed dice show any face that they are told to, so only real ones prove how many sides the engine rolls."""
    assert min(fixed) <= min(real)
    assert max(real) <= max(fixed)
    assert np.mean(real) == pytest.approx((min(fixed) + max(fixed)) / 2, abs=4 * np.std(real) / len(real) ** 0.5)


@pytest.mark.parametrize("name", [name for name in ATTACKERS if name != "stun"])
def test_an_attack_rolls_dice_of_the_printed_size(name):
    table, attacker, target = facing(name)
    action = attacker.attack_order(target)
    fixed = losses(table, action, [(19,) + (face,) * 3 for face in (1, ATTACKERS[name][3])], target)
    assert_real_dice_agree(fixed, losses(table, action, [(19,)] * 500, target))


def totals(count, sides):
    """One throw for each total of the dice, with the chance of that total."""
    ways, examples = Counter(), {}
    for throw in itertools.product(range(1, sides + 1), repeat=count):
        ways[examples.setdefault(sum(throw), throw)] += 1
    return {throw: Fraction(number, sides**count) for throw, number in ways.items()}


def underfoot(trap):
    table = lay_out(red(fighter=(5, 0)), blue(fighter=(11, 0)), size=(12, 1), works=[(trap, (6, 0))])
    return table, table.red.fighter.move_order(6, 0)


def blast():
    table = lay_out(red(fighter=(6, 0)), blue("dwarf", fighter=(11, 0)), size=(12, 1), works=[("mountain_cap", (7, 0))])
    return table, Order.SET_OFF


def rock_fall():
    table = lay_out(red(fighter=(6, 0)), blue("orc", fighter=(8, 0)), size=(12, 1), works=[("rock_fall", (7, 0))])
    return table, Order.DIRECTION + table.direction(WEST)


def fire_line():
    table = lay_out(red(fighter=(5, 0)), blue("human", fighter=(11, 0)), size=(12, 1), works=[("fire_line", (6, 0))])
    table.set_off()
    table.red.fighter.move(6, 0)
    return table, Order.PASS


def mishap():
    table = lay_out(red("human", wizards=(0, 0)), blue(fighter=(5, 0)), size=(6, 1))
    table.red.wizards.special()
    assert table.phase == Phase.TELEPORT
    return table, Order.PLACE + 3


# name: position, damage dice, what is rolled before them and after them, chance of full damage, mean damage
HAZARDS = {
    "spikes": (lambda: underfoot("spikes"), (2, 6), D20, None, "13/20", "117/20"),
    "pitfall": (lambda: underfoot("pitfall"), (2, 6), D20, None, "3/5", "27/5"),
    "mountain cap": (blast, (3, 10), None, D20, "7/10", "91/5"),
    "rock fall": (rock_fall, (3, 8), None, D20, "13/20", "221/20"),
    "fire line": (fire_line, (3, 6), None, None, "1", "21/2"),
    "teleport mishap": (mishap, (2, 6), [1], None, "1", "7"),
}


@pytest.mark.parametrize("name", HAZARDS)
def test_a_trap_has_its_exact_chance_of_full_damage_and_its_mean(name):
    position, dice, before, after, exact_chance, exact_mean = HAZARDS[name]
    table, action = position()
    damage, saves = totals(*dice), before or after or [None]
    by_save = [
        losses(
            table,
            action,
            [(save, *throw) if before else (*throw, save) if after else throw for throw in damage],
            table.red.units[0],
        )
        for save in saves
    ]
    means = [sum(p * loss for p, loss in zip(damage.values(), row, strict=True)) for row in by_save]
    assert Fraction(means.count(max(means)), len(saves)) == Fraction(exact_chance)
    assert sum(means) / len(saves) == Fraction(exact_mean)

    real = losses(table, action, [()] * 1000 if before != [1] else [(1,)] * 1000, table.red.units[0])
    assert np.mean(real) == pytest.approx(float(Fraction(exact_mean)), abs=4 * np.std(real) / len(real) ** 0.5)


def test_overgrowth_catches_three_times_in_five_and_frees_two():
    table = lay_out(red(fighter=(5, 0)), blue("elf", fighter=(11, 0)), size=(12, 1), works=[("overgrowth", (6, 0))])
    fighter, throws = table.red.fighter, [(face,) for face in D20]

    def caught(battle):
        return battle.units[fighter.index].caught

    assert outcomes(table, fighter.move_order(6, 0), throws, caught).count(True) == 12
    fighter.move(6, 0, dice=[1])
    table.skip_to(table.red, round=2)
    assert outcomes(table, Order.BREAK_FREE, throws, caught).count(False) == 8


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fighter", [8.79, 8.70, 7.99, 8.60]),
        ("archer", [8.70, 8.87, 7.74, 9.10]),
        ("cavalry", [9.08, 8.83, 8.36, 8.52]),
        ("artillery", [6.28, 6.28, 5.74, 6.26]),
    ],
)
def test_the_expected_attacks_to_bring_a_fresh_unit_to_no_hp(name, expected):
    _, unit, gap, sides = ATTACKERS[name]
    hits = {face: totals(4 if face == 20 else 2, sides) for face in D20}
    chances = {(face, *throw): p / 20 for face in D20 for throw, p in hits[face].items()}
    found = []
    for victim in ("fighter", "archer", "cavalry", "artillery"):
        table = lay_out(red(**{unit: (0, 0)}), blue(**{victim: (gap, 0)}), size=(4, 1))
        target, damage = table.blue.units[0], Counter()
        lost = losses(table, table.red.units[0].attack_order(target), chances, target)
        for p, loss in zip(chances.values(), lost, strict=True):
            damage[loss] += float(p)
        missed = damage.pop(0)
        needed = [0.0]
        for hp in range(1, target.hp + 1):
            needed.append((1 + sum(p * needed[max(hp - loss, 0)] for loss, p in damage.items())) / (1 - missed))
        found.append(needed[-1])
    assert found == pytest.approx(expected, abs=0.005)
