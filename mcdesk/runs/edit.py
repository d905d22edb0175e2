"""One entry in a run's log of edits."""

from typing import NamedTuple

from mcdesk.learners.settings import Settings
from mcdesk.learners.setup import Setup
from mcdesk.runs.task import Task
from mcdesk.worlds.world import World


class Edit(NamedTuple):
    """The world and settings from after episode `episode` on. A run's first is at 0."""

    episode: int
    world: World
    setup: Setup
    settings: Settings

    def task(self) -> Task:
        return Task(self.world, self.setup, self.settings)


def edit_of(task: Task, episode: int) -> Edit:
    return Edit(episode, task.world, task.setup, task.settings)
