"""Weaker players from the one policy, on a dial from 0 to 100. `Skill.java` in the export has the same definition.

Only the first card of a play is ever affected. The policy finishes the play, and bids and buries, as well as it can.
"""

import re

import numpy as np

from ..env.sights import has_choice, take
from ..env.terms import PLAY
from ..errors import InputError, quoted
from .base import random_actions
from .manners import decent_actions, obvious_cards
from .policy import PolicyAgent

LEVELS = {"easy": 12, "normal": 62, "hard": 100}
FORGETFUL = 60  # at this skill, a player remembers nothing, but always has a plan
PLAYER_MEMORY = (  # the fields of a table that tell who did what
    "known",
    "void",
    "no_pairs",
    "leads",
    "discards",
    "last_led",
    "last_discarded",
    "last_step",
    "led_by",
    "led_steps",
    "passed_over",
    "card_log",
    "failed_throws",
)


def skill_of(style: str) -> int | None:
    """The skill named by a key of `LEVELS` or by `skill:N`, in any letter case. It is None for any other text."""
    style = style.strip().lower()
    if dial := re.fullmatch(r"skill\s*[:：]\s*(100|\d?\d)", style):
        return int(dial[1])
    if style.startswith("skill"):
        raise InputError(f"{quoted(style)} is not a skill; write a whole number from 0 to 100, as in best@skill:35")
    return LEVELS.get(style)


def forgetting(sights: np.ndarray) -> np.ndarray:
    """Copies of the sights that know nothing of earlier tricks. The allowed actions stay the same."""
    sights = take(sights, np.arange(len(sights)))
    table = sights["table"]
    table["played"], table["forgotten"] = table["trick"], 0
    for memory in PLAYER_MEMORY:
        table[memory] = 0
    return sights


class SkillAgent(PolicyAgent):
    """Another agent's policy, played at a skill from 0 to 100."""

    def __init__(self, agent: PolicyAgent, skill: int) -> None:
        super().__init__(agent.name, agent.version, agent.network, agent.trained_rules)
        # `forgetful` is the chance that a play begins with no memory, and `aimless` that it has no plan either.
        self.forgetful, self.aimless = min(1, (100 - skill) / (100 - FORGETFUL)), 1 - skill / FORGETFUL

    @property
    def is_weakened(self) -> bool:
        return self.forgetful > 0

    def actions(self, sights: np.ndarray) -> np.ndarray:
        begins = (sights["table"]["phase"] == PLAY) & (sights["picked"][:, 0] == 0) & has_choice(sights)
        draws, actions = np.where(begins, self.rng.random(len(sights)), 1), np.zeros(len(sights), np.int64)
        if len(rows := np.flatnonzero(draws >= self.forgetful)):
            actions[rows] = super().actions(take(sights, rows))
        if len(rows := np.flatnonzero((draws < self.forgetful) & (draws >= self.aimless))):
            vague = forgetting(take(sights, rows))
            scores = np.nan_to_num(self.scores(vague))  # so that even a card that is ruled out beats an indecent one
            actions[rows] = np.where(decent_actions(vague), scores, -np.inf).argmax(axis=1)
        if len(rows := np.flatnonzero(draws < self.aimless)):
            actions[rows] = random_actions(obvious_cards(forgetting(take(sights, rows))), self.rng)
        return actions
