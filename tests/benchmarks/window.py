"""The real window, on whatever display there is (xvfb-run will do)."""

import math
import os
import subprocess
import sys
import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mcdesk import Run, load_world
from mcdesk.learners.setup import make_setup
from mcdesk.runs.budget import Budget
from mcdesk.ui.application import start
from mcdesk.ui.compare import window as compare_window
from mcdesk.ui.main_window import MainWindow
from mcdesk.ui.opening import Opening
from tests.benchmarks.tools import SCRATCH, large_world, median, report, resident_megabytes, timed

FIRST_START = """
import sys, time
from PySide6.QtCore import QTimer
from mcdesk.ui.application import start
from mcdesk.ui.canvas.canvas import Canvas
from mcdesk.ui.main_window import MainWindow
from mcdesk.ui.opening import opening_of

paint, painted, ticks = Canvas.paintEvent, [], []
Canvas.paintEvent = lambda *both: (paint(*both), painted.append(time.time()))[0]
app, window = start(lambda: MainWindow(opening_of(None)))
window.session.toggle()

def tick():
    ticks.append(time.time())
    if window.session.episodes:
        waits = [b - a for a, b in zip(ticks, ticks[1:]) if a > painted[0]]
        print(painted[0] - float(sys.argv[1]), time.time() - float(sys.argv[1]), max(waits))
        timer.stop()
        window.close()

timer = QTimer(interval=1, timeout=tick)
timer.start()
app.exec()
"""


def until(condition):
    """Run the event loop until then, and give the longest that a 1 ms timer had to wait."""
    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if condition():
            loop.quit()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    loop.exec()
    timer.stop()
    return float(np.diff(ticks).max())


def after(seconds):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def show(window, world, algorithm="mc-epsilon-greedy", **settings):
    session = window.session
    window.files.show(Opening(world))
    session.change(setup=make_setup(algorithm, changes=settings))
    session.set_budget(Budget("steps", 10**13))
    until(lambda: session.knowledge.current and session.snapshot and session.snapshot.task is session.task)


def pace_kept(window, name):
    session = window.session
    show(window, load_world(name))
    session.set_budget(Budget("steps", 150_000_000))
    session.toggle()
    in_window = timed(lambda: until(lambda: not session.running))
    return Run(name, "mc-epsilon-greedy").train(steps=150_000_000).seconds / in_window


def stroke(window, row):
    """The time that each move of a brush stroke takes to reach the screen, and then the release."""
    canvas, left = window.board.learned, Qt.MouseButton.LeftButton
    points = [canvas.frame().rect((row, column)).center() for column in range(80, 110)]
    QTest.mousePress(canvas, left, pos=points[0].toPoint())
    times = []
    for point in points[1:]:
        until(after(0.008))
        kind, keys = QEvent.Type.MouseMove, Qt.KeyboardModifier.NoModifier
        move = QMouseEvent(kind, point, canvas.mapToGlobal(point), Qt.MouseButton.NoButton, left, keys)
        times.append(timed(lambda move=move: (QApplication.sendEvent(canvas, move), window.board.repaint())))
    QTest.mouseRelease(canvas, left, pos=points[-1].toPoint())
    return times


def training(window, name, world, **settings):
    session = window.session
    show(window, world, **settings)
    waits, pauses = [], []
    for _ in range(8):
        session.toggle()
        waits.append(until(after(0.75)))
        session.toggle()
        pauses.append(timed(lambda: until(lambda: not session.update.running)))
    report(
        f"{name}: longest wait of an event, slowest Pause", f"{1000 * max(waits):.0f} ms, {1000 * max(pauses):.0f} ms"
    )


def refresh(window, side):
    """From the click of an edit to the new exact answer."""
    session, canvas, times = window.session, window.board.learned, []
    show(window, large_world(side), "mc-exploring-starts")
    for cell in np.argwhere(window.document.world.kinds == ord("."))[side * side // 3 :: 7][:9].tolist():
        point = canvas.frame().rect(tuple(cell)).center().toPoint()
        began = time.perf_counter()
        QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=point)
        until(lambda: session.knowledge.current)
        times.append(time.perf_counter() - began)
        until(after(0.5))
    report(
        f"exact answer after an edit on {side}×{side}: median, slowest",
        f"{1000 * np.median(times):.0f} ms, {1000 * max(times):.0f} ms",
    )


def satellites(window):
    window.leave_replay()
    show(window, load_world("zhao-5x5"))
    window.show_lessons()
    gallery, times = window.lessons, []
    for row in reversed(range(gallery.list.count())):
        times.append(
            timed(lambda row=row: (gallery.list.setCurrentRow(row), until(lambda: gallery.outcome), gallery.repaint()))
        )
    report("the slowest lesson, from the click to the screen", f"{max(times):.1f} s")
    gallery.close()

    compare_window.LONG = math.inf  # nobody is here to answer its question
    window.show_compare()
    compare = window.compare

    def run_comparison():
        compare.run.trigger()
        return until(lambda: compare.run.text() == "Run")

    report("3 values of ε × 30 seeds × 3 M steps in the window", f"{timed(run_comparison):.1f} s")
    if sys.platform == "linux":
        compare.form.seeds.show_value(3334)
        compare.form.amount.show_value(300)
        before, wait = resident_megabytes(), run_comparison()
        done = compare.results.comparison
        figures = f"{done.seconds:.0f} s, {1000 * wait:.0f} ms, {resident_megabytes() - before:.0f} MB"
        report(f"{done.done.sum():,} short runs: time, longest wait, memory gained", figures)
    compare.close_anyway()


def run():
    os.environ["MCDESK_STATE_DIR"] = str(SCRATCH / "state")
    for name in ("first start", "later start"):
        env = os.environ | {"MCDESK_CACHE_DIR": str(SCRATCH / "cache")}
        output = subprocess.check_output([sys.executable, "-c", FIRST_START, str(time.time())], env=env)
        up, learning, wait = map(float, output.split())
        report(
            f"{name}: window drawn, first episode, longest wait", f"{up:.2f} s, {learning:.2f} s, {1000 * wait:.0f} ms"
        )

    _, window = start(lambda: MainWindow(Opening(load_world("zhao-5x5"))))
    session = window.session
    window.commands.pace.setValue(window.commands.pace.maximum())
    for name in ("zhao-5x5", "frozen-lake-8x8"):
        report(
            f"{name}: share of Python's speed kept at full pace",
            f"{median(lambda name=name: pace_kept(window, name)):.2f}",
        )
    training(window, "zhao-5x5", load_world("zhao-5x5"))
    training(window, "24×24", large_world(24))
    training(window, "200×200", large_world(200))
    training(
        window,
        "200×200, the longest episodes",
        large_world(200, "rooms", target_ends=False),
        episode_length=10**6,
        look_ahead=10**6,
    )

    show(window, large_world(200))
    for name in ("at rest", "during training"):
        times = [seconds for row in (90, 100, 110) for seconds in stroke(window, row + session.running)]
        report(
            f"a brush move on 200×200 {name}: median, slowest",
            f"{1000 * np.median(times):.1f} ms, {1000 * max(times):.1f} ms",
        )
        session.toggle()
    for side in (20, 100):
        refresh(window, side)

    if sys.platform == "linux":
        show(window, load_world("frozen-lake-4x4"))
        session.toggle()
        until(lambda: session.episodes > 10**7)
        before = resident_megabytes()
        until(lambda: session.episodes > 10**8)
        report("memory gained from 10 M to 100 M episodes", f"{resident_megabytes() - before:.1f} MB")

    show(window, load_world("zhao-5x5"), visit="every", episode_length=10**6)
    session.step()
    until(lambda: session.episodes)
    window.replay_episode(1)
    until(lambda: window.replay.moment)
    timeline = window.replay.player.timeline
    frames = [timed(lambda at=at: (timeline.setValue(at), window.repaint())) for at in range(0, 2 * 10**6, 20_011)]
    report(
        "scrubbing a million-step episode: median, slowest frame",
        f"{1000 * np.median(frames):.0f} ms, {1000 * max(frames):.0f} ms",
    )
    satellites(window)
    window.close_anyway()
