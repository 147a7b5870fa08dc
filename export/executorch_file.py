"""The network as an ExecuTorch program, for one position at a time. It needs the extra `executorch`."""

import importlib.util

import numpy as np
import torch

from ..agents.networks.graphs import AllHeads, quietly
from ..agents.networks.model import Model
from .torchscript_file import skipped

INSTALL = 'install ExecuTorch, with pip install -e ".[executorch]"'


def is_installed() -> bool:
    return importlib.util.find_spec("executorch") is not None


def pte_bytes(network: Model) -> bytes:
    """Empty if ExecuTorch cannot take the network."""
    try:
        with quietly():
            from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
            from executorch.exir import to_edge_transform_and_lower

            program = torch.export.export(AllHeads(network).eval(), tuple(each[:1] for each in network.example()))
            return to_edge_transform_and_lower(program, partitioner=[XnnpackPartitioner()]).to_executorch().buffer
    except Exception as error:
        return skipped("policy.pte", "ExecuTorch's lowering", error)


def run_pte(program: bytes, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    with quietly():
        from executorch.runtime import Runtime

        loaded = Runtime.get().load_program(program)
        forward = loaded.load_method("forward")
        rows = zip(torch.from_numpy(observations).split(1), torch.from_numpy(masks).split(1), strict=True)
        return np.concatenate([forward.execute(row)[0].numpy().copy() for row in rows])
