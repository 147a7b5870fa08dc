"""The built-in networks by name. A checkpoint keeps the name and the `settings`, so these can be built again."""

from torch import nn

from .critic import OutcomeCritic
from .recall import PlayoutNetwork, RecallNetwork
from .suits import SuitsNetwork

NETWORKS: dict[str, type[nn.Module]] = {"recall": RecallNetwork, "suits": SuitsNetwork, "playout": PlayoutNetwork}
CRITICS: dict[str, type[nn.Module]] = {"outcome": OutcomeCritic}


def name_of(kind: type) -> str:
    """Empty for a user's class."""
    return next((name for name, ours in (NETWORKS | CRITICS).items() if kind is ours), "")
