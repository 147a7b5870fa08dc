"""Exports a model as ONNX graphs. They name its weights and do not hold them, so one export serves a whole run."""

import copy
import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import onnx
import torch

from ...errors import InputError
from ..evaluators.onnx_graph import WHOLE
from ..threads import one_torch_thread

OPSET = 18
IR_VERSION = 8  # old runtimes refuse a newer one, whatever the graph holds


@contextmanager
def quietly() -> Iterator[None]:
    """Silences the exporters, which talk about their own insides: nothing that a user can act on."""
    before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(before)


class AllHeads(torch.nn.Module):
    """A `Model` as a module whose `forward` gives every head."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return self.model.answers(self.model.heads, *inputs)


def export_graphs(model: Any) -> dict[str, bytes]:
    """The graph of each head of a `Model` on the CPU, and the `WHOLE` one. This takes seconds."""
    from onnxscript import optimizer  # slow to import

    with quietly(), one_torch_thread(), torch.random.fork_rng(devices=[]):
        program: Any = torch.onnx.export(
            AllHeads(copy.deepcopy(model)).eval(),  # the exporter keeps references to what it is given
            model.example(),
            input_names=model.input_names,
            output_names=model.heads,
            opset_version=OPSET,
            dynamic_shapes=(({0: "batch"},) * len(model.input_names),),
            optimize=False,
            verbose=False,
        )
        whole = program.model_proto
        if (opset := {each.domain: each.version for each in whole.opset_import}[""]) != OPSET:
            raise InputError(f"torch wrote the ONNX opset {opset}, not {OPSET}; upgrade torch and onnxscript")
        weights = _weights_as_inputs(whole.graph, model.state_dict(prefix="model."))
        whole = optimizer.optimize(whole)
        del whole.graph.input[len(model.input_names) :]
        whole.graph.initializer.extend(weights)
        graphs = {WHOLE: whole}
        for head, output in zip(model.heads, whole.graph.output, strict=True):
            part = graphs[head] = copy.deepcopy(whole)
            part.graph.ClearField("output")
            part.graph.output.append(output)
            optimizer.remove_unused_nodes(part)
    return {name: _without_notes(graph).SerializeToString() for name, graph in graphs.items()}


def _weights_as_inputs(graph: onnx.GraphProto, tensors: dict[str, torch.Tensor]) -> list[onnx.TensorProto]:
    """Hides the weights' values from the optimiser, and returns initializers that only name them."""
    weights = []
    for each in list(graph.initializer):
        if each.name in tensors and tensors[each.name].is_floating_point():
            weight = onnx.TensorProto(
                name=each.name, data_type=each.data_type, dims=each.dims, data_location="EXTERNAL"
            )
            weight.external_data.add(key="location", value=each.name.removeprefix("model."))
            weights.append(weight)
            graph.input.append(onnx.helper.make_tensor_value_info(each.name, each.data_type, each.dims))
            graph.initializer.remove(each)
    return weights


def _without_notes(model: onnx.ModelProto) -> onnx.ModelProto:
    """The exporter's notes name the source files of this machine."""
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]
    for part in parts:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    model.ir_version = IR_VERSION
    return model
