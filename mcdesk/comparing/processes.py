"""Worker processes for a comparison. Judging a run needs the GIL, so threads do not use every core fully."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.synchronize import Barrier, Event

from mcdesk.comparing import trial
from mcdesk.runs.run import Run


@contextmanager
def workers(jobs: int, worth_it: bool) -> Iterator[Executor | None]:
    """Processes that are all ready to run, which takes a second; or None, for threads."""
    if jobs == 1 or not worth_it:
        yield None
        return
    context = multiprocessing.get_context("spawn")
    over = context.Event()
    with ProcessPoolExecutor(jobs, context, _get_ready, (context.Barrier(jobs), over)) as pool:
        try:
            list(pool.map(abs, range(jobs)))
            yield pool
        finally:  # after a cancel, the runs under way are not waited for
            over.set()


def _get_ready(everyone: Barrier, over: Event) -> None:
    trial.give_up_when(over.is_set)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    Run("zhao-3x3").result()
    everyone.wait()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
