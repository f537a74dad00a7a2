"""REINFORCE in one file, with a network of your own, on the native vector environment."""

import gymnasium as gym
import numpy as np
import torch
from torch import nn

from waygym.suite.comparing import compare

torch.manual_seed(0)
envs = gym.make_vec("waygym:TourBuild-v0", num_envs=256)
features = envs.single_observation_space["pois"].shape[1]
network = nn.Sequential(nn.Linear(features, 32), nn.ReLU(), nn.Linear(32, 1))  # It scores each POI.
optimiser = torch.optim.Adam(network.parameters(), lr=0.01)


def policy(observation):
    logits = network(torch.from_numpy(observation["pois"]))[..., 0]
    legal = torch.from_numpy(observation["action_mask"]).bool()
    return torch.distributions.Categorical(logits=logits.masked_fill(~legal, -1e8))


for update in range(60):
    observations, _ = envs.reset(seed=update * envs.num_envs)
    playing, returns, log_chances = np.ones(envs.num_envs, bool), np.zeros(envs.num_envs), 0
    while playing.any():  # An environment that ends starts again, but only its first episode counts.
        choices = policy(observations)
        actions = choices.sample()
        observations, rewards, ended, _, _ = envs.step(actions.numpy())
        log_chances += choices.log_prob(actions) * torch.tensor(playing)
        returns += rewards * playing
        playing &= ~ended
    optimiser.zero_grad()
    (-(log_chances * torch.tensor(returns - returns.mean())).mean()).backward()
    optimiser.step()
    if update % 10 == 0:
        print(f"update {update}: mean return {returns.mean():.3f}")


def greedy(observation):
    return policy(observation).logits.argmax()


print(compare("tour", {"mine": greedy, "random": "random", "popularity": "popularity"}, subset="test"))
