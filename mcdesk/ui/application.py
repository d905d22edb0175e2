"""Starting Qt and a window."""

import signal
import sys
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from mcdesk.ui.housekeeping import Housekeeping
from mcdesk.ui.theme import icon_file

if TYPE_CHECKING:
    from mcdesk.ui.main_window import MainWindow
    from mcdesk.ui.tictactoe.window import TicTacToeWindow


Window = TypeVar("Window", "MainWindow", "TicTacToeWindow")


def start(make_window: Callable[[], Window]) -> tuple[QApplication, Window]:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("mcdesk")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(icon_file("mcdesk")))
    window = make_window()
    window.ready.connect(Housekeeping(app).settle)
    window.closed.connect(app.quit)

    def unexpected(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, traceback)
        window.report(error)

    sys.excepthook = unexpected
    window.show()
    return app, window


def run_window(make_window: Callable[[], Window]) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work is offered back at the next start
    app, _window = start(make_window)
    return app.exec()
