"""How the kernels are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, cast

from numba import njit

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def step[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """Compile a function that only kernels call and that allocates nothing.

    It does without reference counts, which would cost more than its work.
    """
    return njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function)


def allocating_step[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    return njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def entry[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """Compile a function that Python calls, and keep the machine code on disk.

    numba caches beside the source or, in a read-only install, in the user's cache folder or NUMBA_CACHE_DIR.
    """
    # numba watches only the function's own file, so the name that it caches under must tell of changes to the steps.
    cast(FunctionType, function).__qualname__ += f"_{_SOURCES:08x}"
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:
        # No folder is writable: each process compiles for itself.
        return njit(nogil=True, **_OPTIONS)(function)
