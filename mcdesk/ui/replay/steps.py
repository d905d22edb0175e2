"""The table of an episode's steps. Rows are made as they are shown, so a million cost nothing."""

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from mcdesk.i18n import tr
from mcdesk.runs.playback import Moment
from mcdesk.ui.rows import ROOT, Index, RowTable, TitledRows
from mcdesk.ui.theme import Look
from mcdesk.wording import number
from mcdesk.worlds.grid import ACTION_SIGNS


class _Steps(TitledRows):
    def __init__(self, view: QTableView, look: Look) -> None:
        super().__init__(view, ("t", tr("state"), tr("action"), "r", "G", tr("update")))
        self.moment: Moment | None = None
        self._look = look

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.moment.replay.steps) if self.moment and not parent.isValid() else 0

    def data(self, index: Index, role: int = 0) -> object:
        if self.moment and role == Qt.ItemDataRole.DisplayRole:
            return self._text(self.moment, index.row(), index.column())
        if self.moment and role == Qt.ItemDataRole.ForegroundRole:
            return None if self.moment.replay.steps["counted"][index.row()] else QColor(self._look.theme.faint)
        return None

    def _text(self, moment: Moment, t: int, column: int) -> str:
        replay = moment.replay
        step = replay.steps[t]
        if column == 0:
            return str(t)
        if column == 1:
            return str(replay.cell(step["state"]))
        if column == 2:
            meant, moved = ACTION_SIGNS[step["action"]], ACTION_SIGNS[step["moved"]]
            return meant if meant == moved else tr("{meant} slip {moved}", meant=meant, moved=moved)
        if column == 3:
            return number(step["reward"])
        if not moment.knows_return(t):
            return ""
        if column == 4:
            return number(step["return"])
        return replay.why_not_counted(t) or f"{number(step['q_before'])} → {number(step['q_after'])}"


class StepTable(RowTable):
    chosen = Signal(int)

    def __init__(self, look: Look) -> None:
        super().__init__(tr("The episode's steps. Click one to go to it."))
        self._steps = _Steps(self, look)
        self._following = False
        self.setModel(self._steps)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # Otherwise painting the header asks, row by row, whether its column is selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._steps, self))
        self.setMinimumWidth(16 * self.fontMetrics().height())

    def show_moment(self, moment: Moment | None) -> None:
        self._following = True
        shown = self._steps.moment
        if shown and moment and shown.replay is moment.replay:
            self._steps.moment = moment
        else:
            self._steps.beginResetModel()
            self._steps.moment = moment
            self._steps.endResetModel()
            self._fit_columns()
        if moment:
            self.setCurrentIndex(self._steps.index(moment.t, 0))
        self.viewport().update()
        self._following = False

    def _fit_columns(self) -> None:
        """By samples, as measuring every row would take seconds."""
        if moment := self._steps.moment:
            steps, shape = moment.replay.steps, moment.replay.before.task.world.shape
            slip = tr("{meant} slip {moved}", meant="→", moved="→")
            for column, sample in enumerate((len(steps), list(shape), slip, "-0.04", "-0.001234")):
                self.setColumnWidth(column, self.fontMetrics().horizontalAdvance(str(sample)) + 14)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._following:
            self.chosen.emit(current.row())
