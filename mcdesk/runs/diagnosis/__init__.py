"""Why isn't it learning? Each check names one cause, from the run's evidence and the exact answer."""

from collections.abc import Callable, Iterator

from mcdesk.runs.diagnosis.case import Case, Finding, Fix
from mcdesk.runs.diagnosis.learner import CHECKS, too_early
from mcdesk.runs.diagnosis.task import large_epsilon, small_gamma, unreachable
from mcdesk.runs.reference import Reference
from mcdesk.runs.snapshot import Snapshot

__all__ = ["Finding", "Fix", "diagnose"]


def diagnose(snapshot: Snapshot, reference: Reference, poll: Callable[[], None] = lambda: None) -> list[Finding]:
    case = Case(snapshot, reference, poll)

    def findings(*checks: Callable[[Case], Finding | None]) -> Iterator[Finding]:
        for check in checks:
            poll()
            if found := check(case):
                yield found

    of_task = list(findings(unreachable, small_gamma, large_epsilon))
    if not case.astray.any():
        return of_task
    of_learner = list(findings(*CHECKS[case.method.family])) if snapshot.episodes else []
    return of_task + (of_learner or [too_early(case)])
