"""The agent, and the way that it came."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from mcdesk.ui import theme as colours
from mcdesk.ui.canvas.glyphs import pen, polygon
from mcdesk.ui.canvas.viewport import Frame
from mcdesk.ui.theme import translucent
from mcdesk.worlds.grid import STAY

LONGEST_TRAIL = 60


class Trail(NamedTuple):
    states: Sequence[int]  # oldest first; the agent is in the last
    intended: int | None = None  # the action chosen in the state before the last …
    moved: int | None = None  # … and the direction that it really took
    ring: bool = False  # mark the last cell without hiding its numbers


def draw_trail(painter: QPainter, trail: Trail, frame: Frame) -> None:
    size = max(frame.size, 14)
    cells = [divmod(int(state), frame.shape[1]) for state in trail.states[-LONGEST_TRAIL:]]
    points = [frame.rect(cell).center() for cell in cells]
    # A stretch that was walked again and again is drawn once, as fresh as its last time.
    stretches = {(cells[i - 1], cells[i]): i for i in range(1, len(cells)) if cells[i - 1] != cells[i]}
    for i in stretches.values():
        painter.setPen(pen(translucent(colours.AGENT, 0.15 + 0.45 * i / len(points)), size * 0.07))
        painter.drawLine(points[i - 1], points[i])

    if trail.ring:
        painter.setPen(pen(colours.AGENT, max(2.5, size * 0.05)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(frame.rect(cells[-1]), 3, 3)
        return
    if trail.intended is not None and trail.moved is not None and len(points) > 1:
        if trail.moved != trail.intended:
            _pointer(painter, points[-2], trail.intended, size, solid=False)
        _pointer(painter, points[-2], trail.moved, size, solid=True)
    painter.setPen(pen(colours.LIGHT_INK, size * 0.035))
    painter.setBrush(QColor(colours.AGENT))
    painter.drawEllipse(points[-1], size * 0.15, size * 0.15)


def _pointer(painter: QPainter, at: QPointF, action: int, size: float, solid: bool) -> None:
    """A head at the cell's edge: solid for the move made, hollow for the move meant."""
    if action == STAY:
        return
    painter.save()
    painter.translate(at)
    painter.rotate(90 * action)
    painter.scale(size, size)
    painter.setPen(pen(colours.LIGHT_INK if solid else colours.AGENT, 0.03))
    painter.setBrush(QColor(colours.AGENT if solid else colours.LIGHT_INK))
    painter.drawPolygon(polygon((-0.13, -0.38), (0, -0.58), (0.13, -0.38)))
    painter.restore()
