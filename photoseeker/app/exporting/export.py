"""An export of any kind, and its preview. A file to send appears only once it is whole."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from photoseeker.app.exporting.copies import Copies, copy_name
from photoseeker.app.exporting.story import Pictures, Story, story_of
from photoseeker.app.views import EXPORT_KINDS, ExportOptions, Preview
from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.progress import Meter, Progress
from photoseeker.search.describe import how_many

PREVIEWED = 4


def _check(rows: Rows, options: ExportOptions) -> None:
    if not len(rows):
        raise PhotoSeekerError("There are no photos to export.")
    if refusal := EXPORT_KINDS[options.kind].refusal(len(rows)):
        raise PhotoSeekerError(refusal)


def _zipped(copies: Copies, story: Story, rows: Rows, target: Path) -> Iterator[None]:
    """Each copy goes in as it is made, so that the disk need not hold them twice."""
    with ZipFile(target, "w", strict_timestamps=False) as archive:
        for row, entry in zip(rows.tolist(), story.entries, strict=True):
            copies.add(row, entry.stem)
            with unlocked():
                for path in sorted(copies.folder.iterdir()):
                    archive.write(path, path.name)
                    path.unlink()
            yield
    if not copies.done:
        raise PhotoSeekerError(f"Nothing was exported. {copies.remarks}")


def _written(story: Story, pictures: Pictures, kind: str, target: Path) -> Iterator[None]:
    """Each writer's library is loaded only when it is needed."""
    if kind == "pdf":
        from photoseeker.app.exporting.book import write_book

        return write_book(story, pictures, target)
    if kind == "mp4":
        from photoseeker.app.exporting.slides import write_slides

        return write_slides(story, pictures, target)
    from photoseeker.app.exporting.web_page import write_page

    return write_page(story, pictures, target)


def _must_be_new(target: Path) -> None:
    if os.path.lexists(target):
        raise PhotoSeekerError(f"{target} is there already, and is never overwritten.")


def export(
    library: Library, catalog: Catalog, rows: Rows, target: Path, options: ExportOptions
) -> Iterator[Progress | str]:
    """Yields its progress, and at last a sentence. Closing it early leaves no half file."""
    _check(rows, options)
    meter = Meter("embedding", "Exporting", len(rows))
    if options.kind == "copies":
        copies = library.with_repair(lambda: Copies(library, catalog, target, options))
        for number, row in enumerate(rows.tolist(), start=1):
            copies.add(row, copy_name(catalog, row, number, len(rows), options).stem)
            yield meter.advance(1)
        yield copies.summary()
        return
    _must_be_new(target)
    story, pictures = story_of(library, catalog, rows, options), Pictures(library)
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".photoseeker-", dir=target.parent) as scratch:
        made = Path(scratch, "made")
        if options.kind == "zip":
            copies = Copies(library, catalog, Path(scratch, "copies"), options)
            yield from (meter.advance(1) for _ in _zipped(copies, story, rows, made))
            done, remarks = copies.how_many, copies.remarks
        else:
            yield from (meter.advance(1) for _ in _written(story, pictures, options.kind, made))
            done, remarks = how_many(catalog, rows), pictures.remark
        _must_be_new(target)
        made.rename(target)
    yield f"Exported {done} to {target}. {remarks}".strip()


def preview(library: Library, catalog: Catalog, rows: Rows, options: ExportOptions) -> Preview:
    """Its first pages or slides; or its first photos, each with its name or its words."""
    _check(rows, options)
    story, pictures = story_of(library, catalog, rows, options), Pictures(library, is_rough=True)
    if options.kind == "pdf":
        from photoseeker.app.exporting.book import book_preview

        return tuple((page, "") for page in book_preview(story, pictures))
    if options.kind == "mp4":
        from photoseeker.app.exporting.slides import slides_preview

        return tuple((slide, "") for slide in slides_preview(story, pictures))
    shown = []
    for number, (row, entry) in enumerate(zip(rows[:PREVIEWED], story.entries, strict=False), 1):
        words = {
            "copies": copy_name(catalog, row, number, len(rows), options).stem,
            "zip": entry.stem,
            "web": f"{entry.when_and_where}\n{entry.caption}",
        }
        pictures.of(entry, 0).save(encoded := io.BytesIO(), "JPEG", quality=90)
        shown.append((encoded.getvalue(), words[options.kind]))
    return tuple(shown)
