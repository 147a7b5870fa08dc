"""Our own networks by name. A checkpoint keeps these as weights and `settings`, and needs no graph of them."""

from torch import nn

from .critic import OutcomeCritic
from .recall import RecallNetwork
from .suits import SuitsNetwork

NETWORKS: dict[str, type[nn.Module]] = {"recall": RecallNetwork, "suits": SuitsNetwork}
CRITICS: dict[str, type[nn.Module]] = {"outcome": OutcomeCritic}


def name_of(kind: type) -> str:
    """Empty for a user's class."""
    return next((name for name, ours in (NETWORKS | CRITICS).items() if kind is ours), "")
