"""A features extractor for Stable-Baselines3's stock policies, on the grid observation."""

from collections.abc import Mapping, Sequence

import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from warenv.core.errors import InputError


class CentredCNN(BaseFeaturesExtractor):
    """A small CNN on a view that is centred on one square, sharp near it and coarse far from it.

    The centre is the square where plane number `centre_plane` is highest, or the middle of the map if that plane is
    empty. `bands` are the distances at which a new row or column of the view begins, and the last has no end. So the
    view holds the whole map, and the weights fit a map of any size. Only squares that show something are embedded.
    """

    bands: Tensor
    scale: Tensor

    def __init__(
        self,
        observation_space: spaces.Dict,
        centre_plane: int,
        bands: Sequence[int] = (1, 2, 3, 4, 6, 10),
        channels: int = 16,
        features_dim: int = 128,
    ) -> None:
        super().__init__(observation_space, features_dim)
        grid, mask = observation_space["observation"], observation_space["action_mask"]
        if not (isinstance(grid, spaces.Box) and len(grid.shape) == 3):
            raise InputError(f"expected a grid of height x width x planes, not {grid}")
        planes = grid.shape[2]
        if not 0 <= centre_plane < planes:
            raise InputError(f"centre_plane must be from 0 to {planes - 1}, not {centre_plane}")
        if not bands or bands[0] < 1 or list(bands) != sorted(set(bands)):
            raise InputError(f"bands must be rising distances of at least 1, not {bands!r}")
        self.centre_plane, self.side = centre_plane, 2 * len(bands) + 1
        self.register_buffer("bands", torch.tensor(bands))
        self.register_buffer("scale", 1 / torch.tensor(grid.high.max((0, 1))).clamp(min=1).float().log1p())

        self.embed = nn.Sequential(nn.Linear(planes, channels), nn.ReLU())
        self.convolve = nn.Sequential(nn.Conv2d(channels, channels, 3, stride=2), nn.ReLU(), nn.Flatten())
        inputs = channels * len(bands) ** 2 + planes + spaces.flatdim(mask)
        self.mix = nn.Sequential(nn.Linear(inputs, features_dim), nn.ReLU())

    def forward(self, observations: Mapping[str, Tensor]) -> Tensor:
        grids = observations["observation"]
        count, height, width, _ = grids.shape
        mark, square = grids[..., self.centre_plane].flatten(1).max(1)
        square = torch.where(mark > 0, square, height // 2 * width + width // 2)
        centre_y, centre_x = square // width, square % width

        row, y, x = grids.sum(3).nonzero(as_tuple=True)
        embedded = self.embed(self._scaled(grids[row, y, x]))
        places = (row * self.side + self._band(y - centre_y[row])) * self.side + self._band(x - centre_x[row])
        view = embedded.new_zeros(count * self.side**2, embedded.shape[1]).index_add_(0, places, embedded)
        around = self.convolve(view.view(count, self.side, self.side, -1).permute(0, 3, 1, 2))

        centre = self._scaled(grids[torch.arange(count, device=grids.device), centre_y, centre_x])
        features: Tensor = self.mix(torch.cat([around, centre, observations["action_mask"].float()], 1))
        return features

    def _scaled(self, squares: Tensor) -> Tensor:
        """From 0 to 1. Most planes may reach 255 and seldom pass 20, so a plain division would leave them faint."""
        return squares.float().log1p() * self.scale

    def _band(self, offsets: Tensor) -> Tensor:
        return len(self.bands) + offsets.sign() * torch.bucketize(offsets.abs(), self.bands, right=True)
