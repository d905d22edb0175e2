"""How kernels are compiled and cached."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs

F = TypeVar("F", bound=Callable[..., Any])

# Unsigned indices spare numba a test for negative ones. A variable that is given both a signed
# and an unsigned value becomes a float, hence these in place of the literals.
u64 = cast(Callable[[Any], int], np.uint64)
ZERO, ONE = u64(0), u64(1)

# Kernels allocate nothing, so they need no reference counting (_nrt), which would cost a third of the speed.
_FLAGS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_KERNEL_SOURCES = ("jit.py", "randomness.py", "learners/*.py", "tictactoe/*.py", "worlds/policy.py")


@cache
def _cache_folder() -> str | None:
    """A writable folder named after the kernels' sources: numba itself watches one file only."""
    package = Path(__file__).parent
    sources = [source for pattern in _KERNEL_SOURCES for source in sorted(package.glob(pattern))]
    digest = hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode())
    for source in sources:
        digest.update(source.read_bytes())
    root = os.environ.get("MCDESK_CACHE_DIR") or platformdirs.user_cache_dir("mcdesk")
    folder = Path(root, digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return str(folder)


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    folder = _cache_folder()
    others = numba.config.CACHE_DIR  # the program around us may use numba too
    numba.config.CACHE_DIR = folder
    try:
        return cast(F, numba.njit(cache=folder is not None, **_FLAGS)(function))
    finally:
        numba.config.CACHE_DIR = others


def inlined(function: F) -> F:
    """Compile a part of a kernel. Python cannot call it, which halves the time to compile."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_FLAGS)(function))
