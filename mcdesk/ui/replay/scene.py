"""What the canvas shows at a moment of a replay."""

import numpy as np

from mcdesk.runs.layout import possible_actions
from mcdesk.runs.playback import Moment
from mcdesk.ui.canvas.layers import arrow_marks, estimates, grid_picture
from mcdesk.ui.canvas.picture import Mark, Picture, scale_over
from mcdesk.ui.canvas.trail import LONGEST_TRAIL, Trail
from mcdesk.worlds.table import Ints


def picture_at(moment: Moment, wedges: bool) -> Picture:
    replay, tables = moment.replay, moment.tables
    world, wedges = tables.task.world, wedges and tables.has_q

    def marks() -> Ints:
        # Unvisited cells show their arrows too: here they explain where the agent goes.
        arrows = arrow_marks(possible_actions(world, tables.arrows))
        if moment.phase == "improve":
            arrows[replay.turned] |= Mark.TURNED
        return arrows

    # One scale for the whole episode, so that a colour changes only when its value does.
    scale = scale_over(np.concatenate([estimates(end, wedges) for end in (replay.before, replay.after)]))
    return grid_picture(world, moment.heading, estimates(tables, wedges), scale, marks)


def trail_at(moment: Moment) -> Trail | None:
    steps, t = moment.replay.steps, moment.t
    states = steps["state"][max(0, t - LONGEST_TRAIL) : t + 1].tolist()
    if moment.phase == "forward":
        return Trail([*states, int(steps["next"][t])], int(steps["action"][t]), int(steps["moved"][t]))
    return Trail(states, ring=True) if moment.phase == "backward" else None
