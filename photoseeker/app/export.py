"""Getting a set out of the app. Originals are only read, and nothing is overwritten."""

import csv
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from photoseeker import wording
from photoseeker.cooperation import aside
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.originals import use_original
from photoseeker.paths import replacing


def _free_name(folder: Path, source: Path) -> Path:
    """Claims it, so that nothing else can take it meanwhile."""
    for number in count(1):
        name = source.name if number == 1 else f"{source.stem} ({number}){source.suffix}"
        with suppress(FileExistsError):
            (folder / name).touch(exist_ok=False)
            break
    return folder / name


def copy_photo(library: Library, photo_id: str, folder: Path) -> bool:
    """Whether its original could be reached. The copy gets its name only once it is whole."""
    scratch = folder / f".photoseeker-{uuid.uuid4().hex}.part"

    def copy(source: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, scratch)
        return source

    try:
        if source := use_original(library, photo_id, copy):
            with aside():
                scratch.replace(_free_name(folder, source))
        return source is not None
    finally:
        scratch.unlink(missing_ok=True)


def copy_photos(library: Library, ids: Sequence[str], folder: Path) -> Iterator[str]:
    """Yields sentences about how far it has come."""
    copied = 0
    for photo_id in ids:
        copied += library.mending(partial(copy_photo, library, photo_id, folder))
        yield f"Copying: {copied:,} of {len(ids):,}…"
    missing = f" {len(ids) - copied:,} could not be reached." if copied < len(ids) else ""
    yield f"Copied {wording.count(copied)} to {folder}.{missing}"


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
