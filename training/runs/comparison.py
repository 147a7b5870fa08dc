"""Runs side by side. Those that differ only in their seed are one group, with an interval over the seeds."""

import json
import math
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
from .group_names import group_names, telling
from .method import Method

VERSION = 1
CURVE_POINTS = 50

Json = dict[str, Any]


class Result(NamedTuple):
    folder: Path
    seed: int
    method: Method  # without the seed
    summary: Json


def compared(folders: Sequence[Path], names: Sequence[str] = ()) -> list[Json]:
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
    methods, (first, *_) = [runs[0].method for runs in groups.values()], groups.values()
    usual_names = group_names(methods, [[run.folder for run in runs] for runs in groups.values()])
    if names and not len(names) == len(set(names)) == len(groups):
        raise InputError(f"give a different name to each of these {len(groups)} groups: {'; '.join(usual_names)}")
    return [
        {"name": name} | _group(runs, methods, () if runs is first else first)
        for name, runs in zip(names or usual_names, groups.values(), strict=True)
    ]


def as_rows(groups: Sequence[Json]) -> list[Json]:
    """A row for each closing result and for each point of a curve, which `kind` tells apart."""
    rows = []
    for group in groups:
        shared = {"group": group["name"], "seeds": len(group["seeds"])}
        for opponent, figures in group["results"].items():
            cost = {name: group[name] for name in ("steps", "seconds")}
            rows.append({"kind": "result", **shared, "opponent": opponent, **cost, **figures})
        for kind in ("curve", "curve_by_time"):
            rows += [{"kind": kind, **shared, "opponent": group["curve_against"], **point} for point in group[kind]]
    return rows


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
        _group([run], [run.method], [run])  # reads every field that is used
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError):
        raise InputError(f"{folder.summary} is damaged; write it anew with: {go_on}") from None
    return run


def _group(runs: Sequence[Result], methods: Sequence[Method], base: Sequence[Result]) -> Json:
    """A group's figures, and their differences from those of the base's runs."""
    method, summaries, results = runs[0].method, [run.summary for run in runs], {}
    for opponent in summaries[0]["results"]:
        own, theirs = ([run.summary["results"].get(opponent) for run in each] for each in (runs, base))
        if all(own):
            results[opponent] = _over_seeds("win_rate", own) | _over_seeds("score", own)
            if theirs and all(theirs):
                results[opponent] |= _difference("win_rate", own, theirs) | _difference("score", own, theirs)
    return {
        "settings": {name: method.settings[name] for name in telling(method, methods) if name != "earlier"},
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


def _over_seeds(name: str, results: Sequence[Json]) -> Json:
    count, values = len(results), [each[name] for each in results]
    margin = float(stats.t.ppf(0.975, count - 1) * np.std(values, ddof=1) / count**0.5) if count > 1 else None
    # Seeds that happen to tie still share the luck of the deals.
    return {name: float(np.mean(values)), f"{name}_ci": results[0].get(f"{name}_ci", 0.0) if margin == 0 else margin}


def _difference(name: str, own: Sequence[Json], theirs: Sequence[Json]) -> Json:
    """The difference of two means over seeds, with Welch's interval if both have several."""
    samples, margin = [np.array([each[name] for each in side]) for side in (own, theirs)], None
    if min(counts := np.array([len(own), len(theirs)])) > 1:
        variances = np.array([each.var(ddof=1) for each in samples]) / counts
        if any(map(np.ptp, samples)):
            freedom = variances.sum() ** 2 / (variances**2 / (counts - 1)).sum()
            margin = float(stats.t.ppf(0.975, freedom) * variances.sum() ** 0.5)
        else:
            margin = math.hypot(*(side[0].get(f"{name}_ci", 0.0) for side in (own, theirs)))
    return {f"{name}_difference": float(samples[0].mean() - samples[1].mean()), f"{name}_difference_ci": margin}


def _mean_curve(curves: Sequence[Sequence[Json]], axis: str) -> list[Json]:
    """Reads all runs at the same `steps`, or at the same `seconds`, as far as the shortest run goes."""

    def readings(name: str, at: float) -> list[float]:
        return [np.interp(at, [point[axis] for point in curve], [point[name] for point in curve]) for curve in curves]

    return [
        {name: float(np.mean(readings(name, at))) for name in ("seconds", "steps")}
        | _over_seeds("win_rate", [{"win_rate": each} for each in readings("win_rate", at)])
        for at in np.linspace(0, min(curve[-1][axis] for curve in curves), CURVE_POINTS)
    ]
