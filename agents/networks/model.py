"""A network, ours or a user's, as the trainer and the export hold it. docs/reference/hooks.md has the contract."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ...env.observation import Encoding, encoding, state_encoding
from ...env.terms import ACTIONS
from ..evaluators.base import MASKED, SCORES, Evaluator
from ..evaluators.belief import belief_from
from ..evaluators.torch_model import TorchEvaluator

ALL_ROWS = slice(None)


def needs_fixed_shapes(values: Tensor) -> bool:
    """A graph can hold no shape that depends on the values, and a GPU would have to be waited for to learn it."""
    return not values.is_cpu or torch.compiler.is_exporting() or torch.jit.is_tracing()


def tensor_bytes(tensor: Tensor) -> np.ndarray:
    """As `uint8`, since NumPy lacks some of torch's types."""
    return tensor.detach().cpu().to_dense().contiguous().flatten().view(torch.uint8).numpy()


def arrays_of(network: nn.Module) -> dict[str, np.ndarray]:
    return {name: value.cpu().numpy() for name, value in network.state_dict().items()}


def _observation_of(network: nn.Module, default: object) -> object:
    """Not by `getattr` on the module, which would also find a layer of that name."""
    return vars(network).get("observation", getattr(type(network), "observation", default))


class Outputs(dict[str, Any]):
    """By head, a tensor or a function of a slice of rows, which is called only if the head is wanted."""

    def of(self, head: str, rows: slice = ALL_ROWS) -> Tensor:
        return (self[head](rows) if callable(self[head]) else self[head][rows]).float()


class Model(nn.Module):
    input_names: ClassVar[tuple[str, ...]]
    heads: tuple[str, ...]

    def __init__(self, network: nn.Module, reads: Encoding) -> None:
        super().__init__()
        self.network, self.encoding = network, reads
        with torch.no_grad():
            self.gives = tuple(self.eval().given(*self.example()))  # what the network itself has

    def example(self) -> tuple[Tensor, ...]:
        """Two rows of inputs, since one would fix a graph's batch size."""
        inputs = torch.zeros(2, self.encoding.size, dtype=torch.uint8), torch.ones(2, ACTIONS, dtype=torch.int8)
        device = next(self.parameters(), inputs[0]).device
        return tuple(each.to(device) for each in inputs[: len(self.input_names)])

    def given(self, *inputs: Tensor) -> Outputs:
        """What the network gives, as it is. A lone tensor is named by what it can be."""
        if isinstance(given := self.network(*inputs), Mapping):
            return Outputs(given)
        is_outcome = getattr(given, "shape", ())[1:] == SCORES.shape
        return Outputs({"logits" if inputs[1:] else "outcome" if is_outcome else "value": given})

    def inputs_in(self, deals: np.ndarray) -> tuple[np.ndarray, ...]:
        raise NotImplementedError

    def answers(self, heads: Sequence[str], *inputs: Tensor) -> tuple[Tensor, ...]:
        """Some heads, as an `Evaluator` gives them."""
        raise NotImplementedError

    def evaluator(self) -> Evaluator:
        """What runs the present weights fastest. It need not follow later changes to them."""
        own = getattr(type(self.network), "evaluator", None)
        return own(self.network) if own and next(self.parameters()).is_cpu else TorchEvaluator(self)


class Critic(Model):
    """It always has an outcome and a value, whichever of them its network gives."""

    input_names, heads = ("state",), ("outcome", "value")

    def __init__(self, network: nn.Module, observation: object = 0) -> None:
        super().__init__(network, state_encoding(_observation_of(network, observation)))
        if "outcome" not in self.gives:
            self.calibration = nn.Linear(1, len(SCORES))  # it starts as a bell around the value
            worth = torch.tensor(SCORES, dtype=torch.float32)
            self.calibration.load_state_dict({"weight": worth[:, None], "bias": -(worth**2) / 2})

    def forward(self, state: Tensor) -> dict[str, Tensor]:
        """The outcome's logits, `[n, 10]`, and the value, `[n, 1]`."""
        given = self.given(state)
        value = given.of("value").reshape(-1, 1) if "value" in given else torch.zeros_like(given.of("outcome")[:, :1])
        return {
            "outcome": given.of("outcome") if "outcome" in given else self.calibration(value.detach()),
            "value": value,
        }

    def inputs_in(self, deals: np.ndarray) -> tuple[np.ndarray, ...]:
        return (self.encoding.states(deals),)

    def answers(self, heads: Sequence[str], *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = self(*inputs)
        return tuple(outputs[head] if head == "value" else outputs[head].softmax(dim=1) for head in heads)


class Policy(Model):
    """Calling it gives masked logits, `[n, 55]`. Its critic learns and is saved with it."""

    input_names = ("observation", "action_mask")
    critic: Critic  # there is none where it only plays or is exported

    def __init__(self, network: nn.Module) -> None:
        super().__init__(network, encoding(_observation_of(network, 0)))
        self.heads = tuple(head for head in ("logits", "belief", "outcome") if head in self.gives)

    def outputs(self, observation: Tensor, action_mask: Tensor) -> Outputs:
        """One pass of the network, with its logits masked."""
        given, refused = self.given(observation, action_mask), action_mask.float() < 0.5
        return Outputs(given, logits=lambda rows: given.of("logits", rows).masked_fill(refused[rows], MASKED))

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        return self.outputs(observation, action_mask).of("logits")

    def all_heads(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, ...]:
        return self.answers(self.heads, observation, action_mask)

    def inputs_in(self, deals: np.ndarray) -> tuple[np.ndarray, ...]:
        return self.encoding.observe(deals["now"])

    def answers(self, heads: Sequence[str], *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = self.outputs(*inputs)
        found = {head: outputs.of(head) if head == "logits" else outputs.of(head).softmax(dim=1) for head in heads}
        if "belief" in found:
            found["belief"] = belief_from(found["belief"], inputs[0].float(), self.encoding, torch)
        return tuple(found.values())

    def use_guesser(self, wanted: bool) -> bool:
        """Add or drop the layers that sharpen only the belief. False if the network can have none."""
        if use := getattr(self.network, "use_guesser", None):
            use(wanted)
        return bool(use)
