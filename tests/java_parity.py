"""The Java library against Python, decision by decision, over every combination of the rule options.

python tests/java_parity.py [AGENT] [--decisions N]
"""

import argparse
import base64
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.checkpoints.tensors import restored
from shuangsheng.agents.difficulty import forgetting
from shuangsheng.agents.manners import decent_actions, must_pass, obvious_cards
from shuangsheng.agents.naming import checkpoint_path
from shuangsheng.agents.outside.android import LIGHT_JVM, compile_java, jdk_tool
from shuangsheng.agents.policy import PolicyAgent
from shuangsheng.env.names import Slots
from shuangsheng.env.rules import drawn_rules
from shuangsheng.env.sights import bit_rows
from shuangsheng.env.terms import PLAY
from shuangsheng.env.views.writer import view_of
from shuangsheng.export.bundle import JAVA
from shuangsheng.export.golden import json_line
from shuangsheng.export.positions import sample_sights
from shuangsheng.export.weights import weights_asset

PROBES = sorted((Path(__file__).parent / "java").glob("*.java"))
CHUNK = 20_000


def probe(classes: Path, weights: Path, questions: Iterable[dict[str, Any]]) -> list[Any]:
    """What Probe.java answers to each question."""
    command = [jdk_tool("java"), *LIGHT_JVM, "-cp", str(classes), "shuangsheng.Probe", str(weights)]
    done = subprocess.run(command, input=b"".join(map(json_line, questions)), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def compare(
    classes: Path, weights: Path, agent: PolicyAgent, sights: np.ndarray, forgets: bool = False
) -> Counter[str]:
    """In how many of the sights Java has Python's observation, mask, action and manners."""
    questions = (
        {
            "probe": "decision",
            "forgets": forgets,
            "view": view_of(one),
            "picked": Slots(one["table"]).names(one["picked"]),
        }
        for one in sights
    )
    seen = forgetting(sights) if forgets else sights
    observations, masks = agent.network.encoding.observe(seen)
    begins = (sights["table"]["phase"] == PLAY) & (sights["picked"][:, 0] == 0)
    passes, manners = must_pass(seen), np.stack([decent_actions(seen), obvious_cards(seen) & begins[:, None]], axis=1)
    actions = agent.network("logits", observations, masks).argmax(axis=1)
    same: Counter[str] = Counter()
    for row, answer in enumerate(probe(classes, weights, questions)):
        if "error" in answer:
            raise AssertionError(f"Java refused the real view {view_of(sights[row])}: {answer['error']}")
        same["observation"] += base64.b64decode(answer[0]) == observations[row].tobytes()
        same["mask"] += answer[1] == int(sights["allowed"][row])
        same["action"] += answer[2] == int(actions[row])
        same["manners"] += answer[3] == passes[row] and bool((bit_rows(np.array(answer[4:])) == manners[row]).all())
    return same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="best")
    parser.add_argument("--decisions", type=int, default=100_000, help="each has two allowed actions or more")
    args = parser.parse_args()
    checkpoint = load_checkpoint(checkpoint_path(args.agent))
    agent = PolicyAgent(args.agent, checkpoint.checksum, restored(checkpoint.policy).evaluator())
    same: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        classes, weights = Path(temporary), Path(temporary) / "weights"
        weights.write_bytes(weights_asset(checkpoint, int8=False))
        compile_java([*JAVA.rglob("*.java"), *PROBES], classes)
        for done in range(0, args.decisions, CHUNK):
            sights = sample_sights(agent, drawn_rules(768, done), 768, seed=done)
            choices = np.random.default_rng(0).permutation(np.flatnonzero(sights["allowed"] & (sights["allowed"] - 1)))
            sights = sights[choices[: min(CHUNK, args.decisions - done)]]
            same += compare(classes, weights, agent, sights) + Counter(decisions=len(sights))
    for part in ("observation", "mask", "action", "manners"):
        print(f"the same {part}: {same[part]:,} of {same['decisions']:,} ({same[part] / same['decisions']:.3%})")


if __name__ == "__main__":
    main()
