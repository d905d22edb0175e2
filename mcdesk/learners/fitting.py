"""Defaults that depend on the world: its size, its discount and the scale of its rewards."""

import math

import numpy as np

from mcdesk.learners.algorithms import Algorithm
from mcdesk.learners.settings import LONGEST, OPTIONS, Settings
from mcdesk.options import Value
from mcdesk.worlds.table import Table

CUT_OFF = 0.001  # the share of a return that the look-ahead may leave out
_NOISY_ITERATIONS = 12  # of MC Basic, where returns vary


def fitted(table: Table, method: Algorithm) -> dict[str, Value]:
    length = max(100, 4 * math.isqrt(table.states))
    ahead = look_ahead(table, method.predicts)
    fits: dict[str, Value] = {"episode_length": length, "look_ahead": ahead, "epsilon_half_life": 100 * table.pairs}
    if "temperature" in method.settings:
        # Hotter at first than any return, or one bad start would rule an action out for good.
        largest = np.abs(table.reward[table.probability > 0]).max() / max(1 - table.gamma, 0.01)
        fits["temperature"] = hot = _rounded("temperature", largest or 1)
        fits["temperature_half_life"] = int(np.clip(round(100 * table.pairs * _wage(table) / hot), 1, 10**9))
    if "bonus" in method.settings:
        fits["bonus"] = _rounded("bonus", 10 * _wage(table))
    if method.by_iteration:
        fits["episode_length"] = length = max(length, ahead)
        usual = min(length, 100) if table.terminal[table.goal].any() else length  # arriving ends most of them
        affordable = 4 * step_budget(table) // (_NOISY_ITERATIONS * table.pairs * usual)
        fits["episodes_per_pair"] = 1 if table.deterministic else min(max(affordable, 200), 20_000)
    return fits


def look_ahead(table: Table, predicts: bool) -> int:
    """The H with γ^H ≤ CUT_OFF. At γ = 1 only ending removes the bias, so: long enough to end."""
    if table.gamma == 1:
        # A policy that is being improved soon takes a short way; one that is only evaluated may wander.
        return min(LONGEST, (1000 if predicts else 4) * max(table.states, 25))
    return min(math.ceil(math.log(CUT_OFF) / math.log(table.gamma)), LONGEST) if table.gamma else 0


def step_budget(table: Table) -> int:
    return min(max(200_000 * table.pairs, 150_000_000), 1_000_000_000)


def iteration_budget(table: Table, settings: Settings) -> int:
    """Policy iteration may need an iteration for each cell of the longest way, unless that costs too much."""
    cost = table.pairs * settings.episodes_per_pair * settings.episode_length
    needed = 2 * int(table.acting.sum()) + 10 if table.deterministic else _NOISY_ITERATIONS
    affordable = 2 * step_budget(table) // cost
    return min(needed, max(affordable, _NOISY_ITERATIONS if table.pairs <= 2000 else 1))


def _wage(table: Table) -> float:
    """Roughly what a good step earns, or where nothing pays, what a step costs."""
    possible = table.probability > 0
    again_and_again = table.reward[possible & ~table.ends].max(initial=0)
    once = table.reward[possible & table.ends].max(initial=0) * max(1 - table.gamma, 0.01)
    costs = -table.reward[possible & (table.reward < 0)]
    return float(max(again_and_again, once) or (costs.min() if len(costs) else 1))


def _rounded(name: str, number: float) -> float:
    return float(np.clip(float(f"{number:.2g}"), OPTIONS[name].low, OPTIONS[name].high))
