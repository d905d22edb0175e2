"""The inspector: everything about one cell."""

from collections import Counter
from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from mcdesk.i18n import tr
from mcdesk.ui.theme import Look
from mcdesk.ui.training.session import Session
from mcdesk.ui.widgets import Label, column
from mcdesk.wording import number, short_count
from mcdesk.worlds.grid import ACTION_NAMES, ACTION_SIGNS, KIND_NAMES, Cell, Kind, position

_UNKNOWN = "–"


class CellPanel(QWidget):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._session, self._look = session, look
        self._cell: Cell = (0, 0)
        self.heading, self.summary, self.details = Label(tone="heading"), Label(wrap=True), Label(wrap=True)
        self.details.setTextFormat(Qt.TextFormat.RichText)
        self.setLayout(column(self.heading, self.summary, self.details, None, margin=(10, 8)))
        for signal in (session.tables_changed, session.task_changed, look.changed):
            signal.connect(self._refresh)

    def show_cell(self, cell: Cell) -> None:
        self._cell = cell
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        world = self._session.task.world
        cell = self._cell if self._cell[0] < world.shape[0] and self._cell[1] < world.shape[1] else (0, 0)
        kind, state = Kind(world.kinds[cell]), cell[0] * world.shape[1] + cell[1]
        self.heading.setText(f"{position(cell)}  {tr(KIND_NAMES[kind])}")
        lines = (
            []
            if kind == Kind.WALL
            else [tr("Ending a move here pays {reward}.", reward=number(world.cell_rewards[cell]))]
        )
        if not world.acting[cell]:
            lines.append(tr("The episode ends here.") if world.ending[cell] else tr("The agent never stands here."))
        self.summary.setText("\n".join(lines))
        self.details.setText(self._estimates(state) + self._outcomes(state) if world.acting[cell] else "")

    def _estimates(self, state: int) -> str:
        known = self._session.knowledge
        snapshot, reference = known.snapshot, known.reference if known.current else None
        rows = []
        for action in range(known.world.actions):
            visits = int(snapshot.visits[state, action]) if snapshot and snapshot.has_q else 0
            best = reference and reference.aim and reference.aim.best[state, action]
            rows.append(
                (
                    f"{ACTION_SIGNS[action]} {tr(ACTION_NAMES[action])}",
                    f"{snapshot.pi[state, action]:.2f}" if snapshot else _UNKNOWN,
                    number(snapshot.q[state, action]) if snapshot and visits else _UNKNOWN,
                    short_count(visits),
                    ("★ " if best else "") + number(reference.truth.q[state, action]) if reference else _UNKNOWN,
                )
            )
        rows.append(
            (
                "V",
                "",
                number(snapshot.values[state]) if snapshot and snapshot.visited[state] else _UNKNOWN,
                short_count(snapshot.state_visits[state] if snapshot else 0),
                number(reference.truth.values[state]) if reference else _UNKNOWN,
            )
        )
        return self._table((tr("action"), "π", "Q", "N", tr("exact (★ best)")), rows)

    def _outcomes(self, state: int) -> str:
        if not self._session.prepared:
            return ""
        task, rows = self._session.task, []
        table = task.table
        for action in range(table.actions):
            chances: Counter[tuple[int, float, bool]] = Counter()
            for after, reward, ends, chance in zip(
                *(array[state, action].tolist() for array in (table.next, table.reward, table.ends, table.probability)),
                strict=True,
            ):
                chances[after, reward, ends] += chance
            for i, ((after, reward, ends), chance) in enumerate((+chances).most_common()):
                where = position(divmod(after, task.world.shape[1]))
                rows.append(
                    (
                        "" if i else f"{ACTION_SIGNS[action]} {tr(ACTION_NAMES[action])}",
                        f"{100 * chance:.3g}%",
                        tr("{cell}, ends", cell=where) if ends else where,
                        number(reward),
                    )
                )
        return "<br>" + self._table((tr("action"), tr("chance"), tr("leads to"), tr("reward")), rows)

    def _table(self, header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
        def line(cells: tuple[str, ...], style: str) -> str:
            return (
                f'<tr style="{style}">'
                + "".join(f'<td align="{"right" if i else "left"}">{escape(text)}</td>' for i, text in enumerate(cells))
                + "</tr>"
            )

        theme = self._look.theme
        body = "".join(
            line(cells, "" if i % 2 else f"background-color:{theme.surface}") for i, cells in enumerate(rows)
        )
        head = line(header, f"color:{theme.faint}")
        return f'<table width="100%" cellspacing="0" cellpadding="3">{head}{body}</table>'
