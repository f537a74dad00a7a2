import json
from dataclasses import dataclass, replace

import numpy as np
import pytest
import torch

from waygym.agents.checkpoints import read_checkpoint, write_checkpoint
from waygym.agents.policy import upload
from waygym.agents.rollout import Decisions, Rollout, _pick
from waygym.agents.transit.network import TransitPolicy
from waygym.envs.dynamics import Batch
from waygym.problems.errors import WaygymError
from waygym.train.advantages import Baseline
from waygym.train.reinforce import Learner, train
from waygym.train.settings import TrainSettings
from waygym.train.transit import TransitTask

SMALL = TransitTask("passenger", stops=10)
BRIEF = TrainSettings(episodes=96, batch_size=16, rollouts=4, validate_every=32)
NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def quietly(task, out, settings=BRIEF, device="cpu", **options):
    return train(task, out, settings, device=device, threads=1, show_progress=False, **options)


def weights(path):
    return torch.cat([tensor.ravel() for tensor in read_checkpoint(path)["policy"]["weights"].values()])


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
@pytest.mark.parametrize("baseline", ["shared", "value"])
def test_training_lowers_the_held_out_cost(tmp_path, baseline, device):
    settings = TrainSettings(episodes=1280, baseline=baseline, validate_every=320)
    task = TransitTask("operator", stops=12)
    progress = quietly(task, tmp_path, settings, device).progress
    assert progress.best["validation_cost"] < 0.7 * progress.history[0]["validation_cost"]
    assert json.loads((tmp_path / "run.json").read_text())["progress"]["history"] == progress.history
    learner = Learner(task, settings, torch.device("cpu"), 1)
    learner.policy = TransitPolicy.load(tmp_path)
    assert learner.validate() == pytest.approx(progress.best["validation_cost"], rel=0.02)


class Constant(Baseline):
    def forward(self, rollout, context):
        return context.new_ones(len(context)), context.new_zeros(())


def test_the_sampled_gradient_is_the_softmaxs():
    learner = Learner(SMALL, TrainSettings(entropy=2.0), torch.device("cpu"), 1, lambda policy: Constant())
    policy, rng = learner.policy, np.random.default_rng(0)
    with torch.no_grad():
        policy.extend_head.weight *= 20
    reader = policy.read(Batch.of(*SMALL.training(rng, 1)))
    graph, choices = upload([[array] for array in reader.graph], policy.device), reader.choices(0, 1)
    logits = policy(policy.embed(*graph), *upload([[choices.nodes], [choices.features]], policy.device))
    softmax = torch.distributions.Categorical(logits=logits)

    def gradient(loss):
        return torch.autograd.grad(loss, policy.read_choice.weight, retain_graph=True)[0]

    def sampled(played):
        picks = _pick(logits.detach().numpy(), choices.counts, rng.random((1, 40_000)))
        picks[0, 0] = played
        decisions = Decisions(
            np.zeros(1, int), np.zeros(1, int), choices.nodes[picks], choices.features[picks]
        )
        return gradient(learner.loss(Rollout(np.zeros((1, 1)), graph, decisions)))

    for played in (0, 5):
        exact = gradient(-softmax.logits[played] - 2 * softmax.entropy())
        assert (sampled(played) - exact).norm() < 0.03 * exact.norm()


@dataclass(frozen=True)
class Interrupted(TransitTask):
    """Stops like a Ctrl-C once it has served this many batches."""

    batches_left = iter(())

    def training(self, rng, count):
        if next(Interrupted.batches_left, None) is None:
            raise KeyboardInterrupt
        return super().training(rng, count)


@pytest.mark.parametrize("baseline", ["shared", "value"])
def test_a_resumed_run_ends_like_an_unbroken_one(tmp_path, baseline):
    settings = replace(BRIEF, baseline=baseline)
    quietly(SMALL, tmp_path / "whole", settings)
    Interrupted.batches_left = iter(range(5))
    with pytest.raises(KeyboardInterrupt):
        quietly(Interrupted("passenger", stops=10), tmp_path / "broken", settings)
    assert read_checkpoint(tmp_path / "broken" / "last.pt")["progress"]["episodes"] == 32
    assert quietly(SMALL, tmp_path / "broken", settings, resume=True).progress.episodes == 96
    for file in ("last.pt", "best.pt"):
        assert torch.equal(weights(tmp_path / "whole" / file), weights(tmp_path / "broken" / file))


def test_a_run_is_never_overwritten_or_resumed_with_other_settings(tmp_path):
    with pytest.raises(WaygymError, match="no checkpoint at"):
        quietly(SMALL, tmp_path, resume=True)
    quietly(SMALL, tmp_path)
    before = (tmp_path / "last.pt").read_bytes()
    with pytest.raises(WaygymError, match="already holds a run"):
        quietly(SMALL, tmp_path)
    with pytest.raises(WaygymError, match="trained with stops 10, not 11"):
        quietly(replace(SMALL, stops=11), tmp_path, resume=True)
    assert (tmp_path / "last.pt").read_bytes() == before


def test_divergence_stops_with_the_last_good_checkpoint(tmp_path):
    with pytest.raises(WaygymError, match="not finite"):
        quietly(SMALL, tmp_path, replace(BRIEF, learning_rate=1e30))
    assert weights(tmp_path / "last.pt").abs().max() < 10


def test_a_failed_write_leaves_the_old_checkpoint(tmp_path):
    write_checkpoint(tmp_path / "a.pt", step=1)
    with pytest.raises(TypeError, match="pickle"):
        write_checkpoint(tmp_path / "a.pt", step=(step for step in [2]))
    assert read_checkpoint(tmp_path / "a.pt") == {"waygym_format": 1, "step": 1}
    assert [path.name for path in tmp_path.iterdir()] == ["a.pt"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"weights": 1}, "not a waygym checkpoint"),
        ({"waygym_format": 1, "policy": BRIEF}, "damaged, or is not"),
        ({"waygym_format": 2}, "upgrade waygym"),
        (
            {"waygym_format": 1, "policy": {"settings": {}, "weights": {}}},
            "does not hold a network of the kind TransitPolicy",
        ),
    ],
)
def test_wrong_checkpoints_are_named(tmp_path, contents, message):
    torch.save(contents, tmp_path / "a.pt")
    with pytest.raises(WaygymError, match=message):
        TransitPolicy.load(tmp_path / "a.pt")


def test_validation_cities_are_fixed_and_not_trained_on():
    def fingerprints(instances):
        return {scenario.problem.city.xy.tobytes() for scenario in instances[1]}

    held_out = fingerprints(SMALL.validation()[0])
    assert held_out == fingerprints(SMALL.validation()[0])
    for episodes_done in range(3):
        assert not held_out & fingerprints(SMALL.training(np.random.default_rng([0, episodes_done]), 64))


def test_varied_cities_train(tmp_path):
    learner = Learner(TransitTask(varied=True), BRIEF, torch.device("cpu"), 2)
    before = learner.policy.trunk.weight.clone()
    assert len({len(scenarios[0].problem.city) for _, scenarios in learner.held_out}) > 20
    assert len(learner.update(0)) == 16
    assert not torch.equal(before, learner.policy.trunk.weight)
