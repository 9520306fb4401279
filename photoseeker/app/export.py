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

import numpy as np
from PIL import ExifTags, Image

from photoseeker.app.views import ExportOptions
from photoseeker.cooperation import aside
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.originals import use_original
from photoseeker.paths import replacing
from photoseeker.photos import pixels
from photoseeker.search.describe import how_many, in_figures
from photoseeker.wording import listed

JPEG_QUALITY, FULL_SIZE, LONGEST_NAME = 93, 65_000, 240
FAILURES_NAMED = 3
# As EXIF has it.
UNKNOWN_TIME = "    :  :     :  :  "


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


def _known_time(catalog: Catalog, row: int) -> str:
    return (
        "" if catalog.is_guess[row] else in_figures(catalog.time(row), catalog.precision[row], " ")
    )


def _exif(catalog: Catalog, row: int, hides_position: bool) -> Image.Exif:
    """Written afresh, since a position also hides in XMP, maker notes and attached videos."""
    exif, (lat, lon) = Image.Exif(), catalog.recorded[row].tolist()
    if camera := catalog.cameras[row]:
        exif[ExifTags.Base.Model] = camera
    if (taken := _known_time(catalog, row).replace("-", ":")) and not taken.endswith("s"):
        taken += UNKNOWN_TIME[len(taken) :]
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
        if catalog.is_video[row] and options.hides_position:
            from photoseeker.photos.video.stripping import copy_without_position

            copy_without_position(source, scratch)
            return Path(prefix + source.name)
        if catalog.is_video[row] or not (options.side or options.hides_position):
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
    done, digits = list[int](), max(2, len(str(len(rows))))
    for number, row in enumerate(rows.tolist(), start=1):
        prefix = f"{number:0{digits}} " * options.is_numbered
        copy = partial(copy_photo, library, catalog, row, folder, options, prefix)
        done += [row] * library.mending(copy)
        yield f"Exporting: {number:,} of {len(rows):,}…"
    failed = np.setdiff1d(rows, done)
    names = [Path(catalog.paths[row]).name for row in failed[:FAILURES_NAMED].tolist()]
    names += ["others"] * (len(failed) > FAILURES_NAMED)
    why = ", or rid of their position" * bool(
        options.hides_position and catalog.is_video[failed].any()
    )
    missing = f" {len(failed):,} could not be reached{why}: {listed(names)}." * bool(names)
    yield f"Exported {how_many(catalog, np.array(done, np.intp))} to {folder}.{missing}"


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
            cells = (
                catalog.paths[row],
                _known_time(catalog, row),
                catalog.address(row).label,
                catalog.captions[row],
                ", ".join(catalog.keywords(row)),
            )
            writer.writerow(map(as_text_cell, cells))
