"""Every algorithm by its name."""

from .dmc import DeepMonteCarlo
from .ppo import PPO

ALGORITHMS = {"ppo": PPO, "dmc": DeepMonteCarlo}
