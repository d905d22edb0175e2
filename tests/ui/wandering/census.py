"""What the process holds: threads, processes, Qt's objects, the product's objects and memory."""

import ctypes
import gc
import multiprocessing
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QApplication, QComboBox, QLabel

from mcdesk.ui.panels.diagnosis import Card

# Each of these can hold megabytes. Worlds and tables are left out, as bounded caches keep some.
_HEAVY = {"MainWindow", "Session", "Run", "Replay", "Comparison", "Outcome", "Player", "Gallery", "CompareWindow"}


class Census(NamedTuple):
    things: Counter
    objects: int  # that Python's collector knows
    megabytes: float  # resident; 0 where the system does not say


def collect():
    for _ in range(2):  # a deleted widget lets go of Python's objects, and those of other widgets
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()


def take_census(window):
    for choice in window.findChildren(QComboBox):
        choice.view()  # Qt makes it when it is first needed
    collect()
    objects = gc.get_objects()
    things = Counter(name for each in objects if (name := type(each).__name__) in _HEAVY)
    things["threads"] = len(sys._current_frames())
    things["processes"] = len(multiprocessing.active_children())
    things += _families(widget for widget in QApplication.topLevelWidgets() if widget.parent() is None)
    things -= _families(window.findChildren(Card))  # they are kept for reuse, one for each cause at most
    for label in window.findChildren(QLabel):  # Qt gives a label its parts when they are first needed
        things -= _families(label.children())
    return Census(things, len(objects), _resident())


def _families(widgets):
    return Counter(
        f"Qt's {each.metaObject().className()}" for top in widgets for each in (top, *top.findChildren(QObject))
    )


def _resident():
    status = Path("/proc/self/status")
    if not status.exists():
        return 0.0
    getattr(ctypes.CDLL(None), "malloc_trim", int)(0)  # what is free but not yet given back is no leak
    return int(status.read_text().partition("VmRSS:")[2].split()[0]) / 1024
