"""Telling the user that something went wrong."""

import traceback
from collections.abc import Callable

from PySide6.QtWidgets import QMessageBox, QWidget

from mcdesk.errors import InputError
from mcdesk.i18n import tr
from mcdesk.ui.widgets import complain, message, show_dialog


def report(window: QWidget, error: BaseException, save: Callable[[], object]) -> None:
    if isinstance(error, InputError):
        complain(window, str(error))
        return
    if window.findChild(QMessageBox, "failure"):  # an error while painting comes again with every paint
        return
    text = tr("Something went wrong inside mcdesk. Your work is unharmed, and you can save it.")
    box = message(window, f"{text}\n\n{type(error).__name__}: {error}", QMessageBox.Icon.Critical)
    box.setObjectName("failure")
    box.setDetailedText("".join(traceback.format_exception(error)))
    box.setStandardButtons(QMessageBox.StandardButton.Save | QMessageBox.StandardButton.Close)
    box.finished.connect(lambda answer: save() if answer == QMessageBox.StandardButton.Save else None)
    show_dialog(box)
