"""Start a private Ray, or join a cluster."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from ...problems.errors import WaygymError

QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AIR_NEW_OUTPUT": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",
    "TUNE_DISABLE_SIGINT_HANDLER": "1",  # The ledger is always up to date, so Ctrl-C need not wait.
}
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
"""Without this, Ray on Linux replaces a loopback address by the machine's outward one."""
CONNECT_SECONDS = 10


@contextmanager
def connected(address: str | None = None) -> Iterator[None]:
    """With no address, a new Ray on loopback that reports to nobody, unless this process has one."""
    import ray

    if ray.is_initialized():
        with patch.dict(os.environ, QUIET):
            yield
        return
    options: dict[str, Any] = {"logging_level": logging.CRITICAL, "log_to_driver": False}
    with private(loopback=address is None or _reach(address) in ("127.0.0.1", "localhost", "::1")):
        try:
            try:
                ray.init(address or "local", include_dashboard=False, **options)
            except ConnectionError as error:
                raise WaygymError(f"cannot join Ray at {address}: {error}") from None
            yield
        finally:
            ray.shutdown()


@contextmanager
def private(loopback: bool = True) -> Iterator[None]:
    """Ray nodes that start within this contact nobody."""
    from ray._private import node, ray_constants

    # Even with the dashboard and usage reporting off, Ray starts a process that asks the clouds' metadata
    # addresses where it is. No option prevents that, and a sweep needs nothing of it.
    with (
        patch.object(node.Node, "start_api_server"),
        patch.dict(os.environ, QUIET | (LOOPBACK if loopback else {})),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", ray_constants.ENABLE_RAY_CLUSTER and not loopback),
    ):
        yield


def _reach(address: str) -> str | None:
    """The host. Ray itself would go on trying a dead address for minutes."""
    if address == "auto":
        return None
    try:
        where = urlsplit(address if "://" in address else f"//{address}")
        socket.create_connection((where.hostname, where.port or 0), CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise WaygymError(f"no Ray answers at {address} ({error}); give the head's HOST:PORT") from None
    return where.hostname
