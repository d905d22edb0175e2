"""A learner's tables at one moment. Nothing changes a snapshot, so it can cross threads."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mcdesk.runs.task import Task
from mcdesk.worlds.policy import ANY, average, probabilities
from mcdesk.worlds.table import Bools, Floats, Ints

if TYPE_CHECKING:
    from mcdesk.learners.learner import Learner

COUNTS = ("episodes", "steps", "iterations", "age", "cut", "first_arrival")


@dataclass(frozen=True, eq=False)
class Snapshot:
    task: Task
    q: Floats  # [state, action]; when estimating V directly, that is in action 0
    visits: Ints  # [state, action]
    arrows: Ints  # [state] the policy's action, or ANY
    pi: Floats  # [state, action] the arrows, with the exploring that is part of the policy learned
    values: Floats  # [state] Σ π·Q; NaN for a method that has none
    episodes: int
    steps: int
    iterations: int
    age: int  # episodes since the last edit
    cut: int  # episodes that did not end by themselves
    first_arrival: int  # the first episode that reached a target, or 0
    epsilon: float
    temperature: float

    @cached_property
    def state_visits(self) -> Ints:
        return np.asarray(np.einsum("sa->s", self.visits))

    @cached_property
    def visited(self) -> Bools:
        return (self.state_visits > 0) & self.task.table.acting

    @property
    def has_q(self) -> bool:
        return self.task.settings.estimate == "actions" and self.task.setup.method.family.has_values

    def acting_by(self, pi: Floats) -> "Snapshot":
        """These tables with the arrows of another, deterministic policy."""
        return replace(self, arrows=pi.argmax(axis=1).astype(np.uint8), pi=pi)

    @cached_property
    def greedy(self) -> Ints:
        """One action in every state: the arrow, or where the policy has none, one with the highest Q."""
        greedy, free = self.arrows.copy(), np.flatnonzero(self.arrows == ANY)
        greedy[free] = np.where(self.task.table.allowed[free], self.q[free], -np.inf).argmax(axis=1)
        return greedy


def snapshot_of(learner: "Learner", task: Task) -> Snapshot:
    memory, table, method = learner.memory, task.table, task.setup.method
    q, visits = (learner.by_state(array.reshape(table.allowed.shape)) for array in (memory.q, memory.visits))
    arrows = learner.by_state(memory.arrow)
    pi = probabilities(table, arrows) if method.off_policy else learner.probabilities(arrows)
    if not method.family.has_values:
        q[:] = np.nan
    return Snapshot(
        task,
        q,
        visits,
        arrows,
        pi,
        q[:, 0] * table.acting if learner.plan.of_states else average(pi, q),
        epsilon=learner.epsilon,
        temperature=learner.temperature,
        **{name: learner.count(name) for name in COUNTS},
    )
