"""A transition table in the form that kernels sample: flat arrays, with chances as integers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcdesk.jit import inlined, u64
from mcdesk.randomness import CERTAIN, below
from mcdesk.worlds.table import Floats, Table

Array = NDArray[Any]
END = u64(2**32 - 1)  # in place of the next state

# Walker's alias method: a draw picks one of a pair's slots evenly, then the slot's own outcome with
# chance `keep`, or else its alias. Both next states are at hand, so a step waits for one memory read.
SLOT = np.dtype([("keep", "u4"), ("alias", "u4"), ("next", "u4"), ("alias_next", "u4")], align=True)


class Model(NamedTuple):
    """pair = state × actions + action; a pair's k-th outcome = k × pairs + pair."""

    actions: int
    pairs: int
    width: int  # outcomes per pair
    even: bool  # each pair's outcomes are equally likely, so no alias is ever needed
    slots: Array  # [outcome] a SLOT
    reward: Array  # [outcome]
    arrives: Array  # [outcome] lands on a target
    state_of: Array  # [pair] quicker than dividing
    choices: Array  # [state] how many actions are allowed
    allowed: Array  # [state × actions + i] the i-th of them
    starts: Array  # SLOTs that lead to the states, or pairs, that episodes begin with
    seen_as: Array  # [state] the state that a learner takes it for; empty if none look alike
    slot: Array  # [pair] where its estimate is kept; empty if each has its own


def model_of(table: Table, start: str, of_states: bool) -> Model:
    def by_outcome(array: Array) -> Array:
        return array.reshape(table.allowed.size, -1).T.copy()

    starts, chances = table.starts(start)
    after = np.where(table.ends, np.uint32(END), table.next.astype(np.uint32))
    slots = _slots(by_outcome(table.probability), by_outcome(after).ravel())
    return Model(
        u64(table.actions),
        u64(table.allowed.size),
        u64(table.next.shape[2]),
        bool((slots["keep"].reshape(-1, table.allowed.size)[:, table.allowed.ravel()] == CERTAIN).all()),
        slots,
        by_outcome(table.reward).ravel(),
        by_outcome(table.goal[table.next]).ravel(),
        np.arange(table.states, dtype=np.uint32).repeat(table.actions),
        table.allowed.sum(axis=1).astype(np.uint8),
        np.argsort(~table.allowed, axis=1, kind="stable").astype(np.uint8).ravel(),
        _slots(chances[:, None], starts),
        np.zeros(0, np.uint32) if table.seen_as is None else table.seen_as.astype(np.uint32),
        table.slots(of_states).astype(np.uint32) if of_states or table.seen_as is not None else np.zeros(0, np.uint32),
    )


def _slots(chances: Floats, leads_to: Array) -> Array:
    """Level each column of chances: its emptiest slot is filled up from its fullest, until all are full."""
    width, columns = chances.shape
    level = chances * width
    flat, column = level.ravel(), np.arange(columns)
    keep, alias = np.full(level.size, CERTAIN, np.uint32), np.arange(level.size, dtype=np.uint32)
    for _ in range(width - 1 if np.ptp(level) > 1e-12 else 0):
        poor = level.argmin(axis=0) * columns + column
        held, flat[poor] = flat[poor], np.inf
        rich = np.where(np.isinf(level), -1, level).argmax(axis=0) * columns + column
        keep[poor], alias[poor] = np.rint(held.clip(0, 1) * CERTAIN), rich
        flat[rich] -= 1 - held
    slots = np.empty(level.size, SLOT)
    slots["keep"], slots["alias"], slots["next"], slots["alias_next"] = keep, alias, leads_to, leads_to[alias]
    return slots


@inlined
def sample(slots: Array, first: int, stride: int, count: int, number: int) -> tuple[int, int]:
    """One of the `count` entries that stand `stride` apart from `first` on, and where it leads."""
    scaled = number * count
    index = first + (scaled >> u64(31)) * stride
    slot = slots[index]
    # Arithmetic, not an `if`: the processor would guess a branch on chance wrong half the time.
    other = u64(scaled & u64(CERTAIN - 1) >= slot.keep) * END
    return (index ^ ((index ^ slot.alias) & other), u64(slot.next) ^ ((u64(slot.next) ^ slot.alias_next) & other))


@inlined
def step(model: Model, pair: int, number: int) -> tuple[int, int]:
    """Take an action: the outcome, and the next state or END."""
    if model.even:
        outcome = below(model.width, number) * model.pairs + pair
        return outcome, u64(model.slots[outcome].next)
    return sample(model.slots, pair, model.pairs, model.width, number)


@inlined
def sensed(model: Model, state: int) -> int:
    return u64(model.seen_as[state]) if len(model.seen_as) else u64(state)


@inlined
def slot_of(model: Model, pair: int) -> int:
    return u64(model.slot[pair]) if len(model.slot) else u64(pair)


@inlined
def any_action(model: Model, state: int, number: int) -> int:
    return u64(model.allowed[state * model.actions + below(model.choices[state], number)])
