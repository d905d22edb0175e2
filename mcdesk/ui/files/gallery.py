"""The built-in worlds, as thumbnails of their exact values."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListView, QListWidget, QListWidgetItem, QWidget

from mcdesk.i18n import tr
from mcdesk.ui.canvas.cells import Cells
from mcdesk.ui.canvas.figure import draw_jumps
from mcdesk.ui.canvas.picture import Picture, scale_over
from mcdesk.ui.canvas.viewport import place
from mcdesk.ui.theme import Theme
from mcdesk.ui.widgets import Label, column, row
from mcdesk.worlds.loading import BUILT_IN

_SIZE = QSize(150, 120)


class Gallery(QDialog):
    """When accepted, `name` is the chosen world's."""

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Examples"))
        self.list = QListWidget()
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setIconSize(_SIZE)
        self.list.setGridSize(_SIZE + QSize(22, 20 + self.fontMetrics().height()))
        self.list.setMinimumSize(5 * self.list.gridSize().width() + 24, 2 * self.list.gridSize().height() + 12)
        for name, summary in list(BUILT_IN.items())[:10]:
            QListWidgetItem(_thumbnail(name, theme, self.devicePixelRatioF()), name, self.list).setToolTip(tr(summary))
        self._summary = Label()
        self.list.currentItemChanged.connect(self._describe)
        self.list.itemActivated.connect(self.accept)
        self.list.setCurrentRow(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.list, row(self._summary, None, buttons), margin=12, spacing=10))

    @property
    def name(self) -> str:
        return self.list.currentItem().text()

    def _describe(self, item: QListWidgetItem | None) -> None:
        self._summary.setText(item.toolTip() if item else "")


def _thumbnail(name: str, theme: Theme, ratio: float) -> QIcon:
    from mcdesk.runs.answer import solve  # loads scipy

    answer = solve(name)
    pixmap = QPixmap(_SIZE * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    picture = Picture(answer.world, numbers=answer.values, scale=scale_over(answer.values), written=lambda _: "")
    frame = place(QRectF(0, 0, _SIZE.width(), _SIZE.height()), answer.world.shape, ratio)
    with QPainter(pixmap) as painter:
        Cells().draw(painter, picture, frame, theme, None, vector=False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_jumps(painter, picture, frame, theme)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # not tinted
    return icon
