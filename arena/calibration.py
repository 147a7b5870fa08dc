"""How far a policy's belief and its chance of winning can be trusted, at every decision of its own self-play."""

from typing import Any

import numpy as np

from ..agents.evaluators.base import SCORES
from ..agents.policy import PolicyAgent
from ..env.deals import Deals
from ..env.observation import state_encoding
from ..env.rules import Rules
from ..env.sights import take
from .duplicate import decks, spans
from .intervals import student

TRUTH = state_encoding(["cards", "hands"])
BATCH, TENTHS = 2000, 10


def calibration(agent: PolicyAgent, rules: Rules, count: int, seed: int) -> dict[str, Any]:
    """The figures of `shuangsheng calibration` under one set of rules. A head that the policy lacks is left out."""
    network, nats = agent.network, np.zeros(3)
    predictors = {"outcome": network} if "outcome" in network.heads else {}
    predictors |= {"critic": network.critic} if network.critic else {}
    # By deal, tenth and seat: the sum of the predicted chances, and their number.
    tallies, won = {name: np.zeros((count, TENTHS, 4, 2)) for name in predictors}, np.zeros((count, 1, 4))
    for span in spans(count, BATCH):
        deals = Deals([rules], decks(seed, span))
        for rows in deals.until_over():
            records = take(deals.records, rows)
            seen = network.encoding.observe(records["now"])
            if "belief" in network.heads:
                nats += _surprise(network("belief", *seen), records)
            for name, model in predictors.items():
                chances = model("outcome", *(seen if model is network else [model.encoding.states(records)]))
                chance = chances @ (SCORES > 0)
                tenth = (TENTHS * chance).astype(int).clip(0, TENTHS - 1)
                tallies[name][span.start + rows, tenth, records["now"]["seat"]] += np.c_[chance, np.ones(len(rows))]
            deals.act(rows, agent.actions(records["now"]))
        won[span, 0] = deals.scores(np.arange(len(span))) > 0
    figures: dict[str, Any] = {"rules": rules.to_dict()}
    if nats[2]:
        figures["belief"] = {"nats": nats[0] / nats[2], "nats_by_sizes": nats[1] / nats[2]}
    for name, tally in tallies.items():
        errors, counts = (tally[..., 0] - won * tally[..., 1]).sum(axis=2).T, tally[..., 1].sum(axis=2).T
        figures[name] = [
            {"from": tenth / TENTHS, **student(errors[tenth], counts[tenth], 0)._asdict()}
            for tenth in np.flatnonzero(counts.any(axis=1)).tolist()
        ]
    return figures


def _surprise(belief: np.ndarray, records: np.ndarray) -> list[float]:
    """The belief's loss over all unseen cards, that of a guess by the hands' sizes alone, and the cards' number."""
    truth = TRUTH.parts(TRUTH.states(records))
    hands = truth["hands"][:, 1:].astype(np.float32)
    copies = np.concatenate([hands, truth["unseen"][:, None] - hands.sum(axis=1, keepdims=True)], axis=1)
    sizes = copies.sum(axis=2, keepdims=True) / copies.sum(axis=(1, 2), keepdims=True).clip(1)
    return [*(-(copies * np.log(guess.clip(1e-9))).sum() for guess in (belief, sizes)), copies.sum()]
