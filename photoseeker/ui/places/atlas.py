"""The map's land, lakes and borders, from the file that resources/build_atlas.py writes.

It is a zip of tiles named "tiles across/column/row", in Mercator's projection. A tile is 16-bit
numbers: for each layer its lines, then 0. A line is its length, its moves across, then down.
"""

import struct
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, product
from pathlib import Path
from zipfile import ZipFile

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

ATLAS = Path(__file__).with_name("atlas.zip")
LEVELS, LAYERS = (1, 4, 32), ("land", "lakes", "provinces", "borders")
# A tile's side, and how far its shapes reach into the next, so that no seam shows.
STEPS, OVERLAP = 8192, 0.004
LEAST_TILE_PIXELS, PROVINCES_FROM = 500, 5000
# Sea, land, provinces, borders.
LIGHT, DARK = (
    ("#cfe3f2", "#f5f2ea", "#dfd9cc", "#aaa296"),
    ("#141c27", "#2a3039", "#383f4a", "#626b79"),
)


@lru_cache(maxsize=64)
def _tile(name: str) -> tuple[QPainterPath, ...]:
    """One that is all sea has no paths."""
    with ZipFile(ATLAS) as atlas:
        stored = atlas.read(name) if name in atlas.NameToInfo else b""
    words, paths, at = struct.unpack(f"<{len(stored) // 2}h", stored), [], 0
    while at < len(words):
        paths.append(path := QPainterPath())
        while length := words[at]:
            across, down = (accumulate(words[n : n + length]) for n in (at + 1, at + 1 + length))
            path.addPolygon(QPolygonF(list(map(QPointF, across, down))))
            at += 1 + 2 * length
        at += 1
    return tuple(paths)


def _tiles_in(view: QRectF, tiles: int) -> Iterator[tuple[int, int]]:
    def span(start: float, end: float) -> range:
        return range(max(0, int(start * tiles)), min(tiles, int(end * tiles) + 1))

    return product(span(view.left(), view.right()), span(view.top(), view.bottom()))


def paint_land(painter: QPainter, view: QRectF, scale: float, is_dark: bool) -> None:
    """`view` is the part of the unit square that is seen, and `scale` that square's pixels."""
    sea, land, provinces, borders = map(QColor, DARK if is_dark else LIGHT)
    painter.fillRect(QRectF(0, 0, view.width() * scale + 1, view.height() * scale + 1), sea)
    tiles = max(own for own in LEVELS if own == 1 or scale / own >= LEAST_TILE_PIXELS)
    for layer, colour in enumerate((land, sea, provinces, borders)):
        if colour is provinces and scale < PROVINCES_FROM:
            continue
        for column, row in _tiles_in(view, tiles):
            for path in _tile(f"{tiles}/{column}/{row}")[layer : layer + 1]:
                painter.save()
                painter.translate((QPointF(column, row) / tiles - view.topLeft()) * scale)
                painter.scale(scale / tiles / STEPS, scale / tiles / STEPS)
                if colour is land or colour is sea:
                    painter.fillPath(path, colour)
                else:
                    painter.strokePath(path, QPen(colour, 0, Qt.PenStyle.SolidLine))
                painter.restore()
