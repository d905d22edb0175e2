"""One run of a comparison. It may be carried out in another process, so it takes and gives plain data."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mcdesk.comparing.experiment import Case
from mcdesk.comparing.results import FIELDS, POINTS, Trial
from mcdesk.learners.learner import NEVER, Learner
from mcdesk.runs.budget import Budget, default_budget
from mcdesk.runs.reference import References
from mcdesk.runs.snapshot import snapshot_of
from mcdesk.runs.task import Task

_SLICE = 5_000_000  # steps between chances to give up
_PILOT_STEPS = 200_000


class _Bench(NamedTuple):
    """What the seeds of a case share: its table and its exact answer."""

    case: Case
    task: Task
    references: References


_local = threading.local()


def give_up_when(stopped: Callable[[], bool]) -> None:
    """For a pool's initialiser: this worker drops the run in hand as soon as `stopped` says so."""
    _local.stopped = stopped


def _bench(case: Case) -> _Bench:
    bench: _Bench | None = getattr(_local, "bench", None)
    if bench is None or bench.case != case:
        bench = _local.bench = _Bench(case, Task(case.world, case.setup), References())
    return bench


def _goal(learner: Learner, budget: Budget) -> Budget:
    """In episodes or steps."""
    if budget.unit == "iterations":
        return Budget("episodes", budget.amount * int(learner.plan.round_length))
    return budget


def run_trial(case: Case, seed: int, budget: Budget | None) -> Trial | None:
    """The same learning as `train` with this seed, without its fine curves and checkpoints. None if stopped."""
    bench = _bench(case)
    task = bench.task.with_seed(seed)
    judged_as = task if task.setup.method.predicts and task.settings.policy == "random" else bench.task
    learner = Learner(task.table, task.setup.method, task.settings, task.policy)
    unit, amount = _goal(learner, budget or default_budget(task))

    points = np.empty((POINTS, len(FIELDS)))
    for i, count in enumerate(np.ceil(amount * np.geomspace(1 / 3000, 1, POINTS)).astype(int).tolist()):
        while learner.count(unit) < count:
            if getattr(_local, "stopped", bool)():
                return None
            steps = learner.count("steps") + _SLICE
            learner.learn(*((count, steps) if unit == "episodes" else (NEVER, min(count, steps))))
        if not learner.tally[0]:  # one long episode has carried it past this point too
            points[i] = points[i - 1]
            continue
        now = snapshot_of(learner, task)
        reference = bench.references.get(judged_as, now.epsilon)
        verdict = bench.references.judge(reference, now.greedy)
        wrong = reference.not_optimal(now, verdict)
        points[i] = now.episodes, now.steps, learner.tally[1], reference.error(now.values), verdict.regret, wrong.sum()
        learner.tally[:] = 0
    return Trial(points, np.where(now.visited, now.values, np.nan), now.greedy, wrong) if seed == 0 else Trial(points)


def seconds_for(case: Case, budget: Budget | None) -> float:
    """About how long one run will take, from a short one."""
    task = _bench(case).task
    learner = Learner(task.table, task.setup.method, task.settings, task.policy)
    learner.learn(episodes=1)
    unit, amount = _goal(learner, budget or default_budget(task))
    reference = _bench(case).references.get(task, learner.epsilon)
    began = time.perf_counter()
    learner.learn(steps=learner.count("steps") + _PILOT_STEPS)
    learned = time.perf_counter()
    reference.judge(snapshot_of(learner, task).greedy)
    judging = time.perf_counter() - learned
    return (learned - began) * amount / learner.count(unit) + judging * min(POINTS, amount)
