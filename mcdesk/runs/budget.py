"""How long to train. Always a count, never a time, so that a run does not depend on the machine."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from mcdesk.errors import InputError
from mcdesk.i18n import tr
from mcdesk.learners.fitting import iteration_budget, step_budget
from mcdesk.learners.settings import BUDGETS

if TYPE_CHECKING:
    from mcdesk.runs.task import Task


class Budget(NamedTuple):
    unit: str
    amount: int


def budget_of(episodes: int | None, steps: int | None, iterations: int | None) -> Budget | None:
    amounts = zip(BUDGETS, (episodes, steps, iterations), strict=True)
    given = [Budget(unit, BUDGETS[unit].check(amount)) for unit, amount in amounts if amount is not None]
    if len(given) > 1:
        raise InputError(tr("give only one of episodes, steps and iterations"))
    return given[0] if given else None


def stored_budget(entry: Sequence[Any] | None) -> Budget | None:
    """A budget as a file holds it, checked."""
    return Budget(entry[0], BUDGETS[entry[0]].check(entry[1])) if entry else None


def default_budget(task: "Task") -> Budget:
    """What Train does: a second or two of computing on a small world."""
    if task.setup.method.by_iteration:
        return Budget("iterations", iteration_budget(task.table, task.settings))
    return Budget("steps", step_budget(task.table))
