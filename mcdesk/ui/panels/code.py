"""The pseudo-code, with the line that is running lit."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from mcdesk.i18n import tr
from mcdesk.learners.pseudocode import Line
from mcdesk.ui.theme import Look


class CodeView(QLabel):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.lines: list[Line] = []
        self.lit = ""
        self.setObjectName("card")
        self.setMargin(6)
        self.setWordWrap(True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setToolTip(tr("What the method does with these settings."))
        look.changed.connect(self._write)

    def show_code(self, lines: list[Line], lit: str = "") -> None:
        if (lines, lit) != (self.lines, self.lit):
            self.lines, self.lit = lines, lit
            self._write()

    def _write(self) -> None:
        light = f"background-color:{self._look.theme.accent_soft};"
        self.setText(
            "".join(
                f'<div style="margin-left:{12 * line.depth}px;{light if self.lit and line.part == self.lit else ""}">'
                f"{escape(line.text)}</div>"
                for line in self.lines
            )
        )
