"""A user's network as a checkpoint keeps it: weights and graphs, and none of its code."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch
from torch import Tensor

from ...env.observation import encoding
from ..checkpoints.file import TORCHSCRIPT
from .model import Model

if TYPE_CHECKING:
    from ..evaluators.onnx_file import OnnxNetwork

ONNX = "graph.onnx"


class StoredNetwork(Model):
    """It plays from the ONNX graph. TorchScript is a program, so that graph is only ever copied out."""

    name = "own"

    def __init__(self, settings: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        self._settings, self._tensors = dict(settings), dict(tensors)
        self.encoding = encoding(settings["observation"])
        self.onnx, self.torchscript = (tensors[name].numpy().tobytes() for name in (ONNX, TORCHSCRIPT))

    @classmethod
    def restored(cls, settings: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Self:
        return cls(settings, weights)

    @classmethod
    def of(cls, network: Model, onnx: bytes, torchscript: bytes, **settings: Any) -> Self:
        graphs = {ONNX: onnx, TORCHSCRIPT: torchscript}
        tensors = {name: torch.tensor(np.frombuffer(graph, np.uint8)) for name, graph in graphs.items()}
        return cls({**network.settings(), "size": network.size, **settings}, network.state_dict() | tensors)

    def settings(self) -> dict[str, Any]:
        return dict(self._settings)

    @property
    def size(self) -> int:
        return self._settings["size"]

    def state_dict(self, *_: Any, **__: Any) -> Any:
        return dict(self._tensors)

    @cached_property
    def _graph(self) -> OnnxNetwork:
        from ..evaluators.onnx_file import OnnxNetwork

        return OnnxNetwork(self.onnx, f"the stored network {self._settings['class']}")

    def numpy_logits(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self._graph.numpy_logits(observations, masks)
