"""How the engine is compiled and cached."""

import ast
import gc
import hashlib
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import filelock
import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock

from .linking import INLINED_RULE, KERNEL, OPTIONS, RULE, register

LONGEST_WINDOWS_ROOT = 110  # characters; Numba's names add up to 150, and Windows allows 260
LOCK_SECONDS = 120  # to wait for a process that compiles, and may have been stopped
LOG_SECONDS = 10
Function = TypeVar("Function", bound=Callable[..., Any])


def rule(function: Function) -> Function:
    """Mark a function that compiled code calls. It is compiled as part of its callers, and cannot allocate."""
    register(function, RULE)
    return function


def inlined_rule(function: Function) -> Function:
    """A rule of the innermost loops, copied into each caller with all that it calls: faster, and slower to compile."""
    register(function, INLINED_RULE)
    return function


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it on disk until any source that it could use is edited.

    Its caller makes its arrays: code that cannot allocate compiles far sooner.
    """
    folder = _cache_folder(Path(function.__code__.co_filename))
    # Numba reads this setting once, while it wraps the function.
    settings: Any = numba.config
    before, settings.CACHE_DIR = settings.CACHE_DIR, str(folder or "")
    try:
        compiled: Any = numba.njit(nogil=True, pipeline_class=KERNEL, **OPTIONS)(function)
        if folder and not settings.DISABLE_JIT:
            compiled._cache = _MendingCache(function)
            compiled.compile = partial(_compile_alone, compiled.compile, compiled._cache)
        return cast(Function, compiled)
    finally:
        settings.CACHE_DIR = before


def _compile_alone(compile_or_load: Callable[[Any], Any], files: FunctionCache, signature: Any) -> Any:
    """One process at a time, so that the others load what it made.

    Numba takes no lock, and two that save at once give their code one file name, after which each runs the other's.
    """
    lock = filelock.FileLock(f"{files._cache_file._index_path.removesuffix('.nbi')}.lock")
    with global_compiler_lock, ExitStack() as stack:
        if gc.isenabled():  # it would walk all of the compiler's objects again and again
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
    """What the compiler made goes to the oldest generation, since it would else be walked on its way there."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
    gc.enable()


class _MendingCache(FunctionCache):
    """Numba's own raises at every start once a file is cut off, and at the first if the disk is full."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(sig, data)


def any_stride_kernel(function: Function) -> Function:
    """A long kernel of arrays. It is compiled once, not once for each way in which its first may lie in memory."""
    compiled: Any = kernel(function)

    @wraps(function)
    def call(*arrays: Any) -> Any:
        if not compiled.overloads:
            first, *others = map(numba.typeof, arrays)
            return _compiled_for(compiled, (first.copy(layout="A"), *others))(*arrays)
        return compiled(*arrays)

    return cast(Function, call)


def _compiled_for(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    with global_compiler_lock:
        if not dispatcher.overloads:
            dispatcher.compile(signature)
            dispatcher.disable_compile()
    return dispatcher


def _cache_folder(source: Path) -> Path | None:
    """A folder named after a file and all that it imports, since Numba does not notice edits to a callee's file."""
    sources, unread = {source}, [source]
    while unread:
        found = _imported_by(unread.pop()) - sources
        sources |= found
        unread += found
    digest = hashlib.sha256(_compiler() + b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()
    return (root := _cache_root()) and root / digest[:16]


@cache
def _compiler() -> bytes:
    """All else that compiled code depends on. Machines that differ in it may share a home folder."""
    settings: Any = numba.config
    processor = binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    versions = numba.__version__, llvmlite.__version__, np.__version__
    return repr((versions, processor, settings.CPU_NAME, settings.CPU_FEATURES)).encode()


@cache
def _imported_by(source: Path) -> set[Path]:
    """The files that a file's top-level relative imports name. The package imports itself in no other way."""
    modules = []
    # Two blank lines end the imports, and parsing the rest would slow every start.
    for statement in ast.parse(source.read_bytes().partition(b"\n\n\n")[0]).body:
        if isinstance(statement, ast.ImportFrom) and statement.level:
            module = source.parents[statement.level - 1].joinpath(*(statement.module or "").split("."))
            modules += [module, *(module / name.name for name in statement.names if module.is_dir())]
    return {
        path for module in modules for path in (module.with_suffix(".py"), module / "__init__.py") if path.is_file()
    }


@cache
def _cache_root() -> Path | None:
    """The first writable place for compiled code."""
    chosen, beside = os.environ.get("NUMBA_CACHE_DIR"), Path(__file__).with_name("__pycache__")
    for parent in (*([Path(chosen)] if chosen else []), beside, platformdirs.user_cache_path()):
        folder = parent / "shuangsheng"
        with suppress(OSError):
            if os.name != "nt" or len(str(folder.absolute())) <= LONGEST_WINDOWS_ROOT:
                folder.mkdir(parents=True, exist_ok=True)
                # Not with `tempfile`, which on Windows tries name after name in a read-only folder.
                (probe := folder / f"probe-{os.getpid()}").touch()
                probe.unlink()
                return folder
    return None


class _CompileNotice(event.Listener):
    """Says once why the first start is slow, and then shows that it goes on: in a log now and then, else all along."""

    said = False
    _depth = _functions = 0
    _shown_at = 0.0

    def on_start(self, started: Any) -> None:
        if _is_ours(started):
            self.say()
            self._depth += 1

    def say(self) -> None:
        if not self.said:
            self.said, self._shown_at = True, time.monotonic()
            again = "later starts are quick" if _cache_root() else "set NUMBA_CACHE_DIR to keep the result"
            print(f"shuangsheng: compiling the game, for about half a minute; {again}", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        if not _is_ours(ended):
            return
        self._depth, self._functions = self._depth - 1, self._functions + 1
        line = f"shuangsheng: {self._functions} functions compiled"
        if sys.stderr and sys.stderr.isatty():
            print(line if self._depth else " " * len(line), end="\r", file=sys.stderr, flush=True)
        elif self._depth and time.monotonic() - self._shown_at > LOG_SECONDS:
            self._shown_at = time.monotonic()
            print(line, file=sys.stderr, flush=True)


def _is_ours(happened: Any) -> bool:
    return (happened.data["dispatcher"].py_func.__module__ or "").startswith("shuangsheng.")


_NOTICE = _CompileNotice()
event.register("numba:compile", _NOTICE)
