"""The policy as one ONNX file, which holds its weights."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from ..agents.checkpoints.earlier import graphs_of
from ..agents.checkpoints.file import METADATA_KEY
from ..agents.checkpoints.stored import Stored
from ..agents.evaluators.onnx_graph import WHOLE
from .weights import is_matrix, quantized


def onnx_bytes(policy: Stored, about: Mapping[str, Any], int8: bool = False) -> bytes:
    """`about` becomes the file's metadata."""
    model = onnx.load_from_string(graphs_of(policy)[WHOLE])
    for tensor in list(model.graph.initializer):
        if tensor.external_data:
            weight = policy.weights[name := tensor.external_data.pop().value]
            tensor.data_location, tensor.raw_data = onnx.TensorProto.DEFAULT, weight.data
            if int8 and is_matrix(name, weight):
                _store_as_int8(model.graph, tensor, weight.array)
    helper.set_model_props(model, {METADATA_KEY: json.dumps(about)})
    onnx.checker.check_model(model, full_check=True)
    return model.SerializeToString()


def _store_as_int8(graph: onnx.GraphProto, tensor: onnx.TensorProto, values: np.ndarray) -> None:
    """Stores the Java asset's bytes, which a runtime turns into floats once, as it loads the file.

    Quantized arithmetic would gain little at this size, and would make a move depend on the rest of the batch.
    """
    (steps, scales), name = quantized(values), tensor.name
    tensor.CopyFrom(numpy_helper.from_array(steps, f"{name}.int8"))
    graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
    graph.node.insert(0, helper.make_node("Mul", [f"{name}.steps", f"{name}.scales"], [name]))
    graph.node.insert(0, helper.make_node("Cast", [f"{name}.int8"], [f"{name}.steps"], to=onnx.TensorProto.FLOAT))
