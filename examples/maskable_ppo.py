"""Train sb3-contrib's MaskablePPO with the GNN policy, and score it beside the built-in methods."""

import gymnasium as gym
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback

from waygym.agents.sb3 import GraphPolicy, NativeVecEnv
from waygym.suite.comparing import compare

envs = NativeVecEnv(gym.make_vec("waygym:TourBuild-v0", num_envs=64))
model = MaskablePPO(GraphPolicy, envs, n_steps=16, batch_size=256, n_epochs=2, learning_rate=3e-3, seed=0)

# SB3's own EvalCallback and evaluate_policy ignore the mask, so take sb3-contrib's.
held_out = NativeVecEnv(gym.make_vec("waygym:TourBuild-v0", num_envs=16, split="validation"))
model.learn(30_000, callback=MaskableEvalCallback(held_out, n_eval_episodes=64, eval_freq=128))

model.save("ppo-tour")
print(compare("tour", {"ppo": MaskablePPO.load("ppo-tour"), "random": "random", "rank": "rank"}))
