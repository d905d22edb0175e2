"""A whole picture: title, rulers, cells, jumps, wind and the colour scale."""

import itertools
import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QLinearGradient, QPainter, QPainterPath

from mcdesk.ui import theme as colours
from mcdesk.ui.canvas.cells import NUMBERS_FROM, Cells
from mcdesk.ui.canvas.glyphs import pen, polygon
from mcdesk.ui.canvas.picture import Picture, Scale
from mcdesk.ui.canvas.viewport import Frame
from mcdesk.ui.theme import Theme, translucent
from mcdesk.worlds.table import Bools

_CENTRE = Qt.AlignmentFlag.AlignCenter
_MOST_JUMPS = 150


def grid_area(whole: QRectF, picture: Picture, font: QFont) -> QRectF:
    """What is left for the cells. The margins grow with the font, and do not move when numbers arrive."""
    line = QFontMetricsF(font).height()
    return whole.adjusted(1.9 * line, 2.5 * line, -4 * line, -1.2 * line if any(picture.world.wind) else -0.4 * line)


def draw_figure(
    painter: QPainter,
    whole: QRectF,
    picture: Picture,
    frame: Frame,
    theme: Theme,
    cells: Cells,
    outlined: Bools | None = None,
    vector: bool = False,
) -> None:
    painter.fillRect(whole, QColor(theme.surface))
    painter.save()
    painter.setClipRect(frame.area)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, vector)
    cells.draw(painter, picture, frame, theme, outlined, vector)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    draw_jumps(painter, picture, frame, theme)
    painter.restore()

    painter.save()
    line, shown, font = painter.fontMetrics().height(), frame.shown, QFont(painter.font())
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    painter.setPen(QColor(theme.text))
    title = painter.fontMetrics().elidedText(picture.title, Qt.TextElideMode.ElideMiddle, int(whole.width() - 8))
    width = painter.fontMetrics().horizontalAdvance(title) + 4
    left = max(whole.left() + 2, min(shown.center().x() - width / 2, whole.right() - width - 2))
    painter.drawText(QRectF(left, shown.top() - 2.4 * line, width, 1.3 * line), _CENTRE, title)

    font.setWeight(QFont.Weight.Normal)
    font.setPixelSize(round(line * 0.68))
    painter.setFont(font)
    painter.setPen(QColor(theme.faint))
    _rulers(painter, picture, frame, line)
    if picture.scale:
        draw_colour_scale(painter, picture.scale, picture.written, shown, theme, line)
    painter.restore()


def _rulers(painter: QPainter, picture: Picture, frame: Frame, line: float) -> None:
    shown, (rows, columns) = frame.shown, frame.visible
    every = next((n for n in (1, 2, 5, 10, 20, 50, 100) if n * frame.size >= 1.5 * line), 250)

    def labelled(part: slice) -> range:
        return range(part.start + (-part.start - 1) % every, part.stop, every)

    for row in labelled(rows):
        if shown.top() <= (y := frame.rect((row, 0)).center().y()) <= shown.bottom():
            place = QRectF(shown.left() - 2.25 * line, y - line, 2 * line, 2 * line)
            painter.drawText(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(row + 1))
    for column in labelled(columns):
        wind = picture.world.wind[column] if every == 1 else 0
        if not shown.left() <= (x := frame.rect((0, column)).center().x()) <= shown.right():
            continue
        painter.drawText(QRectF(x - line, shown.top() - line, 2 * line, line), _CENTRE, str(column + 1))
        if wind:
            text = f"{'↑' if wind > 0 else '↓'}{abs(wind)}"
            painter.drawText(QRectF(x - line, shown.bottom(), 2 * line, 1.2 * line), _CENTRE, text)


def draw_colour_scale(
    painter: QPainter, scale: Scale, written: Callable[[float], str], shown: QRectF, theme: Theme, line: float
) -> None:
    """To the right of `shown`."""
    height = min(max(shown.height() - line, 3 * line), 14 * line)
    bar = QRectF(shown.right() + 0.6 * line, shown.center().y() - height / 2, 0.55 * line, height)
    gradient, stops = QLinearGradient(bar.bottomLeft(), bar.topLeft()), getattr(theme, scale.colours)
    for share, colour in zip(np.linspace(0, 1, len(stops)), stops, strict=True):
        gradient.setColorAt(share, QColor(colour))
    painter.fillRect(bar, gradient)
    for share in (0, 0.5, 1):
        place = QRectF(bar.right() + 4, bar.bottom() - share * height - line / 2, 4 * line, line)
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, written(scale.at(share)))


def draw_jumps(painter: QPainter, picture: Picture, frame: Frame, theme: Theme) -> None:
    rows, columns = frame.visible
    in_view = (
        (cell, jump)
        for cell, jump in picture.world.jumps.items()
        if any(rows.start <= r < rows.stop and columns.start <= c < columns.stop for r, c in (cell, jump.to))
    )
    for cell, jump in itertools.islice(in_view, _MOST_JUMPS):
        aside = QPointF(0.3, -0.12) * frame.size  # clear of the arrow and the number
        start, end = frame.rect(cell).center() + aside, frame.rect(jump.to).center() + aside
        middle = _curved_arrow(painter, start, end, colours.JUMP, max(1.2, frame.size / 32))
        if frame.size >= NUMBERS_FROM:
            text = f"{jump.reward:+g}"
            tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, painter.fontMetrics().height())
            tag.moveCenter(middle)
            painter.setBrush(QColor(theme.surface))
            painter.setPen(pen(colours.JUMP, 1))
            painter.drawRoundedRect(tag, 5, 5)
            painter.setPen(QColor(theme.text))
            painter.drawText(tag, _CENTRE, text)


def _curved_arrow(painter: QPainter, start: QPointF, end: QPointF, colour: str, width: float) -> QPointF:
    """Gives the middle of the curve."""
    along = end - start
    length = math.hypot(along.x(), along.y()) or 1
    bend = (start + end) / 2 + QPointF(along.y(), -along.x()) * min(0.2, 14 * width / length)
    path = QPainterPath(start)
    path.quadTo(bend, end)
    painter.strokePath(path, pen(translucent(colours.LIGHT_INK, 0.7), width + 1.6))  # shows on dark cells too
    painter.strokePath(path, pen(colour, width))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(start, 1.8 * width, 1.8 * width)
    painter.save()
    painter.translate(end)
    painter.rotate(math.degrees(math.atan2((end - bend).y(), (end - bend).x())))
    painter.drawPolygon(polygon((1.5 * width, 0), (-3.5 * width, 2.4 * width), (-3.5 * width, -2.4 * width)))
    painter.restore()
    return path.pointAtPercent(0.5)
