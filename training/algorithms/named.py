"""Every algorithm by its name."""

from .belief import Belief
from .distil import Distil
from .dmc import DeepMonteCarlo
from .lookahead import Lookahead
from .ppo import PPO

ALGORITHMS = {"ppo": PPO, "lookahead": Lookahead, "dmc": DeepMonteCarlo, "belief": Belief, "distil": Distil}
