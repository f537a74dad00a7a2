"""Sweep both algorithms over two learning rates and two seeds, and report on it. Run it again to resume.

`waygym sweep` takes the same keys from a TOML file, such as those in `sweeps/`.
"""

from waygym.eval.reports import report
from waygym.train.sweeps import Sweep, run_sweep

sweep = Sweep(
    problem="tour",
    out="tour-sweep",
    settings={"episodes": 4000, "validate_every": 1000, "reward": "pairs_f1", "warm_up": False},
    grid={"algo": ["reinforce", "ppo"], "learning_rate": [0.003, 0.03]},
    seeds=[0, 1],
)
best, *_ = run_sweep(sweep)
print(f"The best run is {best.folders(sweep.out)[0]}, at a validation cost of {best.cost:.3f}.\n")

(table,) = report([sweep.out], "tour-report", replace=True)  # Curves, Markdown, CSV and LaTeX.
print(table.text())
