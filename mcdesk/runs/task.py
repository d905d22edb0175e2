"""A world and a set-up, and all that follows from them before any episode is run."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from mcdesk.errors import InputError, located
from mcdesk.i18n import tr
from mcdesk.learners.settings import OPTIONS, Settings
from mcdesk.learners.setup import Setup
from mcdesk.worlds.grid import GridWorld, position
from mcdesk.worlds.map_text import read_arrows
from mcdesk.worlds.moves import compile_grid
from mcdesk.worlds.policy import ANY, uniform
from mcdesk.worlds.table import Ints, Table

T = TypeVar("T")


class Task:
    """Free to make. Each part is worked out once, by the first thread that asks, so the window asks for none."""

    def __init__(self, world: GridWorld, setup: Setup, settings: Settings | None = None) -> None:
        """`settings` stands in for the set-up's own: a saved run keeps those that it was trained with."""
        self.world = world
        self.setup = setup
        self._known: dict[str, Any] = {"settings": settings} if settings else {}
        self._lock = threading.RLock()

    def _once(self, name: str, work: Callable[[], T]) -> T:
        if name not in self._known:
            with self._lock:
                if name not in self._known:
                    self._known[name] = work()
        known: T = self._known[name]
        return known

    @property
    def original(self) -> Table:
        """The world's own table, without any reward for nearing the target."""
        return self._once("original", lambda: compile_grid(self.world))

    @property
    def settings(self) -> Settings:
        return self._once(
            "settings", lambda: self.setup.settings(self.original, bool((self.world.arrows != ANY).any()))
        )

    @property
    def table(self) -> Table:
        """The table that is learned. Raises InputError if the task has no finite answer."""
        return self._once("table", lambda: finite_table(self.original, self.settings.nearing_reward))

    @property
    def policy(self) -> Ints:
        """The policy to evaluate, or to start from."""
        return self._once(
            "policy", lambda: read_policy(self.settings.policy, self.world, self.table, self.settings.seed)
        )

    def with_seed(self, seed: int) -> "Task":
        """The same task but for the seed, sharing this one's table."""
        task = Task(self.world, self.setup.changed(seed=seed), replace(self.settings, seed=seed))
        task._known |= {"original": self.original, "table": self.table}
        return task

    def can_follow(self, other: "Task") -> bool:
        """Whether what was learned on `other` carries over, so that this is an edit and not a new run."""
        fixed = [name for name, option in OPTIONS.items() if option.at_start]
        if not self.setup.method.predicts:
            fixed.append("policy")

        def identity(task: Task) -> tuple[object, ...]:
            chosen = [task.setup.chosen.get(name, OPTIONS[name].default) for name in fixed]
            return task.world.shape, task.world.actions, task.setup.algorithm, task.setup.as_printed, chosen

        return identity(self) == identity(other)

    def learns_like(self, other: "Task") -> bool:
        """Whether the two differ only in what a learner under way cannot notice, such as the world's name."""
        predicts = self.setup.method.predicts
        world = replace(self.world, name=other.world.name, arrows=self.world.arrows if predicts else other.world.arrows)
        settings = self.settings if predicts else replace(self.settings, policy=other.settings.policy)
        return world == other.world and settings == other.settings


def finite_table(original: Table, nearing_reward: float) -> Table:
    if not nearing_reward and original.gamma < 1:
        return original
    from mcdesk.exact.optimum import check_finite  # scipy is slow to load, and often not needed yet
    from mcdesk.worlds.paths import with_nearing_reward

    table = with_nearing_reward(original, nearing_reward)
    check_finite(table)
    return table


def read_policy(text: str, world: GridWorld, table: Table, seed: int = 0) -> Ints:
    """The action in each state that a `policy` setting stands for."""
    name = text.strip().lower()
    if name == "uniform":
        return uniform(table)
    if name == "random":
        # Raw bits: numpy promises that these, unlike its distributions, never change.
        bits = np.random.PCG64(seed).random_raw(table.allowed.shape) >> np.uint64(1)
        return np.asarray(np.where(table.allowed, bits.astype(np.int64), -1).argmax(axis=1), np.uint8)
    if name == "optimal":
        from mcdesk.exact.optimum import optimum

        return optimum(table).choice
    with located("policy"):
        if name != "drawn" and name.isalpha() and name.strip("vo") and len(name) != table.states:
            raise InputError(tr("use uniform, optimal, random, drawn, or rows of arrows such as >>v/^vv/>>o"))
        arrows = world.arrows if name == "drawn" else read_arrows(text, world)
        missing = (arrows >= world.actions) & (arrows != ANY)
        if name != "drawn" and len(stays := np.argwhere(missing & world.acting)):
            raise InputError(
                tr("the arrow at {cell} is o, but this world does not offer stay", cell=position(tuple(stays[0])))
            )
    return np.where(missing, ANY, arrows).astype(np.uint8).ravel()
