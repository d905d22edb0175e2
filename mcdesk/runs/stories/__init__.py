"""A replay told moment by moment. Each family of methods has a story of its own; the window knows only `Story`."""

from importlib import import_module

from mcdesk.runs.replay import Replay
from mcdesk.runs.stories.story import Moment, Story

__all__ = ["Moment", "Story", "story_of"]


def story_of(replay: Replay) -> Story:
    kind: type[Story] = import_module(f"{__name__}.{replay.before.task.setup.method.family.name}").STORY
    return kind(replay)
