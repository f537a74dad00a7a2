import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from slow_tours import slow_pairs_f1, with_other_inner_pois

from waygym.baselines.tour.bayes import Bayes, ExpectedScore, Weights
from waygym.problems.errors import WaygymError
from waygym.problems.tour import generate_city
from waygym.problems.tour.counts import counts_of

CITY = generate_city(16, 400)


def make(data=CITY, **settings):
    return gym.make("waygym:TourBuild-v0", data=data, on_invalid="raise", **settings).unwrapped


def play(env, seed=0, **options):
    (observation, _), rng = env.reset(seed=seed, options=options), np.random.default_rng(seed)
    observations, done = [observation], False
    while not done:
        observation, reward, done, _, info = env.step(rng.choice(np.flatnonzero(observation["action_mask"])))
        observations.append(observation)
    return observations, reward, info


@pytest.mark.parametrize("reward", ["pairs_f1", "f1"])
def test_the_reward_scores_a_legal_tour_against_the_real_one(reward):
    env = make(reward=reward)
    for seed in range(30):
        _, paid, info = play(env, seed)
        truth, tour = CITY[env.scenario.truth].tolist(), info["tour"]
        assert (tour[0], tour[-1], len(tour), len(set(tour))) == (truth[0], truth[-1], len(truth), len(truth))
        assert paid == info[reward]
        assert info["pairs_f1"] == pytest.approx(slow_pairs_f1(truth, tour))
        assert info["f1"] == pytest.approx(len(set(truth) & set(tour)) / len(truth))


def test_the_splits_share_out_the_long_trajectories():
    truths = [
        each.truth
        for split in ("train", "validation", "test")
        for each in make(split=split).dynamics.scenarios
    ]
    assert sorted(truths) == CITY.long.tolist()


@pytest.mark.parametrize("split", ["train", "test", "all"])
def test_the_episodes_trajectory_never_reaches_the_observation(split):
    for scenario in make(split=split).dynamics.scenarios[:8]:
        other = with_other_inner_pois(CITY, scenario.truth)
        ours, theirs = (play(make(city, split=split), trajectory=scenario.truth)[0] for city in (CITY, other))
        assert data_equivalence(tuple(ours), tuple(theirs), exact=True)


@pytest.mark.parametrize("split", ["train", "all"])
def test_counts_that_fall_do_not_give_the_trajectory_away(split):
    env = make(split=split)
    views = {env.reset(seed=seed)[0]["pois"][:, :4].tobytes() for seed in range(100)}
    assert len(views) == 4


def test_the_counts():
    counts, tours = counts_of(CITY), [CITY[index].tolist() for index in range(len(CITY))]
    for a, b in [(0, 1), (7, 3), (5, 9)]:
        assert counts.users[a] == len(
            {user for user, tour in zip(CITY.visits.user, tours, strict=True) if a in tour}
        )
        assert counts.inner[a] == sum(a in tour[1:-1] for tour in tours)
        gaps = [tour.index(b) - tour.index(a) for tour in tours if a in tour and b in tour]
        assert (counts.moves[a, b], counts.before[a, b]) == (gaps.count(1), sum(gap > 0 for gap in gaps))


def test_a_model_can_pay_for_any_query_even_a_round_trip():
    scorer = ExpectedScore(Bayes(Weights.shipped(CITY.sights)), CITY)
    _, paid, info = play(make(reward=scorer), start=4, end=4, length=5)
    assert (info["tour"][0], info["tour"][-1], len(set(info["tour"]))) == (4, 4, 4)
    assert 0 < paid == scorer(info) < 1
    with pytest.raises(WaygymError, match="no real trajectory"):
        play(make(), start=4, end=4, length=5)
