"""Why isn't it learning? Each check names one cause, from the run's evidence and the exact answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mcdesk.exact.dynamics import Solution
from mcdesk.exact.evaluation import evaluate, policy_values
from mcdesk.exact.optimum import optimum
from mcdesk.i18n import tr, tr_n
from mcdesk.learners.families import EVOLUTION, MONTE_CARLO, OFF_POLICY, PLANNING, TEMPORAL_DIFFERENCE
from mcdesk.learners.fitting import look_ahead
from mcdesk.learners.settings import LONGEST, OPTIONS
from mcdesk.options import Value
from mcdesk.runs.layout import Layout, Positions, one_hot, positions
from mcdesk.runs.reference import Reference
from mcdesk.runs.snapshot import Snapshot
from mcdesk.worlds.grid import GridWorld
from mcdesk.worlds.paths import steps_to_goal
from mcdesk.worlds.repairs import with_way_opened
from mcdesk.worlds.table import Bools, Floats
from mcdesk.worlds.world import World

CLOSE_ENOUGH = 0.02  # of the largest exact value
_FAIR_TRIAL = 20  # episodes per pair before a learner's habits are held against it


@dataclass(frozen=True)
class Fix:
    """Apply it with `run.edit(fix.world, **fix.settings)`, then train. With neither, only train."""

    label: str
    settings: Mapping[str, Value] = field(default_factory=dict)
    world: World | None = None


@dataclass(frozen=True, eq=False)
class Finding:
    cause: str  # a fixed name, such as "cut-off"
    text: str
    where: Bools = field(repr=False)  # [row, column], or [state] for a world that is no grid
    fix: Fix | None

    @property
    def cells(self) -> Positions:
        """[row, column], from 1, of each cell concerned; or the states' numbers."""
        return positions(self.where)


def diagnose(snapshot: Snapshot, reference: Reference, poll: Callable[[], None] = lambda: None) -> list[Finding]:
    case = _Case(snapshot, reference, poll)
    of_task = [found for check in (_unreachable, _small_gamma, _large_epsilon) if (found := check(case))]
    if not case.astray.any():
        return of_task
    checks = _CHECKS[case.method.family]
    of_learner = [found for check in checks if snapshot.episodes and (found := check(case))]
    return of_task + (of_learner or [_too_early(case)])


class _Case:
    """The evidence, each piece worked out only if a check asks for it."""

    def __init__(self, snapshot: Snapshot, reference: Reference, poll: Callable[[], None]) -> None:
        self.snapshot, self.reference, self.poll = snapshot, reference, poll
        task = snapshot.task
        self.world, self.table, self.settings, self.method = (task.world, task.table, task.settings, task.setup.method)
        self.had_time = snapshot.age >= _FAIR_TRIAL * self.table.pairs

    def finding(self, cause: str, text: str, cells: Bools, fix: Fix | None) -> Finding:
        return Finding(cause, text, Layout(self.world, self.table).shaped(cells & self.table.acting), fix)

    def setting(self, name: str, value: Value) -> Fix | None:
        if name not in self.method.settings:
            return None
        option = OPTIONS[name]
        shown = tr(option.choices[value]) if isinstance(value, str) else f"{value:,}"
        return Fix(tr("{setting} → {value}", setting=tr(option.label), value=shown), {name: value})

    @cached_property
    def distance(self) -> Floats:
        return steps_to_goal(self.table)

    @cached_property
    def optimum(self) -> Solution:
        aim = self.reference.aim
        return aim if aim and not self.method.soft else optimum(self.table, poll=self.poll)

    @cached_property
    def margin(self) -> float:
        return _margin((self.reference.aim or self.reference.truth).values)

    @cached_property
    def astray(self) -> Bools:
        """Where the run is still clearly off: its policy falls short, or its prediction is wrong."""
        if self.method.predicts:
            gap = np.abs(self.snapshot.values - self.reference.truth.values)
        else:
            gap = self.reference.judge(self.snapshot.greedy).shortfall
            gap[~np.isfinite(self.reference.aim.values if self.reference.aim else gap)] = 0
        return np.asarray(~(gap <= self.margin) & self.table.acting)

    def reaches_goal(self, taken: Bools) -> Bools:
        return np.isfinite(steps_to_goal(self.table, taken))


def _margin(values: Floats) -> float:
    return CLOSE_ENOUGH * float(np.abs(values[np.isfinite(values)]).max(initial=0)) + 1e-12


def _unreachable(case: _Case) -> Finding | None:
    cut_off = (case.table.start > 0) & np.isinf(case.distance)
    if not case.table.goal.any() or not cut_off.any():
        return None
    opened = with_way_opened(case.world, cut_off) if type(case.world) is GridWorld else case.world
    fix = Fix(tr("Open a way"), world=opened) if opened != case.world else None
    return case.finding("unreachable", tr("No target can be reached from where the task starts."), cut_off, fix)


def _small_gamma(case: _Case) -> Finding | None:
    gamma = case.table.gamma
    candidates = (case.table.start > 0) & np.isfinite(case.distance) & ~case.table.goal
    if case.method.predicts or gamma >= 0.99 or not candidates.any():
        return None

    def stays_away(solution: Solution, gamma: float) -> Bools:
        too_faint = gamma ** np.maximum(case.distance - 1, 0) < 1e-12
        return np.asarray(candidates & (too_faint | ~case.reaches_goal(solution.best)))

    cells = stays_away(case.optimum, gamma)
    for larger in (g for g in (0.9, 0.99) if g > gamma and cells.any()):
        if stays_away(optimum(replace(case.table, gamma=larger), poll=case.poll), larger).sum() < cells.sum():
            text = tr(
                "With γ = {gamma:g} the target is not worth the trip: even the optimal policy need not go there.",
                gamma=gamma,
            )
            fix = Fix(tr("Discount γ → {gamma:g}", gamma=larger), world=case.world.with_rules(gamma=larger))
            return case.finding("small-gamma", text, cells, fix)
    return None


def _large_epsilon(case: _Case) -> Finding | None:
    epsilon, timid = case.reference.epsilon, case.reference.truth
    if case.method.predicts or not epsilon:
        return None
    cells = ~(timid.best & case.optimum.best).any(axis=1) & case.table.acting
    if not cells.any():
        return None
    if (case.optimum.values - policy_values(case.table, timid.choice)[0] <= _margin(case.optimum.values)).all():
        return None
    text = tr(
        "With ε = {epsilon:.3g} the best ε-greedy policy is not optimal: it guards against its own random moves.",
        epsilon=epsilon,
    )
    return case.finding("large-epsilon", text, cells, case.setting("epsilon", float(f"{epsilon / 4:.2g}")))


def _too_short(case: _Case) -> Finding | None:
    length = case.settings.episode_length + case.settings.look_ahead
    begins = case.table.start > 0 if case.settings.start == "start" else case.table.acting
    cells = begins & np.isfinite(case.distance) & (case.distance > length)
    if not (cells & case.astray).any():
        return None
    text = tr_n(
        "Episodes of {n:,} step are too short to reach a target from these cells.",
        "Episodes of {n:,} steps are too short to reach a target from these cells.",
        length,
    )
    longer = min(LONGEST, max(100, 2 * int(case.distance[cells].max())))
    return case.finding("too-short", text, cells, case.setting("episode_length", longer))


def _reward_unseen(case: _Case) -> Finding | None:
    hopeful = np.isfinite(case.distance) & case.table.acting
    if case.snapshot.first_arrival or case.snapshot.episodes < 100 or not hopeful.any():
        return None
    only_at_start = case.settings.start == "start"
    if not only_at_start and case.snapshot.episodes < case.table.pairs:
        return None
    fix = case.setting("start", "cells") if only_at_start else case.setting("nearing_reward", 0.1)
    text = tr("No episode has reached a target yet, so its reward has never been seen.")
    return case.finding("reward-unseen", text, hopeful & (case.distance == 1), fix)


def _rarely_tried(case: _Case) -> Finding | None:
    snapshot, aim = case.snapshot, case.reference.aim
    if not case.had_time or case.settings.start == "pairs":
        return None
    if aim:
        tries = np.where(aim.best, snapshot.visits, 0).max(axis=1)
        suspects = case.reference.not_optimal(snapshot, None)
    else:
        tries, suspects = snapshot.state_visits, case.astray
    cells = suspects & case.astray & (tries < max(10, 0.02 * snapshot.visits.sum() / case.table.pairs))
    if not cells.any():
        return None
    text = tr("In these cells the action that matters has hardly been tried, so its estimate is out of date.")
    narrow = case.settings.start == "start" and (case.table.acting & (case.table.start == 0)).any()
    wider = "cells" if narrow or not snapshot.has_q else "pairs"
    return case.finding(
        "rarely-tried", text, cells, case.setting("start", wider) if wider != case.settings.start else None
    )


def _looping(case: _Case) -> Finding | None:
    if case.reference.aim is None:
        cells, fix = (
            case.reference.truth.endless & case.astray,
            None if case.method.off_policy else case.setting("epsilon", max(0.1, case.settings.epsilon)),
        )
    elif case.had_time and case.settings.start != "pairs":
        taken = one_hot(case.world, case.snapshot.greedy)
        cells = (
            case.astray & case.snapshot.visited & ~case.reaches_goal(taken) & case.reaches_goal(case.reference.aim.best)
        )
        fix = case.setting("start", "pairs")
    else:
        return None
    text = tr("From these cells the arrows go round in a loop and never arrive.")
    return case.finding("looping", text, cells, fix) if cells.any() else None


def _cut_off(case: _Case) -> Finding | None:
    settings, snapshot = case.settings, case.snapshot
    needed = look_ahead(case.table, case.method.predicts)
    future = settings.look_ahead + (settings.episode_length if settings.visit == "initial" else 0)
    if case.table.brief or 2 * future >= needed or snapshot.cut < 0.01 * snapshot.episodes:
        return None
    text = tr(
        "{share:.0%} of the episodes were cut, and returns near the cut miss most of their future.",
        share=snapshot.cut / snapshot.episodes,
    )
    name = "look_ahead" if "look_ahead" in case.method.settings else "episode_length"
    return case.finding("cut-off", text, case.astray, case.setting(name, needed))


def _stale(case: _Case) -> Finding | None:
    if case.method.predicts or case.settings.averaging != "plain" or not case.had_time:
        return None
    now = evaluate(case.table, case.snapshot.greedy, case.reference.epsilon).q
    cells = ((np.abs(case.snapshot.q - now) > case.margin) & (case.snapshot.visits > 0)).any(axis=1) & case.astray
    text = tr("The plain average still holds returns from earlier, worse policies.")
    return case.finding("stale", text, cells, case.setting("averaging", "recent")) if cells.any() else None


def _restless(case: _Case) -> Finding | None:
    settings = case.settings
    if not case.had_time or (case.table.deterministic and not case.snapshot.epsilon and not case.method.predicts):
        return None
    text = tr("Each estimate rests on only its latest few returns, so chance keeps moving it.")
    if case.method.by_iteration and case.snapshot.iterations >= 10:
        more = min(10 * settings.episodes_per_pair, int(OPTIONS["episodes_per_pair"].high))
        return case.finding("restless", text, case.astray, case.setting("episodes_per_pair", more))
    if not case.method.by_iteration and settings.averaging in ("constant", "restart"):
        steady = "plain" if case.method.predicts else "recent"
        return case.finding("restless", text, case.astray, case.setting("averaging", steady))
    return None


def _fixed_step(case: _Case) -> Finding | None:
    if case.settings.alpha_schedule != "fixed" or not case.had_time:
        return None
    if case.table.deterministic and case.method.off_policy:  # then no target varies
        return None
    text = tr("With a fixed α each estimate rests on only its latest few targets, so chance keeps moving it.")
    return case.finding("restless", text, case.astray, case.setting("alpha_schedule", "falling"))


def _far_from_target(case: _Case) -> Finding | None:
    settings, used = case.settings, case.snapshot.visits.sum() / case.snapshot.episodes
    if not case.had_time or case.table.brief:
        return None
    if settings.sampling == "ordinary" and settings.epsilon:
        text = tr("Ordinary importance sampling multiplies returns by long products of ratios, which vary wildly.")
        return case.finding("heavy-weights", text, case.astray, None)
    if settings.epsilon <= 0.05:
        return None
    text = tr(
        "An exploratory move gives all steps before it the weight 0, so only {used:.1f} per episode teach anything.",
        used=used,
    )
    return case.finding("only-tails", text, case.astray, case.setting("epsilon", 0.02))


def _looks_alike(case: _Case) -> Finding | None:
    seen_as, aim = case.table.seen_as, case.reference.aim
    if seen_as is None or aim is None:
        return None
    suits_all = np.ones_like(aim.best)
    np.logical_and.at(suits_all, seen_as[case.table.acting], aim.best[case.table.acting])
    cells = ~suits_all[seen_as].any(axis=1) & case.table.acting
    text = tr("These cells look alike to the agent but need different actions, so no policy of its can be optimal.")
    return case.finding("look-alike", text, cells, None) if cells.any() else None


def _blind(case: _Case) -> Finding | None:
    if case.snapshot.iterations < 100:
        return None
    text = tr("Evolution cannot tell which arrow earned a return, so it mends these only by a lucky mutation.")
    return case.finding("blind-search", text, case.astray, Fix(tr("Train on")))


_EXPLORING = (_looks_alike, _reward_unseen, _rarely_tried, _looping)
_CHECKS = {
    MONTE_CARLO: (_too_short, *_EXPLORING, _cut_off, _stale, _restless),
    OFF_POLICY: (_too_short, *_EXPLORING, _cut_off, _stale, _restless, _far_from_target),
    TEMPORAL_DIFFERENCE: (*_EXPLORING, _fixed_step),
    PLANNING: (),
    EVOLUTION: (_too_short, _looks_alike, _reward_unseen, _blind),
}


def _too_early(case: _Case) -> Finding:
    text = tr("Nothing is amiss in the settings: there have not been enough episodes yet.")
    if not case.method.family.samples:
        text = tr("Nothing is amiss in the settings: there have not been enough sweeps yet.")
    return case.finding("too-early", text, case.astray, Fix(tr("Train on")))
