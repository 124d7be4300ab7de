import numpy as np

from warenv.agents import load_general
from warenv.game.battles import Battles
from warenv.game.catalogue import load_system
from warenv.game.variants import Variants


def test_luck_averages_nothing_even_for_the_stronger_side_and_goes_with_winning():
    battles = Battles(Variants.of(load_system("skirmish")).mirrored(), 4000)
    battles.start(battles.rows, 0, battles.rows)
    players = [load_general(name).play for name in ("tactician", "greedy")]
    battles.play(battles.rows, players, np.tile([0, 1], (4000, 1)))
    luck = battles.status["luck"]
    assert abs(luck.mean()) < 3.3 * luck.std() / np.sqrt(4000)
    assert np.corrcoef(luck, battles.red_rewards(battles.rows))[0, 1] > 0.4
