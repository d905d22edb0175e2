"""Dyna-Q's model: the latest outcomes of each pair that it has tried. An edit of the world leaves it out of date."""

from typing import NamedTuple

import numpy as np

from mcdesk.jit import ONE, inlined, u64
from mcdesk.learners.model import END, Array
from mcdesk.randomness import below
from mcdesk.worlds.table import Table


class Experience(NamedTuple):
    known: Array  # the pairs tried, in the order first tried
    known_count: Array  # one number: how many
    times: Array  # [pair] how often
    paid: Array  # [pair, i] its latest rewards, in a ring …
    led_to: Array  # [pair, i] … and next states, or END


def blank_experience(pairs: int, size: int) -> Experience:
    return Experience(
        np.zeros(pairs, np.uint32),
        np.zeros(1, np.uint64),
        np.zeros(pairs, np.uint64),
        np.zeros((pairs, size)),
        np.zeros((pairs, size), np.uint32),
    )


@inlined
def remember(experience: Experience, pair: int, reward: float, state: int) -> None:
    """Model(S, A) ← R, S′"""
    times = experience.times[pair]
    if not times:
        experience.known[experience.known_count[0]] = pair
        experience.known_count[0] += ONE
    i = times % u64(experience.paid.shape[1])
    experience.paid[pair, i], experience.led_to[pair, i], experience.times[pair] = reward, state, times + ONE


@inlined
def recall(experience: Experience, for_pair: int, for_outcome: int) -> tuple[int, float, int]:
    """A pair that has been tried, and one of its remembered outcomes."""
    pair = u64(experience.known[below(experience.known_count[0], for_pair)])
    i = below(min(experience.times[pair], u64(experience.paid.shape[1])), for_outcome)
    return pair, experience.paid[pair, i], u64(experience.led_to[pair, i])


def carry_over(experience: Experience, table: Table) -> None:
    """After an edit it keeps only each pair's last outcome, and forgets the pairs that no longer exist."""
    known = experience.known[: experience.known_count[0]]
    known = known[table.allowed.ravel()[known]]
    last = (experience.times[known] - ONE) % u64(experience.paid.shape[1])
    for ring in (experience.paid, experience.led_to):
        ring[known, 0] = ring[known, last]
    experience.times[:] = 0
    experience.times[known], experience.known[: len(known)], experience.known_count[0] = 1, known, len(known)


def is_sound(experience: Experience, table: Table) -> bool:
    known, tried = experience.known[: experience.known_count[0]], np.flatnonzero(experience.times)
    return bool(
        experience.known_count[0] == len(tried)
        and np.array_equal(np.sort(known), tried)
        and (experience.times < 2**62).all()
        and ((experience.led_to < table.states) | (experience.led_to == END)).all()
        and np.isfinite(experience.paid).all()
    )
