import collections
import os
import subprocess
import sys

import pytest

from warenv.engine.dice import Dice, d20_chance, roll_d20, roll_die, seed_dice


def seeded(*key):
    dice = Dice()
    seed_dice(dice, *key)
    return dice


def test_a_die_is_fair():
    dice = seeded(1, 2, 3)
    counts = collections.Counter(roll_die(dice, 20) for _ in range(40_000))
    assert set(counts) == set(range(1, 21))
    assert sum((count - 2000) ** 2 / 2000 for count in counts.values()) < 43.8  # chi-squared, 19 degrees, 99.9%


@pytest.mark.parametrize("edge", [-1, 0, 1])
def test_rolls_come_up_as_often_as_forecast(edge):
    dice = seeded(7, 0, 0)
    assert sum(roll_d20(dice, edge) >= 13 for _ in range(20_000)) / 20_000 == pytest.approx(
        d20_chance(13, edge), abs=0.012
    )


def test_each_seed_number_and_stream_has_its_own_sequence():
    keys = [(seed, number, stream) for seed in (0, 1, 2**32, 2**63 - 1) for number in range(4) for stream in range(4)]
    sequences = {tuple(roll_die(dice, 1000) for _ in range(4)) for dice in (seeded(*key) for key in keys)}
    assert len(sequences) == len(keys)


def test_a_battle_is_the_same_compiled_and_in_plain_python():
    program = (
        "import hashlib, warenv; many = warenv.batch('defence', 2, 0); many.reset(); digest = hashlib.sha256()\n"
        "for _ in range(900): digest.update(many.step(many.random_actions())[0]['observation'].tobytes())\n"
        "print(digest.hexdigest())"
    )
    plain, compiled = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"NUMBA_DISABLE_JIT": flag})
        for flag in "10"
    )
    assert plain == compiled
