"""A user's network or critic: tried out before any training, and stored as graphs, without its code."""

import copy

import torch
from torch import Tensor

from ...agents.checkpoints.stored import TORCHSCRIPT, Stored
from ...agents.checkpoints.tensors import stored
from ...agents.evaluators.base import SHAPES
from ...agents.evaluators.torch_model import TorchEvaluator
from ...agents.networks.checks import agreement, same_outputs, trial_deals
from ...agents.networks.model import Model, Policy
from ...errors import InputError
from ...export.torchscript_file import run_torchscript, torchscript_bytes
from .classes import blamed

EXPORTABLE = "use only tensor operations, any batch size, and no branch on a tensor's values"
CONTRACTS = {
    "network": "forward(observation, action_mask) takes uint8 and int8 tensors, and must give floats [n, 55], or a dict"
    " with those as logits, and perhaps belief [n, 4, 54] and outcome [n, 10]",
    "critic": "forward(state) takes a uint8 tensor, and must give floats: an outcome [n, 10], a value [n], or a dict",
}


def try_out(model: Model, setting: str) -> None:
    """`setting` is "network" or "critic"."""
    label, contract, inputs = f"the {setting} {type(model.network).__name__}", CONTRACTS[setting], model.inputs_in
    if not model.gives or {*model.gives} - {*model.heads} or (setting == "network" and "logits" not in model.gives):
        raise InputError(f"{label} gives {list(model.gives)}; {contract}")
    for count in (len(trial_deals()), 1):
        tensors = [torch.from_numpy(part) for part in inputs(trial_deals()[:count])]
        with blamed(f"{label} fails", contract, type(model.network)):
            given = {
                head: each(slice(None)) if callable(each) else each for head, each in model.given(*tensors).items()
            }
        for head, each in given.items():
            shapes = [(count, *SHAPES[head]), *[(count,)] * (head == "value")]
            if not isinstance(each, Tensor) or each.shape not in shapes or not each.is_floating_point():
                gave = f"{each.dtype} {list(each.shape)}" if isinstance(each, Tensor) else type(each).__name__
                raise InputError(f"{label} gives its {head} as {gave} for n = {count}; {contract}")
            if not (each[tensors[1] != 0] if head == "logits" else each).isfinite().all():
                raise InputError(f"{label} gives NaN or infinity in its {head}; check its arithmetic")
            if not each.requires_grad:
                raise InputError(f"no parameter of {label} moves its {head}; give it weights to learn")


def packed(model: Model) -> Stored:
    """What a checkpoint holds of a model. A user's policy also gets its TorchScript, while its code is at hand."""
    label = f"the class {type(model.network).__name__}"
    with blamed(f"{label} cannot be exported to ONNX and TorchScript", EXPORTABLE, type(model.network)):
        model = model if model.device.type == "cpu" else copy.deepcopy(model).cpu()
        found = stored(model)
        if model.name or not isinstance(model, Policy):
            return found
        inputs = model.inputs_in(trial_deals())
        expected = TorchEvaluator(model)("logits", *inputs)
        if not same_outputs(model.evaluator()("logits", *inputs), expected):
            raise InputError(f"the evaluator() of {label} gives other logits than its forward(); mend or remove it")
        if not (traced := torchscript_bytes(Policy(model.network))):
            return found
        if not same_outputs(logits := run_torchscript(traced, *inputs), expected):
            raise InputError(f"{label} cannot be exported: policy.pt gives other outputs; {EXPORTABLE}")
    settings = found.settings | {"checks": {"policy.pt": agreement(logits, expected)}}
    return found._replace(settings=settings, graphs=found.graphs | {TORCHSCRIPT: traced})
