"""Copies of the learner along the way, from which any episode can be run again."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from numpy.typing import NDArray

MOST_BYTES = 128 * 2**20
MOST = 1024


class Checkpoint(NamedTuple):
    edits: int  # how many of the run's edits had been applied, its first set-up included
    memory: Mapping[str, NDArray[Any]]

    def count(self, name: str) -> int:
        return int(self.memory["clock"][name][0])

    @property
    def episodes(self) -> int:
        return self.count("episodes")


class Checkpoints:
    """Evenly spaced in steps. When they outgrow their room, every other one goes and the spacing doubles."""

    def __init__(self, kept: list[Checkpoint], spacing: int | None = None, effort: int = 1) -> None:
        """`effort` is how many ordinary steps one of this learner's takes as long as."""
        size = sum(array.nbytes for array in kept[0].memory.values())
        self.kept = kept
        # A step takes as long as copying some 30 bytes, so this keeps the cost near 1%.
        self.spacing = spacing or max(1000, max(4_000_000, 3 * size) // effort)
        self._room = max(2, min(MOST, MOST_BYTES // size))

    @property
    def due(self) -> int:
        """The step count at which to take the next."""
        return self.kept[-1].count("steps") + self.spacing

    def add(self, checkpoint: Checkpoint) -> None:
        self.kept.append(checkpoint)
        if len(self.kept) > self._room:
            del self.kept[1::2]
            self.spacing *= 2
