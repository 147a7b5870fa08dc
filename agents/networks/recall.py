"""The `recall` network: a policy, a belief and an outcome from one seat's sight.

An encoder reads each suit, and a trunk reads the table and the pooled suits. Each suit is then read again in the
trunk's light, and from that come the beliefs and the scores of its actions. All suits share their weights, so what
is learned in one holds in all. `compiled.py` and `RecallNetwork.java` compute the same.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from ...env.terms import ACTIONS, SLOTS, SUITS, TRUMPS
from ..evaluators import recall_inputs as inputs
from ..evaluators.base import MASKED, PLACES, SCORES
from ..evaluators.compiled import CompiledRecall
from ..evaluators.recall_inputs import FIRST, RUN, TOP, policy_inputs
from .guesser import Guesser
from .layers import Encoder, Layer, by_suit, checked_sizes, joined_groups
from .model import arrays_of, needs_fixed_shapes


class RecallNetwork(nn.Module):
    summed_inputs = {"context": ("from_suit", "from_trunk"), "scorer": ("from_action", "context")}
    table_rows: Tensor

    def __init__(self, width: int, depth: int, suit_width: int, card_width: int, observation: int = 1) -> None:
        super().__init__()
        self.settings = checked_sizes(width=width, depth=depth, suit_width=suit_width, card_width=card_width)
        self.reads, self.observation = policy_inputs(observation), observation
        self.settings["observation"] = observation
        self.encoder = Encoder(self.reads.table.scales, self.reads.suit.scales, width, depth, suit_width, depth // 2)
        self.from_trunk = Layer(width, suit_width, 0.7)
        self.from_suit = Layer(suit_width, suit_width, 1.0)
        self.context = Layer(suit_width, card_width, 0.7)
        self.from_action = Layer(self.reads.action.scales, card_width, 1.4)
        self.scorer = Layer(card_width, card_width // 2, 1.4, relu=True)
        self.query = Layer(width, card_width // 2, 0.01)
        self.belief = Layer(suit_width, PLACES * (RUN + TOP), 0.01)
        self.clues = Layer(len(inputs.CLUE_ROWS), PLACES, 0.01)
        self.outcome = Layer(width, len(SCORES), 0.01)
        self.guesser: Guesser | None = None  # only the `belief` algorithm makes one
        self.register_buffer("table_rows", torch.tensor(self.reads.table.starts), persistent=False)

    def use_guesser(self, wanted: bool) -> None:
        guesser = (self.guesser or Guesser(**self.settings).train(self.training)) if wanted else None
        self.guesser = guesser.requires_grad_() if guesser else None

    def _load_from_state_dict(self, weights: Mapping[str, Tensor], prefix: str, *others: Any) -> None:
        if f"{prefix}guesser.suit.bias" in weights:
            self.use_guesser(True)
        super()._load_from_state_dict(weights, prefix, *others)

    def evaluator(self) -> CompiledRecall:
        return CompiledRecall(arrays_of(self), self.observation)

    def forward(self, observation: Tensor, action_mask: Tensor) -> dict[str, Callable[[slice], Tensor]]:
        trunk, suits = self._read(observation)
        logits = self._all_logits if needs_fixed_shapes(observation) else self._allowed_logits
        return {
            "logits": lambda rows: logits(observation, action_mask, trunk, suits)[rows],
            "belief": lambda rows: self._belief(observation[rows], trunk[rows], suits[rows]),
            "outcome": lambda rows: self.outcome(trunk[rows].float()),
        }

    def _suit_bytes(self, observation: Tensor) -> Tensor:
        return by_suit(joined_groups(observation, self.reads.encoding, self.reads.suit.groups))

    def _action_bytes(self, observation: Tensor) -> Tensor:
        return joined_groups(observation, self.reads.encoding, self.reads.action.groups).unflatten(1, (-1, ACTIONS))

    def _read(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """The trunk, and each suit in its light, `[n, 5, suit_width]`."""
        trunk, encoded = self.encoder(observation.index_select(1, self.table_rows), self._suit_bytes(observation))
        return trunk, (self.from_suit(encoded).unflatten(0, (-1, SUITS)) + self.from_trunk(trunk)[:, None]).relu_()

    def _score(self, actions: Tensor, context: Tensor, query: Tensor) -> Tensor:
        hidden = (self.from_action(actions.to(context.dtype)) + context).relu_()
        return (self.scorer(hidden).float() * query).sum(dim=-1)

    def _all_logits(self, observation: Tensor, action_mask: Tensor, trunk: Tensor, suits: Tensor) -> Tensor:
        actions = self._action_bytes(observation).transpose(1, 2).float()
        suit = observation[:, inputs.ACTION_SUIT].long().clamp(max=TRUMPS)
        context = self.context(suits).gather(1, suit[:, :, None].expand(-1, -1, self.context.out_features))
        logits = self._score(actions, context, self.query(trunk)[:, None])
        return logits.masked_fill(action_mask.float() - observation[:, inputs.RASH].float() < 0.5, MASKED)

    def _allowed_logits(self, observation: Tensor, action_mask: Tensor, trunk: Tensor, suits: Tensor) -> Tensor:
        allowed = (action_mask > observation[:, inputs.RASH]).nonzero()
        # torch compiles a product of bfloat16 anew for each shape.
        spare = -len(allowed) % 1024 if trunk.dtype == torch.bfloat16 else 0
        rows, columns = nn.functional.pad(allowed, (0, 0, 0, spare)).T
        actions = self._action_bytes(observation)[rows, :, columns]
        context = self.context(suits.flatten(0, 1)).index_select(0, rows * SUITS + actions[:, 0])
        scores = self._score(actions, context, self.query(trunk).index_select(0, rows))
        return scores.new_full(action_mask.shape, MASKED).index_put(tuple(allowed.T), scores[: len(allowed)])

    def _belief(self, observation: Tensor, trunk: Tensor, suits: Tensor) -> Tensor:
        shares = observation[:, inputs.SHARE].unflatten(1, (PLACES, SUITS)).transpose(1, 2).float()
        learned = self.belief(suits.flatten(0, 1)).reshape(-1, SUITS, PLACES, RUN + TOP)
        *sides, fourth, trumps = (learned + (shares + inputs.LEAST_SHARE).log()[..., None]).unbind(1)
        # The fourth run of twelve is a side suit in no-trump, and otherwise the low trumps.
        fourth = torch.where(observation[:, inputs.IS_SIDE][:, 3, None, None].float() > 0, fourth, trumps)
        by_slot = torch.cat([*(run[..., :RUN] for run in (*sides, fourth)), trumps[..., RUN:]], dim=2)
        clues = torch.cat([observation[:, FIRST.span(name)] for name in inputs.CLUES], dim=1).unflatten(1, (-1, SLOTS))
        first = by_slot + self.clues.weight @ clues.float() + self.clues.bias[:, None]
        if self.guesser is None:
            return first
        table = torch.cat([observation.index_select(1, self.table_rows).float(), trunk], dim=1)
        suits = torch.cat([self._suit_bytes(observation).float(), suits], dim=2)
        return first + self.guesser(observation, table, suits, first)
