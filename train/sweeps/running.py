"""Run a sweep, or go on with one."""

from importlib.util import find_spec
from pathlib import Path

from ...problems.errors import WaygymError
from ...problems.files import hold
from .cluster import connected
from .config import Sweep
from .ledger import Ledger, Trial


def run_sweep(sweep: Sweep, address: str | None = None, show_progress: bool = True) -> list[Trial]:
    """The trials, best first. Those that an earlier call ended are kept, and the others go on or start."""
    if not all(map(find_spec, ("ray", "optuna"))):
        raise WaygymError("sweeps need Ray Tune and Optuna; install waygym with its extra, as '.[sweep]'")
    with hold(Path(sweep.out)):
        ledger = Ledger(sweep)
        with connected(address):
            from .tuning import tune_trials

            trials = tune_trials(sweep, ledger, address is None, show_progress)
    return sorted(trials, key=lambda trial: (trial.status != "done", trial.cost is None, trial.cost or 0))
