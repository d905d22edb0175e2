"""Re-creating episodes, and what checkpoints cost."""

import random

from mcdesk import Run, load_run
from tests.benchmarks.tools import SCRATCH, command, large_world, median, report, timed


def run():
    long_run = Run("zhao-5x5").train(episodes=10_000_000)
    episodes = [1, 7_340_211, 10_000_000, *random.Random(0).sample(range(1, 10_000_000), 40)]
    slowest = max(timed(lambda k=k: long_run.replay(k)) for k in episodes)
    report("slowest of 43 episodes of a 10 M-episode run on zhao-5x5", f"{1000 * slowest:.0f} ms")
    long_run.save(path := SCRATCH / "long.mcrun")
    report("mcdesk replay on that run", f"{timed(lambda: command('replay', path, '--episode', 7_340_211)):.2f} s")

    world = large_world(200)

    def seconds(spacing):
        each = Run(world)
        each.checkpoints.spacing = spacing or each.checkpoints.spacing
        return each.train(steps=200_000_000).seconds

    cost = median(lambda: seconds(None) / seconds(10**15)) - 1
    large, most = Run(world), 0
    for _ in range(100):
        kept = large.train(steps=10_000_000).checkpoints.kept
        most = max(most, sum(array.nbytes for each in kept for array in each.memory.values()))
    report("checkpoints on 200×200: most memory in 1 G steps, cost in time", f"{most / 2**20:.0f} MB, {cost:.1%}")
    report("an episode of that run", f"{timed(lambda: large.replay(large.episodes // 2)):.2f} s")
    saving = timed(lambda: large.save(path))
    report("saving it, opening it", f"{saving:.1f} s, {timed(lambda: load_run(path)):.1f} s")
