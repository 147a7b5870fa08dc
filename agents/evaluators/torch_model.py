"""Runs a torch model: on a GPU, and wherever a graph is checked against its module."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import accumulate
from typing import Any

import numpy as np
import torch

from .base import SHAPES, Evaluator

CHUNK, DEVICE_CHUNK = 2048, 16384  # positions at a time, which bounds the memory
# On MPS, a queued copy may read a tensor that has been freed by then (pytorch/pytorch#139550).
QUEUES_COPIES = {"cuda"}


def to_device(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copies a tensor from the CPU, without waiting for the device where that is safe."""
    return tensor.to(device, non_blocking=device.type in QUEUES_COPIES)


class TorchEvaluator(Evaluator):
    """Of a `networks.model.Model`, whose later weights it follows."""

    def __init__(self, model: Any) -> None:
        self.model, self.encoding, self.heads = model, model.encoding, model.heads

    def run(self, heads: Sequence[str], *inputs: np.ndarray) -> list[np.ndarray]:
        device = self.model.device
        chunk, tensors = CHUNK if device.type == "cpu" else DEVICE_CHUNK, [torch.from_numpy(each) for each in inputs]
        with torch.no_grad(), ExitStack() as stack:
            if self.model.training:
                stack.callback(self.model.eval().train)
            answers = [
                self.model.answers(heads, *(to_device(each, device) for each in some))
                for some in zip(*(each.split(chunk) for each in tensors), strict=True)
            ]
            # All heads come back in one piece, so that the device is waited for once.
            joined = torch.cat([torch.cat([each.flatten(1) for each in some], dim=1) for some in answers]).cpu().numpy()
        parts = np.split(joined, list(accumulate(math.prod(SHAPES[head]) for head in heads[:-1])), axis=1)
        return [part.reshape(len(joined), *SHAPES[head]) for head, part in zip(heads, parts, strict=True)]
