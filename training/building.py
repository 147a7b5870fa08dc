"""From a plan's names and arguments to the policy, its critic and the algorithm."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from torch import nn

from ..agents.checkpoints.stored import Blobs, Stored, without
from ..agents.checkpoints.tensors import as_tensors, restored
from ..agents.networks.model import Critic, Model, Policy
from ..agents.networks.named import CRITICS, NETWORKS, name_of
from ..errors import InputError
from .algorithms.base import Algorithm
from .algorithms.named import ALGORITHMS
from .config import SHAPE_FIELDS
from .growing import GROWING, grow, is_larger
from .own.classes import blamed, class_named
from .own.fingerprints import code_version
from .own.network import CONTRACTS, try_out
from .runs.plan import Plan

Kind = TypeVar("Kind", bound=Model)
OURS: dict[str, Mapping[str, Any]] = {"network": NETWORKS, "critic": CRITICS, "algorithm": ALGORITHMS}


class Builder:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._config = plan, plan.config
        self._kinds: dict[str, Any] = {
            name: class_named(name, plan.given(name), ours, Algorithm if name == "algorithm" else nn.Module)
            for name, ours in OURS.items()
        }
        self.versions = {
            name: code_version(kind) for name, kind in self._kinds.items() if kind not in OURS[name].values()
        }
        self.trained: set[str] = set()  # the parts of `init` that can be relied on

    def policy(self) -> Policy:
        """With the weights of `init`, so that an algorithm can copy them as it is built."""
        sizes = {name: getattr(self._config, name) for name in SHAPE_FIELDS}
        own = without("observation", sizes) if self._config.network == "suits" else sizes
        policy = model_of(self._built("network", **own), "network", Policy)
        critic = self._built("critic", **without("card_width", sizes), sees_all=self._config.critic_sees_all)
        critic_model = model_of(critic, "critic", lambda network: Critic(network, policy.encoding.name))
        if init := self._plan.init:
            _start(policy, init.policy, "network")
            self.trained = {*init.trained} & {*policy.heads}
            if init.critic:
                with suppress(InputError):  # another critic starts anew
                    _start(critic_model, init.critic, "critic")
                    self.trained |= {*init.trained} & {"critic"}
        policy.critic = critic_model
        return policy

    def algorithm(self, policy: Policy) -> Algorithm:
        return self._built("algorithm", policy, self._config)

    def _built(self, setting: str, *given: Any, **ours: Any) -> Any:
        kind, arguments = self._kinds[setting], getattr(self._config, f"{setting}_args")
        takes = f"{'(policy, config) and ' * bool(given)}the keywords in {setting}_args"
        with blamed(f"the {setting} {kind.__name__} cannot be built", f"it must take just {takes}", kind):
            return kind(*given, **(ours if name_of(kind) else {}) | arguments)


def _start(model: Model, stored: Stored, setting: str) -> None:
    network: Any = model.network
    if name_of(type(network)) == stored.model in GROWING and is_larger(
        network.settings, {"observation": 1} | stored.settings
    ):
        grow(network, restored(stored).network)
    else:
        load(model, stored.weights, setting)


def model_of(network: nn.Module, setting: str, wrapped: Callable[[nn.Module], Kind]) -> Kind:
    with blamed(f"the {setting} {type(network).__name__} fails", CONTRACTS[setting], type(network)):
        model = wrapped(network)
    if not name_of(type(network)):
        try_out(model, setting)
    return model


def saved_policy(algorithm: Algorithm) -> Policy:
    """The algorithm's `saved_agent`, with the policy's critic."""
    policy, module = algorithm.policy, algorithm.saved_agent()
    if not any(module is each for each in algorithm.modules()):
        raise InputError("saved_agent() must give one of the algorithm's own modules; keep it in an attribute")
    if (network := module.network if isinstance(module, Policy) else module) is policy.network:
        return policy
    saved = model_of(network, "network", Policy)
    saved.critic = policy.critic
    return saved


def load(module: nn.Module, weights: Blobs, setting: str) -> None:
    """A critic within the module may be missing, as it is from the pool, and from a stored run that had none."""
    critics = tuple(f"{name}." for name, each in module.named_modules() if name and isinstance(each, Critic))
    tensors = {name: each for name, each in module.state_dict().items() if name.startswith(critics)}
    try:
        module.load_state_dict(tensors | as_tensors(weights))
    except RuntimeError as error:
        reason = " ".join(str(error).splitlines()[1:2]).strip()[:200]
        raise InputError(
            f"the saved weights do not fit this {setting} ({reason}); use the one that made them"
        ) from None
