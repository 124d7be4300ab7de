import numpy as np
import pytest
import torch
from gymnasium import spaces

from warenv import InputError
from warenv.training.extractor import CentredCNN

CENTRE, OTHER = 1, 2


def space(height, width):
    return spaces.Dict(
        observation=spaces.Box(0, 255, (height, width, 3), np.uint8), action_mask=spaces.Box(0, 1, (5,), np.int8)
    )


def extractor(height=30, width=30):
    torch.manual_seed(0)
    return CentredCNN(space(height, width), CENTRE)


def position(centre, *others, height=30, width=30):
    grid = torch.zeros(1, height, width, 3)
    if centre:
        grid[0, *centre, CENTRE] = 1
    for square in others:
        grid[0, *square, OTHER] = 200
    return {"observation": grid, "action_mask": torch.ones(1, 5)}


def alike(first, second, **size):
    return torch.allclose(extractor()(first), extractor(**size)(second), atol=1e-6)


def test_a_position_looks_the_same_anywhere_on_a_map_of_any_size():
    here = position((3, 4), (5, 3), (3, 20))
    assert alike(here, position((100, 9), (102, 8), (100, 25), height=128, width=40), height=128, width=40)
    assert not alike(here, position((4, 4), (5, 3), (3, 20)))


def test_every_square_within_three_steps_looks_different():
    squares = [(y, x) for y in range(7) for x in range(7)]
    features = torch.cat([extractor()(position((3, 3), square)) for square in squares])
    assert torch.pdist(features).min() > 1e-4


def test_far_squares_are_blurred_but_counted():
    assert alike(position((0, 0), (0, 10)), position((0, 0), (0, 29)))
    assert not alike(position((0, 0), (0, 10)), position((0, 0), (0, 9)))
    assert not alike(position((0, 0), (0, 10)), position((0, 0), (0, 10), (0, 29)))


def test_without_a_marked_square_the_view_is_from_the_middle():
    assert alike(position(None, (16, 14)), position(None, (3, 3), height=5, width=9), height=5, width=9)
    assert not alike(position(None, (16, 14)), position(None, (17, 14)))


def test_the_mask_is_seen():
    assert not alike(position((3, 3)), position((3, 3)) | {"action_mask": torch.eye(5)[:1]})


def test_positions_in_a_batch_do_not_mix():
    positions = [position((0, 0), (29, 29)), position(None), position((29, 29), (0, 0), (28, 28))]
    together = extractor()({key: torch.cat([one[key] for one in positions]) for key in positions[0]})
    assert torch.allclose(together, torch.cat([extractor()(one) for one in positions]), atol=1e-6)


def test_every_weight_has_a_gradient():
    network = extractor()
    network(position((3, 3), (4, 4))).sum().backward()
    assert all(weights.grad.any() for weights in network.parameters())


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"centre_plane": 3}, "centre_plane must be from 0 to 2"),
        ({"centre_plane": 0, "bands": ()}, "bands"),
        ({"centre_plane": 0, "bands": (0, 1)}, "bands"),
        ({"centre_plane": 0, "bands": (2, 1)}, "bands"),
    ],
)
def test_bad_settings_are_refused(settings, fault):
    with pytest.raises(InputError, match=fault):
        CentredCNN(space(4, 4), **settings)
