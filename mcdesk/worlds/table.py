"""The transition table: the one form of a world that learners sample and the solver reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]

HUGE = 100_000  # states from which a solve takes many seconds, and a set of tables many MB


@dataclass(frozen=True, eq=False)
class Table:
    """The first five arrays are indexed [state, action, outcome]; spare outcomes have probability 0.

    Their entries for an action that is not allowed mean nothing, so a grid stores its chances once for all cells.
    """

    next: Ints
    probability: Floats
    reward: Floats
    ends: Bools  # the episode is over after this outcome
    label: Ints  # what happened, in the world's own terms; in a grid, the direction really taken
    allowed: Bools  # [state, action]
    start: Floats  # [state] the chance that the task starts here
    terminal: Bools  # [state] reached only as the end of an episode: worth 0
    goal: Bools  # [state] the targets
    gamma: float
    seen_as: Ints | None = None  # [state] the state that a learner takes it for, if some look alike
    way: int | None = None  # about the most steps that a sensible episode has, where the states far outnumber them

    @property
    def states(self) -> int:
        return int(self.allowed.shape[0])

    @property
    def actions(self) -> int:
        return int(self.allowed.shape[1])

    @cached_property
    def acting(self) -> Bools:
        """The states in which the agent has something to choose."""
        return np.asarray(self.allowed.any(axis=1))

    @cached_property
    def pairs(self) -> int:
        return int(self.allowed.sum())

    @property
    def possible(self) -> Bools:
        """[state, action, outcome] it can happen."""
        return np.asarray((self.probability > 0) & self.allowed[:, :, None])

    @cached_property
    def expected_reward(self) -> Floats:
        return np.where(self.allowed, np.einsum("sak,sak->sa", self.probability, self.reward), 0.0)

    @cached_property
    def deterministic(self) -> bool:
        return bool(np.count_nonzero(self.possible) == self.pairs)

    @cached_property
    def brief(self) -> bool:
        """Most actions end the episode, as in a card game."""
        return bool(np.einsum("sak,sak->sa", self.probability, self.ends)[self.allowed].sum() > self.pairs / 2)

    def sources(self, outcomes: Bools) -> Ints:
        """The state of each marked outcome, in order. `np.nonzero` would take six times the memory."""
        return np.arange(self.states, dtype=np.int32).repeat(np.count_nonzero(outcomes, axis=(1, 2)))

    def slots(self, of_states: bool) -> Ints:
        """[pair] where in a flattened Q table a learner keeps its estimate. V is kept under action 0."""
        seen = np.arange(self.states) if self.seen_as is None else self.seen_as
        return np.asarray(seen[:, None] * self.actions + np.arange(self.actions) * (not of_states)).ravel()

    def starts(self, rule: str) -> tuple[Ints, Floats]:
        """The states (for "pairs", the pairs) that a start rule begins episodes with, and their chances."""
        weights: NDArray[Any] = {"pairs": self.allowed.ravel(), "cells": self.acting, "start": self.start}[rule]
        starts = np.flatnonzero(weights)
        return starts, weights[starts] / weights.sum()
