"""Play each environment with random legal actions: one episode at a time, and then 64 at once."""

import gymnasium as gym
import numpy as np

for name in ("TransitDesign-v0", "FastestRoute-v0", "TourBuild-v0"):
    env = gym.make(f"waygym:{name}")
    env.action_space.seed(0)
    observation, info = env.reset(seed=0)
    total, done = 0.0, False
    while not done:
        action = env.action_space.sample(mask=observation["action_mask"])
        observation, reward, done, _, info = env.step(action)
        total += reward
    print(f"{name}: return {total:.3f}, and the info holds {', '.join(info)}")

    envs, rng = gym.make_vec(f"waygym:{name}", num_envs=64), np.random.default_rng(0)
    observations, _ = envs.reset(seed=0)
    episodes = 0
    for _ in range(200):
        masks = observations["action_mask"]
        actions = np.argmax(masks * rng.uniform(1, 2, masks.shape), axis=1)
        observations, _, ended, _, _ = envs.step(actions)
        episodes += ended.sum()
    print(f"  200 steps of 64 environments finished {episodes} episodes")
