"""Short names for groups of runs, from the settings that tell them apart or from their folders."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .method import Method

LONGEST = 48
SEED_AT_END = re.compile(r"[\W_]*(seed)?[\W_]*\d*$")


def telling(method: Method, methods: Sequence[Method]) -> dict[str, str]:
    """The settings that tell a method from others that have them too, each in words. `earlier` tells of resuming."""
    words = {}
    for name, value in method.settings.items():
        version, rivals = method.versions.get(name), [each for each in methods if name in each.settings]
        is_edited = any(each.settings[name] == value and each.versions.get(name) != version for each in rivals)
        differs = any(each.settings[name] != value for each in rivals)
        if value if name.endswith("_args") else is_edited or differs:
            words[name] = f"{name}={_short(value)}" + (f" {version}" if is_edited and version else "")
    stages = [
        f"resumed after {stage['until']:.0%} of " + " ".join(f"{k}={_short(v)}" for k, v in stage["settings"].items())
        for stage in method.earlier
    ]
    return words | ({"earlier": ", ".join(stages)} if stages else {})


def group_names(methods: Sequence[Method], folders: Sequence[Sequence[Path]]) -> list[str]:
    """The first kind of name that is short and differs for each group: all settings, the folders, or a few settings."""
    words = [telling(method, methods) for method in methods]
    settings = list(dict.fromkeys(name for each in words for name in each))

    def by(chosen: Sequence[str]) -> list[str]:
        plain = "as given" if methods[1:] else "all runs"
        return [", ".join(each[name] for name in chosen if name in each) or plain for each in words]

    few: list[str] = []
    while len(set(by(few))) < len(set(by(settings))):
        few.append(max(settings, key=lambda name: len(set(by([*few, name])))))
    for names in (by(settings), list(map(_folder_name, folders)), by(few)):
        if len(set(names)) == len(names) and all(0 < len(name) <= LONGEST for name in names):
            return names
    return [str(runs[0]) for runs in folders]


def _folder_name(runs: Sequence[Path]) -> str:
    """`ppo` for runs/ppo-1 and runs/ppo-2, or for runs/ppo/seed1 and runs/ppo/seed2."""
    shared = os.path.commonprefix([str(run.absolute()) for run in runs])
    return Path(SEED_AT_END.sub("", shared, count=1) if runs[1:] else shared).name


def _short(value: Any) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{name}={each}' for name, each in value.items())})"
    if isinstance(value, list):
        return "+".join(map(str, value))
    return value.rpartition(":")[2] if isinstance(value, str) and value.startswith("py:") else str(value)
