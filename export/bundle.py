"""One export: make every file, check them, and only then put them in the folder."""

import copy
import hashlib
import json
import math
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import nn

from .. import __version__
from ..agents.checkpoints.file import Checkpoint, load_checkpoint
from ..agents.checkpoints.onnx_agent import FORMAT_VERSION
from ..agents.checkpoints.playing import evaluator_of
from ..agents.checkpoints.stored import OWN, TORCHSCRIPT, Stored, under
from ..agents.checkpoints.tensors import as_tensors, restored
from ..agents.difficulty import LEVELS
from ..agents.evaluators.base import MASKED, PLACES, SCORES
from ..agents.evaluators.onnx_graph import OnnxEvaluator
from ..agents.evaluators.torch_model import TorchEvaluator
from ..agents.naming import checkpoint_path, parse_name
from ..agents.networks.checks import agreement, same_outputs
from ..agents.networks.graphs import IR_VERSION, OPSET
from ..agents.networks.model import Model, Policy
from ..agents.outside.android import WEIGHTS
from ..agents.policy import PolicyAgent
from ..env.observation import encoding
from ..env.rules import OPTIONS, PRESETS, drawn_rules, in_short
from ..env.terms import ACTIONS, SLOTS
from ..errors import InputError, quoted
from . import executorch_file, folder, torchscript_file
from .golden import golden_vectors
from .jar import JAVA, jar_bytes
from .onnx_file import onnx_bytes
from .positions import choices_among, sample_sights
from .weights import rounded, weights_asset

LICENSE = Path(__file__).parents[1] / "LICENSE"
WEIGHTS_FILE = f"android/{WEIGHTS}"
JAR_FILE = "android/shuangsheng.jar"
GOLDEN_FILE = "android/test-data/shuangsheng-golden.jsonl"
CHECKED_POSITIONS = 2000
ACTION_MEANINGS = (
    (0, 35, "add a card of the three side suits: twelve each, in the order S, H, C, D, low to high without the level"),
    (36, 47, "add a card of the trump suit, low to high; in no-trump and before any bid, diamonds, a side suit"),
    (48, 50, "add the level card of one of the three side suits"),
    (51, 51, "add the level card of the suit in 36 to 47"),
    (52, 52, "add LJ"),
    (53, 53, "add BJ"),
    (54, 54, "DONE: end the move; with no card, pass. A move also ends when nothing else is allowed"),
)
OUTPUTS = {
    "logits": {"type": "float32", "shape": ["batch", ACTIONS], "not_allowed": MASKED},
    "belief": {"type": "float32", "shape": ["batch", PLACES, SLOTS], "places": ["next", "partner", "before", "kitty"]},
    "outcome": {"type": "float32", "shape": ["batch", len(SCORES)], "scores": SCORES.tolist()},
}


def export_policy(
    agent_name: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    int8: bool | None = None,
    force: bool = False,
    network: nn.Module | None = None,
) -> dict[str, Any]:
    """Writes a policy as ONNX, TorchScript, ExecuTorch and a Java library, and checks each file.

    With a JDK, the library is also written as one jar.

    Args:
        agent_name: `best`, a checkpoint file or a run folder.
        out: The folder to write to. An earlier export in it is replaced.
        int8: Store each ONNX and Java weight in one byte (default: yes for a built-in network, and no for your own).
        force: Also replace files that were edited, or that no export wrote (default: False).
        network: For `policy.pte` of a network of your own, an object of its class, with any weights. A checkpoint
            holds no code, and ExecuTorch needs it (default: none).

    Returns:
        The content of `manifest.json`.

    Raises:
        InputError: If the policy cannot be read, a file is in the way, or a file does not play as the policy does.
    """
    checkpoint, out = _checkpoint(os.fspath(agent_name).strip()), Path(out).expanduser()
    is_own = checkpoint.policy.model == OWN
    int8 = not is_own if int8 is None else int8  # only the built-in networks are known to play as well when rounded
    about = about_policy(checkpoint, int8)
    if network is not None and not is_own:
        raise InputError("--network is only for a network of your own; leave it out")
    if network is not None and not executorch_file.is_installed():
        raise InputError(f"--network is only for policy.pte, so {executorch_file.INSTALL}")
    files = {f"android/{path.relative_to(JAVA).as_posix()}": path.read_bytes() for path in _library_files()}
    files |= {"android/LICENSE": LICENSE.read_bytes(), "android/POLICY.md": policy_page(checkpoint).encode()}
    folder.check_free(out, [*files, WEIGHTS_FILE, GOLDEN_FILE, "policy.onnx", "policy.pt", folder.MANIFEST], force)
    made, checks = _made_and_checked(checkpoint, about, int8, _module(checkpoint.policy, network))
    files |= made
    if jar := jar_bytes(files[WEIGHTS_FILE], files["android/LICENSE"]):
        files[JAR_FILE] = jar
    manifest = _manifest(checkpoint, about, checks, files)
    files[folder.MANIFEST] = (json.dumps(manifest, indent=1) + "\n").encode()
    folder.install(out, files, force)
    return manifest


def about_policy(checkpoint: Checkpoint, int8: bool = False) -> dict[str, Any]:
    """The metadata of an ONNX file, and the start of a manifest."""
    _, *heads = checkpoint.policy.heads
    return {
        "format": FORMAT_VERSION,
        "observation": checkpoint.policy.observation,
        "rules": [rules.to_dict() for rules in checkpoint.rules],
        "checkpoint": checkpoint.checksum,
        "weights": "int8" if int8 else "float32",
        "heads_trained": bool(heads) and {*heads} <= {*checkpoint.trained},
    }


def policy_page(checkpoint: Checkpoint) -> str:
    """What an app's developer should know of the weights beside it."""
    lines = ["# This policy", "", f"The weights are those of the checkpoint `{checkpoint.checksum}`."]
    lines += ["Its network is not built into the library, so give `Bot.load` an evaluator."] * (
        checkpoint.policy.model == OWN
    )
    if not checkpoint.rules:
        return "\n".join([*lines, "It was trained under random mixes of all rule options.", ""])
    lines += [
        f"It was trained under {in_short(checkpoint.rules)}.",
        "It plays under other rules too, but perhaps less well.",
    ]
    lines += ["", "| option | values in training |", "| --- | --- |"]
    for name in OPTIONS:
        values = dict.fromkeys(json.dumps(rules.to_dict()[name]) for rules in checkpoint.rules)
        lines.append(f"| `{name}` | {', '.join(values)} |")
    return "\n".join([*lines, ""])


def _module(policy: Stored, network: nn.Module | None) -> Model | None:
    if network is None:
        return None if policy.model == OWN else restored(policy)
    try:
        model = Policy(copy.deepcopy(network).cpu())
        model.load_state_dict(as_tensors(policy.weights))
    except Exception:  # it runs the user's code
        cure = f"give the {policy.settings['class']} that was trained, with the same arguments"
        raise InputError(f"the saved weights do not fit this {type(network).__name__}; {cure}") from None
    return model


def _made_and_checked(
    checkpoint: Checkpoint, about: dict[str, Any], int8: bool, module: Model | None
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The files that hold the network, and how often each takes the policy's action. `module` needs the code."""
    policy, reads = checkpoint.policy, encoding(checkpoint.policy.observation)
    files = {WEIGHTS_FILE: weights_asset(checkpoint, int8), "policy.onnx": onnx_bytes(policy, about, int8)}
    shipped = evaluator_of(rounded(policy) if int8 else policy, "the policy")
    player = PolicyAgent("policy", checkpoint.checksum, shipped)
    sights = sample_sights(player, [*checkpoint.rules, *PRESETS.values(), *drawn_rules(12)], 40, seed=0)
    files[GOLDEN_FILE] = golden_vectors(player, sights, files[WEIGHTS_FILE])
    inputs = reads.observe(choices_among(sights, CHECKED_POSITIONS))
    as_trained = (TorchEvaluator(module) if module else evaluator_of(policy, "the policy"))("logits", *inputs)
    as_shipped = shipped("logits", *inputs) if int8 else as_trained
    checks = policy.settings.get("checks", {}) | {"positions": len(as_trained)}

    def check(name: str, logits: np.ndarray, expected: np.ndarray = as_trained) -> None:
        if not same_outputs(logits, expected):
            cure = "upgrade torch, onnxscript and onnxruntime, and export again"
            raise InputError(f"{name} does not give the policy's logits, so nothing was written; {cure}")
        checks[name] = agreement(logits, expected)

    check("policy.onnx", OnnxEvaluator(files["policy.onnx"], "policy.onnx", reads)("logits", *inputs), as_shipped)
    if traced := policy.graphs.get(TORCHSCRIPT):  # checked in training, and never run from a checkpoint
        files["policy.pt"] = traced
    elif not torchscript_file.is_available():
        warnings.warn(torchscript_file.MISSING, stacklevel=1)
    elif module and (traced := torchscript_file.torchscript_bytes(module)):
        files["policy.pt"] = traced
        check("policy.pt", torchscript_file.run_torchscript(traced, *inputs))
    if module and executorch_file.is_installed() and (program := executorch_file.pte_bytes(module)):
        files["policy.pte"] = program
        check("policy.pte", executorch_file.run_pte(program, *inputs))
    if int8:
        checks["int8_against_float"] = agreement(as_shipped, as_trained)
    return files, checks


def _checkpoint(name: str) -> Checkpoint:
    kind, source, style = parse_name(name)
    if kind != "checkpoint":
        cure = "give best, a checkpoint file or a run folder"
        raise InputError(f"cannot export {quoted(name)}, which is not a PyTorch policy; {cure}")
    if style is not None:
        raise InputError(f"cannot export {quoted(name)}: one export holds every difficulty; leave out the @ part")
    return load_checkpoint(checkpoint_path(source))


def _library_files() -> list[Path]:
    return sorted(path for path in JAVA.rglob("*") if path.suffix in (".java", ".md"))


def _manifest(
    checkpoint: Checkpoint, about: dict[str, Any], checks: dict[str, Any], files: dict[str, bytes]
) -> dict[str, Any]:
    network, layout = checkpoint.policy, encoding(checkpoint.policy.observation)
    return {
        **about,
        "model": network.model,
        "needs_evaluator": network.model == OWN,
        "package": __version__,
        "training": {name: checkpoint.info[name] for name in ("steps", "seconds") if name in checkpoint.info},
        "parameters": sum(math.prod(each.shape) for each in under("network.", network.weights).values()),
        "made_with": {
            "torch": str(torch.__version__),
            "onnx": onnx.__version__,
            "opset": OPSET,
            "ir_version": IR_VERSION,
        },
        "inputs": {
            "observation": {"type": "uint8", "shape": ["batch", layout.size]},
            "action_mask": {"type": "int8", "shape": ["batch", ACTIONS]},
        },
        "outputs": {name: OUTPUTS[name] for name in network.heads},
        "actions": [{"first": first, "last": last, "meaning": meaning} for first, last, meaning in ACTION_MEANINGS],
        "observation_layout": layout.describe(),
        "difficulty": {name: {"skill": skill} for name, skill in LEVELS.items()},
        "checks": checks,
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())},
    }
