"""Run folders, under both algorithms."""

import json
import shutil
from functools import partial

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from waygym.agents.checkpoints import read_checkpoint
from waygym.agents.loading import load_policy
from waygym.eval.reports import report
from waygym.problems.errors import WaygymError
from waygym.problems.files import hold
from waygym.problems.imports import name_of
from waygym.suite.comparing import compare
from waygym.train.recipes import build
from waygym.train.trainer import Trainer, train

NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
DATA = {"transit": {"stops": 8}, "route": {"data": "town-36"}, "tour": {"data": "generated-12-400"}}
WAYS = {
    "reinforce": {"batch_size": 16, "rollouts": 4},
    "value": {"batch_size": 16, "baseline": "value"},
    "graph": {"batch_size": 16, "baseline": "value", "network": "graph"},
    "ppo": {"algo": "ppo", "envs": 8, "steps": 16, "minibatch": 64},
}
NETWORK = """
import torch

class Net(torch.nn.Module):
    def __init__(self, space):
        super().__init__()
        self.score = torch.nn.Sequential(torch.nn.Dropout(0.1), torch.nn.Linear(space["pois"].shape[1], 1))

    def forward(self, observations):
        logits = self.score(observations["pois"])[..., 0]
        return logits, logits.mean(dim=1)

def short(info):
    return -len(set(info["tour"]) & {0, 1, 2, 3})

def query(rng):
    return {"start": 4, "end": 5, "length": 5}
"""


def recipe(problem, way, **settings):
    return build(problem, DATA[problem] | WAYS[way] | {"episodes": 96, "validate_every": 32} | settings)


def run(out, problem="tour", way="ppo", resume=False, device="cpu", **settings):
    task, settings = recipe(problem, way, **settings)
    return train(task, out, settings, resume=resume, device=device, show_progress=False)


def weights(path):
    return torch.cat([tensor.ravel() for tensor in read_checkpoint(path)["policy"]["weights"].values()])


@pytest.mark.parametrize("problem", DATA)
@pytest.mark.parametrize("way", WAYS)
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, problem, way):
    whole = run(tmp_path / "whole", problem, way, episodes=192).progress

    def kill(episodes):
        raise KeyboardInterrupt

    task, settings = recipe(problem, way, episodes=192)
    with Trainer(task, tmp_path / "broken", settings, device="cpu") as trainer:
        trainer.advance()
        with pytest.raises(KeyboardInterrupt):
            trainer.advance(kill)
    torch.rand(3)
    broken = run(tmp_path / "broken", problem, way, resume=True, episodes=192).progress
    assert [entry["validation_cost"] for entry in broken.history] == [
        e["validation_cost"] for e in whole.history
    ]
    assert len(whole.history) > 2
    for file in ("last.pt", "best.pt"):
        assert torch.equal(weights(tmp_path / "whole" / file), weights(tmp_path / "broken" / file))
    points = EventAccumulator(str(tmp_path / "broken" / "tensorboard")).Reload().Scalars("validation_cost")
    assert [point.step for point in points] == [entry["episodes"] for entry in whole.history]
    assert [point.value for point in points] == pytest.approx([e["validation_cost"] for e in whole.history])


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
@pytest.mark.parametrize("way", ["graph", "ppo"])
def test_a_network_on_observations_beats_masked_random(tmp_path, way, device):
    settings = {
        "data": "generated",
        "reward": "pairs_f1",
        "episodes": 2000,
        "validate_every": 1000,
        "test": True,
    }
    test = run(tmp_path, "tour", way, device=device, learning_rate=0.01, **settings).progress.test
    assert test["test_cost"] < test["random_test_cost"] - 0.1


@NEEDS_CUDA
@pytest.mark.parametrize("problem", DATA)
@pytest.mark.parametrize("way", WAYS)
def test_a_run_moves_between_devices(tmp_path, problem, way):
    for stage, device in enumerate(("cuda", "cpu", "cuda")):
        trained = run(tmp_path, problem, way, resume=stage > 0, device=device, episodes=200 * (stage + 1))
        assert trained.policy.device.type == device
    assert load_policy(tmp_path, problem).device.type == "cpu"


def test_the_record_holds_the_config_versions_and_checksums(tmp_path, town):
    out, options = (
        tmp_path / "run",
        {"problem": "transit", "data": town, "stops": None, "seed": 3, "test": True},
    )
    progress = run(out, **options).progress
    about, *entries = map(json.loads, (out / "metrics.jsonl").read_text().splitlines())
    assert entries == [*progress.history, {"episodes": progress.episodes, **progress.test}]
    assert (about["waygym_format"], about["seed"], about["config"]["training"]["envs"]) == (1, 3, 8)
    assert about["versions"]["torch"].startswith(torch.__version__[:4])
    assert [*map(len, about["data"].values())] == [64]
    (town / "demand.csv").write_text("from,to,demand\nA,C,11\n")
    with pytest.raises(WaygymError, match="has changed since"):
        run(out, resume=True, **options)


def test_two_processes_cannot_share_a_folder(tmp_path):
    with hold(tmp_path), pytest.raises(WaygymError, match="another process is writing"):
        run(tmp_path)
    assert run(tmp_path).progress.episodes >= 96


@pytest.mark.parametrize("way", WAYS)
def test_divergence_stops_with_the_last_good_checkpoint(tmp_path, way):
    with pytest.raises(WaygymError, match=r"not finite.*keeps the last good checkpoint"):
        run(tmp_path, "transit", way, learning_rate=1e30)
    assert weights(tmp_path / "last.pt").abs().max() < 10


@pytest.mark.parametrize("algo", ["reinforce", "ppo"])
def test_own_code_is_trained_with_but_never_run_from_a_file(waygym, own_module, algo):
    own_module(NETWORK)
    code = ("--network", "mine:Net", "--reward", "mine:short", "--generator", "mine:query")
    command = ("train", "tour", "--out", "run", "--device", "cpu", "--json")
    options = ("--data", "generated-12-400", "--algo", algo, "--learning-rate", 0.05, "--episodes", 10_000)
    first = json.loads(waygym(*command, *code, *options)[1])
    assert (
        first["history"][-1]["training_cost"] < 0.9
    )  # At random, 1.2 of the three stops are among those four.
    assert "give it again" in waygym(*command, "--resume")[2]
    assert json.loads(waygym(*command, *code, "--resume", "--episodes", 12_000)[1])["episodes"] >= 12_000
    scoring = ("eval", "tour", "--data", "generated-12-400", "--methods", "run")
    assert "give it as --network" in waygym(*scoring)[2]
    assert "Only the test split" in waygym(*scoring, *code[:2])[1]


def test_a_setting_of_the_other_algorithm_is_refused(waygym, tmp_path):
    assert (
        "baseline is not a setting of ppo"
        in waygym("train", "transit", "--out", tmp_path, "--algo", "ppo", "--baseline", "value")[2]
    )
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("problem", DATA)
def test_runs_are_scored_and_pooled_over_their_seeds(waygym, tmp_path, problem):
    for seed in (0, 1):
        run(tmp_path / "runs" / f"ppo-{seed}", problem, seed=seed)
    run(tmp_path / "runs" / "other", problem, "reinforce")
    options = {"transit": ("--data", "generated-9"), "route": ("--per-class", 1), "tour": ("--limit", 9)}[
        problem
    ]
    methods = f"{tmp_path / 'runs'},{tmp_path / 'runs' / 'other' / 'best.pt'}"
    code, printed, _ = waygym(
        "eval", problem, *options, "--methods", methods, "--out", tmp_path / "eval", "--json"
    )
    assert (code, len({row["method"] for row in json.loads(printed)["rows"]})) == (0, 4)
    tables = json.loads(waygym("report", tmp_path, "--json")[1])
    assert sorted((row["training"], row["seeds"]) for row in tables["runs"]) == [("ppo", 2), ("reinforce", 1)]
    assert f"{tmp_path / 'runs'}/ppo-* (2 runs)" in {row["method"] for row in tables[problem]}
    shutil.copytree(tmp_path / "runs" / "ppo-0", tmp_path / "copy")
    assert "one run twice" in waygym("report", tmp_path)[2]


def test_a_run_that_was_cut_short_is_not_pooled_with_finished_ones(tmp_path):
    for seed in (0, 1):
        run(tmp_path / "runs" / f"seed-{seed}", way="reinforce", seed=seed)
    task, settings = recipe("tour", "reinforce", seed=2)
    with Trainer(task, tmp_path / "runs" / "seed-2", settings) as trainer:
        trainer.advance()
    with pytest.warns(UserWarning, match="left out 1 run"):
        assert len(compare("tour", {"mine": tmp_path / "runs"}, limit=5).rows) == 2
    compare(
        "tour", [*sorted(tmp_path.glob("runs/*")), tmp_path / "runs/seed-0/last.pt"], limit=5, out=tmp_path
    )
    runs, scores = report([tmp_path])
    assert [(row["training"], row["seeds"]) for row in runs.rows] == [
        ("reinforce", 2),
        ("reinforce: cut_short_at=33%", 1),
    ]
    assert [row["method"].rpartition("/")[2] for row in scores.rows] == [
        "seed-* (2 runs)",
        "seed-2",
        "last.pt",
    ]
    with pytest.raises(WaygymError, match="may only add"):
        run(tmp_path / "runs" / "seed-0", way="reinforce", resume=True, episodes=32)


@pytest.mark.parametrize("way", ["reinforce", "ppo"])
def test_a_route_agent_is_not_scored_on_the_days_that_it_learned_from(tmp_path, way):
    run(tmp_path, "route", way, data="town", split_days=(16, 3, 1))
    with pytest.raises(WaygymError, match="trained on test days"):
        compare("route", [tmp_path], per_class=1)
    assert compare("route", [tmp_path], per_class=1, split_days=(16, 3, 1)).rows


def test_a_route_run_that_is_killed_while_fitting_keeps_its_settings(waygym, tmp_path, monkeypatch):
    def kill(*_):
        raise KeyboardInterrupt

    options = (
        "--data",
        "town-16",
        "--models",
        "stgcn,agent",
        "--effort",
        0.01,
        "--seed",
        5,
        "--episodes",
        64,
    )
    with monkeypatch.context() as patch:
        patch.setattr("waygym.train.route.fit_runs.fit", kill)
        assert waygym("train", "route", "--out", tmp_path, *options)[0] == 130
    result = json.loads(waygym("train", "route", "--out", tmp_path, "--resume", "--json")[1])
    assert (result["episodes"], [*result["fitting_seconds"]]) == (64, ["stgcn"])
    about, *losses = map(json.loads, (tmp_path / "stgcn.jsonl").read_text().splitlines())
    assert (about["seed"], about["config"]["training"]["effort"], losses[0]["step"]) == (5, 0.01, 0)


def test_the_record_tells_apart_code_with_other_values_bound_in():
    def weighted(weight):
        return lambda info: weight * info["f1"]

    code = [partial(max, 1), partial(max, 100), weighted(1), weighted(2), lambda info: 1, lambda info: 2]
    assert len({*map(name_of, code)}) == len(code)
    assert name_of(weighted(2)) == name_of(weighted(2))
