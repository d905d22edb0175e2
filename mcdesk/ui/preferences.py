"""What the window remembers between starts."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings


def state_folder() -> Path:
    return Path(os.environ.get("MCDESK_STATE_DIR") or platformdirs.user_state_dir("mcdesk"))


def preferences() -> QSettings:
    return QSettings(str(state_folder() / "window.ini"), QSettings.Format.IniFormat)
