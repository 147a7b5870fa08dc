"""PPO plus one term: magnetic mirror descent (Sokota et al. 2023) pulls the policy towards an earlier one.

shuangsheng train quick --algorithm py:examples/magnetic_descent.py:Magnetic --algorithm-args pull=0.05
"""

import copy

from torch import Tensor, nn

from shuangsheng.training import PPO, Rollout


class Magnetic(PPO):
    def __init__(self, policy: nn.Module, config, pull: float = 0.05, every: int = 10) -> None:
        super().__init__(policy, config)
        self.pull, self.every, self.updates = pull, every, 0
        self.magnet = copy.deepcopy(policy).requires_grad_(False)  # saved and restored, like the counter

    def update(self, rollout: Rollout) -> None:
        super().update(rollout)
        self.updates += 1
        if self.imitating or self.updates % self.every == 0:
            self.magnet.load_state_dict(self.policy.state_dict())

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        loss = super().loss(batch)  # which leaves the policy's logits in the batch
        ours = batch["logits"].log_softmax(dim=1)
        magnets = self.magnet(batch["observation"], batch["mask"]).log_softmax(dim=1)
        distance = ((ours.exp() * (ours - magnets)).sum(dim=1) * batch["weight"]).mean()
        self.log("loss/magnet", distance)
        return loss + self.pull * distance
