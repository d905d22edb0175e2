"""What a learner is told, what it remembers, and where it writes an episode down."""

from typing import NamedTuple

import numpy as np

from mcdesk.learners.model import Array

INITIAL, FIRST, EVERY = range(3)
VISITS = {"initial": INITIAL, "first": FIRST, "every": EVERY}


class Plan(NamedTuple):
    """The settings, as the numbers that the kernel needs."""

    gamma: float
    episode_length: int
    look_ahead: int
    visit: int
    of_states: bool  # estimate V, kept in the slot of each state's action 0
    start_is_pair: bool
    round_length: int  # episodes between improvements
    repeats: int  # episodes in a row from each start; 0 draws the starts at random
    improves: bool
    restarts: bool  # the averages begin again after each improvement
    recency: float  # the step size is (recency + 1) / (recency + n) …
    alpha: float  # … unless this is above 0
    epsilon: float
    epsilon_fall: float  # ε is divided by 1 + this × episodes
    temperature: float  # above 0 for Boltzmann exploration
    temperature_fall: float
    bonus: float  # above 0 for the count bonus


CLOCK = np.dtype(
    [
        ("counter", "u8"),  # of the random stream
        ("episodes", "u8"),
        ("steps", "u8"),
        ("iterations", "u8"),
        ("age", "u8"),  # episodes since the last edit; schedules go by this
        ("in_round", "u8"),  # episodes since the last improvement
        ("waiting", "u8"),  # how many entries of Memory.waiting are in use
        ("cut", "u8"),  # episodes that did not end by themselves
        ("first_arrival", "u8"),  # the first episode that reached a target, or 0
        ("last_change", "u8"),  # the last episode that turned an arrow, or 0
    ]
)


class Memory(NamedTuple):
    """Everything that learning changes. A copy of it resumes the run."""

    clock: Array  # one CLOCK
    q: Array  # [pair]
    visits: Array  # [pair] returns used
    averaged: Array  # [pair] the n of the average: like `visits`, but restarts and edits lower it
    policy: Array  # [state] the action followed
    arrow: Array  # [state] the action shown: the same, but for the count bonus
    changed_at: Array  # [state] the last episode that turned its arrow, or 0
    is_waiting: Array  # [state] visited since the last improvement
    waiting: Array  # those states, with one spare slot
    softmax: Array  # [pair] Boltzmann only: edges over the allowed actions
    q_bonus: Array  # [pair] count bonus only: Q of the rewards with the bonus
    tried: Array  # [pair] count bonus only: visits since the last edit
    bonus: Array  # [pair] count bonus only: β/√(tried + 1)


class Episode(NamedTuple):
    """The latest episode. Its arrays are used again for the next."""

    pair: Array  # [t]
    outcome: Array  # [t]
    returns: Array  # [t]
    bonus_returns: Array  # [t]
    counted: Array  # the times t whose visits count, with one spare slot
    seen: Array  # [pair] all false between episodes
    size: Array  # the number of steps, and of visits that count
    tally: Array  # Welford's count, mean and sum of squares of the returns since the last curve point
    trace: Array  # [t] a TRACE; empty unless tracing is on


TRACE = np.dtype([("visits", "u8"), ("step_size", "f8"), ("q_before", "f8"), ("q_after", "f8")])
