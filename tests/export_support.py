"""What the export's tests share: one small policy, exported once, and the Java library, compiled once."""

import os
import runpy
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest
import torch
from paths import ROOT

from shuangsheng.agents.checkpoints.tensors import Checkpoint
from shuangsheng.agents.networks.guesser import Guesser
from shuangsheng.agents.networks.recall import RecallNetwork
from shuangsheng.agents.networks.suits import Shape
from shuangsheng.agents.outside.android import LIGHT_JVM, compile_java, jdk_tool
from shuangsheng.agents.policy import PolicyAgent
from shuangsheng.env import Rules
from shuangsheng.errors import InputError
from shuangsheng.export import export_policy
from shuangsheng.export.bundle import WEIGHTS_FILE
from shuangsheng.export.positions import EVERY_OPTION, sample_sights

FOLDER = tempfile.TemporaryDirectory()  # removed when Python exits
PARITY = runpy.run_path(str(ROOT / "benchmarks" / "export_parity.py"))
REFEREE = runpy.run_path(str(ROOT / "benchmarks" / "export_referee.py"))


@cache
def network(kind=RecallNetwork):
    """Untrained, but with biases, clear likes and dislikes, and no two sizes alike."""
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(0)
        network = kind(Shape(width=40, depth=2, suit_width=12, card_width=32))
        for name, values in network.named_parameters():
            if name.endswith("bias"):
                values.normal_(std=0.2)
            elif name.startswith(("query", "belief", "clues", "outcome")):
                values.mul_(30)
        if kind is RecallNetwork:
            network.guesser = Guesser(network.shape)
            network.heads_trained.fill_(True)
            network.guesser.places.weight.mul_(30)
            for layer in network.guesser.children():
                layer.bias.normal_(std=0.2)
    return network.eval()


def policy():
    return PolicyAgent("policy", "1", network().frozen())


@cache
def sights():
    return sample_sights(policy(), EVERY_OPTION[::5], len(EVERY_OPTION[::5]), seed=5)


def fresh_sights(count):
    """Sights at the start of a move, spread over all deals and phases."""
    fresh = sights()[sights()["picked"][:, 0] == 0]
    return fresh[:: len(fresh) // count][:count].copy()


@cache
def checkpoint_file():
    path = Path(FOLDER.name) / "policy.safetensors"
    Checkpoint(network(), (Rules(),), {"steps": 7, "config": str(path)}).save(path)
    return path


@cache
def exported(int8=False):
    out = Path(FOLDER.name) / ("int8" if int8 else "float")
    export_policy(checkpoint_file(), out, int8=int8)
    return out


def need_jdk():
    try:
        jdk_tool("java")
    except InputError:
        if os.environ.get("CI"):
            pytest.fail("CI must have a JDK, to test the Android library")
        pytest.skip("the Android library's tests need a JDK")


@cache
def classes():
    out = Path(FOLDER.name) / "classes"
    out.mkdir(exist_ok=True)
    compile_java([*exported().rglob("*.java"), *PARITY["PROBES"]], out)
    return out


def probe(questions):
    return PARITY["probe"](classes(), exported() / WEIGHTS_FILE, questions)


def java(paths, *words, given=""):
    command = [jdk_tool("java"), *LIGHT_JVM, "-Xmx16m", "-cp", os.pathsep.join(map(str, paths)), *map(str, words)]
    return subprocess.run(command, input=given, capture_output=True, encoding="utf-8")
