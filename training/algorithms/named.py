"""Every algorithm by its name."""

from .belief import Belief
from .distil import Distil
from .dmc import DeepMonteCarlo
from .ppo import PPO

ALGORITHMS = {"ppo": PPO, "dmc": DeepMonteCarlo, "belief": Belief, "distil": Distil}
