"""Every setting of a run, declared by the component that reads it.

Flags, TOML files, `--help` and refusals all follow from these declarations. Nothing here imports torch, so that
`--help` and a typo are answered at once.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..agents.naming import parse_name

UNLIMITED = 2**62


class Need(NamedTuple):
    """What must hold for a setting to have any effect."""

    holds: Callable[[Any], object]  # is given the config
    causes: tuple[str, ...]  # the settings that decide it
    otherwise: str  # the reason and the cure


def setting(default: Any, meaning: str, low: float = 0, high: float = UNLIMITED, *needs: Need) -> Any:
    """A field of a component. A number must lie from `low` to `high`."""
    about = {"default": default, "help": meaning, "range": (low, high), "needs": needs}
    return field(default_factory=lambda: copy(default), metadata=about)


def needing(default: Any, meaning: str, *needs: Need) -> Any:
    return setting(default, meaning, 0, UNLIMITED, *needs)


def names_records(name: str) -> bool:
    """Whether a name stands for a file of recorded deals, and not for an agent."""
    suffixes = (".jsonl", ".ndjson", ".json")
    return parse_name(name).kind == "checkpoint" and name.lower().removesuffix(".gz").endswith(suffixes)


@dataclass(frozen=True)
class RunSettings:
    """The run"""

    rules: tuple[Any, ...] = setting(
        ("app", "common"), "presets, rules files or `random`, shared evenly among the deals"
    )
    seed: int = setting(0, "decides the first weights, the deals and every choice")
    minutes: float = setting(60.0, "how long to train; 0 for no limit", 0, 1e6)
    steps: int = setting(0, "how many decisions to play; 0 to go by `minutes`")
    init: str = setting("", "start from this checkpoint, run folder or `best`")
    checkpoint_seconds: float = setting(60.0, "time between saves of the state that `--resume` reads", 0, 1e6)
    export: bool = setting(True, "export the best policy at the end")
    processes: int = setting(0, "how many processes play and learn; 0 for one on each core", 0, 1024)
    threads: int = setting(0, "CPU threads in each process; 0 means one, or all cores with a GPU", 0, 1024)
    device: str = setting("cpu", "cpu, cuda, cuda:N or mps")


IMITATING = Need(
    lambda config: config.imitation_steps,
    ("init", "imitation_steps"),
    "no steps are left to imitate in; give --imitation-steps 300000, say",
)
RECORDS = Need(
    lambda config: names_records(config.imitate),
    ("imitate",),
    "it picks among recorded players; add --imitate deals.jsonl",
)


@dataclass(frozen=True)
class ImitationSettings:
    """Imitation, before self-play"""

    imitate: str = needing("heuristic", "whom to imitate: an agent, a .jsonl record, or the word `opponent`", IMITATING)
    imitate_player: str = needing("", "in a record, imitate only the seats with this name", IMITATING, RECORDS)
    imitation_steps: int = setting(500_000, "how many decisions to imitate for; 0 by default in a warm start")


@dataclass(frozen=True)
class NetworkSettings:
    """The network and its critic"""

    network: str = setting("recall", "recall, suits, playout, or py:FILE:CLASS for your own")
    network_args: dict[str, Any] = setting({}, "keyword arguments for that class, as in width=96")
    width: int = setting(128, "units in the trunk", 4, 2048)
    depth: int = setting(1, "residual layers in the trunk", 0, 16)
    suit_width: int = setting(48, "units that describe one suit", 4, 1024)
    card_width: int = setting(64, "units in the scorer of one action", 4, 1024)
    observation: int = setting(1, "the observation that `recall` and the critic read: 1 or 2", 1, 2)
    revive_every: int = setting(0, "restart the network's dead units after this many decisions; 0 for never")
    critic: str = setting("outcome", "outcome, or py:FILE:CLASS for your own")
    critic_args: dict[str, Any] = setting(
        {}, "keyword arguments for the critic; the built-in one takes the sizes above"
    )
    critic_sees_all: bool = setting(True, "show the built-in critic all four hands")


TABLE_SHARES = ("opponent_share", "partner_share", "past_share", "stranger_share")


def _seated(*shares: str) -> Need:
    flags = " or ".join(f"--{share.replace('_', '-')}" for share in shares)
    cure = f"no table seats those players, or their share comes to less than one table; add {flags}, as in 0.25"
    return Need(lambda config: any(map(config.tables_by_share().get, shares)), (*shares, "tables"), cure)


def _table_share(name: str, meaning: str) -> Any:
    cure = "it comes to less than one table; raise it or --tables"
    fills = Need(lambda config: config.tables_by_share()[name] or not getattr(config, name), ("tables",), cure)
    return setting(0.0, meaning, 0, 1, fills)


OPPOSED, POOLED = _seated("opponent_share", "partner_share"), _seated("past_share", "stranger_share")
LEAGUE = Need(lambda config: config.opponent[1:], ("opponent",), "there is one opponent; name several with --opponent")


@dataclass(frozen=True)
class SeatingSettings:
    """Who sits at the tables"""

    tables: int = setting(512, "deals played side by side, in each process", 2, 65536)
    opponent: tuple[str, ...] = needing(("heuristic",), "fixed agents, of which one is drawn for each deal", OPPOSED)
    opponent_weights: tuple[float, ...] = needing((), "how often each is drawn; equally by default", OPPOSED, LEAGUE)
    opponent_share: float = _table_share("opponent_share", "share of tables where an opponent is the other team")
    partner_share: float = _table_share("partner_share", "share of tables where an opponent is one seat of each team")
    past_share: float = _table_share("past_share", "share of tables where an earlier policy is the other team")
    stranger_share: float = _table_share(
        "stranger_share", "share of tables where each team has an earlier policy or a stranger"
    )
    strangers: tuple[str, ...] = needing(
        (), "further agents to draw at the tables of `stranger_share`", _seated("stranger_share")
    )
    pool_size: int = setting(8, "how many earlier policies are kept", 1, 100, POOLED)
    pool_every: int = setting(2_000_000, "keep a copy of the policy after this many decisions", 1, UNLIMITED, POOLED)

    def tables_by_share(self) -> dict[str, int]:
        """How many tables each of `TABLE_SHARES` comes to."""
        ends = np.round(np.cumsum([getattr(self, share) for share in TABLE_SHARES]) * self.tables).astype(int)
        return dict(zip(TABLE_SHARES, np.diff(ends, prepend=0).tolist(), strict=True))


@dataclass(frozen=True)
class RewardSettings:
    """The reward"""

    win_bonus: float = setting(0.5, "added to the winners' score and taken from the losers', in training", 0, 100)
    point_bonus: float = setting(0.0, "reward for each 40 points, which still counts once the score is settled", 0, 100)
    match_share: float = setting(
        0.0, "share of tables that play matches, rewarded for the chance of winning those", 0, 1
    )
    point_shaping: float = setting(1.0, "early reward for 40 points, taken back at the end; PPO has none", 0, 100)


FALLING = Need(
    lambda config: config.final_learning_rate <= config.learning_rate,
    ("learning_rate",),
    "the rate never rises; raise --learning-rate",
)


@dataclass(frozen=True)
class LearningSettings:
    """Learning, with any algorithm"""

    algorithm: str = setting("ppo", "ppo, lookahead, dmc, belief, distil, or py:FILE:CLASS for your own")
    algorithm_args: dict[str, Any] = setting({}, "keyword arguments for that class, after the policy and the config")
    rollout: int = setting(32, "decisions at each table between updates", 2, 1024)
    minibatch: int = setting(2048, "decisions in one gradient step, in each process", 2, 2**20)
    epochs: int = setting(1, "passes over each rollout", 1, 100)
    drawn_share: float = setting(1.0, "share of a rollout's decisions that are learned from", 0.01, 1)
    optimizer: str = setting("soap", "soap or adam")
    learning_rate: float = setting(2e-3, "at the start; it falls in a line to `final_learning_rate`", 1e-8, 1)
    final_learning_rate: float = setting(1e-4, "at the end, or `learning_rate` if that is lower", 0, 1, FALLING)
    averaging: float = setting(0.9, "decay of the moving average of weights that is saved", 0, 0.9999)


@dataclass(frozen=True)
class PPOSettings:
    """PPO"""

    entropy: float = setting(0.05, "weight of the entropy bonus at the start; it falls in a line", 0, 10)
    final_entropy: float = setting(0.01, "that weight at the end", 0, 10)
    clip: float = setting(0.2, "the clipping range", 1e-3, 10)
    gae_lambda: float = setting(0.8, "lambda of the advantage estimate, for each whole move", 0, 1)
    critic_lambda: float = setting(0.9, "lambda of the critic's own targets", 0, 1)
    critic_draws: int = setting(2, "the critic learns from so many times as many decisions as the policy", 1, 16)
    belief_weight: float = setting(1.0, "weight of the belief head's loss, in `distil` too", 0, 100)
    outcome_weight: float = setting(0.25, "weight of the outcome head's loss, in `distil` too", 0, 100)
    manners_weight: float = setting(0.0, "cost of a card that looks foolish, such as points for a lost trick", 0, 100)


@dataclass(frozen=True)
class DMCSettings:
    """Deep Monte Carlo"""

    exploration: float = setting(0.03, "the share of actions that are random", 0, 1)


SEARCHING = Need(
    lambda config: config.algorithm != "distil" or "expert" in (parse_name(config.teacher).style or "").lower(),
    ("teacher", "algorithm"),
    "no teacher searches; add --teacher best@expert:16",
)


@dataclass(frozen=True)
class LookaheadSettings:
    """The lookahead"""

    searches: int = setting(4096, "positions in which several actions are tried, in each update", 0, 2**20, SEARCHING)
    search_cards: int = setting(14, "only plays from a hand of so many cards, or fewer, are searched", 1, 25, SEARCHING)
    search_tricks: int = setting(1, "tricks that are played to their end before the critic is asked", 1, 25, SEARCHING)
    search_trust: float = setting(150.0, "logits that one unit of worth adds to an action's target", 1, 1e5, SEARCHING)
    search_temperature: float = setting(8.0, "raise it to try unlikely actions more often", 0.1, 1e3, SEARCHING)
    search_weight: float = setting(1.0, "weight of the lookahead's loss", 0, 1e4, SEARCHING)


@dataclass(frozen=True)
class DistilSettings:
    """Distilling"""

    teacher: str = setting("", "the policy to learn from; end its name in @expert to add a lookahead")
    search_folder: str = needing("", "a folder of searches to learn from and add to, perhaps shared by runs", SEARCHING)


@dataclass(frozen=True)
class MeasuringSettings:
    """Measuring"""

    eval_opponent: str = setting(
        "heuristic", "the agent to measure against, or the word `opponent`, `teacher` or `start`"
    )
    eval_every: int = setting(2_000_000, "decisions between measurements", 1)
    eval_deals: int = setting(2000, "deals in one measurement; the final one has twice as many", 4, 10**7)
