"""`mcdesk` with no command."""

from argparse import Namespace

from mcdesk.ui.display import check_display


def run(arguments: Namespace) -> int:
    from mcdesk.ui.opening import opening_of

    opening = opening_of(arguments.world, arguments.legend, arguments.gamma)  # bad input opens no window
    check_display()
    from mcdesk.ui.application import run_window
    from mcdesk.ui.main_window import MainWindow

    return run_window(lambda: MainWindow(opening))
