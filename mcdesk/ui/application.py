"""Starting Qt and the main window."""

import signal
import sys
from types import TracebackType

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from mcdesk.ui.housekeeping import Housekeeping
from mcdesk.ui.main_window import MainWindow
from mcdesk.ui.opening import Opening
from mcdesk.ui.theme import icon_file


def start(opening: Opening) -> tuple[QApplication, MainWindow]:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("mcdesk")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(icon_file("mcdesk")))
    window = MainWindow(opening)
    housekeeping = Housekeeping(app)
    window.session.trainer.updated.connect(housekeeping.settle)
    window.closed.connect(app.quit)

    def unexpected(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, traceback)
        window.report(error)

    sys.excepthook = unexpected
    window.show()
    return app, window


def run_window(opening: Opening) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work is offered back at the next start
    app, _window = start(opening)
    return app.exec()
