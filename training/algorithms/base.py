"""What the trainer asks of an algorithm, and the parts that most of them share."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ...agents.evaluators.base import MASKED, Evaluator
from ...agents.evaluators.torch_model import to_device
from ...agents.networks.model import Policy
from ...env.observation import ObservationLike
from ...errors import InputError
from ..config import Config
from ..ranks import Ranks
from ..rollout import Rollout

MAX_GRADIENT_NORM = 1.0  # for each of an algorithm's networks
GRADIENT_NORM = "loss/gradient_norm"
SET_BY_TRAINER = ("config", "optimizer", "ranks", "rng", "progress", "run_folder", "init_policy", "_logged", "_learned")

Batch = dict[str, Tensor]  # by name, the rollout's arrays and the targets, for some of the learner's decisions


class Algorithm(nn.Module):
    """The base of all algorithms. Subclass it and write `loss`; docs/reference/hooks.md has the other hooks.

    Any module, parameter or buffer that it holds is moved to the device, trained, saved and restored. Its plain
    attributes are saved and restored too.

    Args:
        policy: The network to train, which has its critic as `policy.critic`.
        config: The run's settings, as attributes.
    """

    # The settings that it reads, beyond those that the trainer does. If its own class names none, any may be given.
    settings_read: tuple[str, ...]
    whole_deals = False  # a rollout is one whole deal at each table, not `config.rollout` decisions
    needs_state = False  # `batch["state"]` is the environment's `state()`, hidden cards included
    needs_deals = False  # `rollout.deals` has the engine's deal at each decision, for a lookahead
    shapes_points = True  # the rollout's reward has `config.point_shaping`
    keeps_play = False  # it changes none of the policy's moves, so the heads and the critic stay as good as they are
    greedy_share = 0.0  # of the self-play tables: the policy plays its likeliest cards there, and is not the learner

    # Set by the trainer.
    optimizer: torch.optim.Optimizer
    ranks: Ranks
    rng: np.random.Generator  # follows from the seed and the update's number
    progress: float  # from 0 to 1 over the run
    run_folder: Path
    init_policy: Evaluator | None  # the policy of `init`, as it was when the run began

    def __init__(self, policy: Policy, config: Config) -> None:
        super().__init__()
        self.policy, self.config = policy, config
        self.opponent_weights = np.array(config.opponent_weights or [1.0] * len(config.opponent))
        self._logged: dict[str, list[Tensor | float]] = defaultdict(list)
        self._learned: set[str] = set()

    def saved_agent(self) -> nn.Module:
        """Which of its modules is measured and saved: the policy, a copy of it, or another network."""
        return self.policy

    def act(self, logits: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The actions to take in a rollout, and their log probabilities. The default samples the softmax.

        An override is also given `observation`, `table` and `seat`, if it has parameters of those names.

        Args:
            logits: The policy's masked logits, `[n, 55]`.
            mask: 1 for each action that may be taken, `[n, 55]`.

        Returns:
            Two arrays of `[n]`.
        """
        return sample(logits, mask, self.rng)

    def state_groups(self) -> dict[str, ObservationLike]:
        """Further arrays for the rollout and the batches, each with its groups, which may be hidden ones."""
        return {"state": self.policy.encoding.name} if self.needs_state else {}

    def targets(self, rollout: Rollout) -> Mapping[str, np.ndarray]:
        """Returns further arrays of `[time, table, ...]` for the batches (default: none).

        If one is named `drawn`, the batches hold only the decisions that it selects.
        """
        return {}

    def loss(self, batch: Batch) -> Tensor:
        """Returns the number to minimise for a batch: a dict of the rollout's arrays and the targets, as tensors."""
        raise InputError(f"the algorithm {type(self).__name__} has no loss(self, batch); write one")

    def update(self, rollout: Rollout) -> None:
        """Learn from a rollout of the policy's own play."""
        for batch in self.batches(rollout):
            self.descend(self.loss(batch) if batch else None)

    def imitate(self, rollout: Rollout) -> None:
        """Learn from a rollout of the teacher's play."""
        for batch in self.batches(rollout):
            self.descend(self.imitation_loss(batch) if batch else None)

    def imitation_loss(self, batch: Batch) -> Tensor:
        """Returns the loss for a batch of the teacher's play, whose `wanted` marks the right actions."""
        return self.teacher_loss(self.logits(batch).log_softmax(dim=1), batch)

    def teacher_loss(self, log_probabilities: Tensor, batch: Batch) -> Tensor:
        """Any action that leads on to the teacher's move is right. A move that the model rules out teaches nothing."""
        right = log_probabilities.masked_fill(~batch["wanted"], MASKED).logsumexp(dim=1)
        loss = -(right * (right > MASKED / 2)).mean()
        self.log("loss/imitation", loss)
        return loss

    def logits(self, batch: Batch) -> Tensor:
        """The policy's masked logits, `[n, 55]`."""
        return self.policy(batch["observation"], batch["mask"])

    def tensors(self, arrays: Mapping[str, np.ndarray]) -> Batch:
        """Arrays of `[time, table, ...]` as tensors of `[decision, ...]` on the policy's device."""
        device, tensors = next(self.policy.parameters()).device, {}
        for name, array in arrays.items():
            tensor = torch.from_numpy(np.ascontiguousarray(array)).flatten(0, 1)
            tensors[name] = to_device(tensor.float() if tensor.dtype == torch.float64 else tensor, device)
        return tensors

    def batches(self, rollout: Rollout) -> Iterator[Batch]:
        """The learner's decisions in random minibatches, `epochs` times over.

        Every process must take the same number of steps, so a batch may be an empty dict.
        """
        targets = self.targets(rollout)
        data = self.tensors({**rollout.arrays(), **targets})
        own = np.flatnonzero(rollout.learner[:-1] & targets.get("drawn", True))
        steps = max(self.ranks.gather(math.ceil(rollout.decisions / self.config.minibatch)))
        for _ in range(self.config.epochs):
            for rows in np.array_split(self.rng.permutation(own), steps):
                chosen = to_device(torch.from_numpy(rows), data["mask"].device)
                yield self.gathered(data, chosen) if len(rows) else {}

    def gathered(self, data: Batch, rows: Tensor) -> Batch:
        """Returns the batch of these rows of each tensor."""
        return {name: tensor.index_select(0, rows) for name, tensor in data.items()}

    def descend(self, loss: Tensor | None) -> None:
        """One step of the optimiser, on the gradients of all processes."""
        self.optimizer.zero_grad()
        if loss is not None:
            loss.backward()
            self.log("loss/total", loss)
        networks, gradients = defaultdict(list), []
        for name, weight in self.named_parameters():
            if weight.requires_grad:
                weight.grad = torch.zeros_like(weight) if weight.grad is None else weight.grad
                gradients.append(weight.grad)
                networks[tuple(name.split(".")[: 1 + name.startswith("policy.")])].append(weight)
        self.ranks.average(gradients)
        for weights in networks.values():
            self.log(GRADIENT_NORM, nn.utils.clip_grad_norm_(weights, MAX_GRADIENT_NORM))
        self.optimizer.step()

    def log(self, name: str, value: Tensor | float) -> None:
        """Show a number in TensorBoard, as its mean over the update."""
        self._logged[name].append(
            value.detach().float().reshape(()).clone() if isinstance(value, Tensor) else float(value)
        )

    def learned(self, part: str, loss: Tensor) -> Tensor:
        """Marks `part` ("belief", "outcome" or "critic") as trained, and returns `loss` unchanged.

        A search relies only on the parts that were marked in the latest update.
        """
        self._learned.add(part)
        return loss

    def take_learned(self) -> set[str]:
        """Returns the parts that were marked since the last call."""
        learned, self._learned = self._learned, set()
        return learned

    def take_metrics(self) -> dict[str, float]:
        """Only here does an update wait for its device. Raises `FloatingPointError` if a gradient was not finite."""
        logged, self._logged = self._logged, defaultdict(list)
        far = [each for values in logged.values() for each in values if isinstance(each, Tensor) and not each.is_cpu]
        fetched = dict(zip(map(id, far), torch.stack(far).cpu().tolist() if far else (), strict=True))
        metrics = {
            name: float(np.mean([float(fetched.get(id(each), each)) for each in values]))
            for name, values in logged.items()
        }
        if not math.isfinite(metrics.get(GRADIENT_NORM, 0)):
            raise FloatingPointError
        return metrics


def sample(logits: np.ndarray, mask: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """An allowed action from each row's softmax, and its log probability."""
    logits = logits - logits.max(axis=1, keepdims=True)
    cumulative = (np.exp(np.maximum(logits, -60)) * mask).cumsum(axis=1)
    total = cumulative[:, -1]
    drawn = total * (1 - rng.random(len(logits), np.float32))
    actions = (cumulative >= drawn[:, None]).argmax(axis=1)
    return actions, logits[np.arange(len(logits)), actions] - np.log(total)
