"""One episode in full: each step forward, and each update backward."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mcdesk.i18n import tr, tr_n
from mcdesk.runs.snapshot import Snapshot
from mcdesk.wording import number
from mcdesk.worlds.policy import ANY
from mcdesk.worlds.table import Floats, Ints

if TYPE_CHECKING:
    from mcdesk.learners.memory import Episode

STEP = np.dtype(
    [
        ("state", "<u4"),
        ("action", "u1"),
        ("moved", "u1"),  # the direction really taken; a slip makes it differ from the action
        ("next", "<u4"),
        ("ends", "?"),
        ("reward", "<f8"),
        ("return", "<f8"),
        ("counted", "?"),
        ("visits", "<u8"),  # N after this step's update
        ("step_size", "<f8"),
        ("q_before", "<f8"),
        ("q_after", "<f8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Replay:
    """States are numbered row by row from 0; `cell` gives a state's [row, column] from 1."""

    edit: int  # which of the run's edits was in force
    steps: NDArray[Any]  # [t] a STEP, look-ahead included
    before: Snapshot  # the tables as the episode began
    pi: Floats  # [state, action] the policy that it followed
    followed: Ints  # [state] that policy's preferred action, or ANY
    after: Snapshot

    @property
    def episode(self) -> int:
        return self.after.episodes

    @property
    def ended(self) -> str:
        return "terminal" if self.steps["ends"][-1] else "cut"

    def summary(self) -> str:
        fields = {"episode": self.episode, "g": number(self.steps["return"][0])}
        if self.ended == "cut":
            return tr_n(
                "Episode {episode:,}: cut after {n:,} step, return {g}",
                "Episode {episode:,}: cut after {n:,} steps, return {g}",
                len(self.steps),
                **fields,
            )
        return tr_n(
            "Episode {episode:,}: ended after {n:,} step, return {g}",
            "Episode {episode:,}: ended after {n:,} steps, return {g}",
            len(self.steps),
            **fields,
        )

    def cell(self, state: int) -> list[int]:
        row, column = divmod(int(state), self.before.task.world.shape[1])
        return [row + 1, column + 1]

    @cached_property
    def slots(self) -> Ints:
        """[t] where in the flattened Q table each step's estimate is kept."""
        action = self.steps["action"] if self.before.has_q else 0
        return np.asarray(self.steps["state"].astype(np.int64) * self.before.q.shape[1] + action)

    @cached_property
    def turned(self) -> Ints:
        """The states whose arrow this episode changed."""
        return np.flatnonzero(self.before.arrows != self.after.arrows)

    def choice(self, t: int) -> str:
        """How step t's action came to be chosen."""
        preferred = self.followed[self.steps["state"][t]]
        if t == 0 and self.before.task.settings.start == "pairs":
            return tr("exploring start")
        if preferred == ANY:
            return tr("random")
        if self.steps["action"][t] != preferred:
            return tr("exploratory")
        return tr("the policy's") if self.before.task.setup.method.predicts else tr("greedy")

    def why_not_counted(self, t: int) -> str:
        """Empty for a visit that counts."""
        settings = self.before.task.settings
        if self.steps["counted"][t]:
            return ""
        if t >= settings.episode_length:
            return tr("look-ahead only")
        return tr("not the initial visit") if settings.visit == "initial" else tr("not the first visit")

    def tables_at(self, t: int) -> tuple[Floats, Ints]:
        """Q and N once the backward pass has dealt with steps t and later."""
        q, visits = self.before.q.copy(), self.before.visits.copy()
        order, slots, firsts = self._updates
        # Of a slot's updates, the one with the earliest time from t on was made last.
        place = np.searchsorted(order, slots * len(self.steps) + t)
        done = place < np.append(firsts[1:], len(order))
        latest = self.steps[order[place[done]] % len(self.steps)]
        q.ravel()[slots[done]], visits.ravel()[slots[done]] = latest["q_after"], latest["visits"]
        return q, visits

    @cached_property
    def _updates(self) -> tuple[Ints, Ints, Ints]:
        """The updates as slot × T + t, sorted; the slots; and where each slot's run begins."""
        times = np.flatnonzero(self.steps["counted"])
        order = np.sort(self.slots[times] * len(self.steps) + times)
        slots, firsts = np.unique(order // len(self.steps), return_index=True)
        return order, slots, firsts


def replay_of(trace: "Episode", edit: int, before: Snapshot, pi: Floats, followed: Ints, after: Snapshot) -> Replay:
    table = before.task.table
    length, visits = (int(n) for n in trace.size)
    k, pair = np.divmod(trace.outcome[:length], table.allowed.size)
    state, action = np.divmod(pair, table.actions)
    steps = np.zeros(length, STEP)
    steps["state"], steps["action"], steps["return"] = state, action, trace.returns[:length]
    for name, source in (("moved", table.label), ("next", table.next), ("ends", table.ends), ("reward", table.reward)):
        steps[name] = source[state, action, k]

    replay = Replay(edit, steps, before, pi, followed, after)
    # A slot's visits that do not count all come after those that do, so they see it unchanged.
    steps["q_before"] = steps["q_after"] = before.q.ravel()[replay.slots]
    steps["visits"] = before.visits.ravel()[replay.slots]
    counted = trace.counted[:visits]
    steps["counted"][counted] = True
    for name in ("visits", "step_size", "q_before", "q_after"):
        steps[name][counted] = trace.trace[name][counted]
    return replay
