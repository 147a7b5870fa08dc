"""Every model by its name."""

from .model import Model
from .recall import RecallNetwork
from .stored import StoredNetwork
from .suits import SuitsNetwork

# Each of these is built from a `Shape`.
TRAINABLE: dict[str, type[Model]] = {model.name: model for model in (SuitsNetwork, RecallNetwork)}
MODELS: dict[str, type[Model]] = {**TRAINABLE, StoredNetwork.name: StoredNetwork}
