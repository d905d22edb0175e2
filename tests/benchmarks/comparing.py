"""Comparisons and lessons."""

from mcdesk import compare
from tests.benchmarks.tools import command, median, report

EPSILONS = "compare zhao-5x5 --algorithm mc-epsilon-greedy --sweep epsilon=0.05,0.1,0.2 --seeds 30 --steps 3M"


def run():
    def by_command(jobs):
        return command(*EPSILONS.split(), "--jobs", jobs)["seconds"]

    def in_python(jobs):
        sweep = {"epsilon": [0.05, 0.1, 0.2]}
        return compare("zhao-5x5", "mc-epsilon-greedy", seeds=30, sweep=sweep, steps=3_000_000, jobs=jobs).seconds

    for name, measure in (("the command", by_command), ("Python, on threads", in_python)):
        one, two = (median(lambda measure=measure, jobs=jobs: measure(jobs), 3) for jobs in (1, 2))
        report(f"3 values of ε × 30 seeds × 3 M steps, {name}: two jobs, speed-up", f"{two:.1f} s, {one / two:.2f}")
