"""The `recall` network and our critic without torch, and several times faster. `networks/` explains them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...env.engine.jit import kernel
from ...env.terms import ACTIONS, SLOTS, SUITS, TRUMPS
from . import recall_inputs as inputs
from .base import MASKED, PLACES, SCORES, Evaluator, in_chunks
from .belief import belief_from
from .products import product
from .recall_inputs import POOLS, RUN, TOP, Inputs, critic_inputs, policy_inputs

CHUNK = 192  # positions at a time, so that their layers stay in the processor's cache
Weights = Mapping[str, np.ndarray]


class _Layer:
    def __init__(self, weights: Weights, name: str, relu: bool = False, scales: np.ndarray | float = 1.0) -> None:
        self.weight = np.ascontiguousarray((weights[f"{name}.weight"] * scales).T)
        self.bias, self.relu = weights[f"{name}.bias"].copy(), relu

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return product(values, self.weight, self.bias, self.relu)


def _residuals(weights: Weights, name: str) -> list[_Layer]:
    return [_Layer(weights, f"{name}.{n}", True) for n in range(sum(key.startswith(name) for key in weights) // 2)]


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


class _Encoder:
    def __init__(self, weights: Weights, reads: Inputs) -> None:
        self.reads, self.suit = reads, _Layer(weights, "encoder.suit", True, reads.suit.scales)
        scales = np.concatenate([reads.table.scales, np.ones(POOLS * len(self.suit.bias), np.float32)])
        self.entry = _Layer(weights, "encoder.entry", True, scales)
        self.suit_layers, self.layers = (_residuals(weights, f"encoder.{part}") for part in ("suit_layers", "layers"))

    def __call__(self, given: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        table, suits = _columns(given, self.reads.table.starts, 1), _columns(given, self.reads.suit.starts, SUITS)
        encoded = self.suit(suits)
        for layer in self.suit_layers:
            encoded += layer(encoded)
        _pool(
            table,
            suits,
            encoded,
            pooled := np.zeros((len(table), table.shape[1] + POOLS * encoded.shape[1]), np.float32),
        )
        trunk = self.entry(pooled)
        for layer in self.layers:
            trunk += layer(trunk)
        return trunk, encoded


class _Guesser:
    def __init__(self, weights: Weights, reads: Inputs, width: int, suit_width: int) -> None:
        def layer(name: str, relu: bool = False, scales: np.ndarray | float = 1.0) -> _Layer:
            return _Layer(weights, f"guesser.{name}", relu, scales)

        self.reads = reads
        self.suit = layer("suit", True, np.r_[reads.suit.scales, np.ones(suit_width, np.float32)])
        self.table = layer("table", False, np.r_[reads.table.scales, np.ones(width, np.float32)])
        self.mixed, self.deeper = layer("mixed", True), layer("deeper", True)
        self.context, self.card, self.places = layer("context"), layer("card"), layer("places")
        self.slots = layer("slot")(np.eye(SLOTS, dtype=np.float32))

    def __call__(
        self, observations: np.ndarray, trunk: np.ndarray, suits: np.ndarray, suit_of: np.ndarray, first: np.ndarray
    ) -> np.ndarray:
        """What to add to the `first` logits, `[n * 54, 4]`. `suit_of` has each slot's row among the suits."""
        table = self.table(np.hstack([_columns(observations, self.reads.table.starts, 1), trunk]))
        mixed = self.suit(np.hstack([_columns(observations, self.reads.suit.starts, SUITS), suits])) + table.repeat(
            SUITS, 0
        )
        points = inputs.SLOT_POINTS.take(observations[:, inputs.LEVEL], axis=0, mode="clip").reshape(-1, 1)
        hidden = self.card(np.hstack([_columns(observations, inputs.CARD_ROWS, SLOTS), softmax(first), points]))
        hidden += self.context(self.mixed(mixed))[suit_of] + np.tile(self.slots, (len(observations), 1))
        return self.places(self.deeper(np.maximum(hidden, 0)))


class CompiledRecall(Evaluator):
    heads = ("logits", "belief", "outcome")

    def __init__(self, weights: Weights, observation: int = 1, **_: Any) -> None:
        self.reads = reads = policy_inputs(observation)
        self.encoding, self.encoder = reads.encoding, _Encoder(weights, reads)
        self.from_trunk, self.from_suit, self.context, self.query, self.belief, self.outcome, self.clues = (
            _Layer(weights, name)
            for name in ("from_trunk", "from_suit", "context", "query", "belief", "outcome", "clues")
        )
        self.from_action = _Layer(weights, "from_action", False, reads.action.scales)
        self.scorer = _Layer(weights, "scorer", True)
        self.guesser = (
            _Guesser(weights, reads, *self.from_trunk.weight.shape) if "guesser.suit.bias" in weights else None
        )
        # The products check their own sizes, and the other kernels do not.
        added = (self.from_trunk, self.from_suit), (self.context, self.from_action), (self.query, self.scorer)
        if any(len(one.bias) != len(other.bias) for one, other in added) or len(self.outcome.bias) != len(SCORES):
            raise ValueError("the layers do not fit each other")

    def run(self, heads: Sequence[str], *arrays: np.ndarray) -> list[np.ndarray]:
        return in_chunks(CHUNK, partial(self._run, heads), *map(np.ascontiguousarray, arrays))

    def _run(self, heads: Sequence[str], observations: np.ndarray, masks: np.ndarray) -> list[np.ndarray]:
        trunk, suits = self._read(observations)
        answers = {
            "logits": lambda: self._logits(observations, masks, trunk, suits),
            "belief": lambda: self._belief(observations, trunk, suits),
            "outcome": lambda: softmax(self.outcome(trunk)),
        }
        return [answers[head]() for head in heads]

    def _belief(self, observations: np.ndarray, trunk: np.ndarray, read: np.ndarray) -> np.ndarray:
        count, slots = len(observations), np.arange(SLOTS)
        shares = observations[:, inputs.SHARE].reshape(count, PLACES, SUITS).transpose(0, 2, 1)
        learned = self.belief(read).reshape(count, SUITS, PLACES, RUN + TOP)
        learned += np.log(shares + np.float32(inputs.LEAST_SHARE))[..., None]
        # The fourth run of twelve is a side suit in no-trump, and otherwise the low trumps.
        suits = np.where(observations[:, inputs.IS_SIDE][:, slots // RUN], slots // RUN, TRUMPS)
        by_slot = learned[np.arange(count)[:, None], suits, :, slots % RUN + RUN * (slots >= SLOTS - TOP)]
        by_slot += self.clues(_columns(observations, inputs.CLUE_ROWS, SLOTS)).reshape(by_slot.shape)
        if self.guesser:
            suit_of = (suits + SUITS * np.arange(count)[:, None]).ravel()
            by_slot += self.guesser(observations, trunk, read, suit_of, by_slot.reshape(-1, PLACES)).reshape(
                by_slot.shape
            )
        return belief_from(softmax(by_slot.transpose(0, 2, 1)), observations.astype(np.float32), self.encoding, np)

    def _read(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        trunk, encoded = self.encoder(observations)
        suits = self.from_suit(encoded)
        _add_and_relu(suits, self.from_trunk(trunk), np.arange(len(suits)) // SUITS)
        return trunk, suits

    def _logits(self, observations: np.ndarray, masks: np.ndarray, trunk: np.ndarray, suits: np.ndarray) -> np.ndarray:
        places, starts = np.flatnonzero(masks > observations[:, inputs.RASH]), self.reads.action.starts
        contexts, actions = np.empty_like(places), np.empty((len(places), len(starts)), np.float32)
        _fill_actions(observations, places, starts, contexts, actions)
        hidden = self.from_action(actions)
        _add_and_relu(hidden, self.context(suits), contexts)
        _scatter(self.scorer(hidden), self.query(trunk), places, logits := np.full(masks.size, MASKED, np.float32))
        return logits.reshape(masks.shape)


class CompiledCritic(Evaluator):
    heads = ("outcome", "value")

    def __init__(self, weights: Weights, sees_all: int, observation: int = 1, **_: Any) -> None:
        self.encoder = _Encoder(weights, critic_inputs(observation, bool(sees_all)))
        self.encoding = self.encoder.reads.encoding
        self.outcome, self.value = _Layer(weights, "outcome"), _Layer(weights, "value")

    def run(self, heads: Sequence[str], *arrays: np.ndarray) -> list[np.ndarray]:
        return in_chunks(CHUNK, partial(self._run, heads), *arrays)

    def _run(self, heads: Sequence[str], states: np.ndarray) -> list[np.ndarray]:
        trunk = self.encoder(states)[0]
        return [self.value(trunk) if head == "value" else softmax(self.outcome(trunk)) for head in heads]


ACTION_SUIT = inputs.ACTION_SUIT.start


def _columns(observations: np.ndarray, starts: np.ndarray, width: int) -> np.ndarray:
    """`float32[n * width, rows]`: the first `width` columns of the rows that start at these places."""
    values = np.empty((len(observations) * width, len(starts)), np.float32)
    _fill_columns(observations, starts, width, values)
    return values


@kernel
def _fill_columns(observations: np.ndarray, starts: np.ndarray, width: int, values: np.ndarray) -> None:
    for index in range(len(observations)):
        for column in range(width):
            for row in range(len(starts)):
                values[index * width + column, row] = observations[index, np.uint64(starts[row] + column)]


@kernel
def _fill_actions(
    observations: np.ndarray, places: np.ndarray, starts: np.ndarray, suits: np.ndarray, values: np.ndarray
) -> None:
    """For each of these places among the logits: its action's row among the suits, and its inputs."""
    for found in range(len(places)):
        index, action = places[found] // ACTIONS, places[found] % ACTIONS
        suits[found] = index * SUITS + min(SUITS - 1, observations[index, ACTION_SUIT + action])
        for row in range(len(starts)):
            values[found, row] = observations[index, np.uint64(starts[row] + action)]


@kernel
def _pool(table: np.ndarray, suits: np.ndarray, encoded: np.ndarray, joined: np.ndarray) -> None:
    width = encoded.shape[1]
    for index in range(len(table)):
        for column in range(table.shape[1]):
            joined[index, column] = table[index, column]
        for pool in range(POOLS):
            start = np.uint64(table.shape[1] + pool * width)
            for suit in range(index * SUITS, (index + 1) * SUITS):
                weight = suits[suit, pool]
                if weight:
                    for unit in range(width):
                        joined[index, start + np.uint64(unit)] += weight * encoded[np.uint64(suit), unit]


@kernel
def _add_and_relu(values: np.ndarray, addends: np.ndarray, rows: np.ndarray) -> None:
    for index in range(len(values)):
        row = np.uint64(rows[index])
        for unit in range(values.shape[1]):
            total = values[index, unit] + addends[row, unit]
            values[index, unit] = np.float32(0) if total < 0 else total


@kernel
def _scatter(hidden: np.ndarray, queries: np.ndarray, places: np.ndarray, logits: np.ndarray) -> None:
    for index in range(len(places)):
        row, total = np.uint64(places[index] // ACTIONS), np.float32(0)
        for unit in range(hidden.shape[1]):
            total += hidden[index, unit] * queries[row, unit]
        logits[places[index]] = total
