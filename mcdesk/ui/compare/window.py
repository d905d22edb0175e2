"""The comparison window: running, keeping and exporting."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QProgressBar

from mcdesk.comparing.results import Comparison
from mcdesk.comparing.views import described
from mcdesk.errors import InputError
from mcdesk.i18n import tr
from mcdesk.storage import write_atomically
from mcdesk.ui.compare.form import ExperimentForm
from mcdesk.ui.compare.results import ResultsView
from mcdesk.ui.files.dialogs import ask_to_open, ask_to_save
from mcdesk.ui.panels.form import finish_typing
from mcdesk.ui.satellite import Satellite
from mcdesk.ui.widgets import Label, action, column, confirm, framed, offer_to_save, row, scrolling
from mcdesk.wording import duration
from mcdesk.worlds.loading import BUILT_IN, load_world

if TYPE_CHECKING:
    from mcdesk.ui.main_window import MainWindow

LONG = 60  # seconds of computing that are worth a question, before they are spent and before they are thrown away
_WORTH_PROCESSES = 4  # seconds; below this, threads are done before processes would have caught up


class CompareWindow(Satellite):
    def __init__(self, main: "MainWindow") -> None:
        super().__init__(main, tr("Compare"))
        self._cancel: threading.Event | None = None  # while one runs
        self._saved: Comparison | None = None
        self.form, self.results = ExperimentForm(main.session.task.world), ResultsView(main.look)
        self.world, self.status = Label(tone="faint", wrap=True), Label(wrap=True)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setMaximumHeight(8)
        side = scrolling(framed(column(self.world, self.form, self.progress, self.status, None, margin=10)))
        side.setFixedWidth(self.form.minimumSizeHint().width() + 40)
        self.setCentralWidget(framed(row(side, self.results, spacing=0)))

        look, keys = main.look, QKeySequence.StandardKey
        self.run = action(
            self,
            tr("Run"),
            tr("Run the comparison, or cancel it and keep what is finished."),
            self._run_or_cancel,
            "F5",
        )
        self.exports = [
            action(
                self,
                tr("Save"),
                tr("Save the comparison."),
                self.ask_to_save,
                keys.Save,
                (look, "content-save-outline"),
            ),
            action(self, tr("CSV"), tr("Export a row for each run."), self._export_csv, (), (look, "table")),
            action(
                self,
                tr("Figure"),
                tr("Export the figure as PNG or SVG."),
                lambda: self.export_figure(self.results.figure.panels, "comparison"),
                (),
                (look, "image-outline"),
            ),
            action(
                self,
                tr("Copy command"),
                tr("Copy the command that gives these results."),
                self._copy_command,
                (),
                (look, "console-line"),
            ),
        ]
        opening = action(
            self,
            tr("Open"),
            tr("Open a saved comparison."),
            self._ask_to_open,
            keys.Open,
            (look, "folder-open-outline"),
        )
        self.make_toolbar(self.run, opening, *self.exports)

        self._ticks = QTimer(self, interval=250)
        self._ticks.timeout.connect(self._refresh)
        self.results.run_chosen.connect(self._open_run)
        for field in (self.form.seeds, self.form.amount):
            field.refused.connect(self._complain)
        main.session.task_replaced.connect(self._describe_lab)
        self.form.start_from(main.session.task.setup)
        self._describe_lab()
        self._refresh()

    def _describe_lab(self) -> None:
        task = self.main.session.task
        self.form.show_world(task.world)
        changes = ", ".join(f"{name} {value}"[:40] for name, value in task.setup.changes.items() if name != "seed")
        text = tr("The next comparison runs on the main window's world: {world}.", world=described(task.world))
        self.world.setText(text + " " + tr("Unless varied: {changes}.", changes=changes) if changes else text)

    def _complain(self, text: str) -> None:
        self.status.say(text, "bad")

    def _refresh(self) -> None:
        comparison, running = self.results.comparison, self._cancel is not None
        self.run.setText(tr("Cancel") if running else tr("Run"))
        self.main.look.set_icon(self.run, "stop" if running else "play")
        self.progress.setVisible(running)
        for each in self.exports:
            each.setEnabled(comparison is not None)
        if comparison:
            done, total = int(comparison.done.sum()), comparison.done.size
            self.progress.setValue(1000 * done // total)
            self.status.say(
                tr("{done:,} of {total:,} runs, in {time}", done=done, total=total, time=duration(comparison.seconds))
            )
            self.results.refresh()

    def _run_or_cancel(self) -> None:
        finish_typing(self)
        if self._cancel:
            self._cancel.set()
            return
        task = self.main.session.task
        try:
            comparison = Comparison.of(self.form.experiment(task.world, task.setup))
        except InputError as error:
            self._complain(str(error))
            return
        self.guard(lambda: self._estimate(comparison))

    def _estimate(self, comparison: Comparison) -> None:
        def work() -> float:
            from mcdesk.comparing.running import estimate  # loads numba

            return estimate(comparison)

        def decide(seconds: float) -> None:
            self._cancel = None
            if cancel.is_set():
                self._refresh()
            elif seconds < LONG:
                self._start(comparison, cancel, seconds)
            else:
                self._refresh()
                text = tr(
                    "These {runs:,} runs will take about {time}. Start them?",
                    runs=comparison.done.size,
                    time=duration(seconds),
                )
                confirm(self, text, lambda: self._start(comparison, cancel, seconds))

        self._cancel = cancel = threading.Event()
        self._refresh()
        self.work.run(work, decide, self._finish)

    def _start(self, comparison: Comparison, cancel: threading.Event, seconds: float) -> None:
        def work() -> None:
            from mcdesk.comparing.processes import workers
            from mcdesk.comparing.running import cores, fill

            with workers(min(cores(), comparison.done.size), seconds > _WORTH_PROCESSES) as executor:
                fill(comparison, executor, progress=lambda _: cancel.is_set())

        self._cancel = cancel
        self.results.show_comparison(comparison)
        self._refresh()
        self._ticks.start()
        self.work.run(work, self._finish, self._finish)

    def _finish(self, error: Exception | None) -> None:
        self._cancel = None
        self._ticks.stop()
        self._refresh()
        if isinstance(error, InputError):
            self._complain(str(error))
        elif error:
            self.report(error)

    def _open_run(self, case: int, seed: int) -> None:
        if comparison := self.results.comparison:
            chosen = comparison.cases[case]
            self.main.take_up(chosen.world, chosen.setup.changed(seed=seed), comparison.budget, train=True)

    @property
    def unsaved(self) -> bool:
        """A quick comparison is not work to guard, as it can be had again at once."""
        comparison = self.results.comparison
        return comparison is not None and comparison is not self._saved and comparison.seconds >= LONG

    def guard(self, then: Callable[[], object]) -> None:
        if self.unsaved:
            offer_to_save(self, tr("Save the comparison?"), lambda: self.ask_to_save(then), then)
        else:
            then()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.unsaved:
            event.ignore()
            self.guard(self.close_anyway)
        else:
            super().closeEvent(event)

    def close_anyway(self) -> None:
        self._saved = self.results.comparison
        self.close()

    def save_work(self) -> None:
        """Its own work comes first."""
        if self.results.comparison:
            self.ask_to_save(self.main.files.rescue)
        else:
            super().save_work()

    def ask_to_save(self, then: Callable[[], object] = lambda: None) -> None:
        comparison, complete = self.results.comparison, self._cancel is None

        def saved(_: None) -> None:
            self._saved = comparison if complete else None
            then()

        if comparison:
            kinds = {"mccompare": tr("Comparison")}
            ask_to_save(
                self,
                tr("Save the comparison"),
                "comparison",
                kinds,
                lambda path: self.files.run(lambda: comparison.save(path), saved),
            )

    def _ask_to_open(self) -> None:
        def read(path: Path) -> Comparison:
            from mcdesk.comparing.files import load_comparison

            return load_comparison(path)

        def chosen(path: Path) -> None:
            self.files.run(lambda: read(path), lambda comparison: self.guard(lambda: self._show_saved(comparison)))

        ask_to_open(self, tr("Comparisons") + " (*.mccompare)", chosen)

    def _show_saved(self, comparison: Comparison) -> None:
        assert comparison.experiment
        self.stop()
        self._saved = comparison
        self.form.show_experiment(comparison.experiment)
        self.results.show_comparison(comparison)
        self._refresh()

    def _export_csv(self) -> None:
        def write(path: Path, comparison: Comparison) -> None:
            from mcdesk.comparing.files import results_csv

            write_atomically(path, results_csv(comparison))

        if comparison := self.results.comparison:
            kinds = {"csv": tr("CSV table")}
            ask_to_save(
                self,
                tr("Export the runs"),
                "comparison",
                kinds,
                lambda path: self.files.run(lambda: write(path, comparison)),
            )

    def _copy_command(self) -> None:
        experiment = self.results.comparison.experiment if self.results.comparison else None
        if experiment is None:
            return
        world, files, note = experiment.world, self.main.files, tr("The command is copied.")
        if world.name in BUILT_IN and world == load_world(world.name):
            source = world.name
        elif files.path and not files.holds_run and world == self.main.document.saved:
            source = str(files.path)
        else:
            source, note = "world.toml", tr("The command is copied. It needs this world saved as world.toml.")
        QGuiApplication.clipboard().setText(experiment.command(source))
        self.status.say(note)

    def stop(self) -> None:
        if self._cancel:
            self._cancel.set()
