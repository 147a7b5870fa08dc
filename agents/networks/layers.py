"""The parts that the built-in networks share."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from llvmlite import binding
from torch import Tensor, nn
from torch.nn import functional

from ...env.names import whole_number
from ...env.terms import ACTIONS, SUITS, TRUMPS
from ..evaluators.base import MASKED
from .inputs import POOLS, Rows

# With these instructions bfloat16 is twice as fast as float32. Without them it may be three times slower.
HAS_BFLOAT16 = binding.get_host_cpu_features().get("avx512bf16", False)
FEWEST_WEIGHTS_FOR_ONEDNN = 8192  # for a smaller layer, the conversions cost more than oneDNN gains
PADDED_ROWS = 512  # oneDNN compiles a product anew for each shape, so varying row counts are rounded up to this


class Layer(nn.Linear):
    """A linear layer, perhaps with a ReLU, that computes in the type of its input.

    Args:
        inputs: The number of inputs, or a scale for each. Scaling the weights costs less than scaling the inputs.
        outputs: The number of units.
        gain: The size of the first weights.
        relu: Whether a ReLU follows.
        units: The sizes of further, unscaled blocks of inputs, which come from other layers.
    """

    scales: Tensor | None

    def __init__(
        self, inputs: int | np.ndarray, outputs: int, gain: float, relu: bool = False, units: Sequence[int] = ()
    ) -> None:
        self.blocks = [inputs if isinstance(inputs, int) else len(inputs), *units]  # each can grow by itself
        super().__init__(sum(self.blocks), outputs)
        nn.init.normal_(self.weight, std=gain * self.in_features**-0.5)
        nn.init.zeros_(self.bias)
        self.relu = relu
        scales = None if isinstance(inputs, int) else torch.tensor(np.r_[inputs, np.ones(sum(units))]).float()
        self.register_buffer("scales", scales, persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        weight = self.weight if self.scales is None else self.weight * self.scales
        is_large = self.training and weight.numel() >= FEWEST_WEIGHTS_FOR_ONEDNN and values.dtype == torch.float32
        if is_large and values.is_cpu and torch.backends.mkldnn.is_available():
            result = functional.linear(values.to_mkldnn(), weight, self.bias).to_dense()  # MKL is slow on AMD
        else:
            result = functional.linear(values, weight.to(values.dtype), self.bias.to(values.dtype))
        return result.relu_() if self.relu else result


class Reader(nn.Module):
    """Picks one kind of input, such as the suits' rows, out of the observation's bytes."""

    starts: Tensor

    def __init__(self, rows: Rows) -> None:
        super().__init__()
        self.spans = rows.spans
        self.register_buffer("starts", torch.tensor(rows.starts), persistent=False)

    def forward(self, observation: Tensor) -> Tensor:
        """The rows' bytes, end to end."""
        return torch.cat([observation[:, span] for span in self.spans], dim=1)

    def by_suit(self, observation: Tensor) -> Tensor:
        """`[n, 5, rows]`, from rows that have a byte for each suit."""
        return self(observation).unflatten(1, (-1, SUITS)).transpose(1, 2).contiguous()


class Encoder(nn.Module):
    """Reads each suit, and then the table with the pooled suits. `table` and `suit` are inputs, as for a `Layer`."""

    def __init__(
        self, table: int | np.ndarray, suit: int | np.ndarray, width: int, depth: int, suit_width: int, suit_depth: int
    ) -> None:
        super().__init__()
        self.suit = Layer(suit, suit_width, 1.4, relu=True)
        self.suit_layers = nn.ModuleList(Layer(suit_width, suit_width, 0.7, relu=True) for _ in range(suit_depth))
        self.entry = Layer(table, width, 1.0, relu=True, units=[suit_width] * POOLS)
        self.layers = nn.ModuleList(Layer(width, width, 0.7, relu=True) for _ in range(depth))

    def forward(self, table: Tensor, suits: Tensor) -> tuple[Tensor, Tensor]:
        """From `[n, inputs]` and `[n, 5, inputs]` to the trunk's `[n, width]` and the suits' `[5n, suit_width]`."""
        suits = suits.to(torch.bfloat16 if self.training and table.is_cpu and HAS_BFLOAT16 else torch.float32)
        encoded = self.suit(suits.flatten(0, 1))
        for layer in self.suit_layers:
            encoded = encoded + layer(encoded)
        pooled = suits[:, :, :POOLS].transpose(1, 2) @ encoded.unflatten(0, (-1, SUITS))
        trunk = self.entry(torch.cat([table.to(suits.dtype), pooled.flatten(1)], dim=1))
        for layer in self.layers:
            trunk = trunk + layer(trunk)
        return trunk, encoded


def action_logits(
    observation: Tensor,
    allowed: Tensor,
    reader: Reader,
    context: Tensor,
    query: Tensor,
    describe: Callable[[Tensor, Tensor], Tensor],
) -> Tensor:
    """Scores the `allowed` actions, which are about a tenth of all, and gives `MASKED` for the others.

    `describe` is given each action's bytes, of which the first is its suit, and that suit's row of `context`.
    The action's logit is the product of that description and its position's `query`.
    """
    flat = allowed.flatten()
    # A GPU would have to be waited for to count the allowed actions, and ExecuTorch needs fixed shapes.
    scores_all = not flat.is_cpu or (torch.compiler.is_exporting() and not torch.onnx.is_in_onnx_export())
    chosen = torch.arange(len(flat), device=flat.device) if scores_all else flat.nonzero()[:, 0]
    padded = functional.pad(chosen, (0, -len(chosen) % PADDED_ROWS)) if context.dtype == torch.bfloat16 else chosen
    rows = padded // ACTIONS
    places = (padded + rows * (observation.shape[1] - ACTIONS))[:, None] + reader.starts
    actions = observation.flatten().gather(0, places.flatten()).view_as(places)
    suits = rows * SUITS + actions[:, 0].long().clamp(max=TRUMPS)
    described = describe(actions.to(context.dtype), context.index_select(0, suits))
    scores = (described.float() * query.index_select(0, rows)).sum(dim=1)
    if scores_all:
        return scores.view_as(allowed).masked_fill(~allowed, MASKED)
    return (
        torch.full_like(flat, MASKED, dtype=torch.float32)
        .scatter(0, chosen, scores[: chosen.shape[0]])
        .view_as(allowed)
    )


def checked_sizes(**sizes: int) -> dict[str, int]:
    """Refuses sizes that would not fit the memory, since they may come from a checkpoint."""
    return {
        name: whole_number(size, name, *((0, 16) if name == "depth" else (4, 2048))) for name, size in sizes.items()
    }
