import csv
import hashlib
import json
import socket
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pooch
import pytest

from waygym.problems.datasets import dataset, registry
from waygym.problems.errors import WaygymError


@pytest.fixture
def served(town, tmp_path, monkeypatch):
    """A data set that a server on loopback holds, with an empty cache and an empty `WAYGYM_DATA`."""
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache" / name)
    monkeypatch.setenv("WAYGYM_DATA", str(tmp_path / "mine"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    files = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in town.iterdir()}
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=town)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield replace(
            dataset("mandl"), name="town", files=files, url=f"http://127.0.0.1:{server.server_port}/"
        )
        server.shutdown()


def offline(entry):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return replace(entry, url=f"http://127.0.0.1:{unused.getsockname()[1]}/")


def test_a_download_is_cached(served, town):
    assert served.find() is None
    folder = served.fetch()
    assert (folder / "links.csv").read_bytes() == (town / "links.csv").read_bytes()
    assert offline(served).fetch() == folder == served.cache_folder


def test_a_damaged_cache_is_mended(served, town):
    (served.fetch() / "links.csv").write_text("from,to")
    assert (served.fetch() / "links.csv").read_bytes() == (town / "links.csv").read_bytes()


def test_a_wrong_download_is_not_kept(served, town):
    (town / "links.csv").write_text("from,to")
    with pytest.raises(WaygymError, match=r"links.csv \(its SHA-256 sum was wrong"):
        served.fetch()
    assert not (served.cache_folder / "links.csv").exists()


def test_an_interrupted_download_is_not_kept(served, monkeypatch):
    monkeypatch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, source, to: to.write(source.read(9)))
    with pytest.raises(WaygymError, match=r"could not download \w+.csv \(it broke off\). Try again, or put"):
        served.fetch()
    assert not [*served.cache_folder.iterdir()]


def test_offline_the_error_says_what_to_put_where(served):
    with pytest.raises(WaygymError) as error:
        offline(served).fetch()
    for part in (*served.files, str(served.cache_folder), "WAYGYM_DATA/town"):
        assert part in str(error.value)


def test_waygym_data_comes_first_and_is_checked(served, town, tmp_path):
    served.fetch()
    (tmp_path / "mine").mkdir()
    mine = town.rename(tmp_path / "mine" / "town")
    assert served.fetch() == mine
    (mine / "links.csv").write_text("from,to")
    with pytest.raises(WaygymError, match="is not the published file"):
        served.fetch()


def test_addresses_and_sums_are_the_published_ones(public_data):
    sources = csv.DictReader((public_data / "sources.csv").read_text().splitlines())
    expected = {(row["url"], row["sha256"]) for row in sources if row["dataset"] in registry()}
    ours = {(entry.url + file, sha) for entry in registry().values() for file, sha in entry.files.items()}
    assert ours == expected


def test_data_list_gives_origin_terms_and_citation(waygym):
    assert "Mumford 2013" in waygym("data", "list")[1]
    entries = json.loads(waygym("data", "list", "--json")[1])["datasets"]
    assert [entry["name"] for entry in entries] == [*registry()]
    assert all(entry["origin"] and entry["terms"] and entry["citation"] for entry in entries)


def test_data_get(waygym, public_data):
    assert waygym("data", "get", "mandl")[:2] == (0, f"{public_data / 'mandl'}\n")
    assert "unknown data set 'atlantis'" in waygym("data", "get", "atlantis")[2]
