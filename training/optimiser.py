"""SOAP (Vyas and others, 2024): Adam, run along the axes in which a layer's gradients do not move together.

The features of orders overlap a great deal, and plain Adam learns the small differences between them very slowly. It is
written here because a league averages its learners' state and saves it, so that state must be plain, named arrays.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _MEMORY = 0.9, 0.99
_WARM_UP = 50
_STEPS_AN_AXIS_LASTS = 32


def _blank_state(parameter: Tensor) -> dict[str, Tensor]:
    state = {"step": torch.zeros(1), "mean": torch.zeros_like(parameter), "square": torch.zeros_like(parameter)}
    if parameter.dim() == 2:
        rows, columns = parameter.shape
        state |= {"rows": parameter.new_zeros(rows, rows), "columns": parameter.new_zeros(columns, columns)}
    return state


def _axes(covariance: Tensor) -> Tensor:
    ridge = 1e-14 * torch.eye(len(covariance), device=covariance.device)
    axes: Tensor = torch.linalg.eigh(covariance.double() + ridge).eigenvectors.float()
    return axes


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], rate: float) -> None:
        super().__init__(parameters, {"lr": rate})
        self._axes: dict[Tensor, tuple[Tensor, Tensor]] = {}
        for parameter in self.param_groups[0]["params"]:
            self.state[parameter] = _blank_state(parameter)

    def step(self, closure: Any = None) -> Any:
        with torch.no_grad():
            for parameter, state in self.state.items():
                count = int(state["step"].add_(1))
                rate = self.param_groups[0]["lr"] * min(count / _WARM_UP, 1) * (1 - _MEMORY**count) ** 0.5
                parameter.sub_(self._direction(parameter, state, count), alpha=rate)

    def _direction(self, parameter: Any, state: dict[str, Tensor], count: int) -> Tensor:
        gradient = parameter.grad
        mean = state["mean"].lerp_(gradient, 1 - _MOMENTUM)
        if parameter.dim() == 1:
            return mean / self._spread(state, gradient)
        state["rows"].addmm_(gradient, gradient.T, beta=_MEMORY, alpha=1 - _MEMORY)
        state["columns"].addmm_(gradient.T, gradient, beta=_MEMORY, alpha=1 - _MEMORY)
        if parameter not in self._axes or count % _STEPS_AN_AXIS_LASTS == 0 or count in (4, 8, 16):
            self._axes[parameter] = _axes(state["rows"]), _axes(state["columns"])
        left, right = self._axes[parameter]
        return left @ (left.T @ mean @ right).div_(self._spread(state, left.T @ gradient @ right)) @ right.T

    @staticmethod
    def _spread(state: dict[str, Tensor], gradient: Tensor) -> Tensor:
        return state["square"].lerp_(gradient.square(), 1 - _MEMORY).sqrt().add_(1e-6)
