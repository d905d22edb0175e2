"""Steps per second against plain C, and memory over a long run."""

import subprocess
import sys

from mcdesk import Run
from mcdesk.learners.algorithms import ALGORITHMS
from tests.benchmarks.tools import c_rate, command, large_world, median, report, resident_megabytes, timed


def rate(world, algorithm, steps=50_000_000):
    run = Run(world, algorithm, seed=99).train(steps=steps)
    return run.steps / run.seconds


def run():
    for world in ("zhao-5x5", "frozen-lake-8x8"):
        report(f"C on {world}", f"{c_rate(world) / 1e6:.0f} M steps/s")

        def by_command(world=world):
            result = command("train", world, "--algorithm", "mc-epsilon-greedy", "--steps", "50M")
            return result["steps"] / result["seconds"] / c_rate(world)

        in_python = median(lambda world=world: rate(world, "mc-epsilon-greedy", 50_000_000) / c_rate(world))
        report(f"mc-epsilon-greedy on {world}, of C: Python, command", f"{in_python:.2f}, {median(by_command):.2f}")

    world = large_world(100)
    for algorithm in ALGORITHMS:
        ratio = median(lambda name=algorithm: rate(world, name) / c_rate("frozen-lake-8x8"), 3)
        report(f"{algorithm} on a slippery 100×100, of C on frozen-lake-8x8", f"{ratio:.2f}")

    for words in (["--help"], ["solve", "zhao-5x5"], ["train", "zhao-5x5"]):
        whole = [sys.executable, "-m", "mcdesk", *words]
        seconds = median(lambda whole=whole: timed(lambda: subprocess.check_output(whole)), 3)
        report(f"mcdesk {' '.join(words)}", f"{seconds:.2f} s")

    if sys.platform == "linux":
        long_run = Run("frozen-lake-4x4").train(episodes=1_000_000)
        before = resident_megabytes()
        long_run.train(episodes=99_000_000)
        report("memory gained from 1 M to 100 M episodes of frozen-lake-4x4", f"{resident_megabytes() - before:.1f} MB")
