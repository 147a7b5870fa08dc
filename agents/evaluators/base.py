"""What rollouts, searches and agents ask of a network, whatever runs it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...env.observation import Encoding
from ...env.sights import bit_rows, has_choice, take
from ...env.terms import ACTIONS, SLOTS

MASKED = -1e9  # the logit of an action that a network rules out; finite, so that an empty mask gives no NaN
# The scores that an outcome tells apart, in steps of 40 points under any rules. Each end takes in all beyond it.
SCORES = np.array([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])
PLACES = 4  # where an unseen card may be: with seats 1 to 3, or in the kitty or the undrawn deck
SHOWN_TRUST = 0.99  # the belief that a seat still holds a card that it showed, since a dealer may have buried it
SHAPES = {"logits": (ACTIONS,), "belief": (PLACES, SLOTS), "outcome": SCORES.shape, "value": (1,)}  # by head


class Evaluator:
    """Runs a network on a batch. A policy's inputs are observations and masks, and a critic's are states.

    | head | `float32[n, ...]` |
    | --- | --- |
    | `logits` | `MASKED` where an action is ruled out |
    | `belief` | the chance of each place for one unseen copy of a card |
    | `outcome` | the chance of each of `SCORES`, for the seat to act |
    | `value` | a critic's guess at the reward to come that its outcome does not account for |
    """

    encoding: Encoding
    heads: Sequence[str]  # those that can be relied on
    critic: Evaluator | None = None
    playout: Evaluator | None = None  # a small copy of the policy, for a search to play on with
    checksum = ""  # of a playout policy's weights

    def run(self, heads: Sequence[str], *inputs: np.ndarray) -> list[np.ndarray]:
        """Run the network once.

        Args:
            heads: The names of the heads that are wanted.
            *inputs: A policy's observations and masks, or a critic's states, with a row for each position.

        Returns:
            An array for each head, in the same order.
        """
        raise NotImplementedError

    def __call__(self, head: str, *inputs: np.ndarray) -> np.ndarray:
        """Returns the array of one head. The arguments are as for `run`."""
        return self.run([head], *inputs)[0]

    @property
    def can_search(self) -> bool:
        """Whether the network can predict a deal's outcome, by a critic or by its own head."""
        return self.critic is not None or "outcome" in self.heads

    def predicted_outcome(self, deals: np.ndarray) -> np.ndarray:
        """Predict the outcome for the seat to act. With no critic, the policy predicts it from that seat's sight.

        Args:
            deals: An array of `DEAL`. In a search, the hidden cards are guessed ones.

        Returns:
            The chance of each of `SCORES`, `float32[n, 10]`.
        """
        if self.critic is not None:
            return np.nan_to_num(self.critic("outcome", self.critic.encoding.states(deals)))
        return np.nan_to_num(self("outcome", *self.encoding.observe(deals["now"])))


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def considered(logits: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """The allowed actions that a network has not ruled out, or all of them if it left none.

    The built-in network rules out rash throws.
    """
    kept = (masks != 0) & (logits != MASKED)
    return np.where(kept.any(axis=1, keepdims=True), kept, masks != 0)


def action_scores(network: Evaluator, sights: np.ndarray) -> np.ndarray:
    """The logits, `float64[n, 55]`, with -inf where an action is not `considered`. A forced action costs no run."""
    scores = np.where(bit_rows(sights["allowed"]), 0.0, -np.inf)
    if len(open_rows := np.flatnonzero(has_choice(sights))):
        inputs = network.encoding.observe(take(sights, open_rows))
        logits = np.nan_to_num(network("logits", *inputs))
        scores[open_rows] += np.where(considered(logits, inputs[1]), logits, -np.inf)
    return scores
