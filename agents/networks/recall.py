"""The `recall` network: a policy, a belief and an outcome from one seat's sight.

An encoder reads each suit, and a trunk reads the table and the pooled suits. Each suit is then read again in the
trunk's light, and from that come the beliefs and the scores of its actions. All suits share their weights, so what
is learned in one holds in all. `RecallNetwork.java` computes the same.
"""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from ...env.terms import SLOTS, SUITS
from ..evaluators.base import PLACES, SCORES
from . import inputs
from .guesser import Guesser
from .inputs import FIRST, RUN, TOP, policy_inputs
from .layers import Encoder, Layer, Reader, action_logits, checked_sizes


class PlayoutNetwork(nn.Module):
    """The layers that give the logits. By themselves, and small, they are a search's playout policy."""

    settings_read = ("width", "depth", "suit_width", "card_width", "observation")
    only_logits = True  # so its observation has only the groups that the logits depend on

    def __init__(self, width: int, depth: int, suit_width: int, card_width: int, observation: int = 1) -> None:
        super().__init__()
        self.settings = checked_sizes(width=width, depth=depth, suit_width=suit_width, card_width=card_width)
        reads, action = policy_inputs(observation, self.only_logits)
        self.observation, self._rash = reads.encoding.name, reads.encoding.span("action_is_rash")
        self.read_table, self.read_suits, self.read_actions = map(Reader, (reads.table, reads.suit, action))
        self.settings["observation"] = observation
        self.encoder = Encoder(reads.table.scales, reads.suit.scales, width, depth, suit_width, depth // 2)
        self.from_trunk = Layer(width, suit_width, 0.7)
        self.from_suit = Layer(suit_width, suit_width, 1.0)
        self.context = Layer(suit_width, card_width, 0.7)
        self.from_action = Layer(action.scales, card_width, 1.4)
        self.scorer = Layer(card_width, card_width // 2, 1.4, relu=True)
        self.query = Layer(width, card_width // 2, 0.01)

    def forward(self, observation: Tensor, action_mask: Tensor) -> dict[str, Callable[[slice], Tensor]]:
        trunk, encoded = self.encoder(self.read_table(observation), self.read_suits.by_suit(observation))
        suits = (self.from_suit(encoded).unflatten(0, (-1, SUITS)) + self.from_trunk(trunk)[:, None]).relu_()
        logits = {"logits": lambda rows: self._logits(observation, action_mask, trunk, suits)[rows]}
        return logits | self._other_heads(observation, trunk, suits)

    def _other_heads(self, observation: Tensor, trunk: Tensor, suits: Tensor) -> dict[str, Callable[[slice], Tensor]]:
        return {}

    def _logits(self, observation: Tensor, action_mask: Tensor, trunk: Tensor, suits: Tensor) -> Tensor:
        allowed = action_mask.int() > observation[:, self._rash].int()
        context, query = self.context(suits.flatten(0, 1)), self.query(trunk)
        return action_logits(observation, allowed, self.read_actions, context, query, self._describe)

    def _describe(self, actions: Tensor, context: Tensor) -> Tensor:
        return self.scorer((self.from_action(actions) + context).relu_())


class RecallNetwork(PlayoutNetwork):
    summed_inputs = {"context": ("from_suit", "from_trunk"), "scorer": ("from_action", "context")}
    only_logits = False

    def __init__(self, width: int, depth: int, suit_width: int, card_width: int, observation: int = 1) -> None:
        super().__init__(width, depth, suit_width, card_width, observation)
        self.belief = Layer(suit_width, PLACES * (RUN + TOP), 0.01)
        self.clues = Layer(len(inputs.CLUE_ROWS), PLACES, 0.01)
        self.outcome = Layer(width, len(SCORES), 0.01)
        self.guesser: Guesser | None = None  # only the `belief` algorithm makes one

    def use_guesser(self, wanted: bool) -> None:
        guesser = (self.guesser or Guesser(**self.settings).train(self.training)) if wanted else None
        self.guesser = guesser.requires_grad_() if guesser else None

    def _load_from_state_dict(self, weights: Mapping[str, Tensor], prefix: str, *others: Any) -> None:
        if f"{prefix}guesser.suit.bias" in weights:
            self.use_guesser(True)
        super()._load_from_state_dict(weights, prefix, *others)

    def _other_heads(self, observation: Tensor, trunk: Tensor, suits: Tensor) -> dict[str, Callable[[slice], Tensor]]:
        return {
            "belief": lambda rows: self._belief(observation[rows], trunk[rows], suits[rows]),
            "outcome": lambda rows: self.outcome(trunk[rows].float()),
        }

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
        table = torch.cat([self.read_table(observation).to(trunk.dtype), trunk], dim=1)
        suits = torch.cat([self.read_suits.by_suit(observation).to(suits.dtype), suits], dim=2)
        return first + self.guesser(observation, table, suits, first)
