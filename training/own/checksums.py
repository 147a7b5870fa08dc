"""Tells whether a user's code, or an object of theirs, is still the same."""

import hashlib
import inspect
import io
import pickle
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

from torch import Tensor

from ...agents.networks.model import tensor_bytes

STARTS_A_RUN = re.compile(r"(?i).*(\btrain\(|\bseeds? *=).*")  # a line that differs between one method's runs


class _Describer(pickle.Pickler):
    """Pickles any object, to compare the bytes. They are never read back."""

    fixed: Collection[int] = ()

    def persistent_id(self, part: Any) -> object:
        if id(part) in self.fixed:
            return "fixed"
        if isinstance(part, Tensor):
            return tensor_bytes(part).tobytes()
        if isinstance(part, set | frozenset):
            return str(sorted(map(repr, part)))
        return part.__name__ if inspect.isclass(part) or inspect.isfunction(part) else None

    def reducer_override(self, part: Any) -> Any:
        if inspect.isgenerator(part):
            return dict, (inspect.getgeneratorlocals(part),)
        try:
            part.__reduce_ex__(4)
        except Exception:  # an open file or a lock, say, shows nothing of itself
            return str, ()
        return NotImplemented


def checksum(value: object, fixed: Collection[int] = ()) -> str:
    """Of a value and all that it holds. Classes and functions count by name, and what has a `fixed` id not at all."""
    describer = _Describer(file := io.BytesIO())
    describer.fixed = fixed
    describer.dump(value)
    return hashlib.sha256(file.getvalue()).hexdigest()[:12]


def code_version(given: Any, layers: str = "") -> str:
    """Of a user's class, function or object: its file, the files from beside it that it imports, and its attributes."""
    kind = given if inspect.isclass(given) or inspect.isfunction(given) else type(given)
    module, texts = sys.modules.get(kind.__module__), []
    if (file := getattr(module, "__file__", None)) and Path(file).is_file():
        root = Path(file).absolute().parents[kind.__module__.count(".") + file.endswith("__init__.py")]
        finder = ModuleFinder([str(root)], excludes=["shuangsheng", "torch", "numpy"])
        with suppress(ImportError, SyntaxError):
            finder.import_hook(kind.__module__) if "." in kind.__module__ else finder.load_file(file)
        files = {file, *(getattr(each, "__file__", None) or file for each in finder.modules.values())}
        texts = [Path(each).read_text(errors="replace") for each in files]
    else:  # a notebook has no file, but keeps each function's text
        for function in filter(inspect.isfunction, [kind, *vars(kind).values()]):
            with suppress(OSError):
                texts.append(inspect.getsource(function))
    if kind.__module__ == "__main__":
        texts = [STARTS_A_RUN.sub("", text) for text in texts]
    return checksum((sorted(texts), given, layers))
