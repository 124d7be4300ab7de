"""A Hordes position around [9, 5], with six blades and a stronghold on each side's own edge."""

from tests.kit import Bout
from warenv.systems.hordes.play.legal import list_orders
from warenv.systems.hordes.state import Place

WIDTH, HEIGHT = 20, 12
END = "spend no more pips"


def at(kind, x, y=5, facing=None):
    return {"type": kind, "at": [x, y]} | ({"facing": facing} if facing else {})


def hero(level=5, **keys):
    return {"name": "Ada", "classes": {"fighter": level}, "element": 0} | keys


class Field(Bout):
    """Red is to move. `terrain` maps squares to signs. The general is the first of the blades unless a side says."""

    def __init__(self, red, blue, terrain=None, pips=6, rules="", red_keys=None, blue_keys=None, **settings):
        rows = ["".join((terrain or {}).get((x, y), ".") for x in range(WIDTH)) for y in range(HEIGHT)]
        sides = [
            {"elements": [*own, *(at("blades", x, y) for y in range(5, -1, -1))], "general": len(own)} | (keys or {})
            for own, keys, x in ((red, red_keys, 1), (blue, blue_keys, WIDTH - 2))
        ]
        rules = f'system = "hordes"\n[options]\ngeneralship = false\n{rules}'
        super().__init__("hordes", *sides, rules, **{"map": {"rows": rows}, "defender": "red"} | settings)
        middle, end = self.battle.side_start[1:]
        self.red, self.blue = self.battle.units[:middle], self.battle.units[middle:end]
        self.set_pips(pips)

    @property
    def pips(self):
        return self.battle.commands[0].pips

    def set_pips(self, pips):
        self.battle.commands[self.battle.commanding].pips = pips
        list_orders(self.battle)

    def order(self, one):
        self.env.step(next(action for action in self.options().values() if self._card(action).square == (one.x, one.y)))

    def _card(self, action):
        return self.env.system.card(self.env.battles.memory, action)

    def squares(self):
        return {card.square for card in map(self._card, self.options().values()) if card.kind == "move"}

    def fight(self, *dice):
        return self.give(END, dice=dice)

    def factors(self):
        self.fight(3, 3)
        return tuple(self.battle.fight.factors)


def place(one):
    """Its square, or why it is not on the field."""
    return Place(one.place).name.lower() if one.out else (one.x, one.y)
