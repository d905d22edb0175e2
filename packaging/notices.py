"""The licence notices of everything that goes into the stand-alone program."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

_NOTICE = re.compile(r"(licen[cs]e|copying|notice|authors)(?!.*\.pyc?$)|.*\.spdx$", re.IGNORECASE)
_IN_OUR_README = {"pyside6_essentials", "shiboken6"}  # their wheels need not hold a licence


def write_notices(bundled: Iterable[Path], system_libraries: Iterable[Path], folder: Path) -> None:
    """Goes by the files that were really bundled, so a library that is added later cannot be forgotten."""
    shutil.copytree(Path(__file__).with_name("licences"), folder)
    notices = _of_python() | _of_packages(set(bundled)) | _of_system(system_libraries)
    for library, files in notices.items():
        for name, file in files.items():
            target = folder / library.replace(" ", "-") / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    with (folder / "README.txt").open("a", encoding="utf-8") as readme:
        readme.writelines(f"{library}\n" for library in sorted(notices, key=str.lower))


def _of_python() -> dict[str, dict[str, Path]]:
    places = Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")
    return {f"Python {platform.python_version()}": {"LICENSE.txt": next(filter(Path.exists, places))}}


def _of_packages(bundled: set[Path]) -> dict[str, dict[str, Path]]:
    found = {}
    for package in distributions():
        files = {str(file): Path(file.locate()) for file in package.files or ()}
        if package.name != "mcdesk" and not bundled.isdisjoint(files.values()):
            notices = {name.split("/", 1)[-1]: file for name, file in files.items() if _NOTICE.match(file.name)}
            if not notices and package.name.lower() not in _IN_OUR_README:
                sys.exit(f"{package.name} comes with no licence text; name its licence in packaging/licences.")
            found[f"{package.name} {package.version}"] = notices
    return found


def _of_system(libraries: Iterable[Path]) -> dict[str, dict[str, Path]]:
    """Debian and Ubuntu keep each package's notice in one place. Elsewhere the library is only named."""
    found: dict[str, dict[str, Path]] = {}
    for library in libraries:
        owner = ""
        if shutil.which("dpkg-query"):
            search = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
            owner = subprocess.run(search, capture_output=True, text=True, check=False).stdout.split(":")[0]
        if owner and (notice := Path("/usr/share/doc", owner, "copyright")).exists():
            found[owner] = {"copyright": notice}
        else:
            print(f"Found no licence notice for {library}; add it before handing the program out.", file=sys.stderr)
            found[library.name] = {}
    return found
