"""Compiling numba kernels, running them on threads, and timing them."""

import os
import sys
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])
Part = TypeVar("Part")


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache the machine code on disk."""
    return _compile(function, _nrt=True)


def leaf(function: Function) -> Function:
    """A kernel that neither makes, returns nor is returned an array.

    It needs no reference counts, which cost two atomic writes per array in its arguments at every call.
    """
    return _compile(function, _nrt=False, forceinline=True)


def inner(function: Function) -> Function:
    """A kernel that only kernels call. An entry from Python, with many arrays to unpack, compiles slowly."""
    return _compile(function, _nrt=True, no_cpython_wrapper=True)


def inner_leaf(function: Function) -> Function:
    return _compile(function, _nrt=False, forceinline=True, no_cpython_wrapper=True)


def pasted(function: Function) -> Function:
    """A helper whose body numba pastes into the kernels that call it."""
    return cast(Function, numba.njit(inline="always")(function))


def in_threads(work: Callable[[int, int], Part], count: int, threads: int) -> list[Part]:
    """Call `work(first, last)` on one stretch of `range(count)` per thread."""
    threads = min(threads, count)
    if threads <= 1:
        return [work(0, count)]
    mine, *others = pairwise(count * share // threads for share in range(threads + 1))
    futures = [_pool(threads - 1, os.getpid()).submit(work, *stretch) for stretch in others]
    return [work(*mine), *(future.result() for future in futures)]


def working_clock() -> float:
    """Seconds on a clock that stands still while numba compiles or loads a kernel."""
    compiling = _compile_timer()
    return time.perf_counter() - (compiling.duration if compiling.done else 0.0)


@cache
def _compile_timer() -> event.TimingListener:
    event.register("numba:compiler_lock", timer := event.TimingListener())
    return timer


@cache
def _pool(workers: int, _process: int) -> ThreadPoolExecutor:
    """Per process, because a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(workers)


def _compile(function: Function, **options: Any) -> Function:
    # numba notices edits to the kernel's own file only. It names cache files after the function,
    # so a checksum in that name makes an edit to a callee's file count too.
    function.__qualname__ += f"_{_source_checksum(function.__module__):08x}"
    if os.environ.get("NUMBA_BOUNDSCHECK") == "1":  # Nor does its cache tell checked code from unchecked.
        function.__qualname__ += "_checked"
    vectorise_sums = {"reassoc", "nsz"}
    options |= {"nogil": True, "error_model": "numpy", "fastmath": vectorise_sums, "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    with suppress(RuntimeError):  # With nowhere to write, each process compiles for itself.
        compiled.enable_caching()
    return compiled


@cache
def _source_checksum(name: str) -> int:
    """Covers a module and, in turn, each module of its package that it takes a function or class from."""
    module = sys.modules[name]
    package = name.partition(".")[0] + "."
    origins = {str(getattr(value, "__module__", "")) for value in vars(module).values()} - {name}
    checksum = 0
    for origin in sorted(origins):
        if origin.startswith(package):
            checksum = zlib.crc32(_source_checksum(origin).to_bytes(4), checksum)
    return zlib.crc32(Path(str(module.__file__)).read_bytes(), checksum)
