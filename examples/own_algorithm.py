"""An algorithm of one's own: advantage-weighted regression, with a learned baseline.

shuangsheng train quick --algorithm py:examples/own_algorithm.py:Weighted
"""

from torch import Tensor, nn

from shuangsheng.env import observation_layout
from shuangsheng.training import Algorithm, Rollout

TABLE = [part["offset"] for part in observation_layout(1) if part["group"] == "table"]
START, END = TABLE[0], TABLE[-1] + 1


class Weighted(Algorithm):
    settings_read = ("win_bonus", "point_bonus", "point_shaping")  # so that --entropy, say, is refused
    whole_deals = True  # so that every decision has its result

    def __init__(self, policy: nn.Module, config) -> None:
        super().__init__(policy, config)
        # Any module here is trained, saved and restored with the policy.
        self.baseline = nn.Sequential(nn.Linear(END - START, 32), nn.ReLU(), nn.Linear(32, 1))

    def targets(self, rollout: Rollout) -> dict:
        return {"return": rollout.returns()}

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        table = batch["observation"][:, START:END].float().log1p()
        advantage = batch["return"] - self.baseline(table)[:, 0]
        taken = self.logits(batch).log_softmax(dim=1).gather(1, batch["action"][:, None])[:, 0]
        weights = advantage.detach().exp().clamp(max=10)  # repeat most what went better than expected
        self.log("loss/value", value_loss := advantage.square().mean())
        return value_loss - (weights * taken).mean()
