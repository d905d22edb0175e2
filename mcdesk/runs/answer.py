"""An exact answer, laid out like the map."""

import time
from dataclasses import dataclass

from mcdesk.exact.evaluation import evaluate
from mcdesk.exact.horizon import at_horizon
from mcdesk.exact.optimum import check_finite, optimum
from mcdesk.learners.settings import HORIZON, OPTIONS
from mcdesk.runs.layout import ArrowRows, Positions, action_grid, arrow_grid, positions, value_grid
from mcdesk.runs.reference import differing, original_optimum
from mcdesk.runs.task import read_policy
from mcdesk.worlds.grid import GridWorld
from mcdesk.worlds.loading import WorldSource, load_world
from mcdesk.worlds.moves import compile_grid
from mcdesk.worlds.paths import with_nearing_reward
from mcdesk.worlds.table import Floats


@dataclass(frozen=True, eq=False)
class Answer:
    world: GridWorld
    values: Floats  # [row, column]; at γ = 1 an endless cell's may be infinite or NaN
    q: Floats  # [row, column, action]
    greedy: ArrowRows  # all best actions of each cell
    endless: Positions  # γ = 1: cells from which the policy may never end
    differs: Positions  # with a reward for nearing: cells with a best action that is not best without it
    seconds: float


def solve(
    world: WorldSource,
    *,
    epsilon: float = 0.0,
    policy: str | None = None,
    horizon: int | None = None,
    nearing_reward: float = 0.0,
) -> Answer:
    """v*; with `epsilon`, the best ε-greedy values; with `policy`, its values; with `horizon`, of cut episodes."""
    world = load_world(world)
    epsilon = OPTIONS["epsilon"].check(epsilon)
    began = time.perf_counter()
    table = with_nearing_reward(compile_grid(world), OPTIONS["nearing_reward"].check(nearing_reward))
    choice = None if policy is None else read_policy(OPTIONS["policy"].check(policy), world, table)
    if horizon is not None:
        solution = at_horizon(table, HORIZON.check(horizon), choice, epsilon)
    elif choice is None:
        solution = optimum(table, epsilon)
    else:
        check_finite(table)
        solution = evaluate(table, choice, epsilon)
    seconds = time.perf_counter() - began

    original = original_optimum(compile_grid(world)) if nearing_reward else None
    return Answer(
        world=world,
        values=value_grid(world, solution.values),
        q=action_grid(world, solution.q),
        greedy=arrow_grid(world, solution.best),
        endless=positions(world, solution.endless),
        differs=positions(world, differing(solution.best, original)),
        seconds=seconds,
    )
