"""One export: make every file, check them, and only then put them in the folder."""

from __future__ import annotations

import copy
import hashlib
import json
import math
import os
from pathlib import Path
from typing import Any

from torch import nn

from .. import __version__
from ..agents.checkpoints.blobs import under, without
from ..agents.checkpoints.file import ONNX, OWN, TORCHSCRIPT, Checkpoint, Stored, load_checkpoint
from ..agents.checkpoints.tensors import as_tensors, restored
from ..agents.difficulty import LEVELS
from ..agents.evaluators.base import MASKED, PLACES, SCORES, Evaluator
from ..agents.evaluators.onnx_graph import OnnxEvaluator
from ..agents.naming import checkpoint_path, parse_name
from ..agents.networks.model import Model, Policy
from ..agents.outside.android import WEIGHTS
from ..agents.policy import PolicyAgent
from ..env.observation import encoding
from ..env.rules import OPTIONS, PRESETS, drawn_rules, in_short
from ..env.terms import ACTIONS, SLOTS
from ..errors import InputError, quoted
from . import executorch_file, folder, graphs
from .checks import agreement, checked_agreement
from .golden import golden_vectors
from .positions import choices_among, sample_sights
from .weights import rounded, weights_asset

JAVA = Path(__file__).parent / "android"
LICENSE = Path(__file__).parents[1] / "LICENSE"
WEIGHTS_FILE = f"android/{WEIGHTS}"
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
    int8: bool = False,
    force: bool = False,
    network: nn.Module | None = None,
) -> dict[str, Any]:
    """Export `best`, a checkpoint file or a run folder into the folder `out`, and return the manifest.

    `int8` stores the ONNX and Java weights in a byte each. An earlier export is replaced; a file that someone else
    wrote or edited is replaced only with `force`. A checkpoint holds no code, so `policy.pte` of your own `network`
    needs an object of its class, with any weights.
    """
    checkpoint, out = _checkpoint(os.fspath(agent_name).strip()), Path(out).expanduser()
    about, is_own = about_policy(checkpoint, int8), checkpoint.policy.model == OWN
    if int8 and is_own:
        raise InputError("--int8 is only for our own networks; leave it out")
    if network is not None and not is_own:
        raise InputError("--network is only for a network of your own; leave it out")
    if network is not None and not executorch_file.is_installed():
        raise InputError(f"--network is only for policy.pte, so {executorch_file.INSTALL}")
    files = {f"android/{path.relative_to(JAVA).as_posix()}": path.read_bytes() for path in _library_files()}
    files |= {"android/LICENSE": LICENSE.read_bytes(), "android/POLICY.md": policy_page(checkpoint).encode()}
    folder.check_free(out, [*files, WEIGHTS_FILE, GOLDEN_FILE, "policy.onnx", "policy.pt", folder.MANIFEST], force)
    made, checks = _made_and_checked(checkpoint, about, int8, _model(checkpoint.policy, network))
    files |= {name: content for name, content in made.items() if content}
    manifest = _manifest(checkpoint, about, checks, files)
    files[folder.MANIFEST] = (json.dumps(manifest, indent=1) + "\n").encode()
    folder.install(out, files, force)
    return manifest


def about_policy(checkpoint: Checkpoint, int8: bool = False) -> dict[str, Any]:
    """The metadata of an ONNX file, and the start of a manifest."""
    observation, (_, *heads) = checkpoint.policy.observation, checkpoint.policy.heads
    return {
        "format": 2 if isinstance(observation, list) else 1,  # the earliest that can say it
        "observation": observation,
        "rules": [rules.to_dict() for rules in checkpoint.rules],
        "checkpoint": checkpoint.checksum,
        "weights": "int8" if int8 else "float32",
        "heads_trained": bool(heads) and {*heads} <= {*checkpoint.trained},
    }


def policy_page(checkpoint: Checkpoint) -> str:
    """What an app's developer should know of the weights beside it."""
    lines = ["# This policy", "", f"The weights are those of the checkpoint `{checkpoint.checksum}`."]
    lines += [
        f"It was trained under {in_short(checkpoint.rules)}.",
        "It plays under other rules too, but perhaps less well.",
    ]
    lines += ["Its network is not built into the library, so give `Bot.load` an evaluator."] * (
        checkpoint.policy.model == OWN
    )
    lines += ["", "| option | values in training |", "| --- | --- |"]
    for name in OPTIONS:
        values = dict.fromkeys(json.dumps(rules.to_dict()[name]) for rules in checkpoint.rules)
        lines.append(f"| `{name}` | {', '.join(values)} |")
    return "\n".join([*lines, ""])


def _model(policy: Stored, network: nn.Module | None) -> Model | None:
    if network is None:
        return None if policy.model == OWN else restored(policy)
    try:
        model = Policy(copy.deepcopy(network).cpu())
        model.load_state_dict(as_tensors(without(ONNX, without(TORCHSCRIPT, policy.weights))))
    except Exception:  # it runs the user's code
        cure = f"give the {policy.settings['class']} that was trained, with the same arguments"
        raise InputError(f"the saved weights do not fit this {type(network).__name__}; {cure}") from None
    return model


def _made_and_checked(
    checkpoint: Checkpoint, about: dict[str, Any], int8: bool, model: Model | None
) -> tuple[dict[str, bytes], dict[str, Any]]:
    policy, reads = checkpoint.policy, encoding(checkpoint.policy.observation)
    files = {WEIGHTS_FILE: weights_asset(checkpoint, int8)}
    if model is None or policy.model == OWN:
        files |= {
            "policy.onnx": graphs.with_metadata(policy.graph(ONNX), about),
            "policy.pt": policy.graph(TORCHSCRIPT),
        }
        trained: Evaluator = OnnxEvaluator(files["policy.onnx"], "policy.onnx", reads)
    else:
        files |= {"policy.onnx": graphs.onnx_bytes(model, about, int8), "policy.pt": graphs.torchscript_bytes(model)}
        trained = model.evaluator()
    shipped = rounded(model).evaluator() if model and int8 else trained
    player = PolicyAgent("policy", checkpoint.checksum, shipped)
    sights = sample_sights(player, [*checkpoint.rules, *PRESETS.values(), *drawn_rules(12)], 40, seed=0)
    files[GOLDEN_FILE] = golden_vectors(player, sights, files[WEIGHTS_FILE])
    inputs = reads.observe(choices_among(sights, CHECKED_POSITIONS))
    as_trained, as_shipped = trained("logits", *inputs), shipped("logits", *inputs)
    # A user's graphs were checked in training, where the code was at hand.
    checks = {"positions": len(as_trained)} | policy.settings.get("checks", {})
    if policy.model != OWN:
        as_onnx = OnnxEvaluator(files["policy.onnx"], "policy.onnx", reads)("logits", *inputs)
        checks["policy.onnx"] = checked_agreement("policy.onnx", as_onnx, as_shipped)
        if traced := files["policy.pt"]:
            checks["policy.pt"] = checked_agreement("policy.pt", graphs.run_torchscript(traced, *inputs), as_trained)
    if model and executorch_file.is_installed() and (program := executorch_file.pte_bytes(model)):
        files["policy.pte"] = program
        checks["policy.pte"] = checked_agreement("policy.pte", executorch_file.run_pte(program, *inputs), as_trained)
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
        "made_with": graphs.VERSIONS,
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
