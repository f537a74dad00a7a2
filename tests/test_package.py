"""The layers, the wheel, the kernel cache and the code in the docs."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from waygym.cli.main import build_parser
from waygym.train.sweeps import read_sweep

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "package": set(),
    "problems": set(),
    "envs": {"problems"},
    "baselines": {"problems"},
    "agents": {"problems", "envs", "baselines"},
    "eval": {"problems", "envs"},
    "train": {"problems", "envs", "baselines", "agents", "eval"},
    "suite": {"problems", "envs", "baselines", "agents", "eval", "train"},
    "cli": {"problems", "envs", "baselines", "agents", "eval", "train", "suite"},
}


def python(program, **options):
    return subprocess.run(
        [sys.executable, "-c", program], check=True, capture_output=True, text=True, **options
    ).stdout


def layers_imported(path):
    package = ["waygym", *path.relative_to(ROOT).parent.parts]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            module = package[: len(package) + 1 - node.level] if node.level else []
            names = [".".join([*module, *filter(None, [node.module]), alias.name]) for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("waygym."))


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_layers_import_only_what_they_may(layer):
    imported = {name for path in (ROOT / layer).rglob("*.py") for name in layers_imported(path)}
    assert imported - {layer} <= MAY_IMPORT[layer]
    assert bool(imported) or not MAY_IMPORT[layer] or layer == "baselines"


def test_the_lower_layers_load_neither_torch_nor_matplotlib():
    loaded = python("""
import sys, gymnasium, waygym.baselines, waygym.envs.conformance, waygym.envs.wrappers
for name in ("TransitDesign", "FastestRoute", "TourBuild"):
    env = gymnasium.make(f"waygym:{name}-v0", render_mode="rgb_array")
    env.reset()
    env.step(1)
print(*sys.modules)
""")
    assert "numba" in loaded.split()
    assert not {"torch", "matplotlib"} & set(loaded.split())


def test_commands_that_need_no_network_load_no_torch(town, village, tmp_path):
    (tmp_path / "mine.py").write_text("def act(observation): return observation['action_mask'].argmax()")
    commands = [
        "data list",
        "solve transit --method random --data town --out buses",
        "score transit --data town buses/routes.txt",
        "eval transit --data town --methods random,mine:act --out results/transit",
        "solve route --data village --method static --source A --target C --departure 2024-03-07 --out a",
        "eval route --data village --methods static,mine:act --per-class 1 --out results/route",
        "solve tour --start 0 --end 1 --length 4 --out day",
        "eval tour --methods popularity,bayes,mine:act --limit 5",
        "report results --out report",
        "replay tour --method random --out tour.gif",
        "bench --parts memory --seconds 0.001",
    ]
    loaded = python(
        f"""
import sys
from waygym.cli.main import main
for command in {commands}:
    assert main(command.split()) == 0
print(*sys.modules)
""",
        cwd=tmp_path,
    )
    assert "numba" in loaded.split()
    assert "torch" not in loaded.split()


def test_help_loads_nothing_heavy():
    loaded = python(
        "import sys; from waygym.cli.main import build_parser; build_parser(); print(*sys.modules)"
    )
    assert not {"torch", "numba", "pandas"} & set(loaded.split())


def test_the_wheel_holds_every_source_file(tmp_path):
    source, junk = tmp_path / "source", shutil.ignore_patterns("__pycache__")
    for layer in MAY_IMPORT:
        shutil.copytree(ROOT / layer, source / layer, ignore=junk)
    expected = {
        f"waygym/{path.relative_to(source)}".replace("/package/", "/") for path in source.rglob("*.*")
    }
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True)
    (wheel,) = (source / "dist").iterdir()
    assert {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("waygym/")} == expected


def test_a_cached_kernel_notices_a_changed_callee(tmp_path):
    (tmp_path / "toy").mkdir()
    header = "from waygym.problems.kernels import kernel\n"
    (tmp_path / "toy" / "outer.py").write_text(header + "from .inner import g\n@kernel\ndef f(): return g()")
    for value in (1, 22):
        (tmp_path / "toy" / "inner.py").write_text(header + f"@kernel\ndef g(): return {value}")
        assert python("from toy.outer import f; print(f())", cwd=tmp_path) == f"{value}\n"


def test_bounds_checks_reach_a_kernel_that_was_cached_without_them(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text("from waygym.problems.kernels import leaf\n@leaf\ndef f(a): return a[2]")
    program = "import numpy, toy; print(toy.f(numpy.arange(9)[:2]))"
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "0")
    assert python(program, cwd=tmp_path) == "2\n"
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        python(program, cwd=tmp_path)
    assert "IndexError" in failure.value.stderr


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name)
def test_the_python_in_the_docs_runs(page, public_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()
    for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        for words in (shlex.split(line, comments=True) for line in block.replace("\\\n", "").splitlines()):
            assert words[:1] != ["waygym"] or build_parser().parse_args(words[1:]).run
    for block in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
        Path("sweep.toml").write_text(block)
        assert read_sweep("sweep.toml").varied
    names = {"__name__": "docs"}
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(block, names)
