"""What the canvas shows at a moment of a replay."""

import numpy as np

from mcdesk.runs.layout import possible_actions
from mcdesk.runs.stories import Moment, Story
from mcdesk.ui.canvas.layers import arrow_marks, estimates, grid_picture
from mcdesk.ui.canvas.picture import Mark, Picture, scale_over
from mcdesk.ui.canvas.trail import LONGEST_TRAIL, Trail
from mcdesk.worlds.table import Ints


def picture_at(story: Story, moment: Moment, wedges: bool) -> Picture:
    replay, tables = story.replay, moment.tables
    wedges = wedges and tables.has_q

    def marks() -> Ints:
        # Unvisited cells show their arrows too: here they explain where the agent goes.
        arrows = arrow_marks(possible_actions(story.world, tables.arrows) & story.task.table.allowed)
        if moment.position == story.last:
            arrows[replay.turned] |= Mark.TURNED
        return arrows

    if not story.method.family.has_values:
        return Picture(story.world, moment.heading, marks=marks)
    # One scale for the whole episode, so that a colour changes only when its value does.
    scale = scale_over(np.concatenate([estimates(end, wedges) for end in (replay.before, replay.after)]))
    return grid_picture(story.world, moment.heading, estimates(tables, wedges), scale, marks)


def trail_at(story: Story, moment: Moment) -> Trail | None:
    states = story.steps["state"][moment.way][-LONGEST_TRAIL:].tolist() if moment.way else []
    if moment.moving:
        step = story.steps[moment.t]
        return Trail([*states, int(step["next"])], int(step["action"]), int(step["moved"]))
    return None if moment.focus is None else Trail(states or [moment.focus], ring=True)
