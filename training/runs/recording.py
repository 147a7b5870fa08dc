"""What a run writes down about its strength: the checkpoints as it goes, and the summary at its end."""

import json
import warnings
from dataclasses import asdict, replace
from typing import Any

from ...agents.checkpoints.file import Checkpoint, is_whole, load_checkpoint
from ...agents.checkpoints.playing import checkpoint_agent
from ...agents.checkpoints.saving import save_checkpoint
from ...agents.loading import load_agent
from ...agents.naming import checkpoint_path, parse_name
from ...arena.intervals import RATE_RANGE, ends
from ...env.rules import RANDOM
from ...export.bundle import about_policy
from ...export.onnx_file import onnx_bytes
from ...files import write_whole
from ..ranks import Ranks
from ..trainer import Trainer
from ..warm_start import START, rules_of
from . import earlier
from .curves import curves_picture
from .folder import RunFolder
from .monitor import Monitor
from .state import snapshot
from .strength import CLOSING_SEED, in_words, measure

SUMMARY_VERSION = 1


def resumed_best(trainer: Trainer, folder: RunFolder) -> float:
    """The highest win rate that the folder's best policy must be held to. Clears the curve if there is none."""
    rival = trainer.players.rival
    if is_whole(folder.best):
        best = load_checkpoint(folder.best)
        # A win rate against another opponent or under other rules is no bar for the new ones.
        against = best.info.get("against"), best.info.get("against_version", rival.version)
        if against == (rival.name, rival.version) and rules_of(best) == trainer.rules:
            return best.info["highest_win_rate"]
        trainer.progress.curve.clear()
    elif folder.best.exists():
        warnings.warn(f"{folder.best} is damaged, and gives way to the policy that resumes", stacklevel=1)
        folder.best.unlink()
    return 0


def record(trainer: Trainer, folder: RunFolder, monitor: Monitor, figures: dict[str, float], highest: float) -> None:
    """Keeps the policy that was just measured. `highest` is the best win rate so far, this one included."""
    progress, rival, rate, margin = trainer.progress, trainer.players.rival, figures["win_rate"], figures["win_rate_ci"]
    progress.curve.append({"steps": progress.steps, "seconds": progress.seconds, **figures})
    checkpoint = snapshot(
        trainer, against=rival.name, against_version=rival.version, highest_win_rate=highest, **figures
    )
    save_checkpoint(checkpoint, folder.snapshot(progress.steps))
    # Later policies are stronger on average, so a lucky earlier measurement must lead clearly to stay the best.
    if is_best := rate >= highest - margin:
        if trainer.config.network == "playout" and trainer.config.teacher:
            checkpoint = _within_teacher(checkpoint, trainer.config.teacher)
        save_checkpoint(checkpoint, folder.best)
        write_whole(folder.best_onnx, onnx_bytes(checkpoint.policy, about_policy(checkpoint)))
    low, high = ends(rate, margin, RATE_RANGE)
    logged = {"win_rate": rate, "win_rate_low": low, "win_rate_high": high, "score": figures["score"]}
    monitor.log(progress.steps, {f"strength/{name}": value for name, value in logged.items()})
    where = f"{progress.seconds / 60:6.1f} min {progress.steps / 1e6:7.1f}M steps"
    monitor.say(f"{where}: {in_words(figures, rival.name)}{' (kept as best)' if is_best else ''}")


def _within_teacher(student: Checkpoint, name: str) -> Checkpoint:
    """The teacher's checkpoint, with the student as its playout policy."""
    teacher = load_checkpoint(path := checkpoint_path(parse_name(name).source))
    info = student.info | {"objective": earlier.objective(teacher, path)}
    return replace(teacher, info=info, extras={}, playout=student.policy)


def summarise(trainer: Trainer, folder: RunFolder) -> dict[str, Any]:
    """Measures the best checkpoint on deals that played no part in choosing it, and writes the summary."""
    config, progress, players, best = trainer.config, trainer.progress, trainer.players, load_checkpoint(folder.best)
    if progress.steps < config.steps:
        paused = f"paused by `minutes` at step {progress.steps:,} of {config.steps:,}"
        warnings.warn(f"{paused}; go on with --resume --minutes 0", stacklevel=1)
    elif progress.steps <= config.imitation_steps:
        warnings.warn("the run ended while still imitating; lower --imitation-steps to reach self-play", stacklevel=1)
    agent = checkpoint_agent(str(folder.path), best)
    rivals = [load_agent("random"), load_agent("heuristic"), *players.opponents, players.start, players.rival]
    results: dict[str, dict[str, Any]] = {
        name: {"version": rival.version}
        | measure(agent, rival, trainer.rules, 2 * config.eval_deals, CLOSING_SEED, Ranks())
        for name, rival in {each.name: each for each in rivals if each}.items()
    }
    gain = results.get(START)
    if gain and not trainer.algorithm.keeps_play and gain["win_rate"] - gain["win_rate_ci"] <= 0.5:
        found = in_words(gain, "it") if best.info["steps"] else "that is still the best policy"
        warnings.warn(f"the run never clearly beat its starting point ({found}); train for longer", stacklevel=1)
    summary = {
        "version": SUMMARY_VERSION,
        "steps": progress.steps,
        "seconds": progress.seconds,
        "rules": [str(rules or RANDOM) for rules in trainer.rules],
        "best": {"steps": best.info["steps"], "checksum": best.checksum},
        "method": asdict(trainer.method),
        "results": results,
        "curve": progress.curve,
        "curve_against": players.rival.name,
    }
    write_whole(folder.curve, curves_picture([summary | {"name": folder.path.name}], "deals"))
    write_whole(folder.summary, json.dumps(summary, indent=1) + "\n")
    return summary
