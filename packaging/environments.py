"""Fresh copies of the source, and fresh Python environments, to build and check in."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from bootstrap import ROOT, run

CONSTRAINTS = ROOT / "packaging" / "constraints.txt"


def copy_source(target: Path) -> Path:
    """What a wheel is made of. A build in the checkout would take in the leftovers of earlier builds."""
    for folder in ("mcdesk", "resources"):
        shutil.copytree(ROOT / folder, target / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, target)
    return target


def make_environment(folder: Path, *requirements: object, base: object = sys.executable) -> Path:
    """Returns its Python."""
    run(base, "-m", "venv", folder)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(python, "-m", "pip", "install", "--quiet", "--prefer-binary", *requirements)
    return python


def find_python(version: str) -> Path:
    """On the PATH, or among pyenv's."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for found in (shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python")):
        if found and not subprocess.run([found, "-V"], capture_output=True, check=False).returncode:
            return Path(found)
    sys.exit(f"This check needs python{version} on the PATH.")


def minimum_versions() -> tuple[str, list[str]]:
    """The oldest Python that pyproject.toml allows, and each library that users get, pinned to its lower bound."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = []
    for requirement in (*project["dependencies"], *project["optional-dependencies"]["gym"]):
        if ">=" not in (first := requirement.split(",")[0]):
            sys.exit(f"pyproject.toml must begin with a lower bound for {requirement}")
        pins.append(first.replace(">=", "=="))
    return project["requires-python"].removeprefix(">="), pins
