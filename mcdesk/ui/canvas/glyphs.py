"""One cell's marks, drawn in a unit square. Every kind of cell has a shape of its own, not only a colour."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from mcdesk.ui import theme as colours
from mcdesk.ui.canvas.picture import Mark
from mcdesk.ui.theme import Theme, translucent
from mcdesk.worlds.grid import STAY, STEPS, Kind

STAY_RADIUS = 0.17  # of the middle of a cell of wedges


class Style(NamedTuple):
    theme: Theme
    pixel: float  # the size of one pixel, in cells
    numbered: bool = False  # leave room for a number
    wedges: int = 0  # how many

    @property
    def has_arrows(self) -> bool:
        return self.pixel <= 1 / 12


def pen(colour: str | QColor, width: float) -> QPen:
    return QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)


def polygon(*points: tuple[float, float]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points])


def draw_cell(painter: QPainter, kind: Kind, marks: Mark, style: Style) -> None:
    ink = colours.LIGHT_INK if Mark.ON_DARK in marks else colours.DARK_INK
    # The gap between cells.
    if style.has_arrows and kind != Kind.WALL:
        painter.fillRect(QRectF(1 - style.pixel, 0, style.pixel, 1), QColor(style.theme.surface))
        painter.fillRect(QRectF(0, 1 - style.pixel, 1, style.pixel), QColor(style.theme.surface))
    _wind(painter, marks, ink)
    if style.wedges and Mark.BLANK not in marks:
        _wedge_lines(painter, marks, style)
    _kind(painter, kind, style, alone=Mark.BLANK in marks and not marks & Mark.ARROWS)
    if style.has_arrows and not style.wedges:
        special = style.theme.accent if Mark.DRAWN in marks else colours.AGENT if Mark.TURNED in marks else ink
        _arrows(painter, marks, special, style)
    if style.has_arrows:
        _flags(painter, marks, style)
    if Mark.OUTLINED in marks:
        width = max(0.05, 1.5 * style.pixel)
        _stroke(painter, QPen(QColor(style.theme.bad), width, Qt.PenStyle.DotLine))
        painter.drawRect(QRectF(width / 2, width / 2, 1 - width - style.pixel, 1 - width - style.pixel))


def _stroke(painter: QPainter, with_pen: QPen) -> None:
    painter.setPen(with_pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _fill(painter: QPainter, colour: str | QColor, edge: float = 0) -> None:
    painter.setPen(pen(colours.LIGHT_INK, edge) if edge else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor(colour))


def _kind(painter: QPainter, kind: Kind, style: Style, alone: bool) -> None:
    if kind == Kind.HOLE:
        _fill(painter, colours.HOLE)
        painter.setPen(pen(style.theme.faint, 0.04))
        painter.drawEllipse(QPointF(0.5, 0.5), 0.33, 0.33)
    elif kind == Kind.CLIFF:
        _stroke(painter, pen("#f3c9c0", 0.06))
        for y in (0.36, 0.64):
            painter.drawPolyline(polygon(*((0.14 + 0.18 * i, y + 0.09 * (-1) ** i) for i in range(5))))
    elif kind in _BADGES:
        colour, badge = _BADGES[kind]
        width = max(0.045, 1.5 * style.pixel)
        _stroke(painter, pen(colour, width))
        side = 1 - width - style.pixel
        painter.drawRoundedRect(QRectF(width / 2, width / 2, side, side), 0.04, 0.04)
        painter.save()
        if alone or not style.has_arrows:
            painter.translate(0.5, 0.5)
            painter.scale(0.27, 0.27)
        else:
            painter.translate(0.17, 0.17)
            painter.scale(0.125, 0.125)
        _fill(painter, colour, 0.14)
        painter.drawPolygon(badge)
        painter.restore()


def _around(radii: list[float]) -> QPolygonF:
    turn = 2 * math.pi / len(radii)
    return polygon(*((r * math.sin(i * turn), -r * math.cos(i * turn)) for i, r in enumerate(radii)))


_CROSS = [(0, -0.36), (0.55, -0.91), (0.91, -0.55)]
_BADGES = {
    Kind.FORBIDDEN: (
        colours.FORBIDDEN,
        polygon(*((x * c - y * s, x * s + y * c) for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1)) for x, y in _CROSS)),
    ),
    Kind.TARGET: (colours.TARGET, _around([1.2, 0.55] * 5)),
    Kind.START: (colours.START, polygon((-0.8, 0.9), (-0.8, -0.1), (0, -0.95), (0.8, -0.1), (0.8, 0.9))),
}


def _wind(painter: QPainter, marks: Mark, ink: str) -> None:
    if marks & (Mark.WIND_UP | Mark.WIND_DOWN):
        tip = -0.04 if Mark.WIND_UP in marks else 0.04
        _stroke(painter, pen(translucent(ink, 0.35), 0.025))
        for y in (0.42, 0.52):
            painter.drawPolyline(polygon((0.8, y - tip), (0.87, y + tip), (0.94, y - tip)))


def _arrows(painter: QPainter, marks: Mark, colour: str, style: Style) -> None:
    actions = [action for action in range(len(STEPS)) if marks & (1 << action)]
    reach = 0.19 if style.numbered else 0.27
    hub = reach * 0.4 if STAY in actions else 0
    painter.save()
    painter.translate(0.5, 0.41 if style.numbered else 0.5)
    _stroke(
        painter,
        pen(
            colour,
            max(reach * (0.2 if len(actions) == 1 else 0.16), 1.2 * style.pixel) * (1.6 if Mark.TURNED in marks else 1),
        ),
    )
    for action in actions:
        if action == STAY:
            radius = reach * 0.6 if len(actions) == 1 else hub
            painter.drawEllipse(QPointF(0, 0), radius, radius)
            continue
        # Ties share the middle; an arrow on its own runs through it.
        tail, tip, barb = (reach, -reach, reach * 0.55) if len(actions) == 1 else (-hub, -reach * 1.25, reach * 0.36)
        painter.save()
        painter.rotate(90 * action)
        painter.drawLine(QPointF(0, tail), QPointF(0, tip))
        painter.drawPolyline(polygon((-barb, tip + barb), (0, tip), (barb, tip + barb)))
        painter.restore()
    painter.restore()


def wedge(action: int) -> QPolygonF:
    """The part of the cell that shows this action's Q. That of "stay" lies on top of the others."""
    if action == STAY:
        low, high = 0.5 - STAY_RADIUS, 0.5 + STAY_RADIUS
        return polygon((low, low), (high, low), (high, high), (low, high))
    corners = ((0, 0), (1, 0), (1, 1), (0, 1))
    return polygon(corners[action], corners[(action + 1) % 4], (0.5, 0.5))


def _wedge_lines(painter: QPainter, marks: Mark, style: Style) -> None:
    inner = STAY_RADIUS if style.wedges > STAY else 0
    _stroke(painter, pen(style.theme.surface, style.pixel))
    for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        painter.drawLine(QPointF(0.5 + x * inner, 0.5 + y * inner), QPointF(0.5 + x / 2, 0.5 + y / 2))
    if inner:
        painter.drawPolygon(wedge(STAY))
    if not style.numbered:  # there is room for a pointer, which reads better at this size
        for action in (action for action in range(style.wedges) if marks & (1 << action)):
            _wedge_pointer(painter, action, colours.AGENT if Mark.TURNED in marks else colours.DARK_INK)
        return
    best = QPainterPath()
    for action in (action for action in range(style.wedges) if marks & (1 << action)):
        part, middle = QPainterPath(), QPainterPath()
        part.addPolygon(wedge(action))
        if inner and action != STAY:
            middle.addPolygon(wedge(STAY))
        part.closeSubpath()
        best.addPath(part.subtracted(middle))
    # Light under dark, so that the outline shows on any colour.
    width = max(0.02, 1.3 * style.pixel)
    painter.strokePath(best, pen(colours.LIGHT_INK, 2.2 * width))
    painter.strokePath(best, pen(colours.AGENT if Mark.TURNED in marks else colours.DARK_INK, width))


def _wedge_pointer(painter: QPainter, action: int, colour: str) -> None:
    painter.save()
    painter.translate(0.5, 0.5)
    _fill(painter, colour, 0.025)
    if action == STAY:
        painter.drawEllipse(QPointF(0, 0), 0.09, 0.09)
    else:
        painter.rotate(90 * action)
        painter.drawPolygon(polygon((-0.13, -0.24), (0, -0.44), (0.13, -0.24)))
    painter.restore()


def _flags(painter: QPainter, marks: Mark, style: Style) -> None:
    if Mark.WRONG in marks:
        _fill(painter, "#d92638", 0.02)
        painter.drawPolygon(polygon((0.76, 0.01), (0.98, 0.01), (0.98, 0.23)))
    if Mark.DIFFERS in marks:
        _fill(painter, colours.JUMP, 0.02)
        painter.drawPolygon(polygon((0.04, 0.48), (0.13, 0.38), (0.22, 0.48), (0.13, 0.58)))
    if Mark.ENDLESS in marks:
        for colour, width in ((colours.LIGHT_INK, 0.055), ("#d92638", 0.028)):
            _stroke(painter, pen(colour, width))
            for x in (0.745, 0.865):
                painter.drawEllipse(QPointF(x, 0.29), 0.06, 0.055)
    if Mark.OWN_REWARD in marks:
        _fill(painter, "#e6b400", 0.03)
        painter.drawEllipse(QPointF(0.2, 0.8), 0.12, 0.12)
