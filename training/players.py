"""The agents that a run's settings name: whom the policy imitates, plays with, and is measured against."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np

from ..agents.base import MoveAgent
from ..agents.checkpoints.playing import checkpoint_agent
from ..agents.loading import agent_of, seated
from ..agents.naming import RULE_BOTS
from ..errors import InputError
from .demonstrators import AgentDemonstrator, Demonstrator, RecordDemonstrator
from .own.checksums import code_version
from .runs.plan import Plan
from .settings import names_records
from .warm_start import START


class Players:
    """The stack closes the agents. `versions` has the checksum of each, by setting, for `compare`."""

    def __init__(self, plan: Plan, imitates: bool, rng: np.random.Generator, stack: ExitStack) -> None:
        config, self.versions = plan.config, {"init": plan.init.checksum if plan.init else ""}

        def loaded(setting: str, agents: list[Any], load: Callable[..., MoveAgent] = seated) -> list[MoveAgent]:
            found = [load(each, stack) for each in agents]
            # A rule bot is the same in every run of a release.
            pairs = [pair for pair in zip(found, agents, strict=True) if pair[1] not in RULE_BOTS]
            self.versions[setting] = " ".join(agent.version or code_version(given) for agent, given in pairs)
            return found

        self.demonstrator: Demonstrator | None = None
        if imitates and names_records(config.imitate):
            self.demonstrator = RecordDemonstrator(config, rng)
            self.versions["imitate"] = self.demonstrator.version
        elif imitates:
            self.demonstrator = AgentDemonstrator(loaded("imitate", [plan.given("imitate")])[0], config.tables)
        self.opponents = loaded(
            "opponent", plan.given("opponent") if config.opponent_share or config.partner_share else []
        )
        self.strangers = loaded("strangers", [*config.strangers] if config.stranger_share else [])
        loaded("teacher", [config.teacher] if config.teacher else [])
        self.start = checkpoint_agent(START, plan.start) if plan.start else None
        if config.eval_opponent == START and not self.start:
            raise InputError(f'eval_opponent is "{START}", but the run starts from no policy; add --init')
        rival = self.start if config.eval_opponent == START else plan.given("eval_opponent")
        (self.rival,) = loaded("eval_opponent", [rival], agent_of)  # a duel seats it
