import warnings

import gymnasium as gym
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.distributions import MaskableCategorical
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv
from torch_geometric.nn import GATv2Conv

from waygym.agents.graphs import to_pyg
from waygym.agents.picking import pick_masked
from waygym.agents.sb3 import GraphExtractor, GraphPolicy, NativeVecEnv
from waygym.envs.playing import random_legal
from waygym.envs.wrappers import FlattenKeys, LegalActions
from waygym.problems.errors import WaygymError
from waygym.suite import ENVS
from waygym.suite.comparing import compare

each_env = pytest.mark.parametrize("env_id", [f"waygym:{name}" for name in ENVS.values()])
STRICT, BRIEF = {"on_invalid": "raise"}, {"n_steps": 64, "n_epochs": 1, "seed": 0, "device": "cpu"}


@each_env
def test_the_checker_passes_and_under_the_wrapper_has_no_warning(env_id):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        check_env(gym.make(env_id))
        warnings.simplefilter("error")
        check_env(FlattenKeys(gym.make(env_id)))
        check_env(FlattenKeys(LegalActions(gym.make(env_id))))


@each_env
@pytest.mark.parametrize(
    ("policy", "vectorise"),
    [
        ("MultiInputPolicy", lambda name: gym.make(name, **STRICT)),
        (GraphPolicy, lambda name: make_vec_env(name, 2, env_kwargs=STRICT)),
        ("MultiInputPolicy", lambda name: NativeVecEnv(gym.make_vec(name, 2, **STRICT))),
        (GraphPolicy, lambda name: make_vec_env(name, 2, env_kwargs=STRICT, vec_env_cls=SubprocVecEnv)),
    ],
    ids=["single", "dummy", "native", "subprocess"],
)
def test_maskable_ppo_trains_with_no_glue(env_id, policy, vectorise):
    model = MaskablePPO(policy, vectorise(env_id), **BRIEF).learn(256)
    assert model.ep_info_buffer
    assert np.isfinite(evaluate_policy(model, model.env, 2)[0])
    model.env.close()


def test_sixteen_thousand_actions_raise_no_simplex_error():
    envs = NativeVecEnv(gym.make_vec("TransitDesign-v0", 2, data="generated-127", **STRICT))
    for policy in (GraphPolicy, "MultiInputPolicy"):
        assert MaskablePPO(policy, envs, **BRIEF | {"n_steps": 32}).learn(64).num_timesteps == 64


@each_env
@pytest.mark.parametrize("substitute", [False, True])
def test_the_adapter_plays_as_a_dummy_vec_env(env_id, substitute):
    ours = NativeVecEnv(gym.make_vec(env_id, 3), substitute)
    peer = make_vec_env(env_id, 3, wrapper_class=LegalActions if substitute else None)
    for envs in (ours, peer):
        envs.seed(5)
    observations, rng, ended = ours.reset(), np.random.default_rng(0), 0
    assert data_equivalence(observations, dict(peer.reset()), exact=True)
    for _ in range(150):
        masks = observations["action_mask"]
        assert np.array_equal(ours.env_method("action_masks", indices=[2, 0]), masks[[2, 0]])
        actions = np.where(rng.random(3) < 0.05, rng.integers(masks.shape[1]), random_legal(masks, rng))
        (observations, *rest, infos), (expected, *expected_rest, expected_infos) = (
            ours.step(actions),
            peer.step(actions),
        )
        assert data_equivalence((observations, *rest), (dict(expected), *expected_rest), exact=True)
        for info, other in zip(infos, expected_infos, strict=True):
            other.pop("substituted", None)
            if "episode" in other:
                episode, expected_episode, ended = info.pop("episode"), other.pop("episode"), ended + 1
                assert (episode["r"], episode["l"]) == pytest.approx(
                    (expected_episode["r"], expected_episode["l"]), abs=1e-5
                )
            assert data_equivalence(info, other, exact=True)
        assert ours.reset_infos == peer.reset_infos
    assert ended > 3


def test_the_adapter_refuses_what_it_cannot_honour():
    with pytest.raises(WaygymError, match="with no wrappers"):
        NativeVecEnv(gym.make_vec("TourBuild-v0", 2, "sync"))
    with pytest.raises(WaygymError, match="set them for all"):
        NativeVecEnv(gym.make_vec("TourBuild-v0", 2)).set_attr("render_mode", None, 0)


def test_an_unmasked_algorithm_learns_under_the_wrappers():
    envs = make_vec_env(lambda: FlattenKeys(LegalActions(gym.make("TourBuild-v0", **STRICT))), 8, seed=0)
    model = PPO(
        "MultiInputPolicy",
        envs,
        n_steps=128,
        batch_size=256,
        n_epochs=4,
        learning_rate=2e-3,
        seed=0,
        device="cpu",
    )
    learned, chance = compare("tour", [model.learn(20_000), "random"]).rows
    assert learned["pairs_f1"] > chance["pairs_f1"] + 0.05


def test_the_graph_policy_agrees_with_sb3s_distribution():
    envs = NativeVecEnv(gym.make_vec("TransitDesign-v0", 16, stops=8))
    policy = MaskablePPO(GraphPolicy, envs, **BRIEF).policy
    seen, masks = policy.obs_to_tensor(envs.reset())[0], np.stack(envs.env_method("action_masks"))
    with torch.no_grad():
        policy.features_extractor.network.head.far.weight *= 100
        actions, values, log_chances = policy(seen, action_masks=masks)
    reference = MaskableCategorical(logits=policy.extract_features(seen)[:, :-1], masks=masks)
    again = policy.evaluate_actions(seen, actions, torch.as_tensor(masks).float())
    assert reference.entropy().max() < np.log(masks.sum(1)).min() - 0.01
    for ours, expected in zip(
        (log_chances, *again),
        (again[1], values, reference.log_prob(actions), reference.entropy()),
        strict=True,
    ):
        assert torch.allclose(ours, expected, atol=1e-5)


class Doubled(GraphExtractor):
    def forward(self, observations):
        return 2 * super().forward(observations)


@pytest.mark.parametrize(
    "options", [{"features_extractor_class": Doubled}, {"share_features_extractor": False}]
)
def test_rollouts_and_updates_agree_under_sb3s_options(options):
    envs = NativeVecEnv(gym.make_vec("TourBuild-v0", 4))
    policy = MaskablePPO(GraphPolicy, envs, policy_kwargs=options, **BRIEF).policy
    seen, masks = policy.obs_to_tensor(envs.reset())[0], np.stack(envs.env_method("action_masks"))
    with torch.no_grad():
        actions, *collected = policy(seen, action_masks=masks)
    for ours, expected in zip(collected, policy.evaluate_actions(seen, actions, masks)[:2], strict=True):
        assert torch.allclose(ours, expected, atol=1e-5)


def test_masked_draws_follow_the_softmax():
    logits, masks = torch.tensor([[0.0, 50.0, 1.0, 2.0]] * 9000), np.array([[1, 0, 1, 1]] * 9000, np.int8)
    actions, _ = pick_masked(logits, masks, np.random.default_rng(0).random(9000))
    assert np.bincount(actions) / 9000 == pytest.approx([0.090, 0, 0.245, 0.665], abs=0.015)
    assert set(pick_masked(logits, masks, None)[0]) == {3}


def test_a_graph_policy_is_saved_and_fits_another_size(tmp_path):
    model = MaskablePPO(GraphPolicy, gym.make("TransitDesign-v0", stops=8), **BRIEF).learn(64)
    model.save(tmp_path / "model")
    model.policy.save(tmp_path / "policy")
    methods = {
        "a": model,
        "b": MaskablePPO.load(tmp_path / "model"),
        "c": GraphPolicy.load(tmp_path / "policy"),
    }
    a, b, c = compare("transit", methods, "generated-13", objective="passenger").rows
    assert a["routes"] == b["routes"] == c["routes"]
    with pytest.raises(WaygymError, match="another problem or size"):
        compare("transit", [MaskablePPO("MultiInputPolicy", model.env, **BRIEF)], "generated-13")
    with pytest.raises(WaygymError, match="an SB3 file can run code"):
        compare("transit", [tmp_path / "model.zip"])


@each_env
def test_observations_become_pyg_graphs(env_id):
    observations, _ = gym.make_vec(env_id, 3).reset(seed=0)
    batch, first = to_pyg(observations), to_pyg(gym.make(env_id).reset(seed=0)[0])
    assert batch.num_graphs == 3
    assert batch.validate()
    assert all(torch.equal(batch[0][key], first[key]) for key in first.to_dict())
    layer = GATv2Conv(batch.num_node_features, 4, edge_dim=batch.num_edge_features)
    assert layer(batch.x, batch.edge_index, batch.edge_attr).shape == (batch.num_nodes, 4)


def test_a_graphs_edges_are_the_streets_or_the_moves():
    env = gym.make("TransitDesign-v0").unwrapped
    graph = to_pyg(env.reset(seed=0)[0])
    assert np.array_equal(graph.edge_index, np.nonzero(np.isfinite(env.scenario.problem.city.minutes)))
    env = gym.make("TourBuild-v0").unwrapped
    graph = to_pyg(env.reset(seed=0)[0])
    assert graph.edge_index.T.tolist() == [
        [env.scenario.start, poi] for poi in np.flatnonzero(env.action_masks())
    ]
