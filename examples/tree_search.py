"""Monte Carlo tree search for a bus network. A copy of an environment keeps its episode, and is cheap."""

import copy
import math
from dataclasses import dataclass, field

import gymnasium as gym
import numpy as np

rng = np.random.default_rng(0)


@dataclass
class Node:
    visits: int = 0
    total: float = 0.0
    children: dict = field(default_factory=dict)

    def promise(self, parent):
        return self.total / self.visits + 0.2 * math.sqrt(math.log(parent.visits) / self.visits)


def simulate(env, node):
    """Play a copy to its end: by the tree as far as it reaches, and then at random."""
    env, path, done, total = copy.deepcopy(env), [node], False, 0.0
    while not done:
        action = rng.choice(np.flatnonzero(env.action_masks()))
        if node and len(node.children) ** 2 > node.visits:  # A node widens only as it is visited.
            action = max(node.children, key=lambda action: node.children[action].promise(node))
        if node:
            path.append(node.children.setdefault(action, Node()))
            node = path[-1] if path[-1].visits else None
        _, reward, done, _, _ = env.step(action)
        total += reward
    for visited in path:
        visited.visits += 1
        visited.total += total
    return total


env = gym.make("waygym:TransitDesign-v0", stops=12, routes=4, look_ahead=True).unwrapped
env.reset(seed=0)
print(f"random play costs {-np.mean([simulate(env, Node()) for _ in range(100)]):.3f} on average")
root, done = Node(), False
while not done:
    for _ in range(200):
        simulate(env, root)
    action, root = max(root.children.items(), key=lambda child: child[1].visits)
    _, _, done, _, info = env.step(action)
print(f"the search found {info['routes']}, which costs {info['cost']:.3f}")
