"""Tables, curves and episodes as CSV. They hold numbers and our own words, never a user's text."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mcdesk.runs.curves import COLUMNS, Curves
from mcdesk.runs.replay import Replay
from mcdesk.runs.snapshot import Snapshot
from mcdesk.worlds.grid import ACTION_NAMES, GridWorld

if TYPE_CHECKING:
    from mcdesk.runs.reference import Reference


def table_csv(world: GridWorld, snapshot: Snapshot | None, reference: "Reference | None") -> bytes:
    """A row per state–action pair. What is not known is left empty."""
    states = np.flatnonzero(world.acting).repeat(world.actions)
    actions = np.resize(np.arange(world.actions), len(states))
    row, column = np.divmod(states, world.shape[1])
    columns = {"row": row + 1, "column": column + 1, "action": np.array(ACTION_NAMES)[actions]}
    if snapshot:
        columns["value"] = np.where(snapshot.visited, snapshot.values, np.nan)[states]
        if snapshot.has_q:
            columns["q"] = np.where(snapshot.visits > 0, snapshot.q, np.nan)[states, actions]
        columns["visits"] = snapshot.visits[states, actions] if snapshot.has_q else snapshot.state_visits[states]
        columns["chosen"] = (snapshot.greedy[states] == actions).astype(int)
    if reference:
        columns["exact_value"] = reference.truth.values[states]
        columns["exact_q"] = reference.truth.q[states, actions]
        columns["best"] = (reference.aim or reference.truth).best[states, actions].astype(int)
    return as_csv(list(columns), zip(*(values.tolist() for values in columns.values()), strict=True))


def curves_csv(curves: Curves) -> bytes:
    rows = zip(*(getattr(curves, name).tolist() for name in COLUMNS), strict=True)
    return as_csv(COLUMNS, ((int(episodes), int(steps), *rest) for episodes, steps, *rest in rows))


def episode_csv(replay: Replay) -> bytes:
    steps, width = replay.steps, replay.before.task.world.shape[1]
    columns = {
        "t": np.arange(len(steps)),
        "row": steps["state"] // width + 1,
        "column": steps["state"] % width + 1,
        "action": np.array(ACTION_NAMES)[steps["action"]],
        "moved": np.array(ACTION_NAMES)[steps["moved"]],
        "next_row": steps["next"] // width + 1,
        "next_column": steps["next"] % width + 1,
        "reward": steps["reward"],
        "return": steps["return"],
        "counted": steps["counted"].astype(int),
        **{name: steps[name] for name in ("visits", "q_before", "q_after")},
    }
    return as_csv(list(columns), zip(*(values.tolist() for values in columns.values()), strict=True))


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(["" if isinstance(x, float) and math.isnan(x) else x for x in row] for row in rows)
    return text.getvalue().encode()
