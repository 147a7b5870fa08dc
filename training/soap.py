"""SOAP (Vyas et al. 2024): Adam, run in the eigenbasis of each weight matrix's gradient statistics.

PyTorch has no such optimiser. For layers this small its extra work is a few percent of a step.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, VARIANCE_DECAY, STATISTICS_DECAY = 0.9, 0.99, 0.99
BASIS_EVERY = 20  # steps


class Soap(torch.optim.Optimizer):
    """With `rotate=False`, and for vectors, this is plain Adam."""

    def __init__(self, parameters: Iterable[Tensor], lr: float, rotate: bool = True) -> None:
        super().__init__(parameters, {"lr": lr})
        for weight in self.param_groups[0]["params"]:
            state = self.state[weight]
            state.update(step=torch.zeros((), dtype=torch.int64))
            state.update(mean=torch.zeros_like(weight), variance=torch.zeros_like(weight))
            if rotate and weight.dim() == 2:
                for side, size in zip(("left", "right"), weight.shape, strict=True):
                    state[f"{side}_statistics"] = weight.new_zeros(size, size)
                    state[f"{side}_basis"] = torch.eye(size, device=weight.device)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for weight in self.param_groups[0]["params"]:
            state, gradient = self.state[weight], weight.grad
            step = int(state["step"].add_(1))
            mean = state["mean"].lerp_(gradient, 1 - MOMENTUM)
            if rotated := "left_basis" in state:
                _track(state, gradient, step)
                left, right = state["left_basis"], state["right_basis"]
                gradient, mean = left.T @ gradient @ right, left.T @ mean @ right
            variance = state["variance"].lerp_(gradient.square(), 1 - VARIANCE_DECAY)
            direction = mean / variance.sqrt().add_(1e-8)
            if rotated:
                direction = left @ direction @ right.T
            correction = (1 - VARIANCE_DECAY**step) ** 0.5 / (1 - MOMENTUM**step)
            weight.sub_(direction, alpha=self.param_groups[0]["lr"] * correction)


def _track(state: dict[str, Tensor], gradient: Tensor, step: int) -> None:
    """Update both sides' statistics, and now and then their eigenvectors by one round of power iteration."""
    for axis, (side, rows) in enumerate((("left", gradient), ("right", gradient.T))):
        statistics = state[f"{side}_statistics"].addmm_(rows, rows.T, beta=STATISTICS_DECAY)
        if step == 1 or step % BASIS_EVERY == 0:
            basis = state[f"{side}_basis"]
            pulled = statistics @ basis
            order = (basis * pulled).sum(dim=0).argsort(descending=True, stable=True)
            state["variance"].copy_(state["variance"].index_select(axis, order))
            # The small share of the old basis keeps directions that no gradient has touched.
            pulled = pulled + basis * (1e-6 * statistics.diagonal().mean() + 1e-20)
            basis.copy_(torch.linalg.qr(pulled[:, order].cpu()).Q)
