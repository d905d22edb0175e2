"""Laying panels out as one figure."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mcdesk.i18n import tr
from mcdesk.runs.panels import Caption, Grid, Heat, Lines, Panel, Sheet
from mcdesk.ui.canvas.cells import Cells
from mcdesk.ui.canvas.figure import draw_figure, fitted
from mcdesk.ui.canvas.layers import arrow_marks, grid_picture, visit_scale
from mcdesk.ui.canvas.picture import Mark, Picture, scale_over
from mcdesk.ui.figures.lines import draw_key, draw_lines
from mcdesk.ui.figures.tables import draw_heat, draw_sheet
from mcdesk.ui.files.images import encoded
from mcdesk.ui.theme import LIGHT, Look, Theme
from mcdesk.wording import short_count
from mcdesk.worlds.table import Ints


def draw_panels(
    painter: QPainter, whole: QRectF, panels: Sequence[Panel], theme: Theme, ratio: float, vector: bool = False
) -> None:
    painter.fillRect(whole, QColor(theme.surface))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    whole, panels = _captions(painter, whole, panels, theme), _pictured(panels)
    charts = [panel for panel in panels if isinstance(panel, Lines)]
    if charts:  # charts of one figure list their series in one order, so the longest key serves all
        whole = whole.adjusted(0, draw_key(painter, whole, max((c.series for c in charts), key=len), theme), 0, 0)
    count = len(panels)
    columns = max(
        range(1, count + 1),
        key=lambda n: min(whole.width() / n / 1.1, whole.height() / math.ceil(count / n)),
        default=1,
    )
    width, height = whole.width() / columns, whole.height() / max(1, math.ceil(count / columns))
    for index, panel in enumerate(panels):
        rect = QRectF(whole.left() + index % columns * width, whole.top() + index // columns * height, width, height)
        painter.save()
        if isinstance(panel, Grid):
            picture, frame = fitted(rect, _picture(panel, panels), painter.font(), ratio)
            draw_figure(painter, rect, picture, frame, theme, Cells(), vector=vector)
        else:
            below = _title(painter, rect, panel.title, theme)
            if isinstance(panel, Lines):
                draw_lines(painter, below, panel, theme)
            elif isinstance(panel, Heat):
                alike = np.concatenate([each.numbers.ravel() for each in panels if isinstance(each, Heat)])
                draw_heat(painter, below, panel, scale_over(alike), theme)
            elif isinstance(panel, Sheet):
                draw_sheet(painter, below, panel, theme)
        painter.restore()


def _pictured(panels: Sequence[Panel]) -> list[Panel]:
    return [panel for panel in panels if not isinstance(panel, Caption)]


def _captions(painter: QPainter, whole: QRectF, panels: Sequence[Panel], theme: Theme) -> QRectF:
    """Gives what is left of the rectangle."""
    texts = [panel.title for panel in panels if isinstance(panel, Caption)]
    if any(isinstance(panel, Grid) and panel.wrong is not None and panel.wrong.any() for panel in panels):
        texts.append(tr("A red corner marks an action that is not optimal."))
    height = 1.5 * painter.fontMetrics().height() * bool(texts)
    painter.setPen(QColor(theme.faint))
    painter.drawText(whole.adjusted(0, whole.height() - height, 0, 0), Qt.AlignmentFlag.AlignCenter, " ".join(texts))
    return whole.adjusted(0, 0, 0, -height)


def _title(painter: QPainter, rect: QRectF, title: str, theme: Theme) -> QRectF:
    """Gives what is left of the rectangle."""
    height, font = 1.5 * painter.fontMetrics().height(), QFont(painter.font())
    font.setWeight(QFont.Weight.DemiBold)
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(theme.text))
    text = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(rect.width()))
    painter.drawText(QRectF(rect.left(), rect.top(), rect.width(), height), Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
    return rect.adjusted(0, height, 0, 0)


def _picture(grid: Grid, panels: Sequence[Panel]) -> Picture:
    def marks() -> Ints:
        arrows = np.zeros(grid.world.states, int) if grid.arrows is None else arrow_marks(grid.arrows)
        return arrows if grid.wrong is None else arrows | grid.wrong * int(Mark.WRONG)

    if grid.numbers is None:
        return Picture(grid.world, grid.title, marks=marks)
    alike = [each for each in panels if isinstance(each, Grid) and each.scale == grid.scale]
    numbers = np.concatenate([each.numbers.ravel() for each in alike if each.numbers is not None])
    if grid.scale == "visits":
        return grid_picture(grid.world, grid.title, grid.numbers, visit_scale(numbers), marks, short_count)
    written = None if grid.decimals is None else f"{{:z.{grid.decimals}f}}".format
    return grid_picture(grid.world, grid.title, grid.numbers, scale_over(numbers), marks, written)


def figure_file(panels: Sequence[Panel], like: QWidget, svg: bool) -> bytes:
    """For a report: always on white, and of a size that does not depend on any window."""
    count = max(1, len(_pictured(panels)))
    columns = 2 if count == 4 else min(count, 3)
    size = QSize(max(700, 500 * columns), 60 + 420 * math.ceil(count / columns))
    whole = QRectF(0, 0, size.width(), size.height())
    return encoded(lambda painter: draw_panels(painter, whole, panels, LIGHT, 2, svg), size, like, svg)


class FigureView(QWidget):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.panels: Sequence[Panel] = ()
        self._empty = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(520, 240)

    def show_panels(self, panels: Sequence[Panel], empty: str = "") -> None:
        """`empty` is said in their place if there are none."""
        self.panels, self._empty = panels, empty
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_panels(painter, QRectF(self.rect()), self.panels, self._look.theme, self.devicePixelRatioF())
            if not self.panels:
                painter.setPen(QColor(self._look.theme.faint))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._empty)
