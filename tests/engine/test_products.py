import numpy as np
import pytest

from warenv.game.network import PackedWeights, score_orders


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_network_scores_alike_compiled_and_in_plain_python(count):
    generator = np.random.default_rng(count)
    packed = PackedWeights(generator.normal(0, 0.2, (1, 8000)).astype(np.float32), 64)
    orders = (generator.normal(size=(count, 11)) * (generator.random((count, 11)) < 0.4)).astype(np.float32)
    summaries, plain = generator.normal(size=(1, 7)).astype(np.float32), np.empty(count, np.float32)
    best = score_orders(packed.layers[0], orders, summaries[0], packed.new_work(), plain)
    compiled = packed.scores(orders, summaries, np.array([count]))
    assert compiled == pytest.approx(plain, abs=1e-4)
    assert compiled.argmax() == best
