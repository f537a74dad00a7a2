from dataclasses import replace

import numpy as np
import pytest
import torch

from waygym.agents.checkpoints import read_checkpoint, write_checkpoint
from waygym.agents.devices import upload
from waygym.agents.picking import pick
from waygym.agents.rollout import Decisions, Rollout
from waygym.agents.transit.network import TransitPolicy
from waygym.envs.batch import Batch
from waygym.eval.run_logs import read_log
from waygym.problems.errors import WaygymError
from waygym.train.advantages import Baseline
from waygym.train.reinforce import Reinforce
from waygym.train.settings import ReinforceSettings
from waygym.train.trainer import Trainer, train
from waygym.train.transit import TransitTask

SMALL = TransitTask("passenger", stops=10)
BRIEF = ReinforceSettings(episodes=96, batch_size=16, rollouts=4, validate_every=32)
NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def quietly(task, out, settings=BRIEF, device="cpu", **options):
    return train(task, out, settings, device=device, threads=1, show_progress=False, **options)


def weights(path):
    return torch.cat([tensor.ravel() for tensor in read_checkpoint(path)["policy"]["weights"].values()])


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
@pytest.mark.parametrize("baseline", ["shared", "value"])
def test_training_lowers_the_held_out_cost(tmp_path, baseline, device):
    settings = ReinforceSettings(episodes=1280, baseline=baseline, validate_every=320)
    task = TransitTask("operator", stops=12)
    progress = quietly(task, tmp_path, settings, device).progress
    assert progress.best["validation_cost"] < 0.7 * progress.history[0]["validation_cost"]
    assert read_log(tmp_path / "metrics.jsonl")[1] == progress.history
    trainer = Trainer(task, tmp_path, settings, device="cpu")
    on_the_cpu = trainer.cost(trainer.validation, TransitPolicy.load(tmp_path).play)
    assert on_the_cpu == pytest.approx(progress.best["validation_cost"], rel=0.02)


class Constant(Baseline):
    def forward(self, rollout, context):
        return context.new_ones(len(context)), context.new_zeros(())


def test_the_sampled_gradient_is_the_softmaxs():
    learner = Reinforce(
        SMALL, ReinforceSettings(entropy=2.0), torch.device("cpu"), 1, lambda policy: Constant()
    )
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
        picks = pick(logits.detach().numpy(), choices.counts, rng.random((1, 40_000)))
        picks[0, 0] = played
        decisions = Decisions(
            np.zeros(1, int), np.zeros(1, int), choices.nodes[picks], choices.features[picks]
        )
        return gradient(learner.loss(Rollout(np.zeros((1, 1)), graph, decisions)))

    for played in (0, 5):
        exact = gradient(-softmax.logits[played] - 2 * softmax.entropy())
        assert (sampled(played) - exact).norm() < 0.03 * exact.norm()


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

    held_out = fingerprints(SMALL.held_out("validation")[0])
    assert held_out == fingerprints(SMALL.held_out("validation")[0])
    assert not held_out & fingerprints(SMALL.held_out("test")[0])
    for episodes_done in range(3):
        assert not held_out & fingerprints(SMALL.training(np.random.default_rng([0, episodes_done]), 64))


def test_varied_cities_train(tmp_path):
    learner = Reinforce(TransitTask(varied=True), BRIEF, torch.device("cpu"), 2)
    before = learner.policy.trunk.weight.clone()
    assert len({len(scenarios[0].problem.city) for _, scenarios in learner.task.held_out("validation")}) > 20
    assert len(learner.update(0)) == 16
    assert not torch.equal(before, learner.policy.trunk.weight)
