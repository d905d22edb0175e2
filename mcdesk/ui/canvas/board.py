"""The middle of the window: the layer buttons, the learned and the exact picture, and a line of advice."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy

from mcdesk.i18n import tr
from mcdesk.ui.canvas.canvas import Canvas
from mcdesk.ui.canvas.figure import grid_area
from mcdesk.ui.canvas.layers import LAYERS, Knowledge, drawn_marks, exact_picture, learned_picture
from mcdesk.ui.canvas.picture import Picture
from mcdesk.ui.canvas.viewport import Viewport, place
from mcdesk.ui.theme import JUMP, Look
from mcdesk.ui.widgets import Label, action, button, column, framed, row
from mcdesk.worlds.grid import Cell, GridWorld
from mcdesk.worlds.table import Bools


class Board(QFrame):
    def __init__(self, world: GridWorld, look: Look) -> None:
        super().__init__()
        self.setObjectName("surface")
        self._known = Knowledge(world)
        self._pictures = Picture(world), Picture(world)
        self._exact_source: tuple[object, ...] = ()
        self._preview: GridWorld | None = None
        self._outlined: Bools | None = None
        self._drawing_arrows = False

        self.viewport = Viewport(self)
        self.learned, self.exact = self.canvases = (
            Canvas(Picture(world), look, self.viewport),
            Canvas(Picture(world), look, self.viewport),
        )
        self.exact.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.layers = QActionGroup(self)
        for number, (name, layer) in enumerate(LAYERS.items(), 1):
            choice = action(self.layers, tr(layer.label), tr(layer.tip), self._rebuild, str(number), checkable=True)
            choice.setData(name)
            self.layers.addAction(choice).setChecked(number == 1)
        self.beside = action(
            self,
            tr("Exact answer"),
            tr("Show the exact answer beside the estimate."),
            None,
            "5",
            (look, "compare"),
            checkable=True,
        )
        self.beside.setChecked(True)
        self.beside.toggled.connect(self.exact.setVisible)

        self.key = Label(tone="faint")
        self.key.setTextFormat(Qt.TextFormat.RichText)  # only our own words
        self.key.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.advice = Label(wrap=True)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for label in (self.key, self.advice):  # the grid must not move when their text changes
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.advice.setFixedHeight(2 * self.fontMetrics().height())
        buttons = row(*map(button, self.layers.actions()), 10, button(self.beside), margin=(8, 4), spacing=2)
        buttons.addWidget(self.key, 1)
        self.bar = framed(buttons)
        self._pair = row(*self.canvases, spacing=0)
        self.setLayout(column(self.bar, self._pair, self.advice, spacing=0))

    @property
    def layer(self) -> str:
        return str(self.layers.checkedAction().data())

    def show_knowledge(self, known: Knowledge) -> None:
        if known.world.shape != self._known.world.shape:
            self._outlined = None
            self.viewport.fit()
        self._known = known
        self._arrange()
        self._rebuild()

    def show_preview(self, world: GridWorld | None) -> None:
        """The world as a gesture under way would leave it."""
        if world is not self._preview:
            self._preview = world
            self._refresh()

    def outline(self, cells: Bools | None) -> None:
        if cells is not None or self._outlined is not None:
            self._outlined = None if cells is None else np.reshape(cells, self._known.world.shape)
            self._refresh()

    def show_drawn_arrows(self, on: bool) -> None:
        self._drawing_arrows = on
        self._refresh()

    def show_cursor(self, cell: Cell | None) -> None:
        for canvas in self.canvases:
            canvas.cursor_cell = cell
            canvas.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """A wide world, such as the cliff, is larger with one picture above the other."""
        room, picture = self._pair.geometry(), Picture(self._known.world)
        beside, above = (
            place(grid_area(QRectF(0, 0, width, height), picture, self.learned.font()), picture.world.shape, 1).size
            for width, height in ((room.width() / 2, room.height()), (room.width(), room.height() / 2))
        )
        self._pair.setDirection(
            QBoxLayout.Direction.TopToBottom if above > beside else QBoxLayout.Direction.LeftToRight
        )

    def _rebuild(self) -> None:
        known, exact = self._known, self._pictures[1]
        if (source := (self.layer, known.world, known.reference, known.current)) != self._exact_source:
            self._exact_source, exact = source, exact_picture(self.layer, known)  # not for every snapshot
        self._pictures = learned_picture(self.layer, known, exact), exact
        self._refresh()
        self.key.setText(self._key())

    def _refresh(self) -> None:
        world = self._preview or self._known.world
        learned, exact = (replace(picture, world=world) if self._preview else picture for picture in self._pictures)
        if self._drawing_arrows:
            learned = Picture(world, tr("The arrows that you draw"), marks=lambda: drawn_marks(world))
        elif self._preview and learned.numbers is None:
            learned = replace(learned, marks=lambda: drawn_marks(world))
        self.learned.show_picture(learned, self._outlined)
        self.exact.show_picture(exact)

    def _key(self) -> str:
        """What the marks on the cells mean, for those that can appear."""
        snapshot, reference = self._known.snapshot, self._known.reference
        entries = []
        if reference and reference.aim and snapshot and snapshot.episodes:
            entries.append(("#d92638", "◥", tr("arrow not optimal")))
        if reference and reference.original:
            entries.append((JUMP, "◆", tr("not optimal in the original task")))
        if reference and self._known.world.rules.gamma == 1:
            entries.append(("#d92638", "∞", tr("never ends")))
        return " &nbsp; ".join(f'<span style="color:{colour}">{sign}</span> {text}' for colour, sign, text in entries)
