"""Golden vectors: views with what a port must make of them. The Android guide describes the format."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..agents.networks.checks import TOLERANCE, logit_scale
from ..agents.policy import PolicyAgent
from ..env.names import Slots
from ..env.sights import finished_moves, has_choice, take
from ..env.terms import PLAY
from ..env.views.writer import view_of
from .weights import asset_checksum

FORMAT_VERSION = 1
VECTORS = 200


def golden_vectors(agent: PolicyAgent, sights: np.ndarray, asset: bytes, count: int = VECTORS) -> bytes:
    """The file, from up to `count` of the sights: of every kind, and none whose move hangs on a tie."""
    candidates = take(sights, _varied(sights)[: 4 * count])
    chosen = take(candidates, np.flatnonzero(~_has_tie(agent, candidates))[:count])
    header = {
        "format": FORMAT_VERSION,
        "observation": agent.network.encoding.name,
        "weights": asset_checksum(asset),
        "vectors": len(chosen),
    }
    return b"".join(json_line(line) for line in (header, *vectors(agent, chosen)))


def vectors(agent: PolicyAgent, sights: np.ndarray) -> Iterator[dict[str, Any]]:
    observations, masks = agent.network.encoding.observe(sights)
    heads = dict(zip(agent.network.heads, agent.network.run(agent.network.heads, observations, masks), strict=True))
    logits, moves = heads.pop("logits"), agent.moves(sights)
    for row, sight in enumerate(sights):
        slots = Slots(sight["table"])
        yield {
            "view": view_of(sight),
            "picked": slots.names(sight["picked"]),
            "observation": observations[row].tobytes().hex(),
            "mask": masks[row].tobytes().hex(),
            "logits": [float(f"{logit:.7g}") for logit in logits[row][masks[row] == 1]],
            "action": int(logits[row].argmax()),
            "move": slots.names(moves[row]),
            **{name: chances[row].T.astype(float).round(4).tolist() for name, chances in heads.items()},
        }


def json_line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _varied(sights: np.ndarray) -> np.ndarray:
    """All rows, in an order that takes one of each kind of position before it takes a second."""
    table = sights["table"]
    following = (table["phase"] == PLAY) & (table["plays"] % 4 > 0)
    traits = [
        table["phase"],
        sights["picked"][:, 0] > 0,
        table["throws"],
        table["flipped"] >= 0,
        following * np.minimum(table["lead_longest"], 4),
        following * (table["lead_size"] > table["lead_longest"]),
        has_choice(sights),
    ]
    order = np.random.default_rng(0).permutation(len(sights))
    kinds = np.unique(np.stack(traits, axis=1)[order], axis=0, return_inverse=True)[1].ravel()
    turns = np.empty(len(order), np.int64)
    for kind in np.unique(kinds):
        turns[kinds == kind] = np.arange((kinds == kind).sum())
    return order[np.argsort(turns, kind="stable")]


def _has_tie(agent: PolicyAgent, sights: np.ndarray) -> np.ndarray:
    """Whether rounding could change any action on the way to each move."""
    tied = np.zeros(len(sights), np.bool_)

    def act(sights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        scores = agent.scores(sights)
        second, best = np.sort(scores, axis=1)[:, -2:].T
        tied[rows] |= best - second <= 2 * TOLERANCE * logit_scale(scores)[:, 0]
        return scores.argmax(axis=1)

    finished_moves(sights, act)
    return tied
