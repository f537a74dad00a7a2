"""Each command in a process of its own, cold and warm, and the Python call behind `solve`."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

from ...problems.errors import WaygymError
from .. import ENVS
from ..methods import solver
from . import SIZES, Options
from .timing import Measure, median_seconds

DEPARTURE = "2024-01-18T08:00"
QUERY = f"--source 0 --target 143 --departure {DEPARTURE}"
COMMANDS = {
    "transit": {
        "solve": "solve transit --data {data} --iterations 1000000 --out {out}",
        "score": "score transit --data {data} {out}/../solve/routes.txt",
        "eval": "eval transit --data {data} --methods lp,random --out {out}",
        "train": "train transit --data {data} --episodes 64 --out {out}",
        "replay": "replay transit --data {data} --out {out}.gif",
        "pareto": "pareto transit --data {data} --runs 4 --iterations 250000 --out {out}",
        "reproduce": "reproduce transit --data {data} --iterations 10 --seeds 1 --threads 1 --out {out}",
    },
    "route": {
        "solve": f"solve route --data {{data}} --method static {QUERY} --out {{out}}",
        "eval": "eval route --data {data} --methods static,ridge+landmark --per-class 20 --out {out}",
        "train": "train route --data {data} --models agent --episodes 512 --out {out}",
        "replay": "replay route --data {data} --out {out}.gif",
        "reproduce": "reproduce route --data {data} --methods static,ridge --tables 2,4 --per-class 20 "
        "--out {out}",
    },
    "tour": {
        "solve": "solve tour --data {data} --start 0 --end 1 --length 5 --out {out}",
        "eval": "eval tour --data {data} --methods rank,bayes --limit 100 --out {out}",
        "train": "train tour --data {data} --episodes 5000 --out {out}",
        "replay": "replay tour --data {data} --out {out}.gif",
        "reproduce": "reproduce tour --data {data} --methods markov-path --limit 100 --threads 1 --out {out}",
        "sweep": "sweep {out}/../sweep.toml --out {out}",
    },
}
REPORT = {"report": "report {out}/../train {out}/../eval --out {out}"}
SWEEP = """problem = "tour"
settings = {{ data = "{data}", episodes = 5000 }}
grid = {{ learning_rate = [0.001, 0.003, 0.01, 0.03] }}
"""
WAYGYM = ["-c", "import sys; from waygym.cli.main import main; sys.exit(main())"]


def measures(problem: str, options: Options) -> Iterator[Measure]:
    """Cold starts with no compiled kernel, and runs the commands in their order, as a new user would."""
    usual, large = SIZES[problem]
    with TemporaryDirectory() as folder:
        program = f"import gymnasium as g; env = g.make('waygym:{ENVS[problem]}'); env.reset(); env.step(0)"
        yield Measure(f"{problem}: first step ever", _run(["-c", program], Path(folder, "first"))[0], "s")
        cache = Path(folder, "cache")
        yield Measure("waygym --help", median_seconds(lambda: _run([*WAYGYM, "--help"], cache), 0), "s")
        yield Measure("waygym data list", _run([*WAYGYM, "data", "list"], cache)[0], "s")
        for state, data in (("cold", usual), ("warm", usual), ("warm", large)):
            (outs := Path(folder, f"{state}-{data}")).mkdir()
            (outs / "sweep.toml").write_text(SWEEP.format(data=data))
            for name, command in (COMMANDS[problem] | REPORT).items():
                if name == "sweep" and not find_spec("ray"):
                    continue
                (out := outs / name).mkdir()
                words = [word.format(data=data, out=out) for word in command.split()]
                seconds, megabytes = _run([*WAYGYM, *words], cache)
                yield Measure(f"{name} {problem}, {data}, {state}", seconds, "s")
                if state == "warm":
                    yield Measure(f"{name} {problem}, {data}, peak memory", megabytes, "MB")
    for data in SIZES[problem]:
        yield Measure(
            f"{problem}: that solve from Python, {data}", 1e3 * median_seconds(_call(problem, data), 0), "ms"
        )


def _run(arguments: list[str], cache: Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of a Python process."""
    began, environment = time.perf_counter(), {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    with TemporaryFile("w+") as log:
        process = subprocess.Popen([sys.executable, *arguments], stdout=log, stderr=log, env=environment)
        watched, peak = psutil.Process(process.pid), 0
        while process.poll() is None:  # The system's own figure would count this process's peak too.
            with suppress(psutil.Error):
                peak = max(peak, watched.memory_info().rss)
            time.sleep(0.005)
        if process.returncode:
            log.seek(0)
            raise WaygymError(f"{' '.join(arguments[2:])} failed: {log.read().strip().splitlines()[-1:]}")
    return time.perf_counter() - began, peak / 1e6


def _call(problem: str, data: str) -> Callable[[], object]:
    from ...problems import route, solving, tour, transit

    if problem == "transit":
        city, anneal = transit.load_problem(data), solver(problem, "anneal")
        return lambda: anneal(city, budget=solving.Budget(iterations=1_000_000))
    if problem == "route":
        traffic = route.load_traffic(data)
        ((_, trips),) = route.Queries.one(traffic, 0, 143, DEPARTURE).by_slot(traffic)
        return partial(solver(problem, "static", traffic=traffic), trips)
    sights = tour.load_trajectories(data)
    return partial(solver(problem, "bayes", city=sights), sights.ask(0, 1, 5))
