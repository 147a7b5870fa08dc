"""How the engine is compiled and cached."""

import gc
import hashlib
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import filelock
import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock

from .linking import INLINED_RULE, KERNEL, OPTIONS, RULE, WRITER, register

PACKAGE = Path(__file__).parents[2]
NUMBA_SETTINGS: Any = numba.config
LONGEST_WINDOWS_ROOT = 110  # characters; Numba's names add up to 150, and Windows allows 260
LOCK_SECONDS = 120  # to wait for another process that compiles, and may have been stopped
LOG_SECONDS = 10  # between two lines of progress
Function = TypeVar("Function", bound=Callable[..., Any])


def rule(function: Function) -> Function:
    """Mark a function that compiled code calls. It is compiled as part of its callers, and cannot allocate."""
    register(function, RULE)
    return function


def inlined_rule(function: Function) -> Function:
    """A rule of the innermost loops, copied into each caller with all that it calls: faster, and slower to compile."""
    register(function, INLINED_RULE)
    return function


def writer(function: Function) -> Function:
    """A rule whose arguments do not overlap in memory. It need not read them anew after each byte that it writes."""
    register(function, WRITER)
    return function


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it on disk until any source that it could use is edited.

    The caller makes the kernel's arrays, since code that cannot allocate compiles far sooner.
    """
    compiled: Any = numba.njit(nogil=True, pipeline_class=KERNEL, **OPTIONS)(function)
    if root := _cache_root():
        # Numba notices edits only in the function's own file, so the folder is named after all sources.
        # It reads this setting once, while it makes the cache.
        before = NUMBA_SETTINGS.CACHE_DIR
        NUMBA_SETTINGS.CACHE_DIR = str(root / _cache_name(function.__module__.split(".")[1]))
        compiled._cache = _MendingCache(function)
        NUMBA_SETTINGS.CACHE_DIR = before
        compiled.compile = partial(_compile_alone, compiled.compile, compiled._cache)
    return compiled


def any_stride_kernel(function: Function) -> Function:
    """A long kernel, compiled once for every way in which its first array may lie in memory."""
    compiled: Any = kernel(function)
    compile_or_load = compiled.compile

    @global_compiler_lock
    def compile_once(signature: Any) -> Any:
        if not compiled.overloads:
            compile_or_load((signature[0].copy(layout="A"), *signature[1:]))
            compiled.disable_compile()
        return compiled

    compiled.compile = compile_once
    return compiled


def _compile_alone(compile_or_load: Any, files: FunctionCache, signature: Any) -> Any:
    """Let one process compile at a time, so that the others load what it made.

    Numba takes no lock. Two processes that save at once give their code one file name, and then run each other's.
    """
    lock = filelock.FileLock(f"{files._cache_file._index_path.removesuffix('.nbi')}.lock")
    with global_compiler_lock, ExitStack() as stack:
        if gc.isenabled():  # the collector would walk all of the compiler's objects again and again
            gc.disable()
            stack.callback(_collect_again)
        files.disable()
        for seconds in (5, LOCK_SECONDS):
            with suppress(OSError, NotImplementedError):  # a timeout, or a disk that cannot lock: do without the files
                stack.enter_context(lock.acquire(seconds))
                files.enable()
                break
            _NOTICE.say()
        return compile_or_load(signature)


def _collect_again() -> None:
    """Freezing moves the compiler's objects to the oldest generation, so that they are not walked on the way there."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
    gc.enable()


class _MendingCache(FunctionCache):
    """Numba's own cache raises at every start once a file is cut off, and at the first start if the disk is full."""

    def load_overload(self, *args: Any) -> Any:
        try:
            return super().load_overload(*args)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()

    def save_overload(self, *args: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(*args)


@cache
def _cache_name(folder: str) -> str:
    """A hash of all that a kernel in `env` or `agents` could depend on.

    `env` imports no other folder, and `agents` only `env`. Machines with different processors may share a home folder.
    """
    processor = binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    compiler = numba.__version__, llvmlite.__version__, np.__version__, NUMBA_SETTINGS.CPU_NAME
    sources = [path.read_bytes() for path in sorted((PACKAGE / folder).rglob("[!.]*.py"))]
    imported = folder != "env" and _cache_name("env")
    everything = processor, compiler, NUMBA_SETTINGS.CPU_FEATURES, sources, imported
    return hashlib.sha256(repr(everything).encode()).hexdigest()[:16]


@cache
def _cache_root() -> Path | None:
    """The first writable place for compiled code."""
    beside = Path(__file__).with_name("__pycache__")
    for parent in (os.environ.get("NUMBA_CACHE_DIR") or beside, beside, platformdirs.user_cache_path()):
        folder = Path(parent, "shuangsheng")
        with suppress(OSError):
            if os.name != "nt" or len(str(folder.absolute())) <= LONGEST_WINDOWS_ROOT:
                folder.mkdir(parents=True, exist_ok=True)
                # Not with `tempfile`, which on Windows tries name after name in a read-only folder.
                (probe := folder / f"probe-{os.getpid()}").touch()
                probe.unlink()
                return folder
    return None


class _CompileNotice(event.Listener):
    """Says once why the first start is slow, and then shows now and then that the compiler is still at work."""

    said = False
    _functions = 0
    _shown_at = time.monotonic()

    def on_start(self, started: Any) -> None:
        if str(started.data["dispatcher"].py_func.__module__).startswith("shuangsheng."):
            self.say()
            if time.monotonic() - self._shown_at > LOG_SECONDS:
                self._show(f"shuangsheng: {self._functions} functions compiled")
            self._functions += 1

    def on_end(self, ended: Any) -> None:
        """Numba requires this method."""

    def say(self) -> None:
        if not self.said:
            self.said = True
            again = "later starts are quick" if _cache_root() else "set NUMBA_CACHE_DIR to keep the result"
            self._show(f"shuangsheng: compiling the game, for about half a minute; {again}")

    def _show(self, line: str) -> None:
        self._shown_at = time.monotonic()
        print(line, file=sys.stderr, flush=True)


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)
