"""The stand-alone program's icons and menu entry."""

import configparser
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImageReader

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("suffix", "largest"), [("png", 256), ("ico", 256), ("icns", 1024)])
def test_every_size_of_each_icon_shows_the_drawing(qapp, tmp_path, suffix, largest):
    runpy.run_path(str(ROOT / "packaging/icons.py"))["write_icons"](ROOT / "resources/icons/mcdesk.svg", tmp_path)
    reader, sizes = QImageReader(str(tmp_path / f"mcdesk.{suffix}")), []
    for number in range(reader.imageCount()):
        reader.jumpToImage(number)
        image = reader.read()
        sizes.append(size := image.width())
        assert image.pixelColor(size // 4, 3 * size // 4).name() == "#39414f"
        assert image.pixelColor(0, 0).alpha() < 20
    assert max(sizes) == largest


@pytest.mark.skipif(sys.platform != "linux", reason="a Linux menu")
def test_the_menu_entry_comes_and_goes(tmp_path):
    folder = shutil.copytree(ROOT / "packaging/linux", tmp_path / '实验 100% "$5"')
    env, entry = os.environ | {"XDG_DATA_HOME": str(tmp_path)}, tmp_path / "applications/mcdesk.desktop"
    subprocess.run([folder / "add-to-menu.sh"], env=env, check=True)
    read = configparser.ConfigParser(interpolation=None)
    read.read(entry, "utf-8")
    assert read["Desktop Entry"]["Exec"] == rf'"{tmp_path}/实验 100%% \\"\\$5\\"/mcdesk" %f'
    assert read["Desktop Entry"]["Icon"] == str(folder / "mcdesk.png")
    subprocess.run([folder / "add-to-menu.sh", "--remove"], env=env, check=True)
    assert not entry.exists()
