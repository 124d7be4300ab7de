"""Setting a position in a system whose every unit is an agent, and playing it by the words of its orders."""

import pytest

import warenv
from tests.tabletop import load
from warenv.engine.dice import fix_rolls


class Bout:
    """`red` and `blue` are lists of units, or a side's whole table. Other settings are scenario keys."""

    def __init__(self, system, red, blue, rules="", **settings):
        sides = {
            name: side if isinstance(side, dict) else {"units": side} for name, side in (("red", red), ("blue", blue))
        }
        self.env = load({"system": system, **sides, **settings}, rules)
        self.env.reset(seed=0)
        self.battle = self.env.system.record_of(self.env.battles.memory)
        self.units = self.battle.units[: len(self.env.possible_agents)]

    @property
    def agent(self):
        return self.env.agent_selection

    @property
    def result(self):
        return ("ongoing", "red", "blue", "draw")[self.battle.result]

    def options(self):
        memory, legal = self.env.battles.memory, self.battle.orders[: self.battle.order_count]
        return {self.env.system.card(memory, action).deed: action for action in legal}

    def give(self, *deeds, dice=()):
        """Each is the start of an order's words. The dice are for the last. Returns the log of them all."""
        log = []
        for place, deed in enumerate(deeds, 1):
            found = [action for words, action in self.options().items() if words.startswith(deed)]
            assert found, f"{self.agent} cannot {deed!r}, only {list(self.options())}"
            fix_rolls(self.battle.dice, *dice * (place == len(deeds)))
            self.env.step(found[0])
            log += self.env.log()
        assert self.battle.dice.fixed_left == 0, "not all the dice were rolled"
        return log

    def seen_by(self, agent):
        return {key: array.tobytes() for key, array in self.env.observe(agent).items()}


def refused(message):
    return pytest.raises(warenv.InputError, match=message)
