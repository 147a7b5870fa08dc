"""Train one seat with sb3-contrib's MaskablePPO. Needs `pip install sb3-contrib`."""

from card_scorer import ACTIONS, CardScorer, Critic, arguments, make_env, save_and_measure
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.env_util import make_vec_env
from torch import Tensor, nn


class Networks(nn.Module):
    """The scorer and the critic, in the place of the library's own two MLPs."""

    latent_dim_pi, latent_dim_vf = ACTIONS, 1

    def __init__(self) -> None:
        super().__init__()
        self.forward_actor, self.forward_critic = CardScorer(), Critic()

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(observation), self.forward_critic(observation)


class ScorerPolicy(MaskableActorCriticPolicy):
    def __init__(self, *args, **kwargs) -> None:
        super().__init__(*args, ortho_init=False, **kwargs)
        self.action_net = self.value_net = nn.Identity()  # the networks give logits and values themselves

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = Networks()


def main() -> None:
    args = arguments(__doc__, "maskable_ppo.onnx")
    envs = make_vec_env(lambda: make_env(args.others), n_envs=16)
    model = MaskablePPO(
        ScorerPolicy,
        envs,
        learning_rate=5e-3,
        n_steps=128,
        batch_size=256,
        n_epochs=2,
        gamma=1.0,
        gae_lambda=0.5,
        seed=args.seed,
        device="cpu",
        verbose=1,
    )
    model.learn(args.steps, log_interval=5)
    save_and_measure(model.policy.mlp_extractor.forward_actor, args.out)


if __name__ == "__main__":
    main()
