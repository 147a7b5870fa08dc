"""Settings that would do nothing in a run. To ask for one is an error, since the result would pass for its effect."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ..agents.networks.named import CRITICS, NETWORKS
from ..errors import InputError
from .algorithms.base import Algorithm
from .algorithms.named import ALGORITHMS
from .config import CODE_FIELDS, SETTINGS

# The trainer reads all other settings itself.
FOR_CLASSES = {
    name for kind in (ALGORITHMS | NETWORKS | CRITICS).values() for name in getattr(kind, "settings_read", ())
}
Idle = tuple[str, Collection[str], str]  # a setting, the settings that make it idle, and the reason with the cure


def idle_settings(algorithm: Algorithm, steps_done: int = 0) -> Iterator[Idle]:
    config = algorithm.config
    if config.imitation_steps and config.imitation_steps <= steps_done:
        yield "imitation_steps", (), f"the run is past that step; give --imitation-steps {steps_done + 300_000}, say"
        config = replace(config, imitation_steps=0)
    for name, setting in SETTINGS.items():
        yield from ((name, need.causes, need.otherwise) for need in setting["needs"] if not need.holds(config))
    for name in _unread(algorithm):
        cure = "leave it out, or give a class of your own its arguments with --network-args and the like"
        yield name, (*CODE_FIELDS, "init"), f"the run's algorithm, network and critic do not read it; {cure}"


def _unread(algorithm: Algorithm) -> set[str]:
    """An algorithm whose own class declares no `settings_read` may read any."""
    policy = algorithm.policy
    read = {*vars(type(algorithm)).get("settings_read", FOR_CLASSES)}
    for model in [policy, *[policy.critic] * ("critic" in read)]:
        read |= {*getattr(model.network, "settings_read", ())}
    lacking = {
        "rollout": algorithm.whole_deals,
        "point_shaping": not algorithm.shapes_points,
        "belief_weight": "belief" not in policy.heads,
        "outcome_weight": "outcome" not in policy.heads,
        "revive_every": not hasattr(policy.network, "summed_inputs"),
    }
    return FOR_CLASSES - read | {name for name, is_idle in lacking.items() if is_idle}


def refuse_idle(idle: Iterator[Idle], in_file: Collection[str], flags: Collection[str]) -> None:
    """A flag may leave a file's setting with nothing to do, as `--algorithm dmc` does with `quick`'s entropy."""
    for name, causes, why in idle:
        if name in flags or (name in in_file and not {*causes} & {*flags}):
            raise InputError(f"{name} would do nothing: {why}")
