"""Train one seat with Tianshou's PPO. Needs `pip install "tianshou>=2"`."""

import gymnasium
import numpy as np
import torch
from card_scorer import ACTIONS, CardScorer, Critic, arguments, make_env, save_and_measure
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OnPolicyTrainerParams

TABLES, STEPS_PER_UPDATE = 16, 2048


class WithMask(gymnasium.ObservationWrapper):
    """Tianshou looks for the mask in the observation."""

    def __init__(self, env: gymnasium.Env) -> None:
        super().__init__(env)
        mask = gymnasium.spaces.Box(0, 1, (ACTIONS,), np.bool_)
        self.observation_space = gymnasium.spaces.Dict(obs=env.observation_space, mask=mask)

    def observation(self, observation: np.ndarray) -> dict[str, np.ndarray]:
        return {"obs": observation, "mask": self.unwrapped.action_masks()}


class BatchActor(CardScorer):
    def forward(self, seen: Batch, state: None = None, info: Batch | None = None) -> tuple[torch.Tensor, None]:
        logits = super().forward(torch.as_tensor(seen.obs))
        return logits.masked_fill(~torch.as_tensor(seen.mask), -1e9), state


class BatchCritic(Critic):
    def forward(self, seen: Batch) -> torch.Tensor:
        return super().forward(torch.as_tensor(seen.obs))


def main() -> None:
    args = arguments(__doc__, "tianshou_ppo.onnx")
    np.random.seed(args.seed)
    envs, actor = DummyVectorEnv([lambda: WithMask(make_env(args.others))] * TABLES), BatchActor()
    envs.seed(args.seed)
    algorithm = PPO(
        policy=DiscreteActorPolicy(actor=actor, action_space=envs.action_space[0]),
        critic=BatchCritic(),
        optim=AdamOptimizerFactory(lr=5e-3),
        gamma=1.0,
        gae_lambda=0.5,
        max_grad_norm=0.5,
    )
    algorithm.run_training(
        OnPolicyTrainerParams(
            training_collector=Collector(algorithm, envs, VectorReplayBuffer(STEPS_PER_UPDATE, TABLES)),
            max_epochs=1,
            epoch_num_steps=args.steps,
            collection_step_num_env_steps=STEPS_PER_UPDATE,
            batch_size=256,
            update_step_num_repetitions=2,
        )
    )
    scorer = CardScorer()
    scorer.load_state_dict(actor.state_dict())
    save_and_measure(scorer, args.out)


if __name__ == "__main__":
    main()
