"""The replay page: the canvas, the table of steps and the timeline, kept in step with the explanation."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QActionGroup, QHideEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from mcdesk.learners.pseudocode import pseudocode
from mcdesk.runs.playback import Moment
from mcdesk.ui.canvas.canvas import Canvas
from mcdesk.ui.canvas.picture import Picture
from mcdesk.ui.canvas.viewport import Viewport
from mcdesk.ui.panels.code import CodeView
from mcdesk.ui.replay.picker import Picker
from mcdesk.ui.replay.player import Player
from mcdesk.ui.replay.scene import picture_at, trail_at
from mcdesk.ui.replay.steps import StepTable
from mcdesk.ui.theme import Look
from mcdesk.ui.training.session import Session
from mcdesk.ui.widgets import Label, button, column, framed, row
from mcdesk.worlds.grid import Cell


class ReplayView(QFrame):
    """`side` is the explanation, which the window shows in place of its panels."""

    episode_changed = Signal(object)

    def __init__(self, session: Session, look: Look, layers: QActionGroup) -> None:
        super().__init__()
        self.setObjectName("surface")
        self._session, self._layers = session, layers
        self.moment: Moment | None = None

        self.picker, self.player, self.table = Picker(session, look), Player(look), StepTable(look)
        self.canvas = Canvas(Picture(session.task.world), look, Viewport(self))
        self.note = Label(tone="warning", wrap=True)
        self.caption = Label(wrap=True)  # the explanation, for when there is no room for panels
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.caption.hide()
        self.bar = framed(row(self.picker, None, *map(button, layers.actions()[:2]), margin=(8, 4), spacing=2))
        middle = row(self.canvas, self.table, spacing=0)
        middle.setStretch(0, 1)
        middle.setStretch(1, 1)
        self.setLayout(column(self.bar, middle, self.caption, self.player, spacing=0))

        self.summary, self.heading, self.narration = Label(wrap=True), Label(tone="heading"), Label(wrap=True)
        self.narration.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.narration.setMinimumHeight(7 * self.fontMetrics().height())
        self.code = CodeView(look)
        card = framed(column(self.heading, self.narration, margin=8), "card")
        self.side = framed(column(self.summary, card, self.code, self.note, None, margin=(10, 8), spacing=8))

        self.picker.fetched.connect(self.player.load)
        self.picker.said.connect(self.note.setText)
        self.player.moved.connect(self._go)
        self.table.chosen.connect(self._go_to_step)
        self.canvas.pressed.connect(self._choose_cell)
        layers.triggered.connect(self._draw)

    def clear(self) -> None:
        self.picker.forget()
        self.moment = None
        self.canvas.cursor_cell = None
        self.canvas.show_trail(None)
        self.canvas.show_picture(Picture(self._session.task.world))
        self.canvas.viewport.fit()
        self.picker.choose_cell((0, 0))
        self.table.show_moment(None)
        self.code.show_code([])
        for label in (self.summary, self.heading, self.narration, self.caption):
            label.clear()

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.stop()

    def _go(self, position: int) -> None:
        if replay := self.picker.replay:
            is_new = self.moment is None or self.moment.replay is not replay
            self.moment = Moment(replay, position)
            self._draw()
            if is_new:
                self.episode_changed.emit(replay.episode)

    def _go_to_step(self, t: int) -> None:
        if self.moment:
            self.player.go(self.moment.at_step(t).position)

    def _choose_cell(self, cell: Cell) -> None:
        self.canvas.cursor_cell = cell
        self.canvas.update()
        self.picker.choose_cell(cell)

    def _draw(self) -> None:
        if (moment := self.moment) is None:
            return
        task, lines = moment.replay.before.task, moment.narration()
        self.canvas.show_picture(picture_at(moment, wedges=self._layers.checkedAction().data() == "q"))
        self.canvas.show_trail(trail_at(moment))
        self.table.show_moment(moment)
        self.summary.setText(moment.replay.summary())
        self.heading.setText(moment.heading)
        self.narration.setText("\n".join(lines))
        self.caption.setText("   ·   ".join(lines))
        self.code.show_code(pseudocode(task.setup.method, task.settings), moment.part)
