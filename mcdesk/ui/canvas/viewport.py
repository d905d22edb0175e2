"""Zoom and pan, and where on the screen each cell then is."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QObject, QPointF, QRectF, Signal

from mcdesk.worlds.grid import Cell

LARGEST_CELL = 220


@dataclass(frozen=True)
class Frame:
    """A grid placed in an area."""

    area: QRectF
    shape: tuple[int, int]
    origin: QPointF  # of the top left cell
    size: float  # of a cell
    ratio: float  # device pixels to one of ours

    def rect(self, cell: Cell) -> QRectF:
        return QRectF(
            self.origin.x() + cell[1] * self.size, self.origin.y() + cell[0] * self.size, self.size, self.size
        )

    def nearest(self, point: QPointF) -> Cell:
        place = (point - self.origin) / self.size
        return min(max(int(place.y()), 0), self.shape[0] - 1), min(max(int(place.x()), 0), self.shape[1] - 1)

    def cell_at(self, point: QPointF) -> Cell | None:
        return self.nearest(point) if self.shown.contains(point) else None

    @property
    def shown(self) -> QRectF:
        """The part of the area that the grid covers."""
        return self.rect((0, 0)).united(self.rect((self.shape[0] - 1, self.shape[1] - 1))).intersected(self.area)

    @property
    def visible(self) -> tuple[slice, slice]:
        (top, left), (bottom, right) = (self.nearest(self.area.topLeft()), self.nearest(self.area.bottomRight()))
        return slice(top, bottom + 1), slice(left, right + 1)


def place(area: QRectF, shape: tuple[int, int], ratio: float, zoom: float = 1, centre: QPointF | None = None) -> Frame:
    """`centre` is the point in the middle of the view, as shares of the grid's width and height."""
    rows, columns = shape
    size = max(0.01, min(min(area.width() / columns, area.height() / rows) * zoom, LARGEST_CELL))
    if size * ratio >= 5:  # whole pixels keep the lines crisp
        size = math.floor(size * ratio) / ratio
    centre = centre or QPointF(0.5, 0.5)

    def start(low: float, room: float, length: float, middle: float) -> float:
        offset = (room - length) / 2 if length <= room else min(0, max(room - length, room / 2 - middle * length))
        return round((low + offset) * ratio) / ratio

    x = start(area.left(), area.width(), columns * size, centre.x())
    return Frame(area, shape, QPointF(x, start(area.top(), area.height(), rows * size, centre.y())), size, ratio)


class Viewport(QObject):
    """Canvases that stand side by side share one, so they move together."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._zoom = 1.0
        self._centre = QPointF(0.5, 0.5)

    def frame(self, area: QRectF, shape: tuple[int, int], ratio: float) -> Frame:
        return place(area, shape, ratio, self._zoom, self._centre)

    def fit(self) -> None:
        self._zoom, self._centre = 1.0, QPointF(0.5, 0.5)
        self.changed.emit()

    def zoom(self, frame: Frame, factor: float, about: QPointF) -> None:
        """The cell under `about` stays under it."""
        fitted = min(frame.area.width() / frame.shape[1], frame.area.height() / frame.shape[0])
        self._zoom = max(1.0, min(self._zoom * factor, LARGEST_CELL / max(fitted, 0.01)))
        size = self.frame(frame.area, frame.shape, frame.ratio).size
        self._move(frame, about - (about - frame.origin) * (size / frame.size), size)

    def pan(self, frame: Frame, by: QPointF) -> None:
        self._move(frame, frame.origin + by, frame.size)

    def reveal(self, frame: Frame, cell: Cell) -> None:
        rect, area = frame.rect(cell), frame.area
        x = max(0, area.left() - rect.left()) + min(0, area.right() - rect.right())
        y = max(0, area.top() - rect.top()) + min(0, area.bottom() - rect.bottom())
        if x or y:
            self.pan(frame, QPointF(x, y))

    def _move(self, frame: Frame, origin: QPointF, size: float) -> None:
        middle = (frame.area.center() - origin) / size
        self._centre = QPointF(middle.x() / frame.shape[1], middle.y() / frame.shape[0])
        self.changed.emit()
