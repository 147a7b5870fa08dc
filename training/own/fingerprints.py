"""Tells whether a user's class or object is still the same, whatever its name."""

from __future__ import annotations

import hashlib
import os
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, GeneratorType, ModuleType
from typing import Any

import numpy as np
import torch

from ...agents.networks.model import tensor_bytes

LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    os.path.dirname(torch.__path__[0]),
)
UNTELLING = ("__module__", "__doc__", "__dict__", "__weakref__", "__firstlineno__", "__annotations__", "__slotnames__")


def is_users(module: str) -> bool:
    if module.partition(".")[0] in ("shuangsheng", *sys.stdlib_module_names):
        return False
    return not (getattr(sys.modules.get(module), "__file__", None) or "").startswith(LIBRARIES)


class Fingerprint:
    """A checksum of a value and of all that it holds, and the `names` and strings met on the way.

    Classes and functions count by their names alone, unless their module is `opened`. The `fixed` parts count as equal.
    """

    def __init__(self, value: object, opened: Callable[[str], bool], fixed: Iterable[object] = ()) -> None:
        self._opened = opened
        self.names: set[str] = set()
        digest, seen, waiting = hashlib.sha256(), {id(part): part for part in fixed}, [value]
        while waiting:
            part = waiting.pop()
            if part is None or isinstance(part, int | float | complex | str | bytes):
                digest.update(part if isinstance(part, bytes) else ascii(part).encode())
                self.names.update([part] if isinstance(part, str) else ())
            elif id(part) not in seen:
                seen[id(part)] = part  # held, so that no later part gets its id
                waiting += [type(part).__name__, *self._inside(part)]
        self.checksum = digest.hexdigest()[:12]

    def _inside(self, part: Any) -> Iterable[object]:
        match part:
            case torch.Tensor():
                return [*part.shape, tensor_bytes(part).tobytes()]
            case np.ndarray() if not part.dtype.hasobject:
                return [*part.shape, part.tobytes()]
            case dict():
                return [*part, *part.values()]
            case list() | tuple():
                return part
            case set() | frozenset():
                return sorted(part, key=repr)
            case CodeType():
                return [part.co_code, *part.co_names, *part.co_consts]
            case GeneratorType() if part.gi_frame:
                return [part.gi_frame.f_lasti, dict(part.gi_frame.f_locals)]
            case staticmethod() | classmethod():
                return [part.__func__]
            case property():
                return [part.fget]
            case ModuleType() | type() | FunctionType():
                return self._definition(part)
        with suppress(Exception):  # what cannot be pickled shows nothing of itself
            reduced = part.__reduce_ex__(4)
            return [list(each) if isinstance(each, Iterator) else each for each in reduced]
        return ()

    def _definition(self, part: Any) -> Iterator[object]:
        if isinstance(part, ModuleType):
            module = part.__name__
        else:
            module = part.__module__ if isinstance(part, type) else part.__globals__.get("__name__", "")
            yield from (part.__name__, vars(part).get("__wrapped__"))
        if not self._opened(module):
            return
        # A script's own text is left out, since it also holds the seed.
        if module != "__main__" and os.path.isfile(file := getattr(sys.modules.get(module), "__file__", None) or ""):
            yield Path(file).read_bytes().replace(b"\r\n", b"\n")
        if isinstance(part, FunctionType):
            yield from (part.__code__, part.__defaults__, part.__kwdefaults__)
            for cell in part.__closure__ or ():
                with suppress(ValueError):  # it is still empty
                    yield cell.cell_contents
            for name in _names_in(part.__code__):
                yield part.__globals__.get(name, sys.modules.get(name) if self._opened(name) else None)
        else:
            yield from getattr(part, "__bases__", ())
            yield {name: each for name, each in vars(part).items() if _tells(part, name)}


def _tells(owner: object, name: str) -> bool:
    return not name.startswith("__") if isinstance(owner, ModuleType) else name not in UNTELLING


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        yield from _names_in(constant) if isinstance(constant, CodeType) else ()


def code_version(given: Any) -> str:
    """Of a user's class or object, with all of their code that it reaches."""
    home = getattr(given, "__module__", "").partition(".")[0]  # which may be installed like a library
    return Fingerprint(given, lambda name: is_users(name) or name.partition(".")[0] == home != "shuangsheng").checksum
