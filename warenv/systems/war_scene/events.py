"""The kinds of event in the log."""

from enum import IntEnum


class EventKind(IntEnum):
    """Each kind of event, with what its three numbers mean."""

    INITIATIVE = 0  # the actor is a battalion; total
    MOVE = 1  # x, y
    HIT = 2  # d20, bonus, AC
    MISS = 3  # d20, bonus, AC
    DAMAGE = 4  # -, amount, hit points left
    HEALED = 5  # -, amount, hit points left
    PASSED = 6  # d20, bonus, DC
    FAILED = 7  # d20, bonus, DC
    ABILITY = 8  # effect
    FLED = 9
    DESTROYED = 10
    SPRUNG = 11  # trap type, x, y
    TRANSFER = 12
    DUEL_JOINED = 13  # d20 for initiative
    DUEL_LEFT = 14
    LASTS = 15  # rounds, as rolled
    REACTION = 16  # whether it is a counter
    WINDED = 17  # hit dice, their maximum
    POOR_BLOW = 18  # d20, bonus, AC
    FORCE = 19  # of a trap that is set off; -, damage
