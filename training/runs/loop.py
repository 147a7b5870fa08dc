"""A training run from start to end: the loop, its measurements and its saves."""

import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from ... import signals
from ...agents.checkpoints.saving import save_checkpoint
from ...errors import InputError, say, shell_word
from ...files import write_whole
from ..config import CODE_FIELDS
from ..devices import thread_count
from ..memory import within_memory
from ..ranks import Ranks
from ..trainer import Trainer
from . import earlier, state
from .folder import RunFolder
from .launching import processes_for, with_workers
from .method import MEASURING, NO_EFFECT
from .monitor import Monitor
from .plan import FIXED_FOR_A_RUN, Plan, make_plan
from .recording import record, resumed_best, summarise
from .strength import CHOOSING_SEED, measure


class Stopped(Exception):
    """A signal ended the run, after its state was saved. The argument is the signal's number."""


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
        yield plan, summarise(trainer, folder) if ranks.is_chief else None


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

    def open_folder() -> None:
        folder.claim(resume)
        if not trainer.is_done:
            folder.set_summary_aside()
        write_whole(folder.config, config.to_toml(trainer.idle))
        if plan.init:
            save_checkpoint(replace(plan.init, extras={}), folder.start)

    ranks.from_chief(open_folder)
    _Loop(plan, trainer, folder).run()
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
    """Updates until the budget is used. Every process runs this, and only the chief touches the folder."""

    monitor: Monitor  # only the chief has one
    highest_win_rate: float

    def __init__(self, plan: Plan, trainer: Trainer, folder: RunFolder) -> None:
        self.plan, self.trainer, self.folder = plan, trainer, folder

    def run(self) -> None:
        trainer, config, progress, ranks = self.trainer, self.plan.config, self.trainer.progress, self.trainer.ranks
        if not self.plan.resumed:
            self._save()  # so that a folder with a policy in it can always be resumed
        with ExitStack() as stack:
            ranks.from_chief(partial(self._begin, stack))
            started, saved_at = time.monotonic() - progress.seconds, progress.seconds
            caught = stack.enter_context(signals.noted())
            while not trainer.is_done:
                metrics = self._update()
                # All processes take the chief's clock and anyone's signal, so that they decide alike.
                clocks, stops = zip(*ranks.gather((time.monotonic() - started, max(caught, default=0))), strict=True)
                progress.seconds = clocks[0]
                ranks.from_chief(partial(self._report, metrics))
                if trainer.is_done or trainer.just_passed(config.eval_every):
                    ranks.from_chief(partial(self._keep, self._strength(ranks)))
                if any(stops) or progress.seconds - saved_at >= config.checkpoint_seconds:
                    self._save()
                    saved_at = progress.seconds
                if any(stops):
                    raise Stopped(max(stops))
            self._save()

    def _begin(self, stack: ExitStack) -> None:
        trainer, folder, progress = self.trainer, self.folder, self.trainer.progress
        folder.snapshot(0).parent.mkdir(exist_ok=True)
        self.highest_win_rate = resumed_best(trainer, folder)
        start = f"resuming at step {progress.steps:,}" if self.plan.resumed else "starting"
        say(f"{start} in {folder.path}; to watch: tensorboard --logdir {shell_word(folder.logs)}", sys.stderr)
        # The first measurement compiles the game, so it comes before the bar and the clock start.
        first = None if progress.curve and folder.best.exists() else self._strength(Ranks())
        self.monitor = stack.enter_context(closing(Monitor(folder.logs, progress.steps, trainer.fraction_done)))
        if first:
            self._keep(first)

    def _update(self) -> dict[str, float]:
        try:
            return self.trainer.update()
        except FloatingPointError:
            cause = f"a NaN stopped the run at step {self.trainer.progress.steps:,}, and its saves are whole"
            anew = f"start anew with --init {shell_word(self.folder.path)}"
            raise InputError(f"{cause}; lower --learning-rate and --resume, or if that fails too, {anew}") from None

    def _report(self, metrics: dict[str, float]) -> None:
        self.monitor.updated(self.trainer.progress, self.trainer.fraction_done, metrics)

    def _strength(self, ranks: Ranks) -> dict[str, float]:
        trainer, deals = self.trainer, self.plan.config.eval_deals
        return measure(trainer.agent(), trainer.players.rival, trainer.rules, deals, CHOOSING_SEED, ranks)

    def _keep(self, figures: dict[str, float]) -> None:
        self.highest_win_rate = max(self.highest_win_rate, figures["win_rate"])
        record(self.trainer, self.folder, self.monitor, figures, self.highest_win_rate)

    def _save(self) -> None:
        fixed = {name: getattr(self.plan.config, name) for name in FIXED_FOR_A_RUN}
        whole = state.whole_state(self.trainer, fixed=fixed, file_settings=self.plan.file_settings)
        self.trainer.ranks.from_chief(lambda: save_checkpoint(whole, self.folder.last))
