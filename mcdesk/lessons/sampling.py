"""Many seeds of one prediction task, for lessons about bias and variance."""

import numpy as np

from mcdesk.learners.learner import make_learner
from mcdesk.runs.reference import reference_for
from mcdesk.runs.task import Task
from mcdesk.worlds.table import Floats


def log_spaced(last: int, points: int) -> Floats:
    return np.unique(np.geomspace(1, last, points).round())


def prediction_errors(task: Task, counts: Floats, seeds: int) -> tuple[Floats, Floats]:
    """[seed, count, state] V − v after that many episodes, and the visits behind it. The task must estimate V."""
    truth, actions = reference_for(task, task.settings.epsilon).truth.values, task.table.actions
    errors, visits = np.empty((2, seeds, len(counts), len(truth)))
    for seed in range(seeds):
        learner = make_learner(task.table, task.setup.method, task.with_seed(seed).settings, task.policy)
        for i, count in enumerate(counts):
            learner.learn(episodes=int(count))
            errors[seed, i], visits[seed, i] = learner.memory.q[::actions] - truth, learner.memory.visits[::actions]
    return errors, visits
