"""Every model by its name."""

from .base import Model
from .stored import StoredNetwork
from .suits import SuitsNetwork

TRAINABLE = {model.name: model for model in (SuitsNetwork,)}  # each is built from a `Shape`
MODELS: dict[str, type[Model]] = {**TRAINABLE, StoredNetwork.name: StoredNetwork}
