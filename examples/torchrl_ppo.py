"""Train one seat with TorchRL's PPO. Needs `pip install torchrl`."""

import gymnasium
import torch
from card_scorer import ACTIONS, CardScorer, Critic, arguments, make_env, save_and_measure
from gymnasium.wrappers import TransformObservation
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

STEPS_PER_UPDATE, MINIBATCH, EPOCHS = 2048, 256, 2


def with_mask(env: gymnasium.Env) -> gymnasium.Env:
    """Puts the mask beside the observation, where TorchRL's modules can read it."""
    masks = env.unwrapped.action_masks
    space = gymnasium.spaces.Dict(observation=env.observation_space, mask=gymnasium.spaces.Box(0, 1, (ACTIONS,), bool))
    return TransformObservation(env, lambda seen: {"observation": seen, "mask": masks()}, space)


def main() -> None:
    args = arguments(__doc__, "torchrl_ppo.onnx")
    env = GymWrapper(with_mask(make_env(args.others)), categorical_action_encoding=True)
    env.set_seed(args.seed)
    scorer = CardScorer()
    actor = ProbabilisticActor(
        TensorDictModule(scorer, in_keys=["observation"], out_keys=["logits"]),
        in_keys=["logits", "mask"],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = ValueOperator(Critic(), in_keys=["observation"])
    advantages = GAE(gamma=1.0, lmbda=0.5, value_network=critic)
    loss = ClipPPOLoss(actor, critic, normalize_advantage=True, entropy_bonus=False)
    optimizer = torch.optim.Adam(loss.parameters(), lr=5e-3)
    updates = -(-args.steps // STEPS_PER_UPDATE)
    collector = Collector(
        env,
        actor,
        frames_per_batch=STEPS_PER_UPDATE,
        total_frames=updates * STEPS_PER_UPDATE,
        auto_register_policy_transforms=True,
    )
    for update, rollout in enumerate(collector, 1):
        with torch.no_grad():
            steps = advantages(rollout).reshape(-1)
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(steps)).split(MINIBATCH):
                losses = loss(steps[rows])
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"]).backward()
                optimizer.step()
        reward = steps["next", "reward"].sum() / steps["next", "done"].sum()
        print(f"update {update} of {updates}: reward {reward:+.2f} a deal")
    collector.shutdown()
    save_and_measure(scorer, args.out)


if __name__ == "__main__":
    main()
