"""Adam, which is torch's own, and SOAP (Vyas et al. 2024), which torch lacks.

SOAP is Adam, run in the eigenbasis of each weight matrix's gradient statistics. For small layers its extra work is a
few percent of a step.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, VARIANCE_DECAY, STATISTICS_DECAY = 0.9, 0.99, 0.99
BASIS_EVERY = 20  # steps
LONGEST_ROTATED = 512  # a side's cost grows with its cube


def optimizer_named(name: str, parameters: Iterable[Tensor], lr: float) -> torch.optim.Optimizer:
    return Soap(parameters, lr) if name == "soap" else torch.optim.Adam(parameters, lr, (MOMENTUM, VARIANCE_DECAY))


class Soap(torch.optim.Optimizer):
    """For all but matrices, this is plain Adam."""

    def __init__(self, parameters: Iterable[Any], lr: float) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    self.state[weight] = self.state[weight] or _first_state(weight)
                    _step(weight, weight.grad, self.state[weight], group["lr"])


def _first_state(weight: Tensor) -> dict[str, Tensor]:
    state = {"step": torch.zeros((), dtype=torch.int64)}
    state.update(mean=torch.zeros_like(weight), variance=torch.zeros_like(weight))
    for side, size in zip(("left", "right"), weight.shape if weight.dim() == 2 else (), strict=False):
        if size <= LONGEST_ROTATED:
            state[f"{side}_statistics"] = weight.new_zeros(size, size)
            state[f"{side}_basis"] = torch.eye(size, device=weight.device)
    return state


def _step(weight: Tensor, gradient: Tensor, state: dict[str, Tensor], lr: float) -> None:
    step = int(state["step"].add_(1))
    mean = state["mean"].lerp_(gradient, 1 - MOMENTUM)
    if (left := state.get("left_basis")) is not None:
        _track(state, "left", gradient, step)
    if (right := state.get("right_basis")) is not None:
        _track(state, "right", gradient.T, step)
    if left is not None:
        gradient, mean = left.T @ gradient, left.T @ mean
    if right is not None:
        gradient, mean = gradient @ right, mean @ right
    direction = mean / state["variance"].lerp_(gradient.square(), 1 - VARIANCE_DECAY).sqrt().add_(1e-8)
    direction = direction if left is None else left @ direction
    direction = direction if right is None else direction @ right.T
    weight.sub_(direction, alpha=lr * (1 - VARIANCE_DECAY**step) ** 0.5 / (1 - MOMENTUM**step))


def _track(state: dict[str, Tensor], side: str, rows: Tensor, step: int) -> None:
    """Update one side's statistics, and now and then their eigenvectors by one round of power iteration."""
    statistics = state[f"{side}_statistics"].addmm_(rows, rows.T, beta=STATISTICS_DECAY)
    if step == 1 or step % BASIS_EVERY == 0:
        basis = state[f"{side}_basis"]
        pulled = statistics @ basis
        order = (basis * pulled).sum(dim=0).argsort(descending=True, stable=True)
        state["variance"].copy_(state["variance"].index_select(int(side == "right"), order))
        # The small share of the old basis keeps directions that no gradient has touched.
        pulled = pulled + basis * (1e-6 * statistics.diagonal().mean() + 1e-20)
        pulled = pulled.index_select(1, order)
        basis.copy_(torch.linalg.qr(pulled.cpu() if pulled.is_mps else pulled).Q)
