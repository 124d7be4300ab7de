"""A d20 attack roll, on which a natural 20 always hits and a natural 1 never does."""

from warenv.engine.dice import d20_chance
from warenv.engine.jit import rule


@rule
def is_hit(face: int, bonus: int, ac: int) -> bool:
    return face == 20 or (face != 1 and face + bonus >= ac)


@rule
def hit_chance(bonus: int, ac: int, edge: int) -> float:
    return d20_chance(min(max(ac - bonus, 2), 20), edge)
