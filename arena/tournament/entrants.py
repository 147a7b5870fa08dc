"""From the names on a command line to the teams of a tournament, and who meets whom."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...agents.checkpoints.file import load_checkpoint
from ...agents.naming import BEST_FILE, NAMES, parse_name
from ...errors import InputError, quoted

MAX_PAIRS = 2000
_PLUS = re.compile(r"""("[^"]*"|(?<!\w)'[^']*')|\s\+\s""")  # a quoted stretch, or a plus outside one


@dataclass(frozen=True)
class Entrant:
    """A team by its agents' names."""

    name: str  # no two entrants share one
    members: tuple[str, ...]  # one agent for both seats, or two
    seconds: float | None = None  # of training, for a checkpoint of a run
    in_series: bool = False  # one of a folder of checkpoints, which do not meet each other


def entrants_named(names: Sequence[str]) -> list[Entrant]:
    entrants = [entrant for name in names for entrant in _series(name.strip()) or [_team(name.strip())]]
    if all(entrant.in_series for entrant in entrants):
        entrants.append(_team("heuristic"))
    if len(entrants) < 2:
        raise InputError(f"{quoted(names[0])} needs an opponent; name two agents or more, as in: best heuristic")
    seen: Counter[str] = Counter()
    for index, entrant in enumerate(entrants):
        seen[entrant.name] += 1
        if seen[entrant.name] > 1:
            entrants[index] = replace(entrant, name=f"{entrant.name} #{seen[entrant.name]}")
    return entrants


def pairings(entrants: Sequence[Entrant]) -> list[tuple[int, int]]:
    """A round robin, but for the meetings within a series."""
    everyone = itertools.combinations(range(len(entrants)), 2)
    pairs = (pair for pair in everyone if not all(entrants[index].in_series for index in pair))
    if len(chosen := list(itertools.islice(pairs, MAX_PAIRS + 1))) > MAX_PAIRS:
        raise InputError(f"{len(entrants)} agents make more than the limit of {MAX_PAIRS} pairings; name fewer")
    return chosen


def _team(name: str) -> Entrant:
    if os.path.exists(name):
        return Entrant(name, (name,), _training_seconds(name) if Path(name).match("step-*.safetensors") else None)
    if name == "+":
        raise InputError('a mixed team is one argument: put it in quotes, as in "best + heuristic"')
    if _is_one_agent(name):
        if "+" in name and name.partition("+")[0].lower() in NAMES:
            raise InputError(f'{quoted(name)} is not an agent; a mixed team needs spaces, as in "best + heuristic"')
        return Entrant(name, (name,))
    for start, end in _pluses(name):
        if all(map(_is_one_agent, members := (name[:start].strip(), name[end:].strip()))):
            return Entrant(name, members)
    raise InputError(f'{quoted(name)} has more than two agents; a team has two, as in "best + heuristic"')


def _pluses(name: str) -> list[tuple[int, int]]:
    return [match.span() for match in _PLUS.finditer(name) if not match[1]]


def _is_one_agent(name: str) -> bool:
    """Whether every plus in a name is quoted, or is part of a path that exists."""
    kind, source, style = parse_name(name)
    source, rest = source.rpartition(":")[::2] if kind == "py" else (source, style or "")
    return not _pluses(name) or (" + " not in rest and os.path.exists(os.path.expanduser(source.strip())))


def _series(name: str) -> list[Entrant]:
    """The checkpoints of a folder that is not a run folder, earliest first."""
    folder = Path(os.path.expanduser(name))
    if not name or name.lower() in NAMES or not os.path.isdir(folder) or (folder / BEST_FILE).exists():
        return []
    paths = sorted(map(str, folder.glob("*.safetensors")))
    series = [Entrant(path, (path,), _training_seconds(path), in_series=True) for path in paths]
    return sorted(series, key=lambda entrant: entrant.seconds or 0)


def _training_seconds(path: str) -> float | None:
    seconds = load_checkpoint(Path(path)).info.get("seconds")
    return float(seconds) if isinstance(seconds, int | float) else None
