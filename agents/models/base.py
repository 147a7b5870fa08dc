"""What the trainer, the agents and the export may ask of any model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...env.observation import Encoding

MASKED = -1e9  # the logit of an action that is not allowed; finite, so that an empty mask gives no NaN


class Model(nn.Module):
    """`forward(observation, action_mask)` gives masked logits, `[n, 55]`, by a graph that can be exported."""

    name: ClassVar[str]  # in checkpoints, and for `--network`
    encoding: Encoding

    @classmethod
    def restored(cls, settings: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Self:
        """The model with these `settings()` and this `state_dict()`. Settings are not trusted to fit the weights."""
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        """Its sizes and the like, as JSON values."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        return sum(weight.numel() for weight in self.parameters())

    def allowed_logits(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        """The same logits, by the fastest way."""
        return self(observation, action_mask)

    def numpy_logits(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        device = next(self.parameters()).device
        with torch.no_grad():
            logits = self.allowed_logits(torch.from_numpy(observations).to(device), torch.from_numpy(masks).to(device))
        return logits.cpu().numpy()
