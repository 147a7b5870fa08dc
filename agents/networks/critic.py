"""Our critic: the chance of each score, from the table and all four hands, suit by suit."""

from torch import Tensor, nn

from ..evaluators.base import SCORES
from .inputs import critic_inputs
from .layers import Encoder, Layer, Reader, checked_sizes


class OutcomeCritic(nn.Module):
    settings_read = ("width", "depth", "suit_width", "critic_sees_all", "observation")

    def __init__(self, width: int, depth: int, suit_width: int, sees_all: bool = True, observation: int = 1) -> None:
        super().__init__()
        self.settings = checked_sizes(width=width, depth=depth, suit_width=suit_width)
        self.settings |= {"sees_all": bool(sees_all), "observation": observation}
        reads = critic_inputs(observation, bool(sees_all))
        self.observation, self.read_table, self.read_suits = (
            reads.encoding.name,
            Reader(reads.table),
            Reader(reads.suit),
        )
        self.encoder = Encoder(reads.table.scales, reads.suit.scales, width, depth, suit_width, depth // 2)
        self.outcome = Layer(width, len(SCORES), 0.1)
        self.value = Layer(width, 1, 0.0)  # it stays 0 unless an algorithm changes the reward

    def forward(self, state: Tensor) -> dict[str, Tensor]:
        trunk = self.encoder(self.read_table(state), self.read_suits.by_suit(state))[0].float()
        return {"outcome": self.outcome(trunk), "value": self.value(trunk)}
