"""Settings that would do nothing in a run. To ask for one is an error, since the result would pass for its effect."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..agents.naming import parse_name
from ..agents.networks.named import name_of
from ..errors import InputError
from .algorithms.base import Algorithm
from .algorithms.distil import Distil
from .collector import tables_by_share
from .config import SHAPE_FIELDS, SHARES, Config
from .own.fingerprints import Fingerprint, is_users
from .teachers import names_records

FOR_ALGORITHMS = (
    *("drawn_share", "critic_draws", "critic_lambda", "belief_weight", "outcome_weight", "manners_weight"),
    *("entropy", "final_entropy", "clip", "gae_lambda", "exploration", "win_bonus", "point_bonus", "point_shaping"),
)


class Idle(NamedTuple):
    settings: Collection[str]
    causes: Collection[str]  # the settings that make them so
    why: str


def idle_settings(config: Config, algorithm: Algorithm, steps_done: int = 0) -> Iterator[Idle]:
    if config.imitation_steps <= steps_done:
        cure = f"give --imitation-steps {steps_done + 300_000}, say"
        spent = ["imitate", "imitate_player", *["imitation_steps"] * (config.imitation_steps > 0)]
        yield Idle(spent, ("init", "imitation_steps"), f"no steps are left to imitate in; {cure}")
    if not names_records(config.imitate):
        yield Idle(["imitate_player"], ["imitate"], "it picks among recorded players; add --imitate deals.jsonl")
    if config.final_learning_rate > config.learning_rate:
        yield Idle(["final_learning_rate"], ["learning_rate"], "the rate never rises; raise --learning-rate")
    if "expert" not in (parse_name(config.teacher).style or "").lower():
        yield Idle(["searches", "search_folder"], ["teacher"], "no teacher searches; add --teacher best@expert:16")
    if not isinstance(algorithm, Distil):
        yield Idle(["teacher", "searches", "search_folder"], ["algorithm"], "only the algorithm distil has a teacher")
    if len(config.opponent) == 1:
        yield Idle(["opponent_weights"], ["opponent"], "there is one opponent; name several with --opponent")
    yield from _at_no_table(config)
    yield from _unread(algorithm)


def _at_no_table(config: Config) -> Iterator[Idle]:
    tables = tables_by_share(config)
    for share in SHARES:
        if getattr(config, share) and not tables[share]:
            yield Idle([share], ["tables"], "it comes to less than one table; raise it or --tables")
    for settings, shares in (
        (["opponent", "opponent_weights"], ("opponent_share", "partner_share")),
        (["strangers"], ("stranger_share",)),
        (["pool_size", "pool_every"], ("past_share", "stranger_share")),
    ):
        if not any(tables[share] for share in shares):
            flags = " or ".join(f"--{share.replace('_', '-')}" for share in shares)
            yield Idle(settings, (*shares, "tables"), f"no table seats those players; add {flags}, as in 0.25")


def _unread(algorithm: Algorithm) -> Iterator[Idle]:
    """An algorithm reads the settings that its code names."""
    kind, policy = type(algorithm), algorithm.policy
    names = Fingerprint(kind, lambda name: is_users(name) or name == kind.__module__ or ".algorithms." in name).names
    names |= (
        {"win_bonus", "point_bonus", *["point_shaping"] * algorithm.shapes_points}
        if names & {"reward", "returns"}
        else set()
    )
    names -= {f"{head}_weight" for head in ("belief", "outcome") if head not in policy.heads}
    unread = [name for name in FOR_ALGORITHMS if name not in names] + ["rollout"] * algorithm.whole_deals
    unread += ["critic", "critic_args"] * ("critic" not in names)
    yield Idle(unread, ("algorithm", "network", "init"), "the algorithm does not read it; leave it out")
    has_our_critic = "critic" in names and name_of(type(policy.critic.network))
    if not has_our_critic:
        yield Idle(["critic_sees_all"], ("critic", "algorithm", "init"), "it is for our own critic; leave it out")
    if not name_of(type(policy.network)):
        sizes = [name for name in SHAPE_FIELDS if name not in names and (name == "card_width" or not has_our_critic)]
        yield Idle(sizes, ("network", "critic", "algorithm"), "it is a size of our own networks; use --network-args")
    if name_of(type(policy.network)) == "suits" and not has_our_critic:
        yield Idle(["observation"], ("network", "init"), "`suits` reads observation 0; leave it out")
    if not hasattr(policy.network, "summed_inputs"):
        yield Idle(["revive_every"], ("network", "init"), "only `recall` revives its units; leave it out")


def refuse_idle(idle: Iterator[Idle], in_file: Collection[str], flags: Collection[str]) -> None:
    """A flag may leave a file's setting with nothing to do, as `--algorithm dmc` does with `quick`'s entropy."""
    for settings, causes, why in idle:
        for name in settings:
            if name in flags or (name in in_file and not any(cause in flags for cause in causes)):
                raise InputError(f"{name} would do nothing: {why}")
