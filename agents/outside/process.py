"""A child process that answers each line with a line, and that may hang, crash or flood its output."""

import os
import queue
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

import psutil

MAX_ANSWER_BYTES = 1 << 16
KEPT_STDERR_BYTES = 2000
GRACE_SECONDS = 1.0  # to exit by itself, once its input has ended
# A bot that uses this package compiles it on its first run ever, and says so. That is not thinking time.
COMPILE_NOTICE = b"shuangsheng: compiling"
COMPILE_SECONDS = 180.0
NEW_WINDOWS_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
Messages = queue.SimpleQueue[Any]  # of bytes; None asks the thread that serves the pipes to end
Child = subprocess.Popen[bytes]


class Misbehaved(Exception):
    """The process gave no usable line. The message is a sentence that lacks the bot's name as its subject."""


class TimedOut(Misbehaved):
    """The process is still running, but gave no answer in time."""


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def kill_all(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


class LineProcess:
    """Pipes are served by threads, since a process may block either of them and Windows cannot poll one."""

    def __init__(
        self, command: Sequence[str], end: bytes = b"\n", limit: int = MAX_ANSWER_BYTES, **variables: str
    ) -> None:
        """An answer stops at `end`, or where the output does. The variables are added to the environment."""
        self._end, self._limit = end, limit
        # The guard comes first, and the child starts in its group, so the child is at no moment unguarded.
        with ExitStack() as on_failure:
            guard: Any = on_failure.enter_context(_guard())
            self._child = child = _start(command, guard.pid, subprocess.PIPE, env={**os.environ, **variables})
            guard.stdin.write(b"%d\n" % child.pid)
            on_failure.pop_all()
        self._questions, self._answers = Messages(), Messages()
        self._stderr = _Stderr(child.stderr)
        self.kill = weakref.finalize(self, _kill, child, guard, self._questions)  # also if nobody closes it
        threading.Thread(
            target=_converse, args=(child, self._questions, self._answers, end, limit), daemon=True
        ).start()

    def ask(self, question: bytes, seconds: float, show_stderr: bool = False) -> bytes:
        """Send the bytes, and return the answer."""
        self._stderr.show = show_stderr
        self._questions.put(question)
        try:
            answer = self._next_answer(seconds)
        except queue.Empty:
            raise (TimedOut() if self._child.poll() is None else Misbehaved(self._ending())) from None
        if len(answer) > self._limit:
            raise Misbehaved(f"flooded its output with over {self._limit // 1024} KB for one answer")
        if not (answer := answer.strip()):
            raise Misbehaved(self._ending())
        if self._end == b"\n" and b"\n" in answer:
            start = answer[:80].decode(errors="replace")
            raise Misbehaved(f"flooded its output with several lines for one view, starting {start!r}")
        return answer

    def _next_answer(self, seconds: float) -> bytes:
        with suppress(queue.Empty):
            return self._answers.get(timeout=seconds)
        return self._answers.get(timeout=COMPILE_SECONDS if self._stderr.compiles else 0)

    def _ending(self) -> str:
        try:
            ending = f"exited with status {self._child.wait(GRACE_SECONDS)}"
        except subprocess.TimeoutExpired:
            return "closed its output without answering"
        self._stderr.join(GRACE_SECONDS)
        said = self._stderr.tail.decode(errors="replace").strip().splitlines()
        return f"{ending} without answering" + (f", after saying {said[-1][:300]!r}" if said else "")

    def close(self) -> None:
        """End its input, give it a moment to exit, and end whatever is left of it."""
        started = descendants(self._child.pid) if self._child.returncode is None else []
        try:
            self._questions.put(None)
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(GRACE_SECONDS)
        finally:
            self.kill()
            kill_all(started)


def _start(command: Sequence[str], group: int, output: int, **more: Any) -> Child:
    """Outside our process group, Ctrl-C does not reach a process, and all that it starts can be ended together."""
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": output, "stderr": output}
    return subprocess.Popen(command, 0, process_group=group, creationflags=NEW_WINDOWS_GROUP, **pipes | more)


def _guard() -> Child:
    """A shell that reads a child's id. Its input closes when we have gone, even by `kill -9`, and it ends the child."""
    on_windows = 'cmd /v:on /c "set /p child= & set /p _= & taskkill /f /t /pid !child!"'
    # A child such as `timeout` leaves the guard's group for one of its own.
    elsewhere = "read child; read _; kill -s KILL -- -$child; kill -s KILL -- -$$"
    return _start(on_windows if os.name == "nt" else elsewhere, 0, subprocess.DEVNULL, shell=True)


def _kill(child: Child, guard: Child, questions: Messages) -> None:
    started = descendants(child.pid) if child.returncode is None else []
    if sys.platform != "win32":
        for group in (child.pid, guard.pid):
            with suppress(OSError):
                os.killpg(group, signal.SIGKILL)
    child.kill()
    kill_all(started)
    with guard:
        guard.kill()
    child.wait()
    questions.put(None)


def _converse(child: Any, questions: Messages, answers: Messages, end: bytes, limit: int) -> None:
    """Write each question, and read up to the end of its answer."""
    with child.stdout as stdout, child.stdin as stdin:
        while (question := questions.get()) is not None:
            with suppress(OSError):  # it has gone, which reading will show
                while question:
                    question = question[stdin.write(question) :]
            answer = bytearray()
            while end not in answer.lstrip() and len(answer) <= limit and (piece := stdout.read(MAX_ANSWER_BYTES)):
                answer += piece
            answers.put(bytes(answer))
        stdin.close()
        stdout.read(MAX_ANSWER_BYTES)  # so that a bot's last print does not fail on a closed pipe


class _Stderr(threading.Thread):
    """Drains a process's standard error, and keeps its last words."""

    def __init__(self, pipe: Any) -> None:
        super().__init__(daemon=True)
        self.pipe, self.show = pipe, False
        self.tail, self.compiles = b"", False
        self.start()

    def run(self) -> None:
        with self.pipe:
            while piece := self.pipe.read(1 << 16):
                self.compiles = self.compiles or COMPILE_NOTICE in piece
                self.tail = (self.tail + piece)[-KEPT_STDERR_BYTES:]
                with suppress(OSError):
                    while self.show and piece:
                        piece = piece[os.write(2, piece) :]
