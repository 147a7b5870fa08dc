"""The `recall` model: a policy, a belief and an outcome from one seat's sight, and a critic that sees all hands.

An encoder reads each suit, and a trunk reads the table and the pooled suits. Each suit is then read again in the
trunk's light, and from that come the beliefs and the scores of its actions. All suits share their weights, so what
is learned in one holds in all. `recall_compiled.py` and `RecallNetwork.java` compute the same.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...env.terms import ACTIONS, SLOTS, SUITS, TRUMPS
from ..evaluators import recall_inputs as inputs
from ..evaluators.base import MASKED, SCORES
from ..evaluators.belief import belief_from
from ..evaluators.compiled import CompiledRecall
from ..evaluators.recall_inputs import ENCODING, PLACES, POOLS, RUN, TOP
from .guesser import Guesser
from .layers import Layer
from .model import Model
from .suits import MAX_DEPTH, Shape

layout = ENCODING.layout


def _suit_bytes(observation: Tensor) -> Tensor:
    suits = torch.cat([observation[:, layout.group_slice(group)] for group in ("suits", "more_suits")], dim=1)
    return suits.unflatten(1, (-1, SUITS)).transpose(1, 2).contiguous()


class Encoder(nn.Module):
    def __init__(self, table_scales: np.ndarray, suit_scales: np.ndarray, shape: Shape) -> None:
        super().__init__()
        self.suit = Layer(suit_scales, shape.suit_width, 1.4, relu=True)
        self.suit_layers = nn.ModuleList(
            Layer(shape.suit_width, shape.suit_width, 0.7, relu=True) for _ in range(shape.depth // 2)
        )
        self.entry = Layer(np.r_[table_scales, np.ones(POOLS * shape.suit_width)], shape.width, 1.0, relu=True)
        self.layers = nn.ModuleList(Layer(shape.width, shape.width, 0.7, relu=True) for _ in range(shape.depth))

    def forward(self, table: Tensor, suits: Tensor) -> tuple[Tensor, Tensor]:
        """Bytes `[n, inputs]` and `[n, 5, inputs]` to the trunk's `[n, width]` and the suits' `[5n, suit_width]`."""
        suits = suits.float()
        encoded = self.suit(suits.flatten(0, 1))
        for layer in self.suit_layers:
            encoded = encoded + layer(encoded)
        pooled = suits[:, :, :POOLS].transpose(1, 2) @ encoded.unflatten(0, (-1, SUITS))
        trunk = self.entry(torch.cat([table.float(), pooled.flatten(1)], dim=1))
        for layer in self.layers:
            trunk = trunk + layer(trunk)
        return trunk, encoded


class OutcomeCritic(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.encoder = Encoder(np.r_[inputs.TABLE_SCALES, inputs.CRITIC_DEAL_SCALES], inputs.CRITIC_SUIT_SCALES, shape)
        self.outcome = Layer(shape.width, len(SCORES), 0.1)

    def forward(self, table: Tensor, deal: Tensor, suits: Tensor) -> Tensor:
        """Logits over `SCORES`, from an observation's `TABLE_ROWS` and `hidden.critic_inputs`."""
        return self.outcome(self.encoder(torch.cat([table, deal], dim=1), suits)[0])


class Heads(NamedTuple):
    logits: Tensor  # [n, 55]
    belief: Tensor  # logits [n, 4, 54] over the places of a card that nobody has shown
    outcome: Tensor  # logits over `SCORES`


class RecallNetwork(Model):
    name = CompiledRecall.name
    encoding = ENCODING
    outputs = ("logits", "belief", "outcome")
    summed_inputs: ClassVar = {"context": ("from_suit", "from_trunk"), "scorer": ("from_action", "context")}
    table_rows: Tensor
    heads_trained: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.encoder = Encoder(inputs.TABLE_SCALES, inputs.SUIT_SCALES, shape)
        self.from_trunk = Layer(shape.width, shape.suit_width, 0.7)
        self.from_suit = Layer(shape.suit_width, shape.suit_width, 1.0)
        self.context = Layer(shape.suit_width, shape.card_width, 0.7)
        self.from_action = Layer(inputs.ACTION_SCALES, shape.card_width, 1.4)
        self.scorer = Layer(shape.card_width, shape.card_width // 2, 1.4, relu=True)
        self.query = Layer(shape.width, shape.card_width // 2, 0.01)
        self.belief = Layer(shape.suit_width, PLACES * (RUN + TOP), 0.01)
        self.clues = Layer(len(inputs.CLUE_ROWS), PLACES, 0.01)
        self.outcome = Layer(shape.width, len(SCORES), 0.01)
        self.critic = OutcomeCritic(shape)
        self.guesser: Guesser | None = None  # only the `belief` algorithm makes one
        self.register_buffer("table_rows", torch.tensor(inputs.TABLE_ROWS), persistent=False)
        self.register_buffer("heads_trained", torch.tensor(False))  # not every algorithm trains them

    @classmethod
    def restored(cls, settings: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Self:
        shape = Shape(**settings)
        sizes = (*weights["from_trunk.weight"].shape, weights["context.weight"].shape[0])
        if (shape.suit_width, shape.width, shape.card_width) != sizes or shape.depth > MAX_DEPTH:
            raise ValueError("the sizes do not describe the weights")
        network = cls(shape)
        if any(name.startswith(inputs.GUESSER) for name in weights):
            network.guesser = Guesser(shape)
        network.load_state_dict(weights)
        return network

    def settings(self) -> dict[str, Any]:
        return asdict(self.shape)

    def inherited(self, weights: Mapping[str, Tensor]) -> Mapping[str, Tensor]:
        """A guesser fits one policy's habits, so an algorithm that changes them drops it."""
        if self.guesser is None:
            return {name: value for name, value in weights.items() if not name.startswith(inputs.GUESSER)}
        return {**self.guesser.state_dict(prefix=inputs.GUESSER), **weights}

    def outgrow_heads(self) -> None:
        self.heads_trained.fill_(False)

    def frozen(self) -> CompiledRecall:
        return CompiledRecall({name: value.cpu().numpy() for name, value in self.state_dict().items()})

    def _read(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """The trunk, and each suit in its light, `[n, 5, suit_width]`."""
        trunk, encoded = self.encoder(observation.index_select(1, self.table_rows), _suit_bytes(observation))
        return trunk, (self.from_suit(encoded).unflatten(0, (-1, SUITS)) + self.from_trunk(trunk)[:, None]).relu_()

    def _score(self, actions: Tensor, context: Tensor, query: Tensor) -> Tensor:
        hidden = (self.from_action(actions.float()) + context).relu_()
        return (self.scorer(hidden) * query).sum(dim=-1)

    def _all_logits(self, observation: Tensor, action_mask: Tensor, trunk: Tensor, suits: Tensor) -> Tensor:
        actions = observation[:, layout.group_slice("actions")].unflatten(1, (-1, ACTIONS)).transpose(1, 2).float()
        suit = observation[:, inputs.ACTION_SUIT].long().clamp(max=TRUMPS)
        context = self.context(suits).gather(1, suit[:, :, None].expand(-1, -1, self.shape.card_width))
        logits = self._score(actions, context, self.query(trunk)[:, None])
        return logits.masked_fill(action_mask.float() - observation[:, inputs.RASH].float() < 0.5, MASKED)

    def _allowed_logits(self, observation: Tensor, action_mask: Tensor, trunk: Tensor, suits: Tensor) -> Tensor:
        rows, columns = (action_mask > observation[:, inputs.RASH]).nonzero(as_tuple=True)
        actions = observation[:, layout.group_slice("actions")].unflatten(1, (-1, ACTIONS))[rows, :, columns]
        context = self.context(suits.flatten(0, 1)).index_select(0, rows * SUITS + actions[:, 0])
        scores = self._score(actions, context, self.query(trunk).index_select(0, rows))
        return scores.new_full(action_mask.shape, MASKED).index_put((rows, columns), scores)

    def _belief(self, observation: Tensor, trunk: Tensor, suits: Tensor) -> Tensor:
        shares = observation[:, inputs.SHARE].unflatten(1, (PLACES, SUITS)).transpose(1, 2).float()
        learned = self.belief(suits.flatten(0, 1)).reshape(-1, SUITS, PLACES, RUN + TOP)
        *sides, fourth, trumps = (learned + (shares + inputs.LEAST_SHARE).log()[..., None]).unbind(1)
        # The fourth run of twelve is a side suit in no-trump, and otherwise the low trumps.
        fourth = torch.where(observation[:, inputs.IS_SIDE][:, 3, None, None].float() > 0, fourth, trumps)
        by_slot = torch.cat([*(run[..., :RUN] for run in (*sides, fourth)), trumps[..., RUN:]], dim=2)
        clues = torch.cat([observation[:, layout.span(name)] for name in inputs.CLUES], dim=1).unflatten(1, (-1, SLOTS))
        first = by_slot + self.clues.weight @ clues.float() + self.clues.bias[:, None]
        if self.guesser is None:
            return first
        table = torch.cat([observation.index_select(1, self.table_rows).float(), trunk], dim=1)
        suits = torch.cat([_suit_bytes(observation).float(), suits], dim=2)
        return first + self.guesser(observation, table, suits, first)

    def belief_logits(self, observation: Tensor) -> Tensor:
        return self._belief(observation, *self._read(observation))

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        return self._all_logits(observation, action_mask, *self._read(observation))

    def allowed_logits(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        return self._allowed_logits(observation, action_mask, *self._read(observation))

    def training_heads(self, observation: Tensor, action_mask: Tensor, guessing: int) -> Heads:
        """The belief is that of the first `guessing` rows."""
        trunk, suits = self._read(observation)
        logits = self._allowed_logits(observation, action_mask, trunk, suits)
        belief = self._belief(observation[:guessing], trunk[:guessing], suits[:guessing])
        return Heads(logits, belief, self.outcome(trunk))

    def all_heads(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, ...]:
        trunk, suits = self._read(observation)
        belief = belief_from(self._belief(observation, trunk, suits).softmax(dim=1), observation.float(), torch)
        logits = self._all_logits(observation, action_mask, trunk, suits)
        return logits, belief, self.outcome(trunk).softmax(dim=1)
