"""A seeded random walk over the window. An exception or a Qt warning on the way fails it."""

import os
import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from mcdesk import parse_world
from mcdesk.ui.editor.tools import SHAPES, TOOLS
from mcdesk.ui.panels.form import Choice, NumberField
from mcdesk.worlds.loading import BUILT_IN
from mcdesk.worlds.saving import world_text
from tests.ui.driver import LEFT, RIGHT, Answer

ACTIONS = int(os.environ.get("MCDESK_WANDER", "250"))
KEYS = [
    *(tool.key for tool in (TOOLS | SHAPES).values()),
    *["F5", "F6", "F8", "Ctrl+Z", "Esc"] * 4,
    *[
        "1",
        "2",
        "3",
        "4",
        "5",
        "6",
        "0",
        "+",
        "-",
        "]",
        "F7",
        "Shift+F7",
        "F11",
        "Ctrl+Shift+Z",
        "Ctrl+B",
        "Ctrl+]",
        "Ctrl+[",
    ],
    *["Left", "Right", "Up", "Down", "Shift+Right", "Space", "Delete", "End", "PgDown", "Ctrl+G", "Ctrl+E", "Ctrl+N"],
    *["Ctrl+C", "Ctrl+V", "F1", "Ctrl+Shift+N"],
]


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_a_user_does_breaks_the_window(lab, seed):
    chance, window = random.Random(seed), lab.window

    def draw():
        cells = [
            tuple(chance.randint(1, side) for side in window.board.chart.shape) for _ in range(chance.randint(1, 3))
        ]
        if not window.replaying:
            lab.drag(*cells, button=chance.choice([LEFT, LEFT, RIGHT]), release=chance.random() < 0.9)

    def change_a_field():
        lab.lab.tabs.setCurrentIndex(chance.randrange(4))
        fields = [field for kind in (Choice, NumberField) for field in window.findChildren(kind) if field.isVisible()]
        field = chance.choice(fields or [None])
        if isinstance(field, Choice):
            QTest.keyClick(field, chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif field:
            lab.enter(field, chance.choice([0, 1, 1, 0.5, 0.99, -1, 2, 7, 30, "x"]))

    def use_a_fix():
        for card in lab.lab.diagnosis.cards[:1]:
            if card.fix.isVisible():
                lab.click(card.fix)

    def press():
        lab.keys(chance.choice(KEYS))

    def open_a_world():
        window.files.open(chance.choice([*BUILT_IN, "gym:FrozenLake-v1", "gym:Taxi-v4"]))
        lab.wait(lambda: not window.errands.busy)  # or its question may come while a key waits for the window

    for _ in range(ACTIONS):
        chance.choices([press, draw, change_a_field, use_a_fix, open_a_world], [50, 20, 20, 5, 3])[0]()
        for _ in range(chance.choice([1, 1, 10])):
            QApplication.processEvents()
            lab.session.trainer.call(len).exception()  # a round trip through the worker
        close_dialogs(lab, chance)
    lab.wait(lambda: not close_dialogs(lab, chance) and not window.errands.busy)
    lab.settle()
    close_dialogs(lab, chance)
    assert lab.session.task.world == lab.world == parse_world(world_text(lab.world))


def close_dialogs(lab, chance):
    for dialog in (dialogs := lab.dialogs()):
        assert dialog.objectName() != "failure", dialog.detailedText()
        if isinstance(dialog, QMessageBox) and dialog.button(Answer.Discard) and chance.random() < 0.7:
            lab.click(dialog.button(Answer.Discard))
        else:
            dialog.close()
    return dialogs
