"""mcdesk: a lab for Monte Carlo reinforcement learning. The names here are the Python API."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from mcdesk.errors import InputError as InputError
    from mcdesk.runs.answer import Answer as Answer
    from mcdesk.runs.answer import solve as solve
    from mcdesk.runs.curves import Curves as Curves
    from mcdesk.runs.diagnosis import Finding as Finding
    from mcdesk.runs.replay import Replay as Replay
    from mcdesk.runs.result import Result as Result
    from mcdesk.runs.run import Run as Run
    from mcdesk.runs.run import train as train
    from mcdesk.runs.run_file import load_run as load_run
    from mcdesk.worlds.grid import GridWorld as GridWorld
    from mcdesk.worlds.loading import built_in_names as built_in_names
    from mcdesk.worlds.loading import load_world as load_world
    from mcdesk.worlds.loading import parse_world as parse_world
    from mcdesk.worlds.saving import save_world as save_world

# Loaded on first use, so that `mcdesk --help` waits for neither numpy nor numba.
_HOMES = {
    "Answer": "runs.answer",
    "Curves": "runs.curves",
    "Finding": "runs.diagnosis",
    "GridWorld": "worlds.grid",
    "InputError": "errors",
    "Replay": "runs.replay",
    "Result": "runs.result",
    "Run": "runs.run",
    "built_in_names": "worlds.loading",
    "load_run": "runs.run_file",
    "load_world": "worlds.loading",
    "parse_world": "worlds.loading",
    "save_world": "worlds.saving",
    "solve": "runs.answer",
    "train": "runs.run",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'mcdesk' has no attribute {name!r}")
        return getattr(import_module(f"mcdesk.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*_HOMES, "__version__"]
