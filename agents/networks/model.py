"""A network, ours or a user's, as the trainer and the export hold it. docs/reference/hooks.md has the contract."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ...env.observation import Encoding, encoding, state_encoding
from ...env.terms import ACTIONS
from ...errors import InputError
from ..evaluators.base import MASKED, SCORES, Evaluator
from ..evaluators.onnx_graph import OnnxEvaluator
from ..evaluators.torch_model import TorchEvaluator
from ..graph_cache import cached_graphs
from .belief import belief_from
from .checks import same_outputs, trial_deals
from .graphs import export_graphs
from .named import name_of

ALL_ROWS = slice(None)
ROWS_CHECKED_EACH_UPDATE = 8


def tensor_bytes(tensor: Tensor) -> np.ndarray:
    """As `uint8`, since NumPy lacks some of torch's types."""
    return tensor.detach().cpu().to_dense().contiguous().flatten().view(torch.uint8).numpy()


def _observation_of(network: nn.Module, default: object) -> object:
    """Not by `getattr` on the module, which would also find a layer of that name."""
    return vars(network).get("observation", getattr(type(network), "observation", default))


class Outputs(dict[str, Any]):
    """By head, a tensor or a function of a slice of rows, which is called only if the head is wanted."""

    def of(self, head: str, rows: slice = ALL_ROWS) -> Tensor:
        return (self[head](rows) if callable(self[head]) else self[head][rows]).float()


class Model(nn.Module):
    """Wraps a network, so that all networks learn, play and are stored alike."""

    input_names: ClassVar[tuple[str, ...]]
    heads: tuple[str, ...]
    rollout_heads: ClassVar[tuple[str, ...]]  # those that training asks for, outside its losses

    def __init__(self, network: nn.Module, reads: Encoding) -> None:
        super().__init__()
        self.network, self.encoding = network, reads
        self.name = name_of(type(network))  # empty for a user's class
        self._graphs: dict[str, bytes] = {}
        with torch.no_grad():
            self.gives = tuple(self.eval().given(*self.example()))  # what the network itself has

    @property
    def device(self) -> torch.device:
        return next(self.parameters(), torch.empty(0)).device

    def own_weights(self) -> dict[str, Tensor]:
        """The `state_dict`, without a policy's critic."""
        return {name: each for name, each in self.state_dict().items() if not name.startswith("critic.")}

    def example(self) -> tuple[Tensor, ...]:
        """Two rows of inputs, since one would fix a graph's batch size."""
        inputs = torch.zeros(2, self.encoding.size, dtype=torch.uint8), torch.ones(2, ACTIONS, dtype=torch.int8)
        return tuple(each.to(self.device) for each in inputs[: len(self.input_names)])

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
        """Runs the present weights on NumPy arrays, without gradients. It need not follow later changes to them."""
        if self.device.type != "cpu":
            return TorchEvaluator(self)
        if own := getattr(type(self.network), "evaluator", None):
            return own(self.network)
        # A graph goes stale when a network changes a plain attribute, which the export wrote in as a constant.
        graph = self._graph_evaluator()
        return graph if self._agrees(graph, self.rollout_heads, ROWS_CHECKED_EACH_UPDATE) else TorchEvaluator(self)

    def graphs(self) -> dict[str, bytes]:
        """The ONNX graphs, which are exported at their first use. The model must be on the CPU."""
        if not self._graphs:
            export, settings = partial(export_graphs, self), getattr(self.network, "settings", {})
            self._graphs = cached_graphs(self.name, settings, self.own_weights(), export) if self.name else export()
        return self._graphs

    def checked_graphs(self) -> dict[str, bytes]:
        """The same, exported again if they have gone stale. Raises `InputError` if they still differ from torch."""
        for _ in range(2):
            if self._agrees(self._graph_evaluator(), self.heads, len(trial_deals())):
                return self._graphs
            self._graphs = {}
        cure = "use only tensor operations, and no randomness or change of state in eval mode"
        raise InputError(f"the graph of {type(self.network).__name__} gives other outputs than its class; {cure}")

    def _graph_evaluator(self) -> Evaluator:
        weights = {name: tensor_bytes(each).tobytes() for name, each in self.own_weights().items()}
        return OnnxEvaluator(self.graphs(), f"the graph of {type(self.network).__name__}", self.encoding, weights)

    def _agrees(self, evaluator: Evaluator, heads: Sequence[str], rows: int) -> bool:
        inputs = self.inputs_in(trial_deals()[:rows])
        expected = TorchEvaluator(self).run(heads, *inputs)
        if any(np.isnan(each).any() for each in expected):
            raise FloatingPointError
        return all(map(same_outputs, evaluator.run(heads, *inputs), expected))


class Critic(Model):
    """It always has an outcome and a value, whichever of them its network gives."""

    input_names, heads = ("state",), ("outcome", "value")
    rollout_heads = heads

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

    input_names, rollout_heads = ("observation", "action_mask"), ("logits",)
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
        finish = {
            "logits": lambda logits: logits,
            "belief": lambda logits: belief_from(logits, inputs[0], self.encoding),
            "outcome": lambda logits: logits.softmax(dim=1),
        }
        return tuple(finish[head](outputs.of(head)) for head in heads)

    def use_guesser(self, wanted: bool) -> bool:
        """Add or drop the layers that sharpen only the belief. False if the network can have none."""
        if use := getattr(self.network, "use_guesser", None):
            use(wanted)
            self._graphs = {}
        return bool(use)
