"""A War Scene table for tests: set a position, fix the dice, give an order, look at the outcome.

    table = lay_out(red(fighter=(0, 0)), blue(archer=(1, 0)), rules="options.dash = false")
    table.red.fighter.attack(table.blue.archer, dice=[9, 4, 4])
    assert table.blue.archer.hp == 49

Battalions take their turns in the order in which they are listed. Every order goes through the environment's `step`
and must roll exactly the dice that it is given, so an order without `dice` also asserts that nothing is rolled.
"""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

import warenv
from warenv.engine.dice import fix_rolls
from warenv.game.events import events_of
from warenv.game.geometry import as_seen, facing
from warenv.game.status import Result
from warenv.systems.war_scene.actions import BLOCK_SIDE, MOVE_SIDE, Order, first_battalion, slot_of
from warenv.systems.war_scene.events import EventKind
from warenv.systems.war_scene.play.board import square_at
from warenv.systems.war_scene.play.casualties import count_heads
from warenv.systems.war_scene.play.conditions import armour_class
from warenv.systems.war_scene.play.legal import list_orders
from warenv.systems.war_scene.play.turns import is_ready
from warenv.systems.war_scene.state import STRIDE, Phase, Place, Terrain, battle_at

ADVANTAGE, PLAIN, DISADVANTAGE = 1, 0, -1
COMPASS = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST, NORTH, NORTH_EAST = COMPASS

_ROLLS = (EventKind.HIT, EventKind.MISS, EventKind.PASSED, EventKind.FAILED)


class Rolled(NamedTuple):
    """A d20 as the log has it."""

    face: int
    bonus: int
    against: int


class Aim(NamedTuple):
    bonus: int
    ac: int
    edge: int


def red(faction="mixed", commander=False, **units):
    """A battalion, with each unit as `type=square`. Further units of a type are `fighter2`, `fighter3`..."""
    return {"side": "red", "faction": faction, "commander": commander, "units": units}


def blue(faction="mixed", commander=False, **units):
    return red(faction, commander, **units) | {"side": "blue"}


def lay_out(*battalions, rules="", rows=None, size=(12, 12), works=(), **settings):
    """A battle at its first question. `settings` are scenario keys, and `rules` is the text of a rules file.

    `works` are pairs such as ("spikes", (7, 3)), which blue builds before the battle in its half, the east.
    """
    if works:
        settings = {"defender": "blue", "prep_time": 100} | settings
    scenario = settings | {
        "map": {"rows": rows} if rows else {"width": size[0], "height": size[1]},
        "battalions": [_battalion_table(battalion) for battalion in battalions],
    }
    table = Table(load(scenario, rules), battalions)
    for seed in range(1000):
        table.env.reset(seed=seed)
        for work, square in works:
            table.build(work, square)
        while works and table.phase == Phase.PREPARE:
            table.env.step(Order.PASS)
        if table.battle.round == 0 or table.turn_order == table.listed:
            return table
    raise AssertionError("no seed gives the battalions this order of initiative")


def load(scenario, rules=""):
    """The environment for a scenario, given as the tables of its file, by way of real files."""
    with tempfile.TemporaryDirectory() as folder:
        scenario_path, rules_path = Path(folder, "scenario.toml"), Path(folder, "rules.toml")
        scenario_path.write_text("\n".join(f"{key} = {_toml(value)}" for key, value in scenario.items()))
        rules_path.write_text(rules)
        return warenv.env(scenario_path, rules_path if rules else None)


def around(x, y, radius=1):
    """The squares within `radius` of [x, y], without it."""
    span = range(-radius, radius + 1)
    return {(x + dx, y + dy) for dx in span for dy in span} - {(x, y)}


def _battalion_table(battalion):
    units = battalion["units"]
    table = battalion | {"units": [name.rstrip("0123456789") for name in units]}
    return table if None in units.values() else table | {"at": list(units.values())}


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value)


class Table:
    """One battle. A side's first battalion is `red` or `blue`, and the others go by their agents' names: `red_1`..."""

    def __init__(self, env, battalions):
        self.env, self.battle = env, battle_at(env.battles.memory, 0)
        env.reset(seed=0)
        self.listed = []
        for place, spec in enumerate(battalions):
            agent = f"{spec['side']}_{sum(other['side'] == spec['side'] for other in battalions[:place])}"
            self.listed.append(Battalion(self, agent, list(spec["units"])))
            setattr(self, agent.removesuffix("_0"), self.listed[-1])

    @property
    def phase(self):
        return Phase(self.battle.phase)

    @property
    def round(self):
        return self.battle.round

    @property
    def result(self):
        return Result(self.battle.result)

    @property
    def turn_order(self):
        return sorted(self.listed, key=lambda battalion: battalion.record.turn_place)

    @property
    def turn(self):
        return next(battalion for battalion in self.listed if battalion.number == self.battle.turn)

    @property
    def actor(self):
        """The piece that the next order is for."""
        return Piece(self, self.battle.actor)

    @property
    def legal(self):
        return set(self.battle.orders[: self.battle.order_count])

    @property
    def rolled(self):
        """The d20s of the last order."""
        return [Rolled(*event.numbers[:3]) for event in events_of(self.battle) if event.kind in _ROLLS]

    def terrain(self, x, y):
        return Terrain(square_at(self.battle, x, y).terrain)

    def piece_at(self, x, y):
        index = square_at(self.battle, x, y).occupant
        return Piece(self, index) if index >= 0 else None

    @contextmanager
    def rolling(self, dice):
        """Fix the dice for the orders in the block, and insist that they roll all of them and no others."""
        fix_rolls(self.battle.dice, *dice, 1)
        yield
        left = self.battle.dice.fixed_left - 1
        assert left == 0, f"{'more' if left < 0 else 'fewer'} dice were rolled than {dice}: {self.env.log()}"
        fix_rolls(self.battle.dice)

    @contextmanager
    def supposing(self):
        """Put the battle back as it was after the block. Orders inside it are given with `suppose`."""
        before = self.env.battles.memory.copy()
        try:
            yield
        finally:
            self.env.battles.memory[:] = before

    def suppose(self, action):
        assert action in self.legal, self.env.battles.refuse(0, action)
        self.env.system.apply(self.env.battles.memory, self.env.battles.rows, np.array([action], np.int64))

    def give(self, action, dice=()):
        with self.rolling(dice):
            self.env.step(action)

    def pass_until(self, arrived, dice=()):
        with self.rolling(dice):
            while not arrived():
                assert self.result == Result.ONGOING, "the battle ended first"
                self.env.step(Order.PASS)

    def skip_to(self, battalion, round=0, dice=()):
        """Decline everything until a turn of this battalion is about to begin, in `round` or later."""
        battle = self.battle
        self.pass_until(
            lambda: (
                self.phase == Phase.UNIT and battle.turn_is_fresh and self.turn is battalion and self.round >= round
            ),
            dice,
        )

    def skip_to_phase(self, phase, dice=()):
        self.pass_until(lambda: self.phase == phase, dice)

    def play_out(self):
        self.pass_until(lambda: self.result != Result.ONGOING)

    def direction(self, offset):
        """The number of a compass direction, for the side to act."""
        return (COMPASS.index(offset) + 4 * self.battle.side) % 8

    def work_order(self, work):
        return Order.BLOCKADE if work == "blockade" else Order.TRAP + list(self.env.system.rules.traps).index(work)

    def build(self, work, square):
        self.env.step(self.work_order(work))
        self.choose(square)

    def choose(self, square):
        """Answer a question about a far square."""
        x, y = as_seen(self.battle, *square, self.battle.side)
        side = None
        while side != 1:
            corner, side = self.battle.corner, self.battle.cell_side
            self.env.step(Order.PLACE + (y - corner.y) // side * BLOCK_SIDE + (x - corner.x) // side)

    def choices(self):
        """Every far square that could be chosen now."""
        squares = set()
        corner, side = self.battle.corner, self.battle.side
        for action in self.legal - {Order.PASS}:
            if self.battle.cell_side == 1:
                row, column = divmod(action - Order.PLACE, BLOCK_SIDE)
                squares.add(as_seen(self.battle, corner.x + column, corner.y + row, side))
            else:
                with self.supposing():
                    self.suppose(action)
                    squares |= self.choices()
        return squares

    def sites(self, work):
        with self.supposing():
            self.suppose(self.work_order(work))
            return self.choices()

    def set_off(self, towards=None, dice=()):
        """Set off the trap that its owner is being asked about. Rocks fall `towards` a point of the compass."""
        assert self.phase == Phase.TRAP, f"nobody is being asked about a trap, but about {self.phase.name}"
        self.give(Order.DIRECTION + self.direction(towards) if towards else Order.SET_OFF, dice)


class Battalion:
    """Its pieces are attributes, by the names that they were given, and `commander`."""

    def __init__(self, table, agent, names):
        self.agent, self.number = agent, table.env.possible_agents.index(agent)
        self.record = table.battle.battalions[self.number]
        self.units = [Piece(table, self.record.first + place) for place in range(len(names))]
        vars(self).update(zip(names, self.units, strict=True))
        if self.record.commander >= 0:
            self.commander = Piece(table, self.record.commander)

    def __repr__(self):
        return self.agent


class Piece:
    """Troops, a commander or a blockade. An order to a piece first ends the go of any other that has begun."""

    def __init__(self, table, index):
        self.table, self.battle, self.index = table, table.battle, index
        self.unit = table.battle.units[index]

    def __eq__(self, other):
        return isinstance(other, Piece) and self.index == other.index

    def __hash__(self):
        return self.index

    def __repr__(self):
        return f"<piece {self.index} at {self.square}>"

    @property
    def hp(self):
        return self.unit.hp

    @hp.setter
    def hp(self, hp):
        self.unit.hp = hp
        count_heads(self.battle, self.battle.battalions[self.unit.battalion])
        list_orders(self.battle)

    @property
    def ac(self):
        return armour_class(self.battle, self.unit)

    @property
    def square(self):
        return self.unit.x, self.unit.y

    @property
    def place(self):
        return Place(self.unit.place)

    @property
    def host(self):
        return Piece(self.table, self.unit.host) if self.place == Place.HOSTED else None

    # Orders

    def give(self, action, dice=()):
        with self.table.rolling(dice):
            assert self._come_forward(self.table.env.step), f"{self} takes no more orders this turn"
            self.table.env.step(action)

    def done(self, dice=()):
        self.give(Order.PASS, dice)

    def move(self, x, y, dice=()):
        self.give(self.move_order(x, y), dice)

    def dash(self):
        self.give(Order.DASH)

    def attack(self, target, dice):
        self.give(self.attack_order(target), dice)

    def special(self, target=None, dice=()):
        self.give(self.special_order(target or self), dice)

    def feature(self, dice=()):
        self.give(Order.FEATURE, dice)

    def strike(self, commander, dice):
        self.give(self.strike_order(commander), dice)

    def transfer(self, unit):
        self.give(self.transfer_order(unit))

    def challenge(self, target, dice=()):
        self.give(self.challenge_order(target), dice)

    def teleport(self, square, dice, passenger=None, beside=None):
        self.special(passenger)
        with self.table.rolling(dice):
            self.table.choose(square)
            if passenger:
                self.table.env.step(Order.DIRECTION + self.table.direction(beside))

    # Their numbers

    def move_order(self, x, y):
        turn = facing(self.unit.side)
        dx, dy = (x - self.unit.x) * turn, (y - self.unit.y) * turn
        assert max(abs(dx), abs(dy)) <= STRIDE, "no one order goes so far"
        return Order.MOVE + (dy + STRIDE) * MOVE_SIDE + dx + STRIDE

    def attack_order(self, target):
        return Order.ATTACK + 2 * slot_of(self.battle, target.unit, self.unit.side)

    def special_order(self, target):
        return Order.SPECIAL + 2 * slot_of(self.battle, target.unit, self.unit.side)

    def strike_order(self, commander):
        return Order.STRIKE + commander.unit.battalion - first_battalion(self.battle, commander.unit.side)

    def transfer_order(self, unit):
        return Order.TRANSFER + unit.index - self.battle.battalions[self.unit.battalion].first

    def challenge_order(self, target):
        offset = (target.unit.x - self.unit.x, target.unit.y - self.unit.y)
        return Order.CHALLENGE + (COMPASS.index(offset) + 4 * self.unit.side) % 8

    # Questions, which change nothing

    def orders(self):
        with self.table.supposing():
            return self.table.legal if self._come_forward(self.table.suppose) else set()

    def may(self, action):
        return action in self.orders()

    def moves(self):
        orders = self.orders()
        return {square for square in around(*self.square, STRIDE) if self.move_order(*square) in orders}

    def targets(self):
        others = (piece for piece in self._pieces() if piece.unit.side != self.unit.side)
        return self._among(others, self.attack_order)

    def special_targets(self, enemies=False):
        side = self.unit.side ^ enemies
        return self._among((piece for piece in self._pieces() if piece.unit.side == side), self.special_order)

    def transfers(self):
        battalion = self.battle.battalions[self.unit.battalion]
        return self._among(self._pieces()[battalion.first : battalion.end], self.transfer_order)

    def aim(self, target=None, action=None):
        """How an attack on `target`, or another order's d20, would be rolled. Found by rolling it both ways round."""
        faces = []
        for dice in ((2, 3), (3, 2)):
            with self.table.supposing():
                assert self._come_forward(self.table.suppose), f"{self} takes no more orders this turn"
                fix_rolls(self.battle.dice, *dice)
                self.table.suppose(action or self.attack_order(target))
                face, bonus, against = self.table.rolled[0]
                faces.append(face)
        return Aim(bonus, against, {(3, 3): ADVANTAGE, (2, 3): PLAIN, (2, 2): DISADVANTAGE}[tuple(faces)])

    def _pieces(self):
        return [Piece(self.table, index) for index in range(self.battle.unit_count)]

    def _among(self, pieces, order_for):
        orders = self.orders()
        return {piece for piece in pieces if order_for(piece) in orders}

    def _come_forward(self, step):
        """Make this the piece to be ordered. Returns False if its go in this turn is over, or lost."""
        battle = self.battle
        if battle.actor != self.index:
            assert battle.phase == Phase.UNIT, f"the question is about {self.table.phase.name}"
            assert battle.turn == self.unit.battalion, f"it is the turn of {self.table.turn}"
            if not is_ready(battle, self.unit):
                return False
            if not battle.may_switch:
                step(Order.PASS)
            if battle.actor != self.index and is_ready(battle, self.unit):
                step(Order.SELECT + self.index - battle.battalions[self.unit.battalion].first)
        return battle.actor == self.index
