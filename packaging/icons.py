"""The program's icon in each system's format, drawn from the SVG."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QImageReader, QImageWriter

ICO_SIZES = (16, 24, 32, 48, 64, 256)
ICNS_KINDS = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def write_icons(svg: Path, folder: Path) -> None:
    """Both .ico and .icns are lists of PNG images. Qt would write one size only."""
    (folder / "mcdesk.png").write_bytes(_png(svg, 256))

    images = [_png(svg, size) for size in ICO_SIZES]
    index, offset = struct.pack("<3H", 0, 1, len(images)), 6 + 16 * len(images)
    for size, image in zip(ICO_SIZES, images, strict=True):
        index += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    (folder / "mcdesk.ico").write_bytes(index + b"".join(images))

    chunks = b"".join(_chunk(kind, _png(svg, size)) for kind, size in ICNS_KINDS.items())
    (folder / "mcdesk.icns").write_bytes(_chunk(b"icns", chunks))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack(">I", 8 + len(data)) + data


def _png(svg: Path, size: int) -> bytes:
    reader, buffer = QImageReader(str(svg)), QBuffer()
    reader.setScaledSize(QSize(size, size))
    if not QImageWriter(buffer, b"png").write(reader.read()):
        raise OSError(f"{svg}: {reader.errorString()}")
    return bytes(buffer.data().data())
