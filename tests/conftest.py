import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from waygym.cli.main import main


@pytest.fixture(scope="session")
def public_data():
    """The folder of benchmark files, which the project may not hold itself."""
    folder = Path(os.environ.get("WAYGYM_DATA", "unset"))
    if not (folder / "checks").is_dir():
        pytest.skip("needs the benchmark files and their checks/ folder under WAYGYM_DATA")
    return folder


@pytest.fixture
def waygym(capsys):
    """Runs the command in this process, and returns its exit code, its output and its errors."""

    def run(*args):
        code = main([str(arg) for arg in args])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def town(tmp_path):
    """A folder with a ring of five stops, A to E, and a chord from B to D."""
    folder = tmp_path / "town"
    folder.mkdir()
    (folder / "nodes.csv").write_text("id,lat,lon,terminal\nA,0,0,1\nB,0,1,1\nC,1,2,0\nD,2,1,1\nE,2,0,1\n")
    streets = [("A", "B", 2), ("B", "C", 3.5), ("C", "D", 4), ("D", "E", 1), ("E", "A", 6), ("B", "D", 5)]
    links = "".join(f"{a},{b},{time}\n{b},{a},{time}\n" for a, b, time in streets)
    (folder / "links.csv").write_text("from,to,travel_time\n" + links)
    (folder / "demand.csv").write_text("from,to,demand\nA,C,10\nC,E,30\nE,B,20\n")
    return folder


@pytest.fixture
def resort(tmp_path):
    """A folder with five POIs and twenty trajectories, in Chen's format."""
    folder, rng = tmp_path / "resort", np.random.default_rng(0)
    folder.mkdir()
    places = "".join(
        f"{poi},{kind},10.{poi}25,56.1{poi}5\n" for poi, kind in enumerate(["Park", "Café"] * 2 + ["Zoo"], 1)
    )
    (folder / "poi.csv").write_text("poiID,poiCat,poiLon,poiLat\n" + places, "utf-8")
    visits = [
        f"u{tour % 7},{tour},{poi},{(begins := 1_400_000_000 + 86_400 * tour + 3600 * stop)},{begins + 600}\n"
        for tour in range(20)
        for stop, poi in enumerate(rng.permutation(5)[: 3 + tour % 2] + 1)
    ]
    (folder / "traj.csv").write_text("userID,trajID,poiID,startTime,endTime\n" + "".join(visits))
    return folder


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    """Writes `mine.py` in the current folder, which is a new one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield (tmp_path / "mine.py").write_text
    sys.modules.pop("mine", None)


@pytest.fixture
def village(tmp_path):
    """A folder with a two-way ring of four nodes, a node E that no road reaches, and four days of speeds."""
    folder = tmp_path / "village"
    folder.mkdir()
    (folder / "nodes.csv").write_text("node_id,lat,lon\nA,0,0\nB,0,0.01\nC,0.01,0.01\nD,0.01,0\nE,0.02,0\n")
    links = ["AB", "BA", "BC", "CB", "CD", "DC", "DA", "AD", "EA"]
    rows = "".join(f"{link},{link[0]},{link[1]},1200\n" for link in links)
    (folder / "edges.csv").write_text("edge_id,source,target,length_m\n" + rows)
    times = pd.date_range("2024-03-04", periods=4 * 48, freq="30min", name="timestamp")
    speeds = pd.DataFrame(np.random.default_rng(0).integers(20, 60, (len(times), 9)) + 0.5, times, links)
    speeds.iloc[5, 2] = np.nan
    speeds.to_csv(folder / "speeds.csv")
    return folder
