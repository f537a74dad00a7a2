"""The decorators for every numba kernel."""

import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and cache the machine code on disk."""
    return _compile(function, _nrt=True)


def leaf(function: Function) -> Function:
    """A kernel that neither makes, returns nor is returned an array.

    It needs no reference counts, which cost two atomic writes per array in its arguments at every call.
    """
    return _compile(function, _nrt=False, forceinline=True)


def pasted(function: Function) -> Function:
    """A helper whose body numba pastes into the kernels that call it."""
    return cast(Function, numba.njit(inline="always")(function))


def _compile(function: Function, **options: Any) -> Function:
    # numba notices edits to the kernel's own file only. It names cache files after the function,
    # so a checksum in that name makes an edit to a callee's file count too.
    function.__qualname__ += f"_{_source_checksum(function.__module__):08x}"
    vectorise_sums = {"reassoc", "nsz"}
    jit = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=vectorise_sums, **options)
    return cast(Function, jit(function))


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
