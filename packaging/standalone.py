"""Build the program for people with no Python. It runs on the kind of system that it is built on.

python3 packaging/standalone.py [FOLDER]    the result goes into FOLDER, or dist
"""

import argparse
import sys
import tempfile
from pathlib import Path

from bootstrap import ROOT, install_system_packages, run, say
from environments import CONSTRAINTS, copy_source, make_environment


def build(destination: Path) -> Path:
    install_system_packages(for_window=True)  # some of them are copied into the program
    with tempfile.TemporaryDirectory(prefix="mcdesk-build-") as scratch:
        # PyInstaller takes in whatever it can import, so it gets an environment with nothing else in it.
        say("Installing the libraries and PyInstaller into a temporary folder.")
        source = copy_source(Path(scratch, "source"))
        # The tested versions of numba have no wheels for Intel Macs.
        pins = [] if sys.platform == "darwin" else ["--constraint", CONSTRAINTS]
        python = make_environment(Path(scratch, "env"), f"{source}[gym]", "pyinstaller>=6.10", *pins)
        places = "--distpath", destination, "--workpath", Path(scratch, "work")
        say("Building.")
        run(
            python,
            "-P",
            "-m",
            "PyInstaller",
            "--noconfirm",
            "--log-level=WARN",
            *places,
            ROOT / "packaging/mcdesk.spec",
        )
    return destination / ("mcdesk.app" if sys.platform == "darwin" else "mcdesk")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the program for people with no Python.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="where it goes (default: dist)")
    say(f"Built {build(parser.parse_args().folder.resolve())}")
