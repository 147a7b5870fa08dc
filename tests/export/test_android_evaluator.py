"""Any network behind the Java library's `Evaluator`: here the real `policy.onnx`, in Python's ONNX Runtime."""

import json
import os
import shutil
import subprocess
from collections import Counter

import pytest
from export_support import classes, exported, fresh_sights, java, made_once, need_jdk, own_checkpoint, run_main
from paths import ROOT

from shuangsheng.agents import load_agent
from shuangsheng.agents.outside import android
from shuangsheng.agents.outside.android import LIGHT_JVM, QUESTION, compile_java, evaluated, graph_beside, jdk_tool
from shuangsheng.env.moves import are_legal
from shuangsheng.env.sights import bit_rows, has_choice
from shuangsheng.errors import InputError
from shuangsheng.export import export_policy
from shuangsheng.export.bundle import GOLDEN_FILE, WEIGHTS_FILE

KINDS = {"heads": (True, False), "a critic": (False, True), "logits alone": (False, False)}


@pytest.fixture(autouse=True)
def jdk():
    need_jdk()


def export_of(kind):
    return made_once(kind, lambda out: export_policy(own_checkpoint(*KINDS[kind]), out))


def served(folder, *words):
    """What a Java program prints, apart from its questions for the network."""
    command, said = [jdk_tool("java"), *LIGHT_JVM, "-cp", *map(str, words)], []
    network = graph_beside(folder / "android")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1 << 16) as program:
        for line in program.stdout:
            if line.startswith(QUESTION):
                program.stdin.write(evaluated(network, line))
                program.stdin.flush()
            else:
                said.append(line.decode().strip())
    return said


@pytest.mark.parametrize("kind", ["heads", "a critic", "ours"])
def test_the_real_graph_gives_the_golden_vectors(kind):
    out = exported() if kind == "ours" else export_of(kind)
    said = served(out, classes(), "shuangsheng.SelfTest", out / WEIGHTS_FILE, out / GOLDEN_FILE, "pipe")
    assert said == ["All 200 golden vectors agree."]


def test_the_stored_weights_of_a_users_network_still_agree():
    sample = ROOT / "tests" / "samples" / "export-v4"
    files = (sample / name for name in ("shuangsheng.weights", "shuangsheng-golden.jsonl"))
    assert served(sample, classes(), "shuangsheng.SelfTest", *files, "pipe") == ["All 4 golden vectors agree."]


def test_expert_is_refused_for_an_export_that_cannot_search(tmp_path):
    export_policy(ROOT / "tests" / "samples" / "run-v1" / "best.safetensors", tmp_path)
    with pytest.raises(InputError, match="no trained critic or outcome.*use @hard"):
        load_agent(f"android:{tmp_path}@expert")
    samples = [ROOT / "tests" / "samples" / f"export-v{version}" / "shuangsheng.weights" for version in range(1, 6)]
    assert [android._traits(path.read_bytes()) for path in samples] == [(0, 0), (0, 1), (0, 1), (1, 1), (0, 1)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_level_plays_and_expert_searches(kind, monkeypatch):
    out, positions, asked = export_of(kind), fresh_sights(1500), Counter()
    cards = bit_rows(positions["hand"]).sum(axis=(1, 2))
    endings = positions[(positions["table"]["plays"] % 4 == 0) & (cards == 2) & has_choice(positions)][-2:]
    monkeypatch.setattr(android, "evaluated", lambda *question: asked.update([level]) or evaluated(*question))
    for level in ("easy", "expert", "hard"):
        with load_agent(f"android:{out}@{level}") as agent:
            assert are_legal(endings, moves := agent.moves(endings)).all()
    assert (moves == load_agent(out / "policy.onnx").moves(endings)).all() and asked["expert"] > 20 * asked["hard"]


@pytest.mark.parametrize(("kind", "early"), [("heads", "true"), ("a critic", "true"), ("logits alone", "false")])
def test_hints_have_figures_and_with_no_value_only_in_the_endgame(tmp_path, kind, early):
    out = export_of(kind)
    (tmp_path / "Hinting.java").write_text(
        """package shuangsheng;
        class Hinting {
            public static void main(String[] words) throws Exception {
                Bot bot = PipeEvaluator.bot(words[0], true);
                Match match = Match.start(Rules.APP, 1);
                for (int cards : new int[] {20, 2}) {
                    while (match.phase() != Match.Phase.PLAY || match.view().hand().size() > cards) {
                        match.move(match.seatToAct(), bot.choose(match.view()));
                    }
                    Hint hint = bot.hints(match.view(), 2).get(0);
                    System.out.println(hint.cards().equals(bot.choose(match.view())) + " " + (hint.winChance() >= 0));
                }
            }
        }"""
    )
    compile_java([tmp_path / "Hinting.java"], tmp_path, ["-cp", str(classes())])
    said = served(out, f"{tmp_path}{os.pathsep}{classes()}", "shuangsheng.Hinting", out / WEIGHTS_FILE)
    assert said == [f"true {early}", "true true"]


def test_an_interrupt_in_an_evaluator_that_waits_still_gives_a_move(tmp_path):
    weights = json.dumps(str(export_of("heads") / WEIGHTS_FILE))
    assert run_main(
        tmp_path,
        f"""try {{
            Bot bot = Bot.load(new java.io.FileInputStream({weights}), (observation, mask) -> {{
                Thread.sleep(1);
                return new float[][] {{new float[55], new float[216], new float[10]}};
            }});
            Match match = Match.start(Rules.APP, 1);
            while (match.phase() != Match.Phase.PLAY) {{
                match.move(match.seatToAct(), bot.choose(match.view()));
            }}
            Thread.currentThread().interrupt();
            System.out.println(match.view().isLegal(bot.search(match.view(), 0, 2000)) + " " + Thread.interrupted());
        }} catch (java.io.IOException failure) {{
            throw new AssertionError(failure);
        }}""",
    ) == ["true true"]


def test_a_missing_or_faulty_evaluator_is_named(tmp_path):
    weights = export_of("heads") / WEIGHTS_FILE
    assert "call Bot.load(weights, evaluator)" in java([classes()], "shuangsheng.ProtocolBot", weights).stderr
    assert run_main(
        tmp_path,
        f"""Evaluator[] faulty = {{(a, b) -> null, (a, b) -> new float[][] {{new float[54]}}, (a, b) -> {{
            throw new java.io.IOException("closed");
        }}, (a, b) -> {{
            float[] logits = new float[55];
            java.util.Arrays.fill(logits, Float.NaN);
            return new float[][] {{logits}};
        }}}};
        View view = Match.start(Rules.APP, 1).view();
        for (Evaluator evaluator : faulty) {{
            try {{
                Bot bot = Bot.load(new java.io.FileInputStream({json.dumps(str(weights))}), evaluator);
                System.out.println(view.isLegal(bot.choose(view)));
            }} catch (IllegalStateException | java.io.IOException failure) {{
                System.out.println(failure.getMessage().split(";")[0]);
            }}
        }}""",
    ) == [
        *["the evaluator gave no logits of 55 floats"] * 2,
        "the evaluator failed: java.io.IOException: closed",
        "true",
    ]
    with pytest.raises(InputError, match=r"policy\.onnx, which is missing"):
        load_agent(f"android:{shutil.copytree(weights.parents[1], tmp_path / 'copied')}")
