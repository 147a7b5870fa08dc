"""`android:DIR`: an export's Java library, compiled and played in a JVM, so that the code that ships is measured."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...env.observation import encoding
from ...env.rules import Rules
from ...errors import InputError, quoted, unknown
from ..difficulty import LEVELS, skill_of
from ..evaluators.base import Evaluator
from ..evaluators.onnx_graph import OnnxEvaluator
from .program import OutsideAgent

WEIGHTS = "assets/shuangsheng.weights"  # inside an export's android/ folder
LIGHT_JVM = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")  # starts sooner, and keeps to one core
TOOL_SECONDS = 300
NO_CRITIC, OUTCOME = 2, 16  # bits of the weights' kind
QUESTION = b'{"evaluate"'


def jdk_tool(name: str) -> str:
    """The path of `javac` or one of its neighbours, all from one JDK."""
    home = os.environ.get("JAVA_HOME")
    javac = (home and shutil.which("javac", path=os.path.join(home, "bin"))) or shutil.which("javac")
    if not javac or not (tool := shutil.which(name, path=os.path.dirname(os.path.realpath(javac)))):
        raise InputError(f"android:DIR needs a JDK, and {name} was not found; install one, or set JAVA_HOME")
    return tool


def compile_java(sources: Sequence[Path], classes: Path, options: Sequence[str] = ()) -> None:
    command = [jdk_tool("javac"), *(f"-J{flag}" for flag in LIGHT_JVM), "-encoding", "UTF-8", "-proc:none", *options]
    _run([*command, "-d", str(classes), *(str(path.absolute()) for path in sources)], "the Java code does not compile")


def _run(command: Sequence[str], failure: str) -> None:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=TOOL_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{failure}: {command[0]} took over {TOOL_SECONDS} s; check the JDK") from None
    if done.returncode:
        lines = (done.stderr + done.stdout).strip().splitlines() or [f"status {done.returncode}"]
        cause = next((line for line in lines if "error:" in line), lines[0]).removeprefix("error: ")
        raise InputError(f"{failure}: {cause}; check the folder, or export again")


class _Build:
    """A temporary folder that lasts as long as any agent that uses it."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="shuangsheng-java-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


class AndroidAgent(OutsideAgent):
    """`folder` is an export, or its android/ folder. The version is a checksum of the sources and the weights."""

    needs_moves = False

    def __init__(self, name: str, folder: Path, level: str = "hard") -> None:
        if (skill := skill_of(level)) is None and level.strip().lower() != "expert":
            raise unknown("difficulty", level, [*LEVELS, "expert", "skill:N"])
        library = folder / "android" if (folder / "android" / WEIGHTS).is_file() else folder
        sources = sorted(path for part in ("src", "test") for path in library.glob(f"{part}/shuangsheng/**/[!.]*.java"))
        if not sources or not (library / WEIGHTS).is_file():
            lacking = WEIGHTS if sources else "Java library"
            raise InputError(f"{quoted(str(folder))} holds no {lacking}; give the folder of `shuangsheng export`")
        self._build = _Build()
        classes = self._build.path
        weights = Path(shutil.copyfile(library / WEIGHTS, classes / "weights"))  # a new export must not change a run
        compile_java(sources, classes)
        flags = LIGHT_JVM[:1] if skill is None else LIGHT_JVM  # a search needs the better compiler
        command = [jdk_tool("java"), *flags, "-cp", str(classes), "shuangsheng.ProtocolBot", str(weights)]
        command.append("expert" if skill is None else str(skill))
        self._network: Evaluator | None = None
        needs_evaluator, can_search = _traits(weights.read_bytes())
        if needs_evaluator:
            self._network = graph_beside(library)
            command.append("pipe")
        _run(command, f"{name} cannot start")
        if skill is None and not can_search:
            lacks = "has no trained critic or outcome, which a search needs"
            raise InputError(f"{name}: the export {lacks}; use @hard, or export a policy trained with ppo")
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in (*sources, weights)))
        super().__init__(name, digest.hexdigest()[:12], command)
        self.trained_rules = _trained_rules(library.absolute().parent / "manifest.json")

    def _ask(self, line: bytes) -> bytes:
        answer = super()._ask(b'{"seed":%d,' % self.rng.integers(2**63) + line.removeprefix(b"{"))
        while self._network and answer.startswith(QUESTION):
            answer = super()._ask(evaluated(self._network, answer))
        return answer


def _traits(weights: bytes) -> tuple[bool, bool]:
    """Whether they need an evaluator, and what `Bot.canSearch()` says, from the header that PORTING.md describes.

    Format 1 holds no critic. A user's network can always search the endgame by playing it out.
    """
    version, at = int.from_bytes(weights[8:12]), 26 + int.from_bytes(weights[24:26])
    kind, is_own = (
        int.from_bytes(weights[at : at + 1]),
        version == 4 or (version > 4 and weights[at + 1 : at + 2] == b"\0"),
    )
    return is_own, bool(is_own or (version > 1 and not kind & NO_CRITIC) or kind & OUTCOME)


def graph_beside(library: Path) -> Evaluator:
    if not (path := library.absolute().parent / "policy.onnx").is_file():
        raise InputError(f"the network of {library} needs {path}, which is missing; give the export's own folder")
    return OnnxEvaluator(path.read_bytes(), str(path), encoding(0))  # Java does the encoding


def evaluated(network: Evaluator, question: bytes) -> bytes:
    """The answer to a line from `PipeEvaluator.java`."""
    observation, mask = (np.array([each], np.int8) for each in json.loads(question)["evaluate"])
    outputs = network.run(network.heads, observation.view(np.uint8), mask)
    return json.dumps({"outputs": [np.nan_to_num(each).ravel().tolist() for each in outputs]}).encode() + b"\n"


def _trained_rules(manifest: Path) -> tuple[Rules, ...]:
    """No rules if the folder was copied away from its manifest."""
    try:
        return tuple(Rules(**options) for options in json.loads(manifest.read_bytes())["rules"])
    except (OSError, ValueError, KeyError, TypeError):
        return ()
