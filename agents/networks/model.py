"""What the trainer, the agents and the export may ask of any model."""

from __future__ import annotations

import multiprocessing
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...env.observation import Encoding
from ..evaluators.base import Network
from ..threads import one_torch_thread


def safe_after_fork() -> AbstractContextManager[None]:
    return one_torch_thread() if multiprocessing.parent_process() else nullcontext()


class Model(nn.Module):
    """`forward(observation, action_mask)` gives masked logits, `[n, 55]`, by a graph that can be exported."""

    name: ClassVar[str]  # in checkpoints, and for `--network`
    outputs: ClassVar[tuple[str, ...]] = ("logits",)  # of `all_heads`
    # For revival: the layers whose inputs are the ReLU of a sum of two others' outputs.
    summed_inputs: ClassVar[Mapping[str, tuple[str, str]]] = {}
    encoding: Encoding
    heads: None = None  # only a frozen model is searched with

    @classmethod
    def restored(cls, settings: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Self:
        """The model with these `settings()` and this `state_dict()`. Settings are not trusted to fit the weights."""
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        """Its sizes and the like, as JSON values."""
        raise NotImplementedError

    def inherited(self, weights: Mapping[str, Tensor]) -> Mapping[str, Tensor]:
        """Its `state_dict()` when training starts from a model of its kind with these weights."""
        return weights

    def outgrow_heads(self) -> None:
        """The layers under the belief and the outcome are about to change without them."""

    @property
    def size(self) -> int:
        return sum(weight.numel() for weight in self.parameters())

    def frozen(self) -> Network:
        """What plays fastest with the weights as they are now. It need not follow later changes to them."""
        return self

    def all_heads(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, ...]:
        """The logits, and the chances of any further heads."""
        return (self(observation, action_mask),)

    def allowed_logits(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        """The same logits, by the fastest way."""
        return self(observation, action_mask)

    def numpy_logits(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        device = next(self.parameters()).device
        with torch.no_grad(), safe_after_fork():
            logits = self.allowed_logits(torch.from_numpy(observations).to(device), torch.from_numpy(masks).to(device))
        return logits.cpu().numpy()
