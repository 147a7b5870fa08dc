"""Runs side by side. Those that differ only in their seed are one group, with an interval over the seeds."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ...agents.networks.named import NETWORKS
from ...errors import InputError, NewerFormat
from ..config import SIZE_FIELDS, Config
from . import earlier
from .folder import RunFolder
from .method import Method

VERSION = 1
PLOT_MARK = {"Software": "shuangsheng compare"}
CURVE_POINTS = 50

Json = dict[str, Any]


class Result(NamedTuple):
    folder: Path
    seed: int
    method: Method  # without the seed
    summary: Json


def compared(folders: Sequence[Path]) -> list[Json]:
    """The groups, in the order given. A `_ci` is half of a 95% interval over seeds, and None for a single run."""
    groups: dict[str, list[Result]] = {}
    usual = Method.of(Config()).settings
    for folder in {path.resolve(): path for given in folders for path in _runs_in(given)}.values():
        run = _read(RunFolder(folder))
        key = json.dumps([usual | run.method.settings, run.method.versions, run.method.earlier], sort_keys=True)
        if twin := next((each for each in groups.get(key, ()) if each.seed == run.seed), None):
            warnings.warn(f"{folder} repeats the seed and settings of {twin.folder}, so it is left out", stacklevel=1)
        else:
            groups.setdefault(key, []).append(run)
    methods = [runs[0].method for runs in groups.values()]
    return [_group(runs, methods) for runs in groups.values()]


def _runs_in(folder: Path) -> list[Path]:
    """A run folder, or those in a folder of runs."""
    if RunFolder(folder).config.is_file():
        return [folder]
    if not (inside := sorted(path.parent for path in folder.glob("*/config.toml"))):
        raise InputError(f"{folder} is not a run folder; give folders that `shuangsheng train` wrote")
    return inside


def _read(folder: RunFolder) -> Result:
    go_on = folder.resume_command
    unfinished = InputError(f"the run in {folder.path} has not finished; leave it out, or run: {go_on}")
    if not folder.summary.is_file():
        raise unfinished
    try:
        summary = json.loads(folder.summary.read_bytes())
        if summary["version"] > VERSION:
            raise NewerFormat(folder.summary)
        if not (method := earlier.finished_method(summary, folder)):
            raise unfinished
        settings = dict(method.settings)
        if settings["network"] not in NETWORKS:  # it has no such sizes
            settings = {f"critic_{name}" if name in SIZE_FIELDS else name: each for name, each in settings.items()}
        run = Result(folder.path, settings.pop("seed"), replace(method, settings=settings), summary)
        _group([run], [run.method])  # reads every field that is used
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError):
        raise InputError(f"{folder.summary} is damaged; write it anew with: {go_on}") from None
    return run


def _telling(method: Method, others: Sequence[Method]) -> tuple[Json, str]:
    """The settings that tell a method from others that have them too, and its name."""
    settings, words = {}, []
    for name, value in method.settings.items():
        version, rivals = method.versions.get(name), [each for each in others if name in each.settings]
        is_edited = any(each.settings[name] == value and each.versions.get(name) != version for each in rivals)
        differs = any(each.settings[name] != value for each in rivals)
        if value if name.endswith("_args") else is_edited or differs:
            settings[name] = value
            words.append(f"{name}={_short(value)}" + (f" {version}" if is_edited and version else ""))
    for stage in method.earlier:
        before = " ".join(f"{name}={_short(value)}" for name, value in stage["settings"].items())
        words.append(f"resumed after {stage['until']:.0%} of {before}")
    return settings, ", ".join(words) or ("all runs" if len(others) == 1 else "as given")


def _group(runs: Sequence[Result], methods: Sequence[Method]) -> Json:
    (settings, label), summaries = _telling(runs[0].method, methods), [run.summary for run in runs]
    results = {
        opponent: {
            key: value
            for name in ("win_rate", "score")
            for key, value in _over_seeds(name, [each["results"][opponent] for each in summaries]).items()
        }
        for opponent in summaries[0]["results"]
        if all(opponent in each["results"] for each in summaries)
    }
    return {
        "name": label,
        "settings": settings,
        "versions": runs[0].method.versions,
        "earlier": runs[0].method.earlier,
        "runs": [str(run.folder) for run in runs],
        "seeds": [run.seed for run in runs],
        "steps": float(np.mean([each["steps"] for each in summaries])),
        "seconds": float(np.mean([each["seconds"] for each in summaries])),
        "results": results,
        "curve_against": summaries[0].get("curve_against", runs[0].method.settings["eval_opponent"]),
        "curve": _mean_curve([each["curve"] for each in summaries], "steps"),
        "curve_by_time": _mean_curve([each["curve"] for each in summaries], "seconds"),
    }


def _short(value: Any) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{name}={each}' for name, each in value.items())})"
    if isinstance(value, list):
        return "+".join(map(str, value))
    return value.rpartition(":")[2] if isinstance(value, str) and value.startswith("py:") else str(value)


def _over_seeds(name: str, results: Sequence[Json]) -> Json:
    count, values = len(results), [each[name] for each in results]
    margin = float(stats.t.ppf(0.975, count - 1) * np.std(values, ddof=1) / count**0.5) if count > 1 else None
    # Seeds that happen to tie still share the luck of the deals.
    return {name: float(np.mean(values)), f"{name}_ci": results[0].get(f"{name}_ci", 0.0) if margin == 0 else margin}


def _mean_curve(curves: Sequence[Sequence[Json]], axis: str) -> list[Json]:
    """Reads all runs at the same `steps`, or at the same `seconds`, as far as the shortest run goes."""

    def readings(name: str, at: float) -> list[float]:
        return [np.interp(at, [point[axis] for point in curve], [point[name] for point in curve]) for curve in curves]

    return [
        {name: float(np.mean(readings(name, at))) for name in ("seconds", "steps")}
        | _over_seeds("win_rate", [{"win_rate": each} for each in readings("win_rate", at)])
        for at in np.linspace(0, min(curve[-1][axis] for curve in curves), CURVE_POINTS)
    ]


def is_our_plot(path: Path) -> bool:
    with path.open("rb") as file:
        return PLOT_MARK["Software"].encode() in file.read(1024)
