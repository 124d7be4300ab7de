"""Writing files into the current folder, loading them, and playing what they describe."""

import json
import random
from pathlib import Path

import warenv
from warenv.game.catalogue import load_system
from warenv.systems.war_scene.state import battle_at

SAMPLE_SCENARIO = """
# A scenario. Squares are [x, y] from the top left, from 0.
system = "war-scene"          # the default
rules = "as-written"          # the default; a preset, or a path relative to this file
round_limit = 40
defender = "blue"             # optional: this side prepares the field
prep_time = 8                 # its budget for blockades and traps

[map]
rows = ["......", "..~~..", "..#..."]     # open, difficult, impassable; or width and height, for an open field

[[battalions]]
side = "red"
faction = "orc"               # drow, dwarf, elf, human, orc, mixed
units = ["fighter", "berserkers"]
at = [[0, 0], [0, 1]]         # optional; else red deploys on the left and blue on the right
commander = false             # optional; true by default, or a table of stats, with `host` as an index into units

[[battalions]]
side = "blue"
faction = "elf"
units = ["archer", "pegasus_riders"]
"""

SAMPLE_RULES = """
# A rules file changes only what it names. Distances are in feet, as in the source.
base = "as-written"

[units.artillery]
hp = 60
ac = 10
speed = 30

[units.artillery.ranged]      # or .melee
bonus = 6
damage = "2d10+5"
range = [300, 600]

[units.rogues.special]
bonus = 3
"""


def _inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


def write(name, content):
    """Save TOML text, or a table as TOML."""
    if isinstance(content, dict):
        content = "".join(f"{json.dumps(key)} = {_inline(value)}\n" for key, value in content.items())
    Path(name).write_text(content, "utf-8")
    return name


def scenario(red=None, blue=None, **keys):
    """A small scenario, with changes to its two battalions and its top-level keys. `None` leaves a key out."""
    battalions = [
        {"side": side, "faction": "orc", "units": ["fighter"]} | (changes or {})
        for side, changes in (("red", red), ("blue", blue))
    ]
    battalions = [{key: value for key, value in one.items() if value is not None} for one in battalions]
    return {"map": {"width": 8, "height": 6}, "battalions": battalions} | keys


def load(table, rules=None):
    return load_system(write("scenario.toml", table), rules and write("rules.toml", rules))


def start(table, rules=None, seed=0):
    """A battle at its first order."""
    env = warenv.env(write("scenario.toml", table), rules and write("rules.toml", rules))
    env.reset(seed=seed)
    battle = battle_at(env.battles.memory, 0)
    battle.owner = env  # keeps the memory alive
    return battle


def play(path, rules=None, steps=5000, seed=0):
    """Give random legal orders. Returns them in words, and whether the battle ended."""
    env, chance, orders = warenv.env(path, rules), random.Random(seed), []
    env.reset(seed=seed)
    for agent in env.agent_iter(steps):
        observation, _, over, _, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        if over:
            return orders, True
        action = chance.choice(observation["action_mask"].nonzero()[0])
        orders.append(env.order_text(action))
        env.step(action)
    return orders, False
