"""Runs side by side. Those that differ only in their seed are one group, with an interval over the seeds."""

from __future__ import annotations

import io
import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ..errors import InputError
from .config import SETTINGS, layered, read_settings
from .folder import RunFolder

VERSION = 1
NO_EFFECT = ("seed", "export", "checkpoint_seconds")  # on which group a run is in
PLOT_MARK = {"Software": "shuangsheng compare"}
CURVE_POINTS = 50

Json = dict[str, Any]


class Result(NamedTuple):
    folder: Path
    settings: Json
    summary: Json


def compared(folders: Sequence[Path]) -> list[Json]:
    """The groups, in the order given. A `_ci` is half of a 95% interval over seeds, and None for a single run."""
    groups: dict[str, list[Result]] = {}
    for folder in {path.resolve(): path for given in folders for path in _runs_in(given)}.values():
        run = _read(RunFolder(folder))
        key = json.dumps({name: value for name, value in run.settings.items() if name not in NO_EFFECT})
        if twin := next((each for each in groups.get(key, ()) if each.settings["seed"] == run.settings["seed"]), None):
            warnings.warn(f"{folder} repeats the seed and settings of {twin.folder}, so it is left out", stacklevel=1)
        else:
            groups.setdefault(key, []).append(run)
    firsts = [runs[0].settings for runs in groups.values()]
    varied = [name for name in SETTINGS if name not in NO_EFFECT and any(s[name] != firsts[0][name] for s in firsts)]
    return [_group(runs, varied) for runs in groups.values()]


def _runs_in(folder: Path) -> list[Path]:
    """A run folder, or those in a folder of runs."""
    if RunFolder(folder).config.is_file():
        return [folder]
    if not (inside := sorted(path.parent for path in folder.glob("*/config.toml"))):
        raise InputError(f"{folder} is not a run folder; give folders that `shuangsheng train` wrote")
    return inside


def _read(folder: RunFolder) -> Result:
    go_on = f'shuangsheng train --out "{folder.path}" --resume'
    if not folder.summary.is_file():
        raise InputError(f"the run in {folder.path} has not finished; leave it out, or run: {go_on}")
    run = Result(folder.path, asdict(layered(read_settings(folder.config))), {})
    try:
        run.summary.update(json.loads(folder.summary.read_bytes()))
        if run.summary["version"] <= VERSION:
            _group([run], [])  # reads every field that is used
            return run
    except (ValueError, KeyError, TypeError, IndexError, RecursionError):
        raise InputError(f"{folder.summary} is damaged; write it anew with: {go_on}") from None
    raise InputError(f"{folder.summary} is in a newer format than this release reads; upgrade shuangsheng")


def _group(runs: Sequence[Result], varied: Sequence[str]) -> Json:
    settings, summaries = {name: runs[0].settings[name] for name in varied}, [run.summary for run in runs]
    results = {
        opponent: {
            key: value
            for name in ("win_rate", "score")
            for key, value in _over_seeds(name, [each["results"][opponent][name] for each in summaries]).items()
        }
        for opponent in summaries[0]["results"]
        if all(opponent in each["results"] for each in summaries)
    }
    return {
        "name": ", ".join(f"{name}={_short(value)}" for name, value in settings.items()) or "all runs",
        "settings": settings,
        "runs": [str(run.folder) for run in runs],
        "seeds": [run.settings["seed"] for run in runs],
        "steps": float(np.mean([each["steps"] for each in summaries])),
        "seconds": float(np.mean([each["seconds"] for each in summaries])),
        "results": results,
        "curve_against": runs[0].settings["eval_opponent"],
        "curve": _mean_curve([each["curve"] for each in summaries]),
    }


def _short(value: Any) -> str:
    if isinstance(value, tuple):
        return "+".join(map(str, value))
    return value.rpartition(":")[2] if isinstance(value, str) and value.startswith("py:") else str(value)


def _over_seeds(name: str, values: Sequence[float]) -> Json:
    count = len(values)
    margin = float(stats.t.ppf(0.975, count - 1) * np.std(values, ddof=1) / count**0.5) if count > 1 else None
    return {name: float(np.mean(values)), f"{name}_ci": margin}


def _mean_curve(curves: Sequence[Sequence[Json]]) -> list[Json]:
    """Runs are measured at different moments, so each is read off at the same times, as far as the shortest goes."""
    columns = [
        {name: [point[name] for point in curve] for name in ("seconds", "steps", "win_rate")} for curve in curves
    ]
    points = []
    for seconds in np.linspace(0, min(each["seconds"][-1] for each in columns), CURVE_POINTS):
        steps, rates = ([np.interp(seconds, c["seconds"], c[name]) for c in columns] for name in ("steps", "win_rate"))
        points.append({"seconds": float(seconds), "steps": float(np.mean(steps)), **_over_seeds("win_rate", rates)})
    return points


def curves_picture(groups: Sequence[Json]) -> bytes:
    """The groups' learning curves as a PNG, by time and by decisions."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4.4), layout="constrained")
    by_time, by_steps = figure.subplots(1, 2, sharey=True)
    for axes, name, unit, label in ((by_time, "seconds", 60, "minutes"), (by_steps, "steps", 1e6, "million decisions")):
        lines = []
        for group in groups:
            x, rates, margins = (
                np.array([point[key] or 0 for point in group["curve"]]) for key in (name, "win_rate", "win_rate_ci")
            )
            lines += axes.plot(x / unit, 100 * rates)
            low, high = (100 * np.clip(rates + side * margins, 0, 1) for side in (-1, 1))
            axes.fill_between(x / unit, low, high, color=lines[-1].get_color(), alpha=0.2, linewidth=0)
        axes.axhline(50, color="grey", linewidth=0.8, linestyle="--")
        axes.set(xlabel=label)
        axes.grid(alpha=0.3)
    by_time.set(ylabel="deals won (%), with 95% intervals over seeds")
    names = [f"{group['name']}, against {group['curve_against']}" for group in groups]
    for text in figure.legend(lines, names, loc="outside lower center").get_texts():
        text.set_parse_math(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata=PLOT_MARK)
    return picture.getvalue()


def is_our_plot(path: Path) -> bool:
    with path.open("rb") as file:
        return PLOT_MARK["Software"].encode() in file.read(1024)
