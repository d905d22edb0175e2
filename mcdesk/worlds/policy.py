"""A policy is one chosen action per state, made ε-greedy at will."""

import numpy as np

from mcdesk.worlds.table import Bools, Floats, Ints, Table

TIE = 1e-9  # values this close, relative to their size, are equal
ANY = 255  # in place of an action: all allowed actions are equally likely


def uniform(table: Table) -> Ints:
    return np.full(table.states, ANY, np.uint8)


def random_policy(table: Table, seed: int | list[int]) -> Ints:
    # Raw bits: numpy promises that these, unlike its distributions, never change.
    bits = np.random.PCG64(seed).random_raw(table.allowed.shape) >> np.uint64(1)
    return np.asarray(np.where(table.allowed, bits.astype(np.int64), -1).argmax(axis=1), np.uint8)


def forbidden(table: Table, choice: Ints) -> Bools:
    """The acting states in which the chosen action is not allowed."""
    chosen = (choice != ANY) & table.acting
    return np.asarray(chosen & ~table.allowed[np.arange(table.states), np.where(chosen, choice, 0)])


def probabilities(table: Table, choice: Ints, epsilon: float = 0.0) -> Floats:
    """π(a|s) = ε/|A(s)|, plus 1 − ε for the chosen action. Zero where the agent does not act."""
    chosen = (choice != ANY) & table.acting
    spread = np.where(chosen, epsilon, 1.0) / np.maximum(table.allowed.sum(axis=1), 1)
    pi = table.allowed * spread[:, None]
    pi[np.flatnonzero(chosen), choice[chosen]] += 1 - epsilon
    return np.asarray(pi)


def average(pi: Floats, q: Floats) -> Floats:
    """V(s) = Σ π(a|s) Q(s, a). An action that is never taken adds nothing, even if its Q is not finite."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.einsum("sa,sa->s", pi, np.where(pi > 0, q, 0.0)))


def tolerance(values: Floats, relative: float = TIE) -> Floats:
    """Relative to each value, since far from a target all are tiny, down to the rounding error of the largest."""
    size = np.abs(np.where(np.isfinite(values), values, 0.0))
    return np.asarray(relative * (size + 1e-4 * size.max()))


def best_actions(q: Floats, allowed: Bools, within: float = TIE) -> Bools:
    """[state, action]: all that tie for the highest q."""
    ranked = np.where(allowed & ~np.isnan(q), q, -np.inf).T.copy()
    top = ranked.max(axis=0)
    return np.ascontiguousarray(allowed & (ranked >= top - tolerance(top, within)).T)
