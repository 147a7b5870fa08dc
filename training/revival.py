"""Gives dead units a new start, after ReDo (Sokar et al. 2023).

A ReLU that is 0 for every input gets no gradient, and stays so. In a long run that befalls about a third of them.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from ..agents.networks.layers import Layer
from ..agents.networks.model import Policy
from .ranks import Ranks

LEAST_ACTIVE = 3e-4  # the share of its inputs that a living unit answers
GAIN = 0.1  # so small that the network's outputs hardly change


@contextmanager
def reviving(policy: Policy, average: Policy, ranks: Ranks, seed: int) -> Iterator[None]:
    """Watch the units while the policy learns, and then start the dead ones anew, in its average too.

    All processes must give the same seed.
    """
    # By the layers that feed the units: how often each was active, and last the number of inputs.
    counts: dict[tuple[str, ...], Tensor] = {}

    def note(feeders: tuple[str, ...], _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        units = (output if len(feeders) == 1 else inputs[0]).flatten(0, -2)
        counts[feeders][:-1] += (units > 0).sum(dim=0)
        counts[feeders][-1] += len(units)

    alone = {name: (name,) for name, layer in policy.named_modules() if isinstance(layer, Layer) and layer.relu}
    summed = getattr(policy.network, "summed_inputs", {})  # layers that read the ReLU of a sum of two others' outputs
    summed = {f"network.{name}": tuple(f"network.{each}" for each in feeders) for name, feeders in summed.items()}
    with ExitStack() as stack:
        for watched, feeders in (*alone.items(), *summed.items()):
            bias = policy.get_parameter(f"{feeders[0]}.bias")
            if bias.requires_grad:
                counts[feeders] = bias.new_zeros(len(bias) + 1)
                stack.enter_context(policy.get_submodule(watched).register_forward_hook(partial(note, feeders)))
        yield
    ranks.average(list(counts.values()))
    generator = torch.Generator().manual_seed(seed)
    for feeders, count in counts.items():
        dead = count[:-1] < LEAST_ACTIVE * count[-1]
        for name in feeders:
            inputs = policy.get_parameter(f"{name}.weight").shape[1]
            fresh = torch.randn(int(dead.sum()), inputs, generator=generator) * GAIN * inputs**-0.5
            for network in (policy, average):
                network.get_parameter(f"{name}.weight").data[dead] = fresh.to(dead.device)
                network.get_parameter(f"{name}.bias").data[dead] = 0
