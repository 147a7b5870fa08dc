"""How the engine is compiled and cached."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def rule(function: Function) -> Function:
    """Mark a function that compiled code calls. It is compiled as part of its callers."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def inlined_rule(function: Function) -> Function:
    """A rule of the innermost loops, copied into each caller: faster to run, and slower to compile."""
    return cast(Function, register_jitable(error_model="numpy", forceinline=True)(function))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and cache it on disk.

    It may call rules of its own file and of this folder: an edit to either is noticed.
    """
    folder = _cache_folder()
    # Numba reads this setting once, while it wraps the function.
    settings: Any = numba.config
    before, settings.CACHE_DIR = settings.CACHE_DIR, str(folder or "")
    try:
        return cast(Function, numba.njit(cache=folder is not None, nogil=True, error_model="numpy")(function))
    finally:
        settings.CACHE_DIR = before


@cache
def _cache_folder() -> Path | None:
    """A writable folder named after the engine's source, since Numba does not notice edits to a callee's file."""
    here = Path(__file__).parent
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(here.glob("*.py")))).hexdigest()
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    for parent in (*([Path(chosen)] if chosen else []), here / "__pycache__", platformdirs.user_cache_path()):
        folder = parent / f"shuangsheng-{digest[:16]}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


class _CompileNotice(event.Listener):
    """Says once why the first start is slow."""

    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith("shuangsheng."):
            self.said = True
            again = "later starts are quick" if _cache_folder() else "set NUMBA_CACHE_DIR to keep the result"
            print(f"shuangsheng: compiling the game, which takes up to a minute; {again}", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
