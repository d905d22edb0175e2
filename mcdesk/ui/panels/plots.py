"""The learning curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QFrame

import pyqtgraph as pg  # isort: skip  (after PySide6, so that it picks that binding)

from mcdesk.i18n import tr
from mcdesk.runs.curves import CurveLog, Curves
from mcdesk.ui.panels.episode_axis import EpisodeAxis
from mcdesk.ui.theme import AGENT, FORBIDDEN, Look, Theme, translucent
from mcdesk.ui.training.session import Session
from mcdesk.ui.widgets import action, row
from mcdesk.worlds.table import Floats

_MOST_POINTS = 1500


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """Lines over episodes, with a key for a title, and the edits marked."""

    def __init__(self, tip: str) -> None:
        super().__init__(enableMenu=False)
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.disableAutoRange()
        self.getPlotItem().layout.setContentsMargins(2, 0, 18, 0)
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.85)
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(tickFont=font, maxTickLevel=0, tickLength=3)
        self.getAxis("left").setWidth(3 * self.fontMetrics().height())
        self.edits, self.replayed = self.add_line(), self.add_line()

    def add_line(self) -> Any:
        line = pg.PlotCurveItem(antialias=True)
        line.setSegmentedLineMode("on")  # one wide antialiased path takes half a second to draw
        self.addItem(line, ignoreBounds=True)
        return line

    def colour(self, theme: Theme, key: Sequence[tuple[str, str, str]]) -> None:
        self.setBackground(theme.surface)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(theme.line)
            self.getAxis(side).setTextPen(theme.faint)
        self.edits.setPen(pg.mkPen(theme.faint, style=Qt.PenStyle.DotLine))
        self.replayed.setPen(pg.mkPen(AGENT, width=2))
        title = " &nbsp; ".join(f'<span style="color:{colour}">{sign}</span> {text}' for colour, sign, text in key)
        self.setTitle(title, color=theme.text, size=f"{self.font().pointSizeF() * 0.95}pt")
        self.getPlotItem().titleLabel.setMinimumWidth(1)

    def frame(self, axis: EpisodeAxis, shown: Floats, edits: Sequence[int], replayed: int | None) -> None:
        finite = shown[np.isfinite(shown)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        margin = 0.06 * (high - low) or 0.5
        low, high = low - margin, high + margin
        self.setRange(xRange=axis.span, yRange=(low, high), padding=0)
        self.getAxis("bottom").setTicks([axis.ticks(max(2, self.width() // 60))])
        for marks, episodes in ((self.edits, edits), (self.replayed, [replayed] if replayed else [])):
            marks.setData(axis.x(episodes).repeat(2), np.tile([low, high], len(episodes)), connect="pairs")


class Plots(QFrame):
    episode_clicked = Signal(object)

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.setObjectName("surface")
        self.setMinimumHeight(110)
        self._session, self._look = session, look
        self._replayed: int | None = None
        self.axis = EpisodeAxis((), 0, True)
        self.logarithmic = action(
            self,
            tr("Logarithmic episodes"),
            tr("Give early episodes, and those after an edit, more room."),
            checkable=True,
        )
        self.logarithmic.setChecked(True)
        self.logarithmic.toggled.connect(self._draw)

        self.returns = Plot(tr("The return per episode, by episode number. Click to replay an episode."))
        self.scores = Plot(
            tr("Error: root mean square of V − v. Regret: how much less the policy earns than the best.")
        )
        self._upper, self._lower = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._band = pg.FillBetweenItem(self._upper, self._lower)
        self.returns.addItem(self._band, ignoreBounds=True)
        self.best, self.mean = self.returns.add_line(), self.returns.add_line()
        self.error, self.regret = self.scores.add_line(), self.scores.add_line()
        self.returns.scene().sigMouseClicked.connect(self._clicked)
        self.returns.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setLayout(row(self.returns, self.scores, spacing=0))

        self._soon = QTimer(self, singleShot=True, interval=100)  # curves need fewer frames than the grid
        self._soon.timeout.connect(self._draw)
        session.curves_changed.connect(self._draw_soon)
        look.changed.connect(self._colour)
        self._colour()
        self._draw()

    def mark(self, episode: int | None) -> None:
        self._replayed = episode
        self._draw()

    def paint_onto(self, painter: QPainter) -> None:
        for plot in (self.returns, self.scores):
            painter.fillRect(plot.geometry(), QColor(self._look.theme.surface))
            plot.scene().render(painter, QRectF(plot.geometry()), plot.sceneRect())

    def _colour(self) -> None:
        theme = self._look.theme
        key = [(theme.accent, "━", tr("return, with spread")), (theme.good, "╍", tr("best possible"))]
        self.returns.colour(theme, key)
        self.scores.colour(theme, [(theme.accent, "━", tr("error")), (FORBIDDEN, "━", tr("regret"))])
        self._band.setBrush(translucent(theme.accent, 0.15))
        self.best.setPen(pg.mkPen(theme.good, width=1, dash=[5, 4]))
        for line, colour in ((self.mean, theme.accent), (self.error, theme.accent), (self.regret, FORBIDDEN)):
            pen = pg.mkPen(colour, width=1.6)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)  # or the segments overlap in dots
            line.setPen(pen)

    def _draw_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _draw(self) -> None:
        update = self._session.update
        rows, edits = ((update.log if update else CurveLog()).rows(), update.edits if update else ())
        self.axis = axis = EpisodeAxis(
            edits, max(self._session.episodes, int(rows[:, 0].max(initial=0))), self.logarithmic.isChecked()
        )
        curves = Curves(*rows.T)
        x, scored = axis.x(curves.episodes), ~np.isnan(rows[:, 4:]).all(axis=1)

        def thinned(wanted: Any) -> Any:
            points = np.flatnonzero(wanted)
            return points[:: -(1 + len(points) // _MOST_POINTS)][::-1]

        every, some = thinned(np.ones(len(x))), thinned(scored)
        upper, lower = curves.mean_return + curves.return_spread, curves.mean_return - curves.return_spread
        for line, y in ((self.mean, curves.mean_return), (self._upper, upper), (self._lower, lower)):
            line.setData(x[every], y[every])
        for line, y in ((self.best, curves.best_return), (self.error, curves.error), (self.regret, curves.regret)):
            line.setData(x[some], y[some], connect="finite")
        self.returns.frame(axis, np.concatenate([upper, lower, curves.best_return]), edits, self._replayed)
        self.scores.frame(
            axis, np.concatenate([curves.error, curves.regret, [0.0] * bool(len(some))]), edits, self._replayed
        )

    def _clicked(self, event: Any) -> None:
        point: QPointF = self.returns.getViewBox().mapSceneToView(event.scenePos())
        if self._session.episodes:
            self.episode_clicked.emit(min(self.axis.episode(point.x()), self._session.episodes))
