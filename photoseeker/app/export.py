"""Getting a set out of the app. Originals are only read, and nothing is overwritten."""

import csv
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from photoseeker.library.catalog import Catalog, Rows
from photoseeker.paths import replacing


def copy_without_overwriting(source: Path, folder: Path) -> Path:
    """A copy takes its real name only once it is whole."""
    scratch = folder / f".photoseeker-{os.getpid()}.part"
    try:
        shutil.copy2(source, scratch)
        for number in count(1):
            name = source.name if number == 1 else f"{source.stem} ({number}){source.suffix}"
            with suppress(FileExistsError):
                (folder / name).touch(exist_ok=False)
                break
        return scratch.replace(folder / name)
    finally:
        scratch.unlink(missing_ok=True)


def copy_photos(catalog: Catalog, rows: Rows, folder: Path) -> Iterator[bool]:
    """Yields, for each photo, whether its original could be reached."""
    folder.mkdir(parents=True, exist_ok=True)
    for row in rows:
        if source := catalog.reachable_path(row):
            copy_without_overwriting(source, folder)
        yield source is not None


def as_text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return (
        f"'{text}"
        if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
        else text
    )


def write_list(catalog: Catalog, rows: Rows, target: Path) -> None:
    with (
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
