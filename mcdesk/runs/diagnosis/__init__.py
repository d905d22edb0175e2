"""Why isn't it learning? Each check names one cause, from the run's evidence and the exact answer."""

from collections.abc import Callable

from mcdesk.runs.diagnosis.case import Case, Finding, Fix
from mcdesk.runs.diagnosis.learner import CHECKS, too_early
from mcdesk.runs.diagnosis.task import large_epsilon, small_gamma, unreachable
from mcdesk.runs.reference import Reference
from mcdesk.runs.snapshot import Snapshot

__all__ = ["Finding", "Fix", "diagnose"]


def diagnose(snapshot: Snapshot, reference: Reference, poll: Callable[[], None] = lambda: None) -> list[Finding]:
    case = Case(snapshot, reference, poll)
    of_task = [found for check in (unreachable, small_gamma, large_epsilon) if (found := check(case))]
    if not case.astray.any():
        return of_task
    checks = CHECKS[case.method.family]
    of_learner = [found for check in checks if snapshot.episodes and (found := check(case))]
    return of_task + (of_learner or [too_early(case)])
