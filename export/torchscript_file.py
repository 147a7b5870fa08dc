"""The policy as a TorchScript file, which loads with torch alone."""

import io
import warnings
import zipfile

import numpy as np
import torch

from ..agents.networks.graphs import quietly
from ..agents.networks.model import Model

MISSING = f'torch {torch.__version__} has no TorchScript, so there is no policy.pt; install "torch<2.16" for it'


def is_available() -> bool:
    return hasattr(getattr(torch, "jit", None), "trace_module")


def torchscript_bytes(policy: Model) -> bytes:
    """Calling the file gives the logits alone, and its method `all_heads` every output. Empty if tracing fails."""
    if not is_available():
        return b""
    saved, stripped = io.BytesIO(), io.BytesIO()
    methods = dict.fromkeys(["forward", "all_heads"][: len(policy.heads)], policy.example())
    try:
        with quietly():
            torch.jit.save(torch.jit.trace_module(policy, methods, check_trace=False), saved)
    except Exception as error:  # as torch warns that it may, from Python 3.14
        return skipped("policy.pt", "TorchScript tracing", error)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(stripped, "w") as target:
        for name in source.namelist():
            if not name.endswith(".debug_pkl"):  # those name the source files of this machine
                target.writestr(zipfile.ZipInfo(name), source.read(name))
    return stripped.getvalue()


def skipped(name: str, step: str, error: Exception) -> bytes:
    """Warns that an optional file cannot be made, and returns its empty content."""
    cause = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
    warnings.warn(f"{step} failed ({cause}), so there is no {name}", stacklevel=1)
    return b""


def run_torchscript(model: bytes, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    with quietly(), torch.no_grad():
        return torch.jit.load(io.BytesIO(model))(torch.from_numpy(observations), torch.from_numpy(masks)).numpy()
