"""The values of episodes that are cut after a number of rewards."""

from collections.abc import Callable

import numpy as np

from mcdesk.exact.dynamics import Dynamics, Solution
from mcdesk.worlds.policy import average, probabilities
from mcdesk.worlds.table import Ints, Table


def at_horizon(
    table: Table,
    horizon: int,
    choice: Ints | None = None,
    epsilon: float = 0.0,
    poll: Callable[[], None] = lambda: None,
) -> Solution:
    """`horizon` synchronous sweeps from zero, following `choice` or else the best actions."""
    dynamics = Dynamics(table)
    pi = None if choice is None else probabilities(table, choice, epsilon)
    values, q = np.zeros(table.states), np.zeros((table.actions, table.states))
    for _ in range(horizon):
        poll()
        q, before = dynamics.q(values), values
        values = dynamics.best_values(q, epsilon) if pi is None else average(pi, q.T)
        if np.array_equal(values, before):
            break
    return dynamics.solution(values, q, dynamics.ranked(q).argmax(axis=0) if choice is None else choice)
