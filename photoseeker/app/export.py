"""Getting a set out of the app. Originals are only read, and nothing is overwritten."""

import csv
import math
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from PIL import ExifTags, Image

from photoseeker import wording
from photoseeker.app.views import ExportOptions
from photoseeker.cooperation import aside
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.originals import use_original
from photoseeker.paths import replacing
from photoseeker.photos import pixels

JPEG_QUALITY, FULL_SIZE, LONGEST_NAME = 93, 65_000, 240


def _free_name(folder: Path, name: Path) -> Path:
    """Claims it, so that nothing else can take it meanwhile."""
    raw = os.fsencode(name.stem)
    stem = raw[:LONGEST_NAME].decode(errors="ignore") if len(raw) > LONGEST_NAME else name.stem
    for number in count(1):
        free = folder / f"{stem}{f' ({number})' * (number > 1)}{name.suffix}"
        with suppress(FileExistsError):
            free.touch(exist_ok=False)
            break
    return free


def _sixtieths(degrees: float) -> tuple[float, float, float]:
    minutes, seconds = divmod(abs(degrees) * 3600, 60)
    return *divmod(minutes, 60), round(seconds, 3)


def _exif(catalog: Catalog, row: int, hides_position: bool) -> Image.Exif:
    """Written afresh, since a position also hides in XMP, maker notes and attached videos."""
    exif, (lat, lon) = Image.Exif(), catalog.recorded[row].tolist()
    if camera := catalog.cameras[row]:
        exif[ExifTags.Base.Model] = camera
    if not catalog.is_guess[row]:
        taken = catalog.time(row).isoformat(" ").replace("-", ":")
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: taken}
    if not (hides_position or math.isnan(lat)):
        values = "NS"[lat < 0], _sixtieths(lat), "EW"[lon < 0], _sixtieths(lon)
        exif[ExifTags.IFD.GPSInfo] = dict(enumerate(values, start=1))
    return exif


def copy_photo(
    library: Library, catalog: Catalog, row: int, folder: Path, options: ExportOptions, prefix: str
) -> bool:
    """Whether its original could be reached. The copy gets its name only once it is whole."""
    scratch = folder / f".photoseeker-{uuid.uuid4().hex}.part"

    def copy(source: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        if not (options.side or options.hides_position):
            shutil.copy2(source, scratch)
            return Path(prefix + source.name)
        exif = _exif(catalog, row, options.hides_position)
        picture = pixels.load(source, options.side or FULL_SIZE)
        picture.save(scratch, "JPEG", quality=JPEG_QUALITY, exif=exif.tobytes())
        return Path(f"{prefix}{source.stem}.jpg")

    try:
        if name := use_original(library, catalog.ids[row], copy):
            with aside():
                scratch.replace(_free_name(folder, name))
        return name is not None
    finally:
        scratch.unlink(missing_ok=True)


def copy_photos(
    library: Library, catalog: Catalog, rows: Rows, folder: Path, options: ExportOptions
) -> Iterator[str]:
    """Yields sentences about how far it has come."""
    copied, digits = 0, max(2, len(str(len(rows))))
    for number, row in enumerate(rows.tolist(), start=1):
        prefix = f"{number:0{digits}} " * options.is_numbered
        copied += library.mending(
            partial(copy_photo, library, catalog, row, folder, options, prefix)
        )
        yield f"Exporting: {number:,} of {len(rows):,}…"
    missing = f" {len(rows) - copied:,} could not be reached." if copied < len(rows) else ""
    yield f"Exported {wording.count(copied)} to {folder}.{missing}"


def as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return (
        f"'{text}"
        if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
        else text
    )


def write_list(catalog: Catalog, rows: Rows, target: Path) -> None:
    with (
        aside(),
        replacing(target) as scratch,
        scratch.open("w", newline="", encoding="utf-8-sig", errors="replace") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(["path", "taken", "place", "caption", "keywords"])
        for row in rows:
            taken = "" if catalog.is_guess[row] else catalog.time(row).isoformat(" ")
            cells = (
                catalog.paths[row],
                taken,
                catalog.address(row).label,
                catalog.captions[row],
                ", ".join(catalog.keywords(row)),
            )
            writer.writerow(map(as_text_cell, cells))
