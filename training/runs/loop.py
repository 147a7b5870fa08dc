"""A training run from start to end: the loop, its measurements and its saves."""

from __future__ import annotations

import json
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from ... import signals
from ...agents.base import Agent
from ...agents.checkpoints.file import is_whole, load_checkpoint
from ...agents.checkpoints.playing import checkpoint_agent
from ...agents.checkpoints.saving import save_checkpoint
from ...agents.loading import load_agent
from ...arena.intervals import RATE_RANGE, ends
from ...errors import InputError, say, shell_word
from ...export.bundle import about_policy
from ...export.onnx_file import onnx_bytes
from ...files import write_whole
from ..config import CODE_FIELDS, Config
from ..devices import thread_count
from ..memory import within_memory
from ..ranks import Ranks
from ..trainer import Trainer
from ..warm_start import START
from . import earlier, state
from .folder import RunFolder
from .launching import processes_for, with_workers
from .method import MEASURING, NO_EFFECT
from .monitor import Monitor
from .plan import FIXED_FOR_A_RUN, Plan, make_plan
from .strength import CHOOSING_SEED, CLOSING_SEED, curves_picture, in_words, measure

SUMMARY_VERSION = 1


class Stopped(Exception):
    """A signal ended the run, after its state was saved."""

    def __init__(self, signal_number: int) -> None:
        super().__init__()
        self.signal_number = signal_number


@contextmanager
def finished_run(
    folder: RunFolder, config_file: Path | None, flags: dict[str, Any], resume: bool, objects: dict[str, Any]
) -> Iterator[tuple[Plan, dict[str, Any] | None]]:
    """Train, and then yield the plan and, on the chief, the summary, while the folder is still locked."""
    with within_memory(), ExitStack() as stack:
        stack.callback(folder.release)
        # A notebook or a sweep goes on in this process.
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        stack.enter_context(torch.random.fork_rng(devices=[]))
        if ranks := Ranks.of_torchrun():
            with ranks:
                plan = ranks.from_chief(lambda: make_plan(folder, config_file, flags, resume))
                trainer = trained(replace(plan, objects=objects), ranks, folder, resume, stack)
        else:
            plan = replace(make_plan(folder, config_file, flags, resume), objects=objects)
            with with_workers(processes_for(plan.config, bool(objects))) as ranks:
                ranks.from_chief(lambda: (plan, folder.path))
                trainer = trained(plan, ranks, folder, resume, stack)
        if ranks.is_chief:
            _warn_if_unfinished(plan.config, trainer.progress.steps)
        yield plan, _summarise(trainer, folder) if ranks.is_chief else None


def trained(plan: Plan, ranks: Ranks, folder: RunFolder, resume: bool, stack: ExitStack) -> Trainer:
    if plan.saved and plan.saved.processes != ranks.size and ranks.is_chief:
        change = f"the run had {plan.saved.processes} processes, and goes on with {ranks.size}"
        warnings.warn(f"{change}, which changes the size of its batches", stacklevel=1)
    # Both numbers change the weights, so the run's config keeps them.
    config = replace(plan.config, processes=ranks.size, threads=thread_count(plan.config, ranks.here))
    plan = replace(plan, config=config, folder=folder.path)
    torch.set_num_threads(config.threads)
    trainer = Trainer(plan, ranks, stack)
    if plan.resumed:
        state.resume(trainer, plan.resumed)
        _go_on(trainer, plan, folder)
    elif plan.init:
        state.start_from(trainer, plan.init)
    ranks.from_chief(lambda: folder.claim(resume))
    if not trainer.is_done:
        ranks.from_chief(folder.set_summary_aside)
    ranks.from_chief(lambda: write_whole(folder.config, plan.config.to_toml(trainer.idle)))
    if init := plan.init:
        ranks.from_chief(lambda: save_checkpoint(replace(init, extras={}), folder.start))
    with closing(_Loop(plan, trainer, folder, trainer.rival)) as loop:
        loop.run()
    return trainer


def _go_on(trainer: Trainer, plan: Plan, folder: RunFolder) -> None:
    """Note what a resumed run does otherwise than before."""
    assert plan.resumed and plan.saved
    before = earlier.method(plan.resumed.info, plan.saved, folder, trainer.idle)
    if not trainer.is_done:
        trainer.method = trainer.method.after(before, trainer.progress.fraction_of(plan.saved))
        return
    for name in sorted(
        {*plan.flags, *plan.in_file} - {*NO_EFFECT, *MEASURING, *CODE_FIELDS, "processes", "threads", "device"}
    ):
        raise InputError(f"{name} would do nothing: the run has used its budget; give a larger --minutes or --steps")
    trainer.method = before.measured_as(trainer.method)


class _Loop:
    def __init__(self, plan: Plan, trainer: Trainer, folder: RunFolder, opponent: Agent) -> None:
        self.plan, self.trainer, self.folder, self.opponent = plan, trainer, folder, opponent
        self.config, self.ranks, self.progress = plan.config, trainer.ranks, trainer.progress
        self.monitor: Monitor | None = None
        self.best_so_far = -float("inf")

    def close(self) -> None:
        if self.monitor:
            self.monitor.close()

    def run(self) -> None:
        trainer, config, progress, ranks = self.trainer, self.config, self.progress, self.ranks
        if not self.plan.resumed:
            self._save()  # so that a folder with a policy in it can always be resumed
        ranks.from_chief(self._open)
        started = time.monotonic() - progress.seconds
        saved_at = progress.seconds
        with signals.noted() as caught:
            while not trainer.is_done:
                try:
                    metrics = trainer.update()
                except FloatingPointError:
                    anew = f"start anew with --init {shell_word(self.folder.path)}"
                    raise InputError(
                        f"a NaN stopped the run at step {progress.steps:,}, and its saves are whole; lower "
                        f"--learning-rate and --resume, or if that fails too, {anew}"
                    ) from None
                # All processes take the chief's clock and anyone's signal, so that they decide alike.
                clocks, stops = zip(*ranks.gather((time.monotonic() - started, max(caught, default=0))), strict=True)
                progress.seconds = clocks[0]
                ranks.from_chief(partial(self._report, metrics))
                if trainer.just_passed(config.eval_every):
                    self._measure()
                if any(stops) or progress.seconds - saved_at >= config.checkpoint_seconds:
                    self._save()
                    saved_at = progress.seconds
                if any(stops):
                    raise Stopped(max(stops))
            self._measure()
            self._save()

    def _open(self) -> None:
        self.folder.logs.mkdir(exist_ok=True)
        self.folder.snapshot(0).parent.mkdir(exist_ok=True)
        if self.folder.best.exists() and not is_whole(self.folder.best):
            warnings.warn(f"{self.folder.best} is damaged, and gives way to the policy that resumes", stacklevel=1)
            self.folder.best.unlink()
        if self.folder.best.exists():
            best = load_checkpoint(self.folder.best)
            # A win rate against another opponent or under other rules is no bar for the new ones.
            against = best.info.get("against"), best.info.get("against_version", self.opponent.version)
            if against == (self.opponent.name, self.opponent.version) and best.rules == self.trainer.rules:
                self.best_so_far = best.info["highest_win_rate"]
            else:
                self.progress.curve.clear()
        start = f"resuming at step {self.progress.steps:,}" if self.plan.resumed else "starting"
        say(f"{start} in {self.folder.path}; to watch: tensorboard --logdir {shell_word(self.folder.logs)}", sys.stderr)
        measured = self.progress.curve and self.folder.best.exists()
        first = None if measured else self._strength(Ranks())  # compiles before the bar and the clock start
        self.monitor = Monitor(self.folder.logs, self.progress.steps, self.trainer.fraction_done)
        if first:
            self._keep(first)

    def _report(self, metrics: dict[str, float]) -> None:
        assert self.monitor
        self.monitor.updated(self.progress, self.trainer.fraction_done, metrics)

    def _strength(self, ranks: Ranks) -> dict[str, float]:
        return measure(
            self.trainer.agent(), self.opponent, self.trainer.rules, self.config.eval_deals, CHOOSING_SEED, ranks
        )

    def _measure(self) -> None:
        if self.ranks.from_chief(lambda: self.progress.curve[-1]["steps"] != self.progress.steps):
            self.ranks.from_chief(partial(self._keep, self._strength(self.ranks)))

    def _keep(self, figures: dict[str, float]) -> None:
        assert self.monitor
        progress, rate, margin = self.progress, figures["win_rate"], figures["win_rate_ci"]
        progress.curve.append({"steps": progress.steps, "seconds": progress.seconds, **figures})
        self.best_so_far = max(self.best_so_far, rate)
        against = {"against": self.opponent.name, "against_version": self.opponent.version}
        snapshot = state.snapshot(self.trainer, **against, highest_win_rate=self.best_so_far, **figures)
        save_checkpoint(snapshot, self.folder.snapshot(progress.steps))
        # Later policies are stronger on average, so a lucky earlier measurement must lead clearly to stay the best.
        if is_best := rate >= self.best_so_far - margin:
            save_checkpoint(snapshot, self.folder.best)
            write_whole(self.folder.best_onnx, onnx_bytes(snapshot.policy, about_policy(snapshot)))
        low, high = ends(rate, margin, RATE_RANGE)
        logged = {"win_rate": rate, "win_rate_low": low, "win_rate_high": high, "score": figures["score"]}
        self.monitor.log(progress.steps, {f"strength/{name}": value for name, value in logged.items()})
        where = f"{progress.seconds / 60:6.1f} min {progress.steps / 1e6:7.1f}M steps"
        self.monitor.say(f"{where}: {in_words(figures, self.opponent.name)}{' (kept as best)' if is_best else ''}")

    def _save(self) -> None:
        fixed = {name: getattr(self.config, name) for name in FIXED_FOR_A_RUN}
        whole = state.whole_state(self.trainer, fixed=fixed, file_settings=self.plan.file_settings)
        self.ranks.from_chief(lambda: save_checkpoint(whole, self.folder.last))


def _warn_if_unfinished(config: Config, steps: int) -> None:
    if steps < config.steps:
        paused = f"paused by `minutes` at step {steps:,} of {config.steps:,}"
        warnings.warn(f"{paused}; go on with --resume --minutes 0", stacklevel=1)
    elif steps <= config.imitation_steps:
        warnings.warn("the run ended while still imitating; lower --imitation-steps to reach self-play", stacklevel=1)


def _summarise(trainer: Trainer, folder: RunFolder) -> dict[str, Any]:
    """Measure the best checkpoint on deals that played no part in choosing it."""
    best, progress = load_checkpoint(folder.best), trainer.progress
    agent = checkpoint_agent("best", best)
    rivals = [load_agent("random"), load_agent("heuristic"), *trainer.fixed, trainer.start, trainer.rival]
    results: dict[str, dict[str, Any]] = {
        rival.name: {"version": rival.version}
        | measure(agent, rival, trainer.rules, 2 * trainer.config.eval_deals, CLOSING_SEED, Ranks())
        for rival in {each.name: each for each in rivals if each}.values()
    }
    gain = results.get(START)
    if gain and not trainer.algorithm.keeps_play and gain["win_rate"] - gain["win_rate_ci"] <= 0.5:
        found = in_words(gain, "it") if best.info["steps"] else "that is still the best policy"
        warnings.warn(f"the run never clearly beat its starting point ({found}); train for longer", stacklevel=1)
    summary = {
        "version": SUMMARY_VERSION,
        "steps": progress.steps,
        "seconds": progress.seconds,
        "rules": [str(rules) for rules in trainer.rules],
        "best": {"steps": best.info["steps"], "checksum": best.checksum},
        "method": asdict(trainer.method),
        "results": results,
        "curve": progress.curve,
        "curve_against": trainer.rival.name,
    }
    write_whole(folder.curve, curves_picture([summary | {"name": folder.path.name}], "deals"))
    write_whole(folder.summary, json.dumps(summary, indent=1) + "\n")
    return summary
