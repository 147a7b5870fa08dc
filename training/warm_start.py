"""What a run takes from the checkpoint that `init` names, apart from its weights."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from ..agents.checkpoints.file import Checkpoint
from ..agents.naming import RULE_BOTS, SHIPPED_NAMES
from ..env.rules import RANDOM, Rules, rules_or_random
from .config import Config
from .settings import TABLE_SHARES

START = "start"  # as `eval_opponent`, the policy that the run started from
REWARDS = ("win_bonus", "point_bonus", "match_share", "manners_weight")
SEATING = (*TABLE_SHARES, "opponent", "opponent_weights", "strangers")

# The steps that train a network from nothing would undo what a trained one knows.
GENTLE_STEPS = {
    "minibatch": 8192,
    "drawn_share": 0.3,
    "gae_lambda": 0.85,
    "learning_rate": 1e-4,
    "final_learning_rate": 1e-5,
    "entropy": 0.015,
    "final_entropy": 0.012,
}


def objective_of(config: Config) -> dict[str, Any]:
    """The settings that say what a policy is trained for, as its checkpoints keep them."""
    return {name: getattr(config, name) for name in ("rules", *REWARDS, *SEATING)}


def rules_of(checkpoint: Checkpoint) -> tuple[Rules | None, ...]:
    """Those of the checkpoint's run. Its own `rules` are empty if some were random, since any will then do."""
    stored = checkpoint.info.get("objective", {}).get("rules", [RANDOM])
    return checkpoint.rules or tuple(map(rules_or_random, stored))


def inherited_rules(checkpoint: Checkpoint) -> dict[str, Any]:
    """The setting `rules`, for a run that goes on under those of the checkpoint."""
    return {"rules": [each or RANDOM for each in rules_of(checkpoint)]}


def inherited(init: Checkpoint, objective: Mapping[str, Any], given: Collection[str]) -> dict[str, Any]:
    """The defaults of a warm start: the checkpoint's rules and objective, and itself as the opponent to beat.

    The seating is taken whole or not at all. It is not taken if any of its settings is `given`, or if it names an
    agent from outside the package, since a checkpoint must not be able to start a program.
    """
    names = REWARDS if {*SEATING} & {*given} else REWARDS + SEATING
    settings = {name: objective[name] for name in names if name in objective}
    seating = Config(**settings)
    if {*seating.opponent, *seating.strangers} - {*RULE_BOTS, *SHIPPED_NAMES}:
        cure = "to seat them again, name them with --opponent or --strangers, and give their shares"
        warnings.warn(f"init trained beside agents from outside the package, which are left out; {cure}", stacklevel=1)
        settings = {name: settings[name] for name in REWARDS if name in settings}
    return settings | inherited_rules(init) | {"eval_opponent": START}
