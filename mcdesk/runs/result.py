"""What a run has learned, laid out like the map."""

import math
from dataclasses import dataclass

import numpy as np

from mcdesk.learners.settings import Settings
from mcdesk.runs.layout import ArrowRows, Positions, action_grid, arrow_grid, one_hot, positions, value_grid
from mcdesk.runs.reference import Reference
from mcdesk.runs.snapshot import Snapshot
from mcdesk.worlds.grid import GridWorld
from mcdesk.worlds.table import Floats, Ints


@dataclass(frozen=True, eq=False)
class Result:
    world: GridWorld
    algorithm: str
    settings: Settings
    values: Floats  # [row, column] Σ π·Q
    q: Floats  # [row, column, action]; all NaN when V is estimated directly
    visits: Ints  # like q; when V is estimated directly, its visits stand under action 0
    policy: ArrowRows  # one greedy action per cell
    episodes: int
    steps: int
    iterations: int
    regret: float | None
    error: float | None  # root mean square, against the values that the method should reach
    not_optimal: Positions | None  # cells whose arrow is strictly worse than the best, or a guess
    endless: Positions  # γ = 1: cells from which the policy may never end
    differs: Positions  # with a reward for nearing: cells whose arrow is not optimal without it
    seconds: float


def result_of(snapshot: Snapshot, reference: Reference, seconds: float) -> Result:
    task = snapshot.task
    world, greedy = task.world, snapshot.greedy
    verdict, error = reference.judge(greedy), reference.error(snapshot.values)
    return Result(
        world=world,
        algorithm=task.setup.algorithm,
        settings=task.settings,
        values=value_grid(world, snapshot.values),
        q=action_grid(world, snapshot.q if snapshot.has_q else np.full(snapshot.q.shape, np.nan)),
        visits=snapshot.visits.reshape(*world.shape, -1).astype(np.int64) * world.acting[..., None],
        policy=arrow_grid(world, one_hot(world, greedy)),
        episodes=snapshot.episodes,
        steps=snapshot.steps,
        iterations=snapshot.iterations,
        regret=None if math.isnan(verdict.regret) else verdict.regret,
        error=None if math.isnan(error) else error,
        not_optimal=positions(world, reference.not_optimal(snapshot, verdict)) if reference.aim else None,
        endless=positions(world, verdict.endless),
        differs=positions(world, reference.differs(one_hot(world, greedy))),
        seconds=seconds,
    )
