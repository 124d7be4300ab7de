"""All that a rule system in another package imports. docs/architecture.md describes each name."""

from warenv.core.errors import InputError
from warenv.core.schema import Bonus, Coordinates, Count, DiceText, Number, Positive, Section, Text, Whole, one_of
from warenv.core.squares import square_name
from warenv.engine.dice import Roll, below, d20_chance, fix_rolls, mean_roll, roll, roll_d20, roll_dice, roll_die
from warenv.engine.fields import DERIVED, STATIC, Amount, Below, Counter, Length, Named, OrNull, Within
from warenv.engine.jit import kernel, rule
from warenv.engine.records import I16, I64, U8, Array, Bytes, Floats, Ints, Record, record, scratch, viewer
from warenv.game.campaigns import Campaigns
from warenv.game.cards import Card
from warenv.game.design import Design
from warenv.game.drawing import Drawing, Scene, Token, sign_of, title_for
from warenv.game.editing import Editing
from warenv.game.endings import NO_WINNER, Ending
from warenv.game.events import Event, note, note_more
from warenv.game.features import Features, UnitTables
from warenv.game.kernels import View
from warenv.game.lookahead import Lookahead
from warenv.game.odds import ExactOdds
from warenv.game.parts import MissingPartError
from warenv.game.planes import Bit
from warenv.game.policy_loop import PolicyLoop
from warenv.game.saving import Saving, need
from warenv.game.status import MAX_LEGAL_ORDERS, NOBODY, PASS, SIDES, BaseSetup, Result, Side, Status, offer
from warenv.game.system import BaseRules, BaseScenario, Shape, System
from warenv.game.turns import Kernels, allow, ask, finish
from warenv.game.variants import Variants

__all__ = [
    "DERIVED",
    "I16",
    "I64",
    "MAX_LEGAL_ORDERS",
    "NOBODY",
    "NO_WINNER",
    "PASS",
    "SIDES",
    "STATIC",
    "U8",
    "Amount",
    "Array",
    "BaseRules",
    "BaseScenario",
    "BaseSetup",
    "Below",
    "Bit",
    "Bonus",
    "Bytes",
    "Campaigns",
    "Card",
    "Coordinates",
    "Count",
    "Counter",
    "Design",
    "DiceText",
    "Drawing",
    "Editing",
    "Ending",
    "Event",
    "ExactOdds",
    "Features",
    "Floats",
    "InputError",
    "Ints",
    "Kernels",
    "Length",
    "Lookahead",
    "MissingPartError",
    "Named",
    "Number",
    "OrNull",
    "PolicyLoop",
    "Positive",
    "Record",
    "Result",
    "Roll",
    "Saving",
    "Scene",
    "Section",
    "Shape",
    "Side",
    "Status",
    "System",
    "Text",
    "Token",
    "UnitTables",
    "Variants",
    "View",
    "Whole",
    "Within",
    "allow",
    "ask",
    "below",
    "d20_chance",
    "finish",
    "fix_rolls",
    "kernel",
    "mean_roll",
    "need",
    "note",
    "note_more",
    "offer",
    "one_of",
    "record",
    "roll",
    "roll_d20",
    "roll_dice",
    "roll_die",
    "rule",
    "scratch",
    "sign_of",
    "square_name",
    "title_for",
    "viewer",
]
