"""`index` and `photos`."""

from argparse import Namespace
from collections.abc import Container
from dataclasses import asdict
from pathlib import Path
from typing import Any

from photoseeker.app.engine import Engine
from photoseeker.app.summaries import index_remarks, index_sentence
from photoseeker.cli.output import (
    emit,
    existing_library,
    library_folder,
    remark,
    say,
    show_notices,
    with_bars,
)
from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.indexer import IndexReport, checked_folders
from photoseeker.library.catalog import Catalog
from photoseeker.library.index import FileRecord
from photoseeker.library.library import Library

FAILURES_SHOWN = 20


def index(args: Namespace) -> int:
    folder, folders = library_folder(args), args.folders
    if not Library.exists(folder):
        checked_folders(None, folders)  # A mistyped folder must not leave an empty library behind.
        if not folders:
            raise PhotoSeekerError("Name a folder of photos: photoseeker index FOLDER.")
    with Engine(folder) as engine:
        library = engine.library
        if args.forget:
            engine.forget_folders(folders)
            folders = []
        if args.model:
            engine.choose_search_model(args.model)
        for choice in ("text", "faces"):
            if getattr(args, choice) is not None:
                library.user.set_setting(choice, getattr(args, choice))
        if args.rebuild:
            library.mark_damaged(was_asked_for=True)
        report: IndexReport = with_bars(engine.index(folders))
        show_notices(library)
        for _, record in zip(
            range(FAILURES_SHOWN), library.index.files(failed_only=True), strict=False
        ):
            remark(f"Could not read {record.path}: {record.error}.")
        if report.failed > FAILURES_SHOWN:
            remark("'photoseeker photos --failed' lists the rest.")
        for line in index_remarks(report):
            remark(line)
        if args.json:
            emit(asdict(report))
        else:
            say(index_sentence(report))
    return 0


def _record(
    file: FileRecord, library: Library, catalog: Catalog, corrected: Container[str]
) -> dict[str, Any]:
    facts = None if file.error else file.facts
    row = catalog.row_of.get(facts.photo_id) if facts else None
    is_corrected = facts and row is not None and facts.photo_id in corrected
    taken = (
        catalog.time(row) if is_corrected and row is not None else facts.taken if facts else None
    )
    return {
        "path": file.path,
        "status": "indexed" if facts else "failed",
        "error": file.error,
        "id": facts and facts.photo_id,
        "taken": taken and taken.isoformat(),
        "taken_is_guess": bool(facts and facts.taken_is_guess and not is_corrected),
        "lat": facts and facts.lat,
        "lon": facts and facts.lon,
        "place": (row is not None and catalog.address(row).label) or None,
        "place_is_inferred": row is not None and bool(catalog.place_is_inferred[row]),
        "width": facts and facts.width,
        "height": facts and facts.height,
        "thumbnail": facts and str(library.thumbnails.path(facts.photo_id)),
        "warning": (facts and facts.warning) or None,
    }


def photos(args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        library, catalog = engine.library, engine.context().catalog
        show_notices(library)
        corrected = library.user.notes("time")
        finished, waiting = library.index.thumbnail_sizes(), 0
        for file in library.index.files(args.failed):
            if not file.error and file.facts and file.facts.photo_id not in finished:
                waiting += 1
            elif args.json:
                emit(_record(file, library, catalog, corrected))
            else:
                record = _record(file, library, catalog, corrected)
                about = (
                    record["error"]
                    or f"{record['taken']}{'?' * record['taken_is_guess']}\t{record['place'] or ''}"
                )
                say(f"{Path(file.path)}\t{about}")
        if waiting:
            remark(f"{waiting:,} more files are waiting; run 'photoseeker index' to finish.")
        elif not any(library.index.counts()):
            raise PhotoSeekerError(
                "The library has no photos yet; add a folder first (photoseeker index FOLDER)."
            )
    return 0
