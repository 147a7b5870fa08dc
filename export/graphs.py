"""The network as an ONNX file and as a TorchScript file."""

from __future__ import annotations

import io
import json
import logging
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
import onnx
import onnxscript.optimizer
import torch
from onnx import helper, numpy_helper

from ..agents.checkpoints.file import METADATA_KEY
from ..agents.networks.model import Model
from ..errors import InputError
from .weights import linear_layers, quantized

OPSET = 18
IR_VERSION = 8  # old runtimes refuse a newer one, whatever the graph holds
LARGEST_FOLDED = 16  # values; folding more would turn int8 weights back into floats
NO_TORCHSCRIPT = f'torch {torch.__version__} has no TorchScript, so there is no policy.pt; install "torch<2.16" for it'
VERSIONS = {"torch": str(torch.__version__), "onnx": onnx.__version__, "opset": OPSET, "ir_version": IR_VERSION}


@contextmanager
def quietly() -> Iterator[None]:
    """The exporters talk about their own insides, and about TorchScript's age: nothing that a user can act on."""
    before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(before)


class AllHeads(torch.nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return self.model.answers(self.model.heads, *inputs)


def onnx_model(network: Model, optimize: bool = True) -> onnx.ModelProto:
    """Without `optimize`, each of the network's tensors stays in the graph, under its own name after "model."."""
    with quietly():
        program = torch.onnx.export(
            AllHeads(network).eval(),
            network.example(),
            input_names=network.input_names,
            output_names=network.heads,
            opset_version=OPSET,
            dynamic_shapes=(({0: "batch"},) * len(network.input_names),),
            external_data=False,
            optimize=optimize,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    if (opset := {each.domain: each.version for each in model.opset_import}[""]) != OPSET:
        raise InputError(f"torch wrote the ONNX opset {opset}, not {OPSET}; upgrade torch and onnxscript")
    return _without_notes(model)


def _without_notes(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = model.graph
    # The exporter's notes name the source files of this machine.
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]
    for part in parts:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    model.ir_version = IR_VERSION
    return model


def onnx_bytes(network: Model, about: Mapping[str, Any], int8: bool = False) -> bytes:
    model = onnx_model(network, not int8)
    if int8:
        _store_as_int8(model.graph, network)
        with quietly():
            model = _without_notes(onnxscript.optimizer.optimize(model, input_size_limit=LARGEST_FOLDED))
    return with_metadata(model.SerializeToString(), about)


def with_metadata(graph: bytes, about: Mapping[str, Any]) -> bytes:
    model = onnx.load_from_string(graph)
    helper.set_model_props(model, {METADATA_KEY: json.dumps(about)})
    onnx.checker.check_model(model, full_check=True)
    return model.SerializeToString()


def _store_as_int8(graph: onnx.GraphProto, network: Model) -> None:
    """Store the Java asset's bytes, which a runtime turns into floats once, as it loads the file.

    Quantized arithmetic would gain little at this size, and would make a move depend on the rest of the batch.
    """
    weights = [layer.weight.detach().numpy() for layer in linear_layers(network)]
    nodes = []
    for stored in list(graph.initializer):
        values, name = numpy_helper.to_array(stored), stored.name
        if not any(np.array_equal(values, weight) for weight in weights):
            continue
        steps, scales = quantized(values)
        stored.CopyFrom(numpy_helper.from_array(steps, f"{name}.int8"))
        graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
        nodes.append(helper.make_node("Cast", [f"{name}.int8"], [f"{name}.steps"], to=onnx.TensorProto.FLOAT))
        nodes.append(helper.make_node("Mul", [f"{name}.steps", f"{name}.scales"], [name]))
    for node in reversed(nodes):
        graph.node.insert(0, node)


def torchscript_bytes(network: Model) -> bytes:
    """Calling it gives the logits alone, and its method `all_heads` every output. Empty if torch cannot trace it."""
    if not hasattr(getattr(torch, "jit", None), "trace_module"):
        warnings.warn(NO_TORCHSCRIPT, stacklevel=1)
        return b""
    stripped = io.BytesIO()
    methods = dict.fromkeys(["forward", "all_heads"][: len(network.heads)], network.example())
    try:
        with quietly():
            # Saved so, it loads in PyTorch Mobile's lite interpreter as well as in torch.jit.load.
            traced = torch.jit.trace_module(network, methods, check_trace=False)
            saved = io.BytesIO(traced._save_to_buffer_for_lite_interpreter())
    except Exception as error:  # as torch warns that it may, from Python 3.14
        return skipped("policy.pt", "TorchScript tracing", error)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(stripped, "w") as target:
        for name in source.namelist():
            if not name.endswith(".debug_pkl"):  # those name the source files of this machine
                target.writestr(zipfile.ZipInfo(name), source.read(name))
    return stripped.getvalue()


def skipped(name: str, step: str, error: Exception) -> bytes:
    cause = f"{type(error).__name__}: {error}".partition("\n")[0][:200]
    warnings.warn(f"{step} failed ({cause}), so there is no {name}", stacklevel=1)
    return b""


def run_torchscript(model: bytes, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    with quietly(), torch.no_grad():
        return torch.jit.load(io.BytesIO(model))(torch.from_numpy(observations), torch.from_numpy(masks)).numpy()
