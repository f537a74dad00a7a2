"""Sweeps, each on a real Ray that listens on loopback alone."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest
import torch

from waygym.agents.checkpoints import read_checkpoint
from waygym.problems.errors import WaygymError
from waygym.train.recipes import build
from waygym.train.sweeps import read_sweep
from waygym.train.trainer import train

BIN = Path(sys.executable).parent
SETTINGS = {
    "data": "generated",
    "reward": "pairs_f1",
    "batch_size": 32,
    "episodes": 1600,
    "validate_every": 160,
}
START = 'problem = "tour"\n{}\n[settings]\n' + "".join(
    f"{k} = {json.dumps(v)}\n" for k, v in SETTINGS.items()
)
CLUSTER = """
import sys
from ray.cluster_utils import Cluster
from waygym.train.sweeps.cluster import private
with private():
    cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, "include_dashboard": False})
    cluster.add_node(num_cpus=2)
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
"""
"""A head that has no core for a trial, and a worker node."""


def sweep(folder, *options):
    command = [BIN / "waygym", "sweep", "sweep.toml", "--json", *options]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def finished(process):
    try:
        return json.loads(process.communicate(timeout=400)[0])["trials"]
    finally:
        process.kill()


def wait_until(holds):
    deadline = time.monotonic() + 300
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def trials_in(folder):
    path = folder / "sweeps" / "sweep" / "sweep.json"
    return json.loads(path.read_text())["trials"] if path.exists() else []


def kill_midway(process, folder):
    """Once a trial has ended and another is under way. Returns the addresses that it was using."""

    def midway():
        assert process.poll() is None
        trials = trials_in(folder)
        return any(t["status"] == "done" for t in trials) and any(
            t["status"] == "running" and t["reports"] for t in trials
        )

    try:
        wait_until(lambda: any(trial["reports"] for trial in trials_in(folder)))
        family, addresses = psutil.Process(process.pid).children(recursive=True), set()
        for member in [psutil.Process(process.pid), *family]:
            with suppress(psutil.NoSuchProcess):
                assert "dashboard/dashboard.py" not in " ".join(member.cmdline())
                addresses |= {
                    end.ip for each in member.net_connections() for end in (each.laddr, each.raddr) if end
                }
        wait_until(midway)
    finally:
        process.kill()
        process.communicate()
    return {ip_address(address.removeprefix("::ffff:")) for address in addresses}


def test_a_grid_outlives_a_kill_and_a_failed_trial(tmp_path):
    grid = "[grid]\nlearning_rate = [0.003, 0.01, 0.03, 0.1, -1]\n"
    (tmp_path / "sweep.toml").write_text(START.format("seeds = [0, 1]") + grid)
    addresses = kill_midway(sweep(tmp_path), tmp_path)
    assert addresses
    assert all(address.is_loopback for address in addresses)
    before = trials_in(tmp_path)
    times = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("last.pt")}
    trials = finished(process := sweep(tmp_path))
    assert (process.returncode, [trial["status"] for trial in trials]) == (1, ["done"] * 8 + ["failed"] * 2)
    assert "learning_rate must be" in trials[-1]["error"]
    assert len([*tmp_path.glob("sweeps/sweep/*/seed-*/best.pt")]) == 8
    states = {(old["point"]["learning_rate"], *old["seeds"]): old for old in before}
    for trial in trials[:8]:
        last, old = (
            tmp_path / trial["runs"][0] / "last.pt",
            states[trial["point"]["learning_rate"], *trial["seeds"]],
        )
        if old["status"] == "done":
            assert last.stat().st_mtime_ns == times[last]
        elif old["reports"]:
            task, settings = build("tour", SETTINGS | trial["point"] | {"seed": trial["seeds"][0]})
            train(
                task,
                alone := tmp_path / "alone" / trial["runs"][0],
                settings,
                device="cpu",
                show_progress=False,
            )
            ours, theirs = (read_checkpoint(path)["policy"]["weights"] for path in (last, alone / "last.pt"))
            assert all(torch.allclose(ours[name], theirs[name], atol=1e-6) for name in ours)


def test_a_search_stops_laggards_and_resumes_on_a_cluster(tmp_path):
    search = "[search]\nlearning_rate = {low = 1e-5, high = 0.1, log = true}\npolicy.width = [8, 16]\n"
    top = "trials = 8\nseeds = [0, 1]\nearly_stopping = true"
    (tmp_path / "sweep.toml").write_text(START.format(top) + "warm_up = false\n" + search)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        kill_midway(sweep(tmp_path, "--address", address), tmp_path)
        before = trials_in(tmp_path)
        trials = finished(sweep(tmp_path, "--address", address))
    assert len(trials) == 8
    assert {trial["status"] for trial in trials} == {"done", "stopped"}
    assert all(old["point"] in [trial["point"] for trial in trials] for old in before)
    played = {"done": [], "stopped": []}
    for trial in trials:
        saved = [read_checkpoint(tmp_path / run / "last.pt") for run in trial["runs"]]
        assert [each["seed"] for each in saved] == [0, 1]
        played[trial["status"]] += [each["episodes"] for each in saved]
    assert set(played["done"]) == {1600}
    assert min(played["stopped"]) < 1600  # One may have ended between the kill and its last report.


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = [1]", "did you mean 'seeds'"),
        ("episodes = 9", "episodes belongs under"),
        ("early_stoping = true", "unknown key 'early_stoping' .did you mean 'early_stopping'"),
        ("[grid]\nlearning_rat = [1]", "unknown setting 'learning_rat' .did you mean 'learning_rate'"),
        ("[grid]\npolicy.layer = [1]", "did you mean 'policy.layers'"),
        ("[settings]\nepochs = 2", "unknown setting 'epochs'"),
        ("[grid]\nseed = [1]", "list the seeds at the top"),
        ("[grid]\nentropy = 0.1", "entropy needs a list"),
        ("[search]\nentropy = {low = 0, high = 1, log = true}", "above 0 with log"),
        ("[search]\nentropy = {low = 0, hihg = 1}", "did you mean 'high'"),
        ("[settings]\nentropy = 0\n[grid]\nentropy = [1]", "both fixed in settings and varied"),
        ("[settings]\ndata = 2024-01-01", "data must be plain numbers, text or lists"),
        ("[settings]\nepisodes = 0\n[grid]\nentropy = [0, 1]", "episodes must be a whole number"),
        ("seeds = [1, 1]", "must all differ"),
        ("gpus = 'all'", "gpus cannot be 'all'"),
        ("[grid", r"sweep.toml: .*(line 2|end of document)"),
    ],
)
def test_a_faulty_config_is_named(tmp_path, text, message):
    (tmp_path / "sweep.toml").write_text(f'problem = "tour"\n{text}')
    with pytest.raises(WaygymError, match=message):
        read_sweep(tmp_path / "sweep.toml")


def test_a_setting_of_one_algorithm_does_not_multiply_the_other(tmp_path):
    (tmp_path / "sweep.toml").write_text(
        'problem = "tour"\n[grid]\nalgo = ["reinforce", "ppo"]\nepochs = [1, 2]'
    )
    expected = [{"algo": "reinforce"}, {"algo": "ppo", "epochs": 1}, {"algo": "ppo", "epochs": 2}]
    assert read_sweep(tmp_path / "sweep.toml").points() == expected


def test_another_sweeps_folder_is_left_alone(waygym, tmp_path):
    (tmp_path / "sweep.toml").write_text(START.format(""))
    (tmp_path / "sweep.json").write_text('{"problem": "tour", "settings": {}, "search": {}, "trials": []}')
    assert "whose settings differ" in waygym("sweep", tmp_path / "sweep.toml", "--out", tmp_path)[2]


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.parent.glob("examples/sweeps/*")), ids=lambda p: p.name
)
def test_the_example_configs_are_sound(path):
    example = read_sweep(path)
    for point in example.points():
        assert build(example.problem, example.that_apply(example.settings | point))[1].episodes
