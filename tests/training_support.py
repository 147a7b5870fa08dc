"""A run that takes a second, and ways to look into one."""

import signal

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.training import train, trainer

UPDATE = 16 * 16
TINY = f"""
steps = {24 * UPDATE}
tables = 16
rollout = 16
minibatch = 128
width = 8
suit_width = 4
card_width = 4
imitation_steps = {2 * UPDATE}
opponent = "random"
opponent_share = 0.25
partner_share = 0.25
past_share = 0.25
pool_every = {3 * UPDATE}
pool_size = 3
eval_every = {8 * UPDATE}
eval_deals = 8
checkpoint_seconds = 0
threads = 1
export = false
"""


def same_state(first, second):
    first, second = (load_checkpoint(folder / "last.safetensors") for folder in (first, second))
    return (first.checksum, first.extras) == (second.checksum, second.extras)


def saved_steps(folder):
    return load_checkpoint(folder / "last.safetensors").info["steps"]


def on_update(monkeypatch, number, action):
    update = trainer.Trainer.update

    def hooked(self):
        if self.progress.updates + 1 == number:
            action(self)
        return update(self)

    monkeypatch.setattr(trainer.Trainer, "update", hooked)


def resumes_exactly(tiny, steps=8 * UPDATE, **settings):
    """The run, which ends the same if it is stopped on the way."""
    whole = train(tiny, tiny.parent / "whole", steps=steps, **settings)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        on_update(patch, 4, lambda _: signal.raise_signal(signal.SIGINT))
        train(tiny, tiny.parent / "parted", steps=steps, **settings)
    assert same_state(whole.folder, train(out=tiny.parent / "parted", resume=True, **settings).folder)
    return whole


def logged(run, tag):
    return [event.value for event in EventAccumulator(str(run.folder / "tensorboard")).Reload().Scalars(tag)]
