"""A set as it is sent to someone: a title, and each photo with its date, town and caption."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from photoseeker.app.views import ExportOptions
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.likings import likings
from photoseeker.library.originals import load_thumbnail, use_original
from photoseeker.photos import pixels
from photoseeker.search import describe
from photoseeker.text import file_name, well_formed
from photoseeker.wording import capitalised, count

LONGEST_CAPTION, LONGEST_TITLE = 600, 120


@dataclass(frozen=True)
class Entry:
    """`stem` names its file, and sorts in the story's order."""

    photo_id: str
    stem: str
    date: str
    town: str
    caption: str
    aspect: float
    is_video: bool
    turns: int

    @property
    def when_and_where(self) -> str:
        return " · ".join(filter(None, [self.date, self.town]))


@dataclass(frozen=True)
class Story:
    title: str
    subtitle: str
    cover: Entry
    entries: tuple[Entry, ...]

    def opening(self, size: int) -> "Story":
        return replace(self, entries=self.entries[:size])


def _one_line(text: str, longest: int) -> str:
    text = " ".join(well_formed(text).split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _entry(catalog: Catalog, row: int, number: str, options: ExportOptions) -> Entry:
    """A guessed date is not told."""
    is_dated = not catalog.is_guess[row]
    town = catalog.address(row).town if options.names_towns else ""
    figures = describe.in_figures(catalog.time(row), catalog.precision[row]).partition("T")[0]
    return Entry(
        catalog.ids[row],
        file_name(f"{number} {figures if is_dated else ''} {town}"),
        capitalised(describe.own_date(catalog, row)) if is_dated else "",
        town,
        _one_line(catalog.captions[row], LONGEST_CAPTION) if options.has_captions else "",
        float(catalog.aspect[row]),
        bool(catalog.is_video[row]),
        int(catalog.turns[row]),
    )


def story_of(library: Library, catalog: Catalog, rows: Rows, options: ExportOptions) -> Story:
    digits = max(2, len(str(len(rows))))
    entries = tuple(
        _entry(catalog, row, f"{number:0{digits}}", options)
        for number, row in enumerate(rows.tolist(), start=1)
    )
    is_wide = (catalog.aspect[rows] > 1) & ~catalog.is_video[rows]
    fitness = likings(catalog, library.user).weight[rows] + 3 * is_wide
    best = np.flatnonzero(fitness == fitness.max())
    title = _one_line(options.title, LONGEST_TITLE) or "Photos"
    subtitle = capitalised(describe.when(catalog, rows))
    return Story(title, subtitle, entries[best[len(best) // 2]], entries)


@dataclass
class Pictures:
    """The pictures of a story. They hold nothing of their files but pixels.

    A preview `is_rough`, and takes thumbnails. `offline` are those that had to make do with theirs.
    """

    library: Library
    is_rough: bool = False
    offline: set[str] = field(default_factory=set)

    def of(self, entry: Entry, side: int) -> Image.Image:
        key, picture = entry.photo_id, None
        if not self.is_rough:
            picture = use_original(self.library, key, lambda path: pixels.load(path, side))
        if not picture:
            self.offline.add(key)
            picture = load_thumbnail(self.library, key) or Image.new("RGB", (4, 3), "grey")
        picture.info.clear()
        return pixels.turned(picture, entry.turns)

    @property
    def remark(self) -> str:
        if not self.offline:
            return ""
        return f"For {count(len(self.offline))} that could not be reached, it has the thumbnail."
