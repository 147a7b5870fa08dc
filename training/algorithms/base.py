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
    """The base of all algorithms. Subclass it and write `loss`. docs/reference/hooks.md shows how an update runs.

    Any module that it holds is moved to the device, trained, saved and restored. Your class may set the attributes
    from `settings_read` to `opponent_weights`. The trainer sets the others.

    Args:
        policy: The network to train, which has its critic as `policy.critic`.
        config: The run's settings, as attributes.

    Attributes:
        settings_read: The names of the settings that it reads. If your class lists none, all settings are accepted.
        whole_deals: If true, a rollout is one whole deal at each table, and not `config.rollout` decisions.
        needs_state: If true, `batch["state"]` is the environment's `state()`, hidden cards included.
        needs_deals: If true, `rollout.deals` keeps the engine's deal at each decision, for a lookahead.
        shapes_points: If true (the default), the reward includes the shaping of the setting `point_shaping`.
        keeps_play: Set it if training changes no move. The checkpoint then keeps its critic and heads for searching.
        keeps_playout: Set it if few moves change, so that the playout policy still fits. `keeps_play` implies it.
        greedy_share: At this share of the self-play tables, the policy does not sample, and is not the learner.
        opponent_weights: How often each of the setting `opponent` is drawn. A change counts from the next deal on.
        rng: A NumPy generator, which follows from the seed and the update's number.
        progress: How far the run has come, from 0 to 1.
        run_folder: The run's folder.
        init_policy: After a warm start, an `Evaluator` of the policy that the run began with. Otherwise it is None.
    """

    settings_read: tuple[str, ...]
    whole_deals = False
    needs_state = False
    needs_deals = False
    shapes_points = True
    keeps_play = False
    keeps_playout = False
    greedy_share = 0.0

    optimizer: torch.optim.Optimizer
    ranks: Ranks
    rng: np.random.Generator
    progress: float
    run_folder: Path
    init_policy: Evaluator | None

    def __init__(self, policy: Policy, config: Config) -> None:
        super().__init__()
        self.policy, self.config = policy, config
        self.opponent_weights = np.array(config.opponent_weights or [1.0] * len(config.opponent))
        self._logged: dict[str, list[Tensor | float]] = defaultdict(list)
        self._learned: set[str] = set()

    def saved_agent(self) -> nn.Module:
        """Returns the module to measure and save. The default is `self.policy`; any other network of yours will do."""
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
        """Returns further inputs to record at each decision, as in `{"truth": ["places"]}`.

        Each value is a list of groups, which may be hidden ones. Each key becomes an entry of `rollout.states` and of
        the batches.
        """
        return {"state": self.policy.encoding.name} if self.needs_state else {}

    def targets(self, rollout: Rollout) -> Mapping[str, np.ndarray]:
        """Returns further arrays of `[time, table, ...]` for the batches (default: none).

        If you return a boolean array named `drawn`, the batches hold only the decisions that it selects.
        """
        return {}

    def loss(self, batch: Batch) -> Tensor:
        """Returns the number to minimise for a batch: a dict of the rollout's arrays and the targets, as tensors."""
        raise InputError(f"the algorithm {type(self).__name__} has no loss(self, batch); write one")

    def update(self, rollout: Rollout) -> None:
        """Learns from a rollout of the policy's own play. The default descends the `loss` of each of `batches`."""
        for batch in self.batches(rollout):
            self.descend(self.loss(batch) if batch else None)

    def imitate(self, rollout: Rollout) -> None:
        """Learns from a rollout of the imitated agent's play. The default descends `imitation_loss`."""
        for batch in self.batches(rollout):
            self.descend(self.imitation_loss(batch) if batch else None)

    def imitation_loss(self, batch: Batch) -> Tensor:
        """Returns the loss for a batch of the imitated agent's play. `batch["wanted"]` marks that agent's actions."""
        return self.teacher_loss(self.logits(batch).log_softmax(dim=1), batch)

    def teacher_loss(self, log_probabilities: Tensor, batch: Batch) -> Tensor:
        """Returns the usual loss of imitation, in which any action that leads to the imitated move counts as right."""
        right = log_probabilities.masked_fill(~batch["wanted"], MASKED).logsumexp(dim=1)
        loss = -(right * (right > MASKED / 2)).mean()  # a move that the network rules out teaches nothing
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

        Wrap that part's loss in this call. A search ignores the parts that the latest update did not mark.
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
