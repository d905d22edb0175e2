"""A policy's exact values: v = r_π + γ P_π v, solved as one sparse linear system."""

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from mcdesk.exact.dynamics import Dynamics, Solution
from mcdesk.worlds.paths import steps_along
from mcdesk.worlds.policy import probabilities
from mcdesk.worlds.table import Bools, Floats, Ints, Table

_AS_GOOD_AS_NEVER = 1e12  # expected steps to the end beyond which rounding swamps the values


def evaluate(table: Table, choice: Ints, epsilon: float = 0.0) -> Solution:
    values, endless = policy_values(table, choice, epsilon)
    dynamics = Dynamics(table)
    return dynamics.solution(values, dynamics.q(values), choice, endless)


def policy_values(table: Table, choice: Ints, epsilon: float = 0.0) -> tuple[Floats, Bools]:
    """v_π, and at γ = 1 the states from which π may never end."""
    pi = probabilities(table, choice, epsilon)
    reward = np.einsum("sa,sa->s", pi, table.expected_reward)
    taken = np.nonzero(pi)
    chance = pi[taken][:, None] * table.probability[taken]
    goes_on = (chance > 0) & ~table.ends[taken]
    source = np.broadcast_to(taken[0][:, None], chance.shape)
    edges = source[goes_on], table.next[taken][goes_on]

    if table.gamma < 1:
        return _solve(edges, table.gamma * chance[goes_on], reward), np.zeros(table.states, bool)

    can_end = ~table.acting
    can_end[source[(chance > 0) & table.ends[taken]]] = True
    trapped = _trapped(edges, can_end)

    def leads_to(states: Bools) -> Bools:
        return np.isfinite(steps_along(*edges, states))

    gains, loses = leads_to(trapped & (reward > 0)), leads_to(trapped & (reward < 0))
    # A trap that pays nothing is as good as an end.
    settled = trapped | gains | loses
    kept = ~settled[edges[0]]
    sides = np.stack([np.where(settled, 0.0, reward), np.ones(table.states)], axis=1)
    values, steps = _solve((edges[0][kept], edges[1][kept]), chance[goes_on][kept], sides).T
    too_slow = leads_to(~((steps > 0.5) & (steps < _AS_GOOD_AS_NEVER)))
    values = np.select([too_slow | (gains & loses), gains, loses], [np.nan, np.inf, -np.inf], values)
    return values, leads_to(trapped) | too_slow


def _trapped(edges: tuple[Ints, Ints], can_end: Bools) -> Bools:
    """The states of the chain's closed classes: once there, the agent neither leaves nor ends."""
    size = len(can_end)
    sources, targets = (nodes.astype(np.int32) for nodes in edges)
    graph = csr_array((np.ones(len(sources)), (sources, targets)), shape=(size, size))
    count, group = connected_components(graph, connection="strong")
    leaky = np.zeros(count, bool)
    leaky[group[can_end]] = True
    leaky[group[sources][group[sources] != group[targets]]] = True
    return np.asarray(~leaky[group])


def _solve(edges: tuple[Ints, Ints], weight: Floats, right_side: Floats) -> Floats:
    """x in (I − W) x = right_side."""
    size = len(right_side)
    rows, columns = (np.concatenate([np.arange(size), nodes]).astype(np.int32) for nodes in edges)
    system = csc_array((np.concatenate([np.ones(size), -weight]), (rows, columns)), shape=(size, size))
    try:
        # The matrix is diagonally dominant, so it needs no pivoting; small panels suit its few entries.
        factors = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=1)
    except RuntimeError:  # singular: at γ = 1, a chance of ending that rounds to 0
        return np.full(right_side.shape, np.nan)
    return np.asarray(factors.solve(right_side) + 0.0)  # + 0.0 turns −0 into 0
