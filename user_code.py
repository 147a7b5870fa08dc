"""Imports what a `py:FILE:NAME` or `py:module:NAME` names. A bot's process runs this file without the package."""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import sys
import traceback
from pathlib import Path
from types import ModuleType

__all__: list[str] = []


def imported(module: str) -> ModuleType:
    """A module by its name, or the very file that a path names, read anew. That file may import its neighbours."""
    if not module.lower().endswith(".py"):
        return importlib.import_module(module)
    path = Path(module).expanduser().absolute()
    source = path.read_bytes()
    name = path.stem
    taken = sys.modules.get(name) if name.isidentifier() else sys
    if name in sys.stdlib_module_names or (taken and getattr(taken, "__file__", None) != str(path)):
        name = "_user_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    loaded = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Not from cached bytecode, which misses an edit within the second.
    exec(loader.source_to_code(source, str(path)), vars(loaded))
    return loaded


def described(error: BaseException, file: str | None = None) -> str:
    """An error in one line, with the last place that it passed in the user's code, which `file` narrows down."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)[1:]
        if "importlib" not in frame.filename and frame.filename != __file__ and file in (None, frame.filename)
    ]
    where = f" at {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}: {error}".strip().partition("\n")[0][:500] + where
