"""A PDF photo book. This lays out the pages, and Typst sets them from book.typ."""

import json
import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from photoseeker.app.exporting.story import Entry, Pictures, Story
from photoseeker.cooperation import unlocked

TEMPLATE = Path(__file__).with_name("book.typ")
# In millimetres, on A4.
WIDTH, HEIGHT, MARGIN, GAP = 297, 210, 15, 5
DATE_HEIGHT, LINE_HEIGHT, LETTER_WIDTH = 7, 4.4, 1.8
PHOTOS_A_PAGE = (2, 1, 3, 2, 4, 1, 3)
ASPECTS, LONG_CAPTION, NARROWEST_WORDS = (0.5, 3.0), 140, 45
PIXELS_A_MILLIMETRE, JPEG_QUALITY, PREVIEW_PPI = 8, 86, 50
# An entry with its left, top, width and height.
Placed = tuple[Entry, float, float, float, float]


def _groups(entries: Sequence[Entry]) -> Iterator[Sequence[Entry]]:
    """Each page's photos. One with a long caption has a page to itself."""
    sizes, start = cycle(PHOTOS_A_PAGE), 0
    while start < len(entries):
        group = entries[start : start + next(sizes)]
        long = [n for n, entry in enumerate(group) if len(entry.caption) > LONG_CAPTION]
        yield (group := group[: max(1, long[0])] if long else group)
        start += len(group)


def _aspect(entry: Entry) -> float:
    return min(max(entry.aspect, ASPECTS[0]), ASPECTS[1])


def words_height(entry: Entry, width: float) -> float:
    """A wide character takes three bytes, and two letters' room."""
    letters = (len(entry.caption) + len(entry.caption.encode())) / 2
    lines = math.ceil(letters * LETTER_WIDTH / max(width, NARROWEST_WORDS))
    return DATE_HEIGHT + LINE_HEIGHT * lines


def _in_rows(rows: Sequence[Sequence[Entry]]) -> list[Placed]:
    """Each row is as high as the others, and as large as the page allows."""
    room = HEIGHT - 2 * MARGIN - GAP * (len(rows) - 1)
    height = min((WIDTH - 2 * MARGIN - GAP * (len(r) - 1)) / sum(map(_aspect, r)) for r in rows)

    def below(row: Sequence[Entry]) -> float:
        return max(words_height(entry, height * _aspect(entry)) for entry in row)

    while (whole := len(rows) * height + sum(map(below, rows))) > room and height > GAP:
        height -= 1
    placed, top = [], MARGIN + (room - whole) / 2
    for row in rows:
        left = (WIDTH - height * sum(map(_aspect, row)) - GAP * (len(row) - 1)) / 2
        for entry in row:
            placed.append((entry, left, top, width := height * _aspect(entry), height))
            left += width + GAP
        top += height + below(row) + GAP
    return placed


def pages_of(entries: Sequence[Entry]) -> Iterator[list[Placed]]:
    """Each in one row or in two, whichever shows its photos larger."""
    for group in _groups(entries):
        splits = [[group], *([group[:n], group[n:]] for n in range(1, len(group)))]
        yield max(map(_in_rows, splits), key=lambda page: page[0][4])


def _laid_out(story: Story, pictures: Pictures, folder: Path) -> Iterator[None]:
    """Fills the folder with all that Typst reads. The user's words go in as data."""

    def saved(entry: Entry, name: str, side: float) -> str:
        picture = pictures.of(entry, round(side * PIXELS_A_MILLIMETRE))
        with unlocked():
            picture.save(folder / name, "JPEG", quality=JPEG_QUALITY)
        return name

    pages: list[list[dict[str, Any]]] = []
    for page in pages_of(story.entries):
        pages.append([])
        for entry, left, top, width, height in page:
            file = saved(entry, f"{len(pages)}-{len(pages[-1])}.jpg", max(width, height))
            words = {"about": entry.when_and_where, "caption": entry.caption}
            pages[-1].append({"file": file, "box": [left, top, width, height], **words})
            yield
    cover = saved(story.cover, "cover.jpg", WIDTH)
    book = {"title": story.title, "subtitle": story.subtitle, "cover": cover, "pages": pages}
    (folder / "book.json").write_text(json.dumps(book), "utf-8")


def _setter(folder: str) -> typst.Compiler:
    return typst.Compiler(TEMPLATE.read_bytes(), root=folder)


def write_book(story: Story, pictures: Pictures, target: Path) -> Iterator[None]:
    with TemporaryDirectory() as scratch:
        yield from _laid_out(story, pictures, Path(scratch))
        with unlocked():
            _setter(scratch).compile(output=target, format="pdf")


def book_preview(story: Story, pictures: Pictures) -> list[bytes]:
    """The cover and the first pages, as PNGs."""
    with TemporaryDirectory() as scratch:
        list(_laid_out(story.opening(sum(PHOTOS_A_PAGE[:3])), pictures, Path(scratch)))
        with unlocked():
            pages = _setter(scratch).compile(format="png", ppi=PREVIEW_PPI)
    assert isinstance(pages, list)
    return pages
