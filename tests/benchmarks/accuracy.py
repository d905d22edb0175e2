"""How often the default settings reach the right answer. No default was tuned on these seeds or worlds."""

from concurrent.futures import ThreadPoolExecutor

from mcdesk import Run, train
from tests.benchmarks.tools import report
from tests.support import CONTROL, random_world, shortfall

SEEDS = range(9000, 9030)


def each(work, items):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, items))


def run():
    for algorithm in CONTROL:
        results = each(lambda seed, name=algorithm: train("zhao-5x5", name, seed=seed), SEEDS)
        optimal, slowest = sum(not r.not_optimal for r in results), max(r.seconds for r in results)
        report(f"{algorithm} on zhao-5x5: seeds optimal, slowest", f"{optimal} of 30, {slowest:.2f} s")
    for steps in (1_000_000, 20_000_000):
        results = each(lambda seed, steps=steps: train("zhao-5x5", as_printed=True, steps=steps, seed=seed), SEEDS)
        report(f"mc-exploring-starts as printed, {steps:,} steps", f"{sum(not r.not_optimal for r in results)} of 30")
    for visit in ("first", "every"):
        runs = [Run("zhao-5x5", "mc-prediction", visit=visit, seed=seed) for seed in SEEDS[:10]]
        worst = max(each(lambda run: shortfall(run.train(steps=50_000_000)), runs))
        report(f"mc-prediction, {visit} visit, 50 M steps: worst error of 10 seeds", f"{worst:.2%}")

    gaps = each(lambda seed: shortfall(Run(random_world(seed)).train(steps=50_000_000)), range(9000, 9100))
    report("mc-exploring-starts, 50 M steps: random worlds within 2%", f"{sum(gap <= 0.02 for gap in gaps)} of 100")
    for algorithm in CONTROL:
        gaps = each(lambda seed, name=algorithm: shortfall(Run(random_world(seed), name).train()), SEEDS)
        report(f"{algorithm}, default budget: random worlds within 3%", f"{sum(gap <= 0.03 for gap in gaps)} of 30")
