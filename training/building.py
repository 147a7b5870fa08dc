"""From a plan's names and arguments to the policy, its critic and the algorithm."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from torch import nn

from ..agents.checkpoints.file import CRITIC
from ..agents.checkpoints.stored import Blobs, Stored, under, without
from ..agents.checkpoints.tensors import as_tensors, restored
from ..agents.networks.model import Critic, Model, Policy
from ..agents.networks.named import CRITICS, NETWORKS
from ..errors import InputError
from .algorithms.base import Algorithm
from .algorithms.named import ALGORITHMS
from .growing import can_grow, grow
from .own.checksums import code_version
from .own.classes import blamed, class_named
from .own.network import CONTRACTS, try_out
from .runs.plan import LEARNER, Plan

Kind = TypeVar("Kind", bound=Model)
BUILT_IN: dict[str, Mapping[str, Any]] = {"network": NETWORKS, "critic": CRITICS, "algorithm": ALGORITHMS}


class Builder:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._config = plan, plan.config
        self.versions: dict[str, str] = {}  # of a user's classes, by setting
        self.trained: set[str] = set()  # the parts of `init` that can be relied on

    def algorithm(self) -> Algorithm:
        """Its policy has the weights of `init` by the time that it is built, so that it can copy them."""
        policy = model_of(self._built("network"), "network", Policy)
        critic = model_of(self._built("critic"), "critic", lambda network: Critic(network, policy.encoding.name))
        if init := self._plan.init:
            _start(policy, init.policy, "network")
            self.trained = {*init.trained} & {*policy.heads}
            if init.critic:
                with suppress(InputError):  # another critic starts anew
                    _start(critic, init.critic, "critic")
                    self.trained |= {*init.trained} & {"critic"}
        if state := self._plan.resumed:  # its layers may be more than the class starts with, as with a guesser
            load(policy, without(CRITIC, under(LEARNER, state.extras)), "network")
        policy.critic = critic
        return self._built("algorithm", policy, self._config)

    def _built(self, setting: str, *given: Any) -> Any:
        """An algorithm is `given` the config. A network is given the settings that it declares, as keywords."""
        kind = class_named(setting, self._plan.given(setting), BUILT_IN[setting], Algorithm if given else nn.Module)
        declared = () if given else getattr(kind, "settings_read", ())
        takes = f"{'(policy, config) and ' * bool(given)}the keywords in {setting}_args"
        with blamed(f"the {setting} {kind.__name__} cannot be built", f"it must take just {takes}", kind):
            keywords = {name.removeprefix("critic_"): getattr(self._config, name) for name in declared}
            built = kind(*given, **keywords | getattr(self._config, f"{setting}_args"))
        if kind not in BUILT_IN[setting].values():
            # A class made by a function may have other layers under the same source.
            self.versions[setting] = code_version(kind, "" if given else nn.Module.__repr__(built))
        return built


def _start(model: Model, stored: Stored, setting: str) -> None:
    if model.name == stored.model and can_grow(stored, getattr(model.network, "settings", {})):
        grow(model.network, restored(stored).network)
    else:
        load(model, stored.weights, setting)


def model_of(network: nn.Module, setting: str, wrapped: Callable[[nn.Module], Kind]) -> Kind:
    with blamed(f"the {setting} {type(network).__name__} fails", CONTRACTS[setting], type(network)):
        model = wrapped(network)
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
