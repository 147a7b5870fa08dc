"""What an agent's name stands for. Nothing is loaded here."""

import os
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, quoted, unknown

BEST_FILE = "best.safetensors"
SHIPPED = Path(__file__).parent.parent / "checkpoints" / BEST_FILE
SHIPPED_NAMES = ("best", "best-1", "best-2", "best-3")
RULE_BOTS = ("random", "heuristic")
NAMES = (
    *RULE_BOTS,
    *SHIPPED_NAMES,
    "a checkpoint file",
    "a run folder",
    "an .onnx file",
    "android:DIR",
    "cmd:COMMAND",
    "py:module:name",
    "botzone:COMMAND",
)


class Name(NamedTuple):
    kind: str  # a rule bot's name, "cmd", "py", "botzone", "android", "onnx" or "checkpoint"
    source: str  # the command, function or path
    style: str | None = None  # what follows the @


def parse_name(name: str) -> Name:
    prefix, colon, rest = name.partition(":")
    match prefix.lower() + colon:
        case "cmd:" | "py:" | "botzone:":
            return Name(prefix.lower(), rest)
        case "android:":
            return Name("android", *_styled(rest.strip()))
    source, style = _styled(name)
    if source.lower() in RULE_BOTS:
        return Name(source.lower(), source, style)
    is_onnx = source.lower().endswith(".onnx") and not os.path.isdir(os.path.expanduser(source))
    return Name("onnx" if is_onnx else "checkpoint", source, style)


def _styled(name: str) -> tuple[str, str | None]:
    """A name, and what follows its last @. A path may have an @ of its own."""
    source, at, style = name.rpartition("@")
    if not at or os.path.exists(os.path.expanduser(name)) or "/" in style or os.sep in style:
        return name, None
    return source, style


def checkpoint_path(name: str) -> Path:
    """The file behind `best`, a policy's file or a run folder."""
    if name.lower() == "best" or (name.lower() in SHIPPED_NAMES and not os.path.exists(name)):
        return SHIPPED.with_stem(name.lower())
    path = Path(os.path.expanduser(name))
    if name and os.path.isdir(path):
        if (path / BEST_FILE).is_file():
            return path / BEST_FILE
        exported = path / "policy.onnx"
        cure = f"give {exported}" if exported.is_file() else "give a run folder of `shuangsheng train`, or a file"
        raise InputError(f"{path} holds no {BEST_FILE}; {cure}")
    if os.path.isfile(path):
        return path
    if " + " in name:
        raise InputError(f"{quoted(name)} is a team, which only `evaluate` takes; name one agent")
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"there is no file or run folder {quoted(name)}; check the path")
    raise unknown("agent", name, NAMES)
