"""Each kind of bad input ends a command with one line, which names the place, the cause and the remedy."""

import re
import shutil
from importlib.resources import files

import numpy as np
import pytest

from waygym.problems.errors import WaygymError
from waygym.problems.route import Roads, Traffic, load_traffic
from waygym.problems.transit import City

BUSES = "solve transit --data town --method random"
DRIVE = "solve route --data village --method static --source A --target B --departure 2024-03-07T08:00"
TOUR = "solve tour --data resort --start 1 --end 2 --length 3"
MANY_STOPS = "".join(f"s{stop},0,0,1\n" for stop in range(10_000))
MANY_POIS = "".join(f"p{poi},Park,0,0\n" for poi in range(3000))


@pytest.fixture
def refusal(waygym, town, village, resort, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        code, printed, errors = waygym(*command.split())
        (line,) = (
            line for line in errors.splitlines() if line.startswith("waygym") and "warning" not in line
        )
        assert (code, printed, "Traceback" in errors) == (2, "", False)
        return line

    return run


@pytest.mark.parametrize(
    ("command", "file", "old", "new", "message"),
    [
        (
            BUSES,
            "town/demand.csv",
            "A,C",
            "A,Z",
            "demand.csv, line 2: to 'Z' is not an id in nodes.csv; add it",
        ),
        (
            BUSES,
            "town/links.csv",
            ",2\n",
            ",-2\n",
            "links.csv, line 2: travel_time '-2' must be above 0; leave",
        ),
        (
            BUSES,
            "town/links.csv",
            ",2\n",
            ",NaN\n",
            "links.csv, line 2: travel_time 'NaN' is not a finite number; write",
        ),
        (
            BUSES,
            "town/links.csv",
            ",2\n",
            ",1e30\n",
            "town: the time from stop A to stop B is past the limit.*; check",
        ),
        (
            BUSES,
            "town/demand.csv",
            "A,C,10\nC,E,30\nE,B,20",
            "A,C,0",
            "town: there is no demand.*; list some trips",
        ),
        (
            BUSES,
            "town/nodes.csv",
            "E,",
            "F,3,3,1\nE,",
            "town: no streets lead from stop A to stop F; join them",
        ),
        (
            BUSES,
            "town/nodes.csv",
            "E,",
            MANY_STOPS + "E,",
            "nodes.csv: 10005 stops are past the limit of 10000; merge",
        ),
        (
            DRIVE,
            "village/edges.csv",
            "AB,A,B",
            "AB,A,Z",
            "edges.csv, line 2: target 'Z' is not an id in nodes.csv; add",
        ),
        (
            DRIVE,
            "village/edges.csv",
            "1200",
            "1e300",
            "edges.csv, line 2: length_m '1e300' must be above 0 and at most",
        ),
        (
            DRIVE,
            "village/speeds.csv",
            "00:30:00,",
            "00:30:00,0,\n2024-03-09,",
            "speeds.csv, line 3: link AB has the speed '0.0'; write",
        ),
        (
            DRIVE,
            "village/speeds.csv",
            "2024-03-04",
            "2023-03-04",
            "speeds.csv, line 2: timestamp .* lies 366 days from the next; correct it",
        ),
        (
            TOUR,
            "resort/traj.csv",
            "u0,0,",
            "u0,0,9",
            "traj.csv, line 2: poiid '9.' is not an id in the table of POIs; add",
        ),
        (
            TOUR,
            "resort/traj.csv",
            ",1400000600",
            ",-5",
            "traj.csv, line 2: endtime '-5' lies before starttime; swap",
        ),
        (
            TOUR,
            "resort/poi.csv",
            "1,Park",
            MANY_POIS + "1,Park",
            "poi.csv: 3,005 POIs are past the limit of 3,000; keep",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file(refusal, tmp_path, command, file, old, new, message):
    (tmp_path / file).write_text((tmp_path / file).read_text("utf-8").replace(old, new, 1), "utf-8")
    assert re.search(message, refusal(command))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (
            f"{BUSES} --routes 1 --max-stops 3",
            "can connect at most 3 of the 5 stops of town; allow more routes",
        ),
        (f"{BUSES} --min-stops 6 --max-stops 7", "town has 5 stops, too few for min_stops 6"),
        (f"{BUSES} --routes 20000", "20000 routes are past the limit"),
        (f"{BUSES} --data generated-99999", "99999 stops are past the limit"),
        (f"{DRIVE} --target Z", "village has no node 'Z'; use an id of its nodes"),
        (f"{DRIVE} --target E", "no road leads from A to E in village; choose other nodes"),
        (
            f"{DRIVE} --departure 2031-01-01",
            "must lie after the training days .* from 2024-03-06 .* until 2024-03-08",
        ),
        (f"{DRIVE} --data town-2000000", "at most 1,000,000 junctions"),
        (f"{DRIVE} --simulate-days 999999999", r"at most \d+ days can be simulated"),
        (f"{TOUR} --start 77", "resort has no POI '77'; use an id of its POIs"),
        (f"{TOUR} --length 9", "resort has 5 POIs, too few for a tour of 9; ask for fewer"),
        (f"{TOUR} --data generated-9999-10", "at most 3,000 POIs"),
        ("report town", "town holds no metrics.jsonl"),
    ],
)
def test_a_bad_request(refusal, command, message):
    assert re.search(message, refusal(command))


def test_an_unknown_stop_in_a_network(refusal, tmp_path):
    (tmp_path / "routes.txt").write_text("A-B\nB-Z")
    assert "routes.txt, line 2: town has no stop Z; use" in refusal("score transit --data town routes.txt")


@pytest.mark.parametrize("method", ["anneal", "phh", "pbco", "lp", "random", "ilp"])
def test_limits_that_only_a_search_shows_cannot_be_met(refusal, town, method):
    (town / "links.csv").write_text("from,to,travel_time\nA,B,1\nA,C,1\nA,D,1\nA,E,1\n")
    (town / "nodes.csv").write_text("id\nA\nB\nC\nD\nE\n")
    assert re.search(
        "no (feasible network of )?1 routes of 2 to 12 stops",
        refusal(f"{BUSES} --method {method} --objective operator --routes 1 --iterations 50"),
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "policy.pt is damaged.*; copy or train it again"),
        (lambda data: data[:40_000] + bytes([data[40_000] ^ 1]) + data[40_001:], "policy.pt is damaged"),
        (lambda data: b"", "policy.pt is damaged"),
    ],
)
def test_a_damaged_checkpoint(refusal, tmp_path, damage, message):
    (tmp_path / "policy.pt").write_bytes(
        damage((files("waygym.agents.transit") / "operator.pt").read_bytes())
    )
    assert re.search(message, refusal(f"{BUSES} --method lp --checkpoint policy.pt"))


def test_a_checkpoint_of_another_problem(refusal, tmp_path):
    shutil.copy(files("waygym.agents.route") / "agent.pt", tmp_path)
    assert "agent.pt does not hold a network of the kind TransitPolicy; give" in refusal(
        f"{BUSES} --method agent.pt"
    )


def test_arrays_past_a_limit_are_refused_before_they_are_copied():
    huge = np.broadcast_to(1.0, (10**6, 10**6))
    with pytest.raises(WaygymError, match="past the limit"):
        City(huge, huge)
    with pytest.raises(WaygymError, match="past the limit of 2,000,000 nodes and 5,000,000 links"):
        Roads(*[np.broadcast_to(0, 10**11)] * 5)
    traffic = load_traffic()
    with pytest.raises(WaygymError, match="more than 1,000,000,000 readings"):
        Traffic(traffic.roads, huge, traffic.midnight, 300)
