"""An `.onnx` file as an agent: one of our exports, or anybody's network with the inputs of docs/reference/agents.md."""

import hashlib
import json
from pathlib import Path

import numpy as np

from ...env.observation import NUMBERED, encoding
from ...env.rules import Rules
from ...env.terms import ACTIONS
from ...errors import InputError, NewerFormat, quoted
from ..evaluators.onnx_graph import CONTRACT, TYPES, OnnxEvaluator
from ..policy import PolicyAgent
from .file import MAX_BYTES, METADATA_KEY, is_known

FORMAT_VERSION = 2  # which may name its observation by its groups


def onnx_agent(name: str, path: Path) -> PolicyAgent:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of 1 GB for an ONNX file")
    network = OnnxEvaluator(path, str(path), encoding(0))
    rules = _read_metadata(network)
    _check_contract(network)
    network("logits", np.zeros((2, network.encoding.size), np.uint8), np.ones((2, ACTIONS), np.int8))
    digest = hashlib.sha256(path.read_bytes())
    if (weights := path.with_name(path.name + ".data")).is_file():  # where PyTorch puts them, unless told not to
        digest.update(weights.read_bytes())
    return PolicyAgent(name, digest.hexdigest()[:12], network, rules)


def _read_metadata(network: OnnxEvaluator) -> list[Rules]:
    """Sets its encoding and heads, and gives the trained rules. Without our metadata, the input's width tells."""
    if (metadata := network.session().runtime.get_modelmeta().custom_metadata_map.get(METADATA_KEY)) is None:
        widths = [each.shape[-1:] for each in network.session().runtime.get_inputs()]
        network.encoding = next((each for each in map(encoding, NUMBERED) if [each.size] in widths), encoding(0))
        return []
    try:
        header = json.loads(metadata)
        if header["format"] <= FORMAT_VERSION and is_known(header["observation"]):
            network.encoding = encoding(header["observation"])
            network.heads = [head for head in network.heads if head == "logits" or header.get("heads_trained", True)]
            return [Rules(**each) for each in header["rules"]]
    except (KeyError, TypeError, ValueError, RecursionError):
        raise InputError(f'{network.label} has damaged "{METADATA_KEY}" metadata; export it again') from None
    raise NewerFormat(network.label)


def _check_contract(network: OnnxEvaluator) -> None:
    widths, label = {"observation": network.encoding.size, "action_mask": ACTIONS}, network.label
    for given in (inputs := network.session().runtime.get_inputs()):
        if given.name not in widths or given.type not in TYPES:
            raise InputError(f"{label} has the input {quoted(given.name)} of {given.type}; {CONTRACT}")
        if given.shape and isinstance(given.shape[-1], int) and given.shape[-1] != widths[given.name]:
            raise InputError(f"{label} takes {given.name}{given.shape}; {CONTRACT}")
    if "observation" not in [each.name for each in inputs]:
        raise InputError(f'{label} has no input named "observation"; {CONTRACT}')
    if "logits" not in network.heads:
        raise InputError(f'{label} has no output named "logits"; {CONTRACT}')
