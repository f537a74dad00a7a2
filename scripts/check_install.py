"""Install waygym into a new virtual environment outside the checkout, and use it there as a new user would.

The use is offline, from a folder that has its own `envs/`, `agents/` and `train.py`, and with the
installed package read-only. It needs Linux or macOS.
"""

import argparse
import os
import shutil
import stat
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
GUARD = """
import os, sys

def refuse_the_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("waygym tried to use the network:", arguments, file=sys.stderr, flush=True)
        os._exit(3)

sys.addaudithook(refuse_the_network)
"""
PLAY = """
import os, sys
import gymnasium as gym
import agents, envs, train, waygym
from waygym.suite.comparing import compare

assert agents.MINE and envs.MINE and train.MINE
assert waygym.__file__.startswith(sys.prefix) and not os.access(os.path.dirname(waygym.__file__), os.W_OK)
for name in ("TransitDesign-v0", "FastestRoute-v0", "TourBuild-v0"):
    env = gym.make(name)
    (observation, _), done = env.reset(seed=0), False
    while not done:
        observation, _, done, _, info = env.step(env.action_space.sample(mask=observation["action_mask"]))
    assert not info["invalid_action"]
assert compare("route", ["agent"], per_class=1).rows[-1]["fr2"] < 0.05
assert len(compare("tour", ["bayes", "agents:act"], limit=5).rows) == 2
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["wheel", "git"], help="a wheel built here, or the last commit")
    parser.add_argument("--python", default=sys.executable, help="such as python3.12 (default: this one)")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        folder.chmod(0o755)
        requirement = build_wheel(folder) if args.source == "wheel" else f"git+{ROOT.as_uri()}"
        subprocess.run([args.python, "-m", "venv", folder / "venv"], check=True)
        pip = [folder / "venv/bin/python", "-m", "pip", "install", "--quiet"]
        subprocess.run([*pip, "--constraint", ROOT / "constraints.txt", requirement], check=True)
        use(folder)
    print(f"The {args.source} install works on {args.python}.")


def build_wheel(folder: Path) -> Path:
    """From a copy, so that the checkout gets no build folder."""
    source = shutil.copytree(
        ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "build")
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    (wheel,) = (source / "dist").iterdir()
    return wheel


def use(folder: Path) -> None:
    work, home, guard = folder / "work", folder / "home", folder / "guard"
    for file in (work / "envs/__init__.py", work / "agents/__init__.py", work / "train.py", home / ".keep"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("MINE = True\ndef act(observation): return observation['action_mask'].argmax()\n")
    guard.mkdir()
    (guard / "sitecustomize.py").write_text(GUARD)
    (package,) = folder.glob("venv/lib/*/site-packages/waygym")
    for path in (package, *package.rglob("*")):
        path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    environment = {"PATH": os.defpath, "HOME": str(home), "PYTHONPATH": str(guard)}
    for command in ([folder / "venv/bin/waygym", "demo"], [folder / "venv/bin/python", "-c", PLAY]):
        began = time.perf_counter()
        subprocess.run([*as_a_plain_user(), *command], cwd=work, env=environment, check=True)
        print(f"({time.perf_counter() - began:.0f} s)")
    assert len([*work.glob("waygym-demo/*.png")]) == 3
    assert [*home.rglob("*.nbi")], "the compiled kernels were not kept in the user's cache"


def as_a_plain_user() -> list[str]:
    """Root writes through any permissions, unless it gives up that power."""
    return (
        ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    )


if __name__ == "__main__":
    main()
