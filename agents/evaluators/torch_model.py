"""Runs a torch model, on whichever device it is."""

from __future__ import annotations

import multiprocessing
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import Any

import numpy as np
import torch

from ..threads import one_torch_thread
from .base import Evaluator, in_chunks

CHUNK = 2048  # positions at a time, which bounds the memory


def safe_after_fork() -> AbstractContextManager[None]:
    return one_torch_thread() if multiprocessing.parent_process() else nullcontext()


class TorchEvaluator(Evaluator):
    def __init__(self, model: Any) -> None:
        """Of a `networks.model.Model`, whose later weights it follows."""
        self.model, self.encoding, self.heads = model, model.encoding, model.heads

    def run(self, heads: Sequence[str], *inputs: np.ndarray) -> list[np.ndarray]:
        device = next(self.model.parameters()).device

        def answers(*some: np.ndarray) -> list[np.ndarray]:
            tensors = (torch.from_numpy(each).to(device) for each in some)
            return [each.cpu().numpy() for each in self.model.answers(heads, *tensors)]

        with torch.no_grad(), safe_after_fork(), ExitStack() as stack:
            if self.model.training:
                stack.callback(self.model.eval().train)
            return in_chunks(CHUNK, answers, *inputs)
