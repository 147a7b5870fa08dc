"""What the export's tests share: one small policy, exported once, and the Java library, compiled once."""

import os
import subprocess
from functools import cache
from pathlib import Path

import filelock
import java_parity
import pytest
import torch
from torch import nn

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.file import Checkpoint
from shuangsheng.agents.checkpoints.saving import save_checkpoint
from shuangsheng.agents.checkpoints.tensors import stored
from shuangsheng.agents.networks.critic import OutcomeCritic
from shuangsheng.agents.networks.model import Critic, Policy
from shuangsheng.agents.networks.recall import PlayoutNetwork, RecallNetwork
from shuangsheng.agents.outside.android import LIGHT_JVM, compile_java, jdk_tool
from shuangsheng.env import Rules
from shuangsheng.env.observation import GROUPS, encoding
from shuangsheng.env.rules import drawn_rules
from shuangsheng.errors import InputError
from shuangsheng.export import export_policy
from shuangsheng.export.bundle import WEIGHTS_FILE
from shuangsheng.export.positions import sample_sights
from shuangsheng.training.own.network import packed


def made_once(name, make):
    """A path that `make` fills, for all workers."""
    path = Path(os.environ["SHUANGSHENG_TESTS_SHARED"], name)
    with filelock.FileLock(f"{path}.lock"):
        if not path.exists():
            make(path)
    return path


@cache
def models():
    """Untrained, but with biases, clear likes and dislikes, and no two sizes alike."""
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(0)
        network, critic = RecallNetwork(40, 2, 12, 32, 2), OutcomeCritic(24, 3, 8, observation=2)
        network.use_guesser(True)
        critic.value.weight.normal_()
        for name, values in (*network.named_parameters(), *critic.named_parameters("critic")):
            if name.endswith("bias"):
                values.normal_(std=0.2)
            elif name.startswith(("query", "belief", "clues", "outcome", "guesser.places")):
                values.mul_(30)
    return Policy(network), Critic(critic)


@cache
def playout_network():
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(1)
        small = PlayoutNetwork(20, 1, 8, 12, 2)
        small.query.weight.mul_(30)
    return Policy(small)


def network():
    return models()[0]


def policy():
    return load_agent(checkpoint_file())


@cache
def sights():
    return sample_sights(policy(), drawn_rules(154), 154, seed=5)


def fresh_sights(count):
    """Sights at the start of a move, spread over all deals and phases."""
    fresh = sights()[sights()["picked"][:, 0] == 0]
    return fresh[:: len(fresh) // count][:count].copy()


def checkpoint_file():
    def save(path):
        info = {"steps": 7, "config": str(path)}
        trained, playout = ["belief", "critic", "outcome"], stored(playout_network())
        save_checkpoint(Checkpoint(*map(stored, models()), trained, (Rules(),), info, playout=playout), path)

    return made_once("policy.safetensors", save)


def exported(int8=False):
    return made_once("int8" if int8 else "float", lambda out: export_policy(checkpoint_file(), out, int8=int8))


class EveryGroup(nn.Module):
    """A user's network. Each byte of each group counts, in an order of its own."""

    observation = sorted(GROUPS)

    def __init__(self, heads=True):
        super().__init__()
        self.heads, self.layers = heads, nn.Sequential(nn.Linear(encoding(self.observation).size, 2), nn.Linear(2, 281))

    def forward(self, observation, action_mask):
        logits, belief, outcome = self.layers(observation.float() / 64).split([55, 216, 10], dim=1)
        return {"logits": logits, "belief": belief.unflatten(1, (4, 54)), "outcome": outcome} if self.heads else logits


def own_checkpoint(heads, critic):
    def save(path):
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            own = Policy(EveryGroup(heads))
        trained = ["belief", "outcome"] * heads + ["critic"] * critic
        save_checkpoint(Checkpoint(packed(own), packed(models()[1]), trained, (Rules(),)), path)

    return made_once(f"own-{heads}-{critic}.safetensors", save)


def need_jdk():
    try:
        jdk_tool("java")
    except InputError:
        if os.environ.get("CI"):
            pytest.fail("CI must have a JDK, to test the Android library")
        pytest.skip("the Android library's tests need a JDK")


def classes():
    def build(out):
        out.mkdir()
        compile_java([*exported().rglob("*.java"), *java_parity.PROBES], out)

    return made_once("classes", build)


def probe(questions):
    return java_parity.probe(classes(), exported() / WEIGHTS_FILE, questions)


def java(paths, *words, given=""):
    command = [jdk_tool("java"), *LIGHT_JVM, "-Xmx12m", "-cp", os.pathsep.join(map(str, paths)), *map(str, words)]
    return subprocess.run(command, input=given, capture_output=True, encoding="utf-8")


def run_main(folder, body):
    """The output of some statements, compiled outside the library's package as an app's would be."""
    source = f"import shuangsheng.*; class App {{ public static void main(String[] words) {{{body}}}}}"
    (folder / "App.java").write_text(source, "utf-8")
    compile_java([folder / "App.java"], folder, ["-cp", str(classes())])
    done = java([folder, classes()], "App")
    assert done.stderr == ""
    return done.stdout.splitlines()
