"""The exported Java library, under the real javac and java."""

import copy
import json
import random
import re
import shutil
import struct
import subprocess
import zlib
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from export_support import (
    checkpoint_file,
    classes,
    exported,
    fresh_sights,
    java,
    need_jdk,
    playout_network,
    policy,
    probe,
    sights,
)
from java_parity import compare
from paths import ROOT

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.file import Checkpoint, load_checkpoint
from shuangsheng.agents.checkpoints.saving import save_checkpoint
from shuangsheng.agents.checkpoints.tensors import stored
from shuangsheng.agents.difficulty import LEVELS, SkillAgent
from shuangsheng.agents.naming import checkpoint_path
from shuangsheng.agents.outside.android import LIGHT_JVM, compile_java, jdk_tool
from shuangsheng.arena import duel
from shuangsheng.env import Rules
from shuangsheng.env.engine.cards import CARD_NAMES, RANK_NAMES
from shuangsheng.env.moves import are_legal, checked_move
from shuangsheng.env.names import Slots
from shuangsheng.env.views.reader import sight_of
from shuangsheng.env.views.writer import view_of
from shuangsheng.errors import InputError
from shuangsheng.export import export_policy
from shuangsheng.export.bundle import GOLDEN_FILE, JAR_FILE, JAVA, WEIGHTS_FILE
from shuangsheng.export.weights import weights_asset

HAND = "S3 S3 S9 SK H2 H4 H5 H9 HJ HA C2 C4 C6 C8 C10 CQ D3 D4 D8 D9 DJ DK D7 LJ BJ"
VIEW = {
    **{"ask": "play", "seat": 1, "level": "7", "first": 0, "dealer": 0, "trump": "H", "dealt": 100},
    "hand": HAND.split(),
    "bids": [{"seat": 0, "cards": ["H7"], "dealt": 17}],
    "plays": [{"seat": 0, "cards": ["SA", "SA"]}],
}


@pytest.fixture(autouse=True)
def jdk():
    need_jdk()


def self_test(weights, golden):
    return java([classes()], "shuangsheng.SelfTest", weights, golden)


@pytest.mark.parametrize(("forgets", "stride"), [(False, 3), (True, 13)])
def test_java_decides_as_python_does_under_every_option(forgets, stride):
    table = sights()["table"]
    rare = (table["plays"] % 4 > 0) & (table["lead_tractors"] > 0) & (not forgets)
    positions = sights()[rare | (np.arange(len(table)) % stride == 0)]
    same = compare(classes(), exported() / WEIGHTS_FILE, policy(), positions, forgets)
    assert same["observation"] == same["mask"] == same["manners"] == len(positions)
    assert same["action"] >= 0.999 * len(positions)


def test_the_levels_are_pythons():
    answers = probe([{"probe": "level", "view": VIEW, "level": level} for level in LEVELS])
    assert answers == list(LEVELS.values())


def test_seeds_draw_moves_as_often_as_python_does_and_alike_on_any_thread():
    view = {**VIEW, "plays": [{"seat": 0, "cards": ["H6"]}]}
    question = {"view": view, "level": "easy", "count": 3000}
    moves, on_threads = probe([{"probe": "seeds", **question}, {"probe": "threads", **question}])
    assert moves == on_threads
    sight = sight_of(view)
    names = Slots(sight[0]["table"]).names
    expected = Counter(tuple(names(move)) for move in SkillAgent(policy(), LEVELS["easy"]).moves(sight.repeat(3000)))
    made = Counter(map(tuple, moves))
    assert len(made) > 1 and made.keys() == expected.keys()
    assert max(abs(made[move] - expected[move]) for move in made) < 150


def test_an_impossible_view_is_refused_with_the_cause():
    hand = VIEW["hand"]
    causes = {
        'unknown card "S1"': {"hand": ["S1", *hand[1:]]},
        "the hand has three copies of S3": {"hand": ["S3", *hand[:-1]]},
        "the view has three copies of SA": {"hand": ["SA", *hand[1:]]},
        "seat 2 is asked out of turn": {"seat": 2},
        "the seat must be from 0 to 3": {"seat": -1},
        "the hand has 24 cards, but seat 1 must hold 25 here": {"hand": hand[1:]},
        "play 1 is out of turn": {"plays": [{"seat": 3, "cards": ["SA"]}]},
        "is not a legal lead": {"plays": [{"seat": 0, "cards": ["SA", "SQ"]}]},
        "is not a legal bid": {"bids": [{"seat": 0, "cards": ["H8"], "dealt": 17}]},
        "the trump is SPADES": {"trump": "S"},
        "the dealer is missing": {"dealer": None},
        "must see 0 here": {"buried": ["C3"]},
    }
    answers = probe([{"probe": "seeds", "count": 1, "view": VIEW | change} for change in causes.values()])
    for cause, answer in zip(causes, answers, strict=True):
        assert cause in answer["error"]


def spoiled(view, rng):
    """The view with one value changed, or one entry of a list dropped or doubled."""
    view = copy.deepcopy(view)
    holder, key = view, rng.choice([*sorted(view.keys() - {"rules"}), *["plays", "bids", "hand"] * 4])
    while isinstance(holder[key], list | dict) and holder[key]:
        holder = holder[key]
        key = rng.choice(sorted(holder) if isinstance(holder, dict) else range(len(holder)))
        if isinstance(holder, list) and rng.random() < 0.3:
            holder[key : key + 1] = [holder[key]] * rng.choice([0, 2])
            return view
    if isinstance(holder[key], int):
        holder[key] += rng.choice([-4, -1, 1, 2, 4])
    else:
        holder[key] = rng.choice(RANK_NAMES if "level" in str(key) else CARD_NAMES)
    return view


def test_java_refuses_the_very_views_that_python_refuses():
    rng = random.Random(0)
    views = [spoiled(view_of(sight), rng) for sight in fresh_sights(800) for _ in range(4)]
    answers = probe([{"probe": "seeds", "count": 1, "view": view} for view in views])
    accepted = 0
    for view, answer in zip(views, answers, strict=True):
        try:
            sight = sight_of(view)
        except InputError as error:
            assert "error" in answer, (view, error)
        else:
            assert "error" not in answer, view
            checked_move(sight, answer[0])
            accepted += 1
    assert 100 < accepted < len(views) / 2


def resealed(asset, body):
    return asset[:16] + struct.pack(">iI", len(body), zlib.crc32(body)) + body


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda asset: b"", "cut off"),
        (lambda asset: asset[:-1], "cut off"),
        (lambda asset: asset[:16] + b"\x7f" + asset[17:], "cut off"),
        (lambda asset: asset + b"\n", "checksum is wrong"),
        (lambda asset: asset[:999] + bytes([asset[999] ^ 1]) + asset[1000:], "checksum is wrong"),
        (lambda asset: b"PK" + asset, "not a file of shuangsheng weights"),
        (lambda asset: asset[:11] + b"\x06" + asset[12:], "format version 6"),
        (lambda asset: asset[:15] + b"\x09" + asset[16:], "observation version 9"),
        (lambda asset: resealed(asset, asset[24:46] + b"\x01" + asset[47:]), "for another network"),
    ],
)
def test_bad_weights_are_refused_at_load(tmp_path, damage, cause):
    (tmp_path / "weights").write_bytes(damage((exported() / WEIGHTS_FILE).read_bytes()))
    done = java([classes()], "shuangsheng.ProtocolBot", tmp_path / "weights")
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize("int8", [False, True])
def test_the_self_test_passes_with_its_own_weights_only(int8):
    out, other = (exported(int8=True), exported()) if int8 else (exported(), exported(int8=True))
    assert self_test(out / WEIGHTS_FILE, out / GOLDEN_FILE).stdout.strip() == "All 200 golden vectors agree."
    assert "from the same export" in self_test(other / WEIGHTS_FILE, out / GOLDEN_FILE).stderr


@pytest.mark.parametrize(
    ("field", "change", "cause"),
    [
        ("observation", lambda old: "09" + old[2:], "vector 1: byte 0 of HAND should be 9"),
        ("mask", lambda old: ("00" if old.startswith("01") else "01") + old[2:], "the mask of action 0"),
        ("logits", lambda old: [each + 0.1 for each in old], "the logit of action"),
        ("outcome", lambda old: [old[0] + 0.1, *old[1:]], "the outcome at 0"),
        ("belief", lambda old: [[2, 0, 0, 0], *old[1:]], "the belief of slot 0"),
        ("action", lambda old: old + 1, "the action should be"),
        ("move", lambda old: [*old, "BJ"], "the move should be"),
        ("move", lambda old: old, "the number of vectors should be 200, but is 1"),
    ],
)
def test_the_self_test_names_a_difference(tmp_path, field, change, cause):
    header, vector = map(json.loads, (exported() / GOLDEN_FILE).read_bytes().splitlines()[:2])
    vector[field] = change(vector[field])
    (tmp_path / "golden").write_text(f"\ufeff{json.dumps(header)}\r\n\r\n{json.dumps(vector)}\r\n", "utf-8", newline="")
    done = self_test(exported() / WEIGHTS_FILE, tmp_path / "golden")
    assert done.returncode == 1 and cause in done.stderr


def test_the_suits_network_exports_to_java(tmp_path):
    assert export_policy("best-1", tmp_path, int8=True)["observation"] == 0
    assert self_test(tmp_path / WEIGHTS_FILE, tmp_path / GOLDEN_FILE).stdout.strip() == "All 200 golden vectors agree."


def test_a_playout_policy_exports_to_java_as_a_policy_of_its_own(tmp_path):
    save_checkpoint(Checkpoint(stored(playout_network()), None, [], (Rules(),)), tmp_path / "small.safetensors")
    assert not export_policy(tmp_path / "small.safetensors", tmp_path)["needs_evaluator"]
    assert self_test(tmp_path / WEIGHTS_FILE, tmp_path / GOLDEN_FILE).stdout.strip() == "All 200 golden vectors agree."


def test_a_policy_with_no_trained_critic_exports_to_java_without_it(tmp_path):
    asset = weights_asset(replace(load_checkpoint(checkpoint_file()), trained=[]), int8=False)
    (tmp_path / "weights").write_bytes(asset)
    done = java([classes()], "shuangsheng.ProtocolBot", tmp_path / "weights", given=json.dumps(VIEW))
    assert (
        json.loads(done.stdout) == {"cards": ["S3", "S3"]} and len(asset) < (exported() / WEIGHTS_FILE).stat().st_size
    )


@pytest.mark.parametrize("version", [1, 2, 3, 5])
def test_the_stored_weights_and_vectors_still_agree(version):
    sample = ROOT / "tests" / "samples" / f"export-v{version}"
    done = self_test(sample / "shuangsheng.weights", sample / "shuangsheng-golden.jsonl")
    assert done.stdout.strip() == "All 4 golden vectors agree."


def test_the_protocol_bot_answers_a_bad_line_and_reads_on():
    lines = ["{", "[" * 10_000, "[]", '{"ask": "\\u4e2d"}', json.dumps(VIEW | {"seat": 2**40}), "", json.dumps(VIEW)]
    done = java([classes()], "shuangsheng.ProtocolBot", exported() / WEIGHTS_FILE, given="\n".join(lines))
    *errors, answer = map(json.loads, done.stdout.splitlines())
    assert [list(error) for error in errors] == [["error"]] * 5 and "中" in errors[3]["error"]
    assert answer == {"cards": ["S3", "S3"]}


def outside_members(folder):
    """The classes, and the members with their signatures, that compiled code refers to outside its own package."""
    command = [jdk_tool("javap"), *(f"-J{flag}" for flag in LIGHT_JVM), "-v", "-p", *folder.rglob("*.class")]
    listing = subprocess.check_output(command, text=True, errors="replace")
    found = set(re.findall(r"= (?:Class|\w*[mM]ethodref|Fieldref) .*// +(\S+)", listing))
    return {name.replace('"', "") for name in found if "shuangsheng/" not in name.split(":")[0]}


def test_the_library_is_java_7_and_uses_only_api_16(tmp_path):
    sources = sorted(exported().rglob("*.java"))
    compile_java(sources, tmp_path, ["--release", "7", "-Xlint:all,-options,-strictfp", "-Werror"])
    allowed = (ROOT / "tests" / "java" / "api16.txt").read_text().splitlines()
    used = outside_members(tmp_path)
    assert "java/lang/Long.bitCount:(J)I" in used
    assert {name for name in used if ":" in name} - set(allowed) == set()
    owners = {line.split(".")[0] for line in allowed}
    assert {name for name in used if ":" not in name and not name.startswith("[")} - owners == set()


def test_every_public_class_and_method_has_javadoc_with_its_arguments_and_result(tmp_path):
    options = ["-Xdoclint:all/protected", "-Xmaxwarns", "1000", "-J-Duser.language=en", "-d", tmp_path]
    done = subprocess.run([jdk_tool("javac"), *options, *JAVA.rglob("*.java")], capture_output=True, text=True)
    lacking = re.findall(r"(\w+\.java:\d+): warning: no (?:comment|@\w+).*\n(.*)", done.stderr)
    assert done.returncode == 0 and lacking, done.stderr
    # The constants of cards, ranks and suits explain themselves.
    assert [place for place, line in lacking if not re.fullmatch(r'[A-Z\d_ ,;()"]+', line)] == []


@pytest.mark.parametrize("road", ["jar", "sources"])
def test_the_examples_in_the_guides_compile_and_run(tmp_path, road):
    library = exported() / "android"
    guide = "".join((library / name).read_text("utf-8") for name in ("README.md", "OWN_REFEREE.md"))
    stand_ins = [
        """package android.content;
        public class Context {
            public Context getAssets() { return this; }
            public java.io.InputStream open(String name) { return getClass().getResourceAsStream("/" + name); }
        }""",
        "package org.junit; public @interface Test {}",
        """public class Main {
            public static void main(String[] words) throws Exception {
                FirstDeal.play();
                Example.play(Ai.load(new android.content.Context()));
                new AiTest().playsAsItDidWhenExported();
            }
        }""",
    ]
    for source in (*re.findall(r"```java\n(.*?)```", guide, re.DOTALL), *stand_ins):
        name = re.search(r"(?:public|final) (?:class|@interface) (\w+)", source)[1]
        (tmp_path / f"{name}.java").write_text(source, "utf-8")
    folders = re.findall(r'directories.add\("shuangsheng/(.*?)"', guide)
    assert folders == ["src", "assets", "test", "test-data"]
    parts = [library / name for name in (["shuangsheng.jar", *folders[2:]] if road == "jar" else folders)]
    sources = [path for part in (tmp_path, *parts) for path in part.rglob("*.java")]
    compile_java(sources, tmp_path, ["--release", "7", "-cp", str(parts[0])])
    done = java([tmp_path, *parts], "Main")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == re.findall(r"println.*; +// (.*)", guide)


@pytest.mark.parametrize("name", ["Dealing", "Thinker"])
def test_the_guide_shows_the_console_games_own_classes(name):
    source = (JAVA / "example" / "shuangsheng" / "example" / f"{name}.java").read_text()
    assert source[source.index("import") :] in (JAVA / "README.md").read_text("utf-8")


def test_the_jar_plays_by_itself_and_the_sources_alone_name_the_asset(tmp_path):
    command = [jdk_tool("java"), *LIGHT_JVM, "-jar", exported() / JAR_FILE]
    done = subprocess.run(command, input="\n" * 140, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "takes it" in done.stdout
    command[-2:] = ["-cp", classes(), "shuangsheng.example.ConsoleGame"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "give Bot.load the weights' asset" in done.stderr


@pytest.mark.parametrize("int8", [False, True])
def test_the_shipped_policy_loads_and_searches_in_a_heap_of_12_mb(tmp_path, int8):
    (tmp_path / "weights").write_bytes(weights_asset(load_checkpoint(checkpoint_path("best")), int8))
    view = {**VIEW, "plays": [{"seat": 0, "cards": ["H6"]}]}  # the first trick has the most worlds to count
    done = java([classes()], "shuangsheng.ProtocolBot", tmp_path / "weights", "expert", given=json.dumps(view))
    assert done.stderr == "" and checked_move(sight_of(view), json.loads(done.stdout)["cards"]) is not None


def test_the_android_agent_plays_as_its_policy():
    with load_agent(f"android:{exported()}") as agent:
        assert agent.trained_rules == (Rules(),)
        result = duel(agent, policy(), "app", 8, 0)
        assert (result.win_rate, result.score) == (0.5, 0)
        assert (agent.moves(fresh_sights(200)) == policy().moves(fresh_sights(200))).all(axis=1).mean() >= 0.99


def test_the_android_agent_takes_a_level_and_a_seed_from_a_copied_folder(tmp_path):
    library = shutil.copytree(exported() / "android", tmp_path / "my app")
    positions, moves = fresh_sights(50), []
    with load_agent(f"android:{library}@Skill:20") as agent:
        for seed in (1, 1, 2):
            agent.seed(seed)
            moves.append(agent.moves(positions))
    assert are_legal(positions, moves[0]).all()
    assert (moves[0] == moves[1]).all() and (moves[0] != moves[2]).any()


@pytest.mark.parametrize(
    ("name", "cause"),
    [(WEIGHTS_FILE, "the weights are cut off"), ("android/src/shuangsheng/Bot.java", "does not compile: .*Bot.java")],
)
def test_the_android_agent_names_a_damaged_file(tmp_path, name, cause):
    out = shutil.copytree(exported(), tmp_path / "export")
    (out / name).write_bytes((out / name).read_bytes()[:-20])
    with pytest.raises(InputError, match=cause):
        load_agent(f"android:{out}")


def test_the_android_agent_names_a_wrong_folder_and_a_missing_jdk(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="holds no Java library"):
        load_agent(f"android:{tmp_path}")
    out = exported()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(InputError, match="needs a JDK"):
        load_agent(f"android:{out}")
