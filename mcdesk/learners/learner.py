"""The Python side of the Monte Carlo kernel: its memory, and what changes when the task does."""

from collections.abc import Mapping

import numpy as np

from mcdesk.jit import u64
from mcdesk.learners.algorithms import Algorithm
from mcdesk.learners.memory import CLOCK, TRACE, VISITS, Episode, Memory, Plan
from mcdesk.learners.model import Array, Model, model_of
from mcdesk.learners.monte_carlo import learn
from mcdesk.learners.policies import soften_all
from mcdesk.learners.settings import Settings
from mcdesk.randomness import CERTAIN, fallen_in_python, first_counter
from mcdesk.worlds.policy import ANY, probabilities, uniform
from mcdesk.worlds.table import Floats, Ints, Table

NEVER = 2**63
RECENCY = 5.0  # 6/(5 + n) is still an average, but return k of n weighs about (k/n)⁵
KEPT_AFTER_EDIT = 3.0  # what the old task's returns may count for, together


class Learner:
    def __init__(self, table: Table, method: Algorithm, settings: Settings, policy: Ints) -> None:
        self.method = method
        self.tally = np.zeros(3)
        self._take_on(table, settings)
        self.memory = _blank_memory(table, self.plan, settings, policy)
        self._restart_exploring()

    def learn(self, episodes: int = NEVER, steps: int = NEVER, last_change: int = NEVER) -> None:
        """Go on until the clock shows that many episodes or steps, or an arrow turns after `last_change`."""
        learn(self.model, self.plan, self.memory, self.episode, u64(episodes), u64(steps), u64(last_change))

    def trace(self) -> Episode:
        """Learn from one more episode, and say in full what was done."""
        episode = self.episode._replace(trace=np.zeros(len(self.episode.pair), TRACE))
        learn(self.model, self.plan, self.memory, episode, u64(self.count("episodes") + 1), u64(NEVER), u64(NEVER))
        return episode

    def adapt(self, table: Table, settings: Settings, policy: Ints) -> None:
        """Carry what was learned over to a changed task, without letting old returns outweigh new ones."""
        self._take_on(table, settings)
        memory = self.memory
        np.minimum(memory.averaged, KEPT_AFTER_EDIT, out=memory.averaged)
        memory.is_waiting[:] = False
        for name in ("age", "in_round", "waiting"):
            memory.clock[name] = 0
        if self.method.predicts:
            memory.policy[:] = memory.arrow[:] = policy
        self._restart_exploring()

    def count(self, name: str) -> int:
        """One of the clock's counts."""
        return int(self.memory.clock[name][0])

    def store(self) -> dict[str, Array]:
        """A copy of all that is needed to go on from here."""
        return {name: array.copy() for name, array in self.memory._asdict().items()}

    def restore(self, stored: Mapping[str, Array]) -> None:
        """Go back to a stored state. It may come from a file, and kernels trust their indices, so check it."""
        for name, array in self.memory._asdict().items():
            if (stored[name].dtype, stored[name].shape) != (array.dtype, array.shape):
                raise ValueError(f"{name} does not fit the world")
            array[...] = stored[name]
        memory, table = self.memory, self.table
        choices = np.concatenate([memory.policy, memory.arrow])
        softmax_ends = memory.softmax[table.actions - 1 :: table.actions]
        if not (
            ((choices < table.actions) | (choices == ANY)).all()
            and np.array_equal(np.sort(memory.waiting[: self.count("waiting")]), np.flatnonzero(memory.is_waiting))
            and self.count("waiting") <= table.states
            and self.count("in_round") < self.plan.round_length
            and max(self.count("episodes"), self.count("steps")) < NEVER // 2
            and np.isfinite(np.concatenate([memory.q, memory.q_bonus, memory.bonus])).all()
            and (np.concatenate([memory.averaged, memory.tried]) >= 0).all()
            and (not self.plan.temperature or (softmax_ends[table.acting] == CERTAIN).all())
        ):
            raise ValueError("the learner's tables contradict each other")

    @property
    def epsilon(self) -> float:
        return fallen_in_python(self.plan.epsilon, self.plan.epsilon_fall, self.count("age"))

    @property
    def temperature(self) -> float:
        return fallen_in_python(self.plan.temperature, self.plan.temperature_fall, self.count("age"))

    def probabilities(self, choice: Ints) -> Floats:
        """[state, action] π as it is now: Boltzmann's table, or else ε-greedy about `choice`."""
        if not self.plan.temperature:
            return probabilities(self.table, choice, self.epsilon)
        shape = self.table.allowed.shape
        pi = np.zeros(shape)
        chances = np.diff(self.memory.softmax.reshape(shape) / CERTAIN, prepend=0)
        np.put_along_axis(pi, self.model.allowed.reshape(shape), chances, axis=1)
        evenly = probabilities(self.table, uniform(self.table))
        return np.asarray((1 - self.epsilon) * pi * self.table.allowed + self.epsilon * evenly)

    def _take_on(self, table: Table, settings: Settings) -> None:
        self.table = table
        self.model = model_of(table, settings.start)
        self.plan = _plan(table, self.model, self.method, settings)
        self.episode = _blank_episode(table, self.plan, self.tally)

    def _restart_exploring(self) -> None:
        self.memory.tried[:] = 0
        self.memory.bonus[:] = self.plan.bonus
        if self.plan.temperature:
            soften_all(self.model, self.memory, self.plan.temperature)


def _plan(table: Table, model: Model, method: Algorithm, s: Settings) -> Plan:
    sweeps = s.improve == "sweep"
    return Plan(
        gamma=float(table.gamma),
        episode_length=u64(s.episode_length),
        look_ahead=u64(s.look_ahead),
        visit=VISITS[s.visit],
        of_states=s.estimate == "states",
        start_is_pair=s.start == "pairs",
        round_length=u64(len(model.starts) * s.episodes_per_pair if sweeps else 1),
        repeats=u64(s.episodes_per_pair if sweeps else 0),
        improves=not method.predicts,
        restarts=s.averaging == "restart",
        recency=RECENCY if s.averaging == "recent" else 0.0,
        alpha=s.alpha if s.averaging == "constant" else 0.0,
        epsilon=s.epsilon,
        epsilon_fall=1 / s.epsilon_half_life if s.epsilon_schedule == "falling" else 0.0,
        temperature=s.temperature if "temperature" in method.settings else 0.0,
        temperature_fall=1 / s.temperature_half_life if s.temperature_schedule == "falling" else 0.0,
        bonus=s.bonus if "bonus" in method.settings else 0.0,
    )


def _blank_memory(table: Table, plan: Plan, settings: Settings, policy: Ints) -> Memory:
    pairs, states = table.allowed.size, table.states
    with_bonus = pairs if plan.bonus else 0
    clock = np.zeros(1, CLOCK)
    clock["counter"] = first_counter(settings.seed)
    return Memory(
        clock=clock,
        q=np.full(pairs, settings.initial_q),
        visits=np.zeros(pairs, np.uint64),
        averaged=np.zeros(pairs),
        policy=policy.astype(np.uint8),
        arrow=policy.astype(np.uint8),
        changed_at=np.zeros(states, np.uint64),
        is_waiting=np.zeros(states, bool),
        waiting=np.zeros(states + 1, np.uint32),
        softmax=np.zeros(pairs if plan.temperature else 0, np.uint32),
        q_bonus=np.full(with_bonus, settings.initial_q),
        tried=np.zeros(with_bonus),
        bonus=np.zeros(with_bonus),
    )


def _blank_episode(table: Table, plan: Plan, tally: Floats) -> Episode:
    steps = int(plan.episode_length + plan.look_ahead)
    return Episode(
        pair=np.zeros(steps, np.uint32),
        outcome=np.zeros(steps, np.uint32),
        returns=np.zeros(steps),
        bonus_returns=np.zeros(steps if plan.bonus else 0),
        counted=np.zeros(int(plan.episode_length) + 1, np.uint32),
        seen=np.zeros(table.allowed.size, bool),
        size=np.zeros(2, np.uint64),
        tally=tally,
        trace=np.zeros(0, TRACE),
    )
