"""How kernels are compiled and cached."""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

F = TypeVar("F", bound=Callable[..., Any])

# Unsigned indices spare numba a test for negative ones. A variable that is given both a signed
# and an unsigned value becomes a float, hence these in place of the literals.
u64 = cast(Callable[[Any], int], np.uint64)
ZERO, ONE = u64(0), u64(1)

# Kernels allocate nothing, so they need no reference counting (_nrt), which would cost a third of the speed.
_FLAGS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# Where kernels get constants and layouts from. Any file that imports this module counts too.
_KERNEL_SOURCES = ("learners/**/*.py", "tictactoe/**/*.py", "worlds/policy.py", "worlds/table.py")


def _sources_digest(package: Path) -> str:
    listed = {source for pattern in _KERNEL_SOURCES for source in package.glob(pattern)}
    digest = hashlib.sha256(repr((sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK)).encode())
    digest.update((package / "jit.py").read_bytes())
    for source in sorted(package.rglob("*.py")):
        text = source.read_bytes()
        if source in listed or b"mcdesk.jit" in text:
            digest.update(text)
    return digest.hexdigest()[:16]


@cache
def _cache_folder() -> Path | None:
    """A writable folder named after the kernels' sources: numba itself watches one file only."""
    root = os.environ.get("MCDESK_CACHE_DIR") or platformdirs.user_cache_dir("mcdesk")
    folder = Path(root, _sources_digest(Path(__file__).parent))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


class _Cache(NullCache):  # type: ignore[misc]
    """One file for each compiled form of a kernel, named after what it holds.

    numba's own cache numbers its files through an index with no lock, so two processes can file one's code under the
    other's signature. It also goes by the source's path, so a program that is moved compiles again.
    """

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function, self._folder = function, folder

    def _file(self, signature: object, codegen: Any) -> Path:
        function = self._function
        key = hashlib.sha256(Path(function.__globals__["__file__"]).read_bytes())
        key.update(repr((function.__code__.co_firstlineno, signature, codegen.magic_tuple())).encode())
        key.update(dumps([cell.cell_contents for cell in function.__closure__ or ()]))
        return self._folder / f"{function.__name__.strip('<>')}-{key.hexdigest()[:16]}.nbc"

    def load_overload(self, signature: object, context: Any) -> Any:
        context.refresh()
        try:
            kept = pickle.loads(self._file(signature, context.codegen()).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):  # not there, or cut short by a power failure
            return None
        return CompileResult._rebuild(context, *kept)

    def save_overload(self, signature: object, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process only
            return
        # A full disk costs the next start a few seconds, and no more.
        with suppress(OSError), tempfile.TemporaryDirectory(dir=self._folder) as drafts:
            draft = Path(drafts, "draft")
            draft.write_bytes(dumps(compiled._reduce()))
            draft.replace(self._file(signature, compiled.codegen))


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    compiled = numba.njit(**_FLAGS)(function)
    if folder := _cache_folder():
        compiled._cache = _Cache(function, folder)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """Compile a part of a kernel. Python cannot call it, which halves the time to compile."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_FLAGS)(function))
