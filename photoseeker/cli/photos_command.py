"""`photos`."""

from argparse import Namespace
from datetime import datetime
from typing import Any

from photoseeker.app.engine import EMPTY_LIBRARY, Engine
from photoseeker.cli.output import emit, existing_library, remark, say, show_notices
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.files import FileRecord
from photoseeker.library.library import Library
from photoseeker.photos.facts import Precision
from photoseeker.photos.formats import is_video
from photoseeker.search.describe import in_figures


def _record(
    file: FileRecord, library: Library, catalog: Catalog, corrected: set[int]
) -> dict[str, Any]:
    facts = None if file.error else file.facts
    row = catalog.row_of.get(facts.photo_id) if facts else None
    taken = catalog.time(row) if row is not None and row in corrected else facts and facts.taken
    return {
        "path": file.path,
        "status": "indexed" if facts else "failed",
        "error": file.error,
        "id": facts and facts.photo_id,
        "taken": taken and taken.isoformat(),
        "taken_is_guess": bool(facts and facts.taken_is_guess and row not in corrected),
        "taken_precision": facts
        and (Precision.SECOND if row in corrected else facts.precision).name.lower(),
        "lat": facts and facts.lat,
        "lon": facts and facts.lon,
        "place": (row is not None and catalog.address(row).label) or None,
        "place_is_inferred": row is not None and bool(catalog.place_is_inferred[row]),
        "width": facts and facts.width,
        "height": facts and facts.height,
        "thumbnail": facts and str(library.thumbnails.path(facts.photo_id)),
        "warning": (facts and facts.warning) or None,
        "is_offline": bool(file.absence),
    } | ({"duration": facts and facts.duration} if is_video(file.path) else {})


def photos(args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        library, index = engine.library, engine.library.index
        files = library.mending(index.files.failed if args.failed else index.files.everything)
        finished, catalog = library.mending(index.work.thumbnail_sizes), engine.catalog()
        hidden = catalog.hidden_ids
        files = [f for f in files if bool(f.facts and f.facts.photo_id in hidden) == args.hidden]
        catalog = engine.hidden_catalog() if args.hidden else catalog
        corrected, waiting = set(catalog.rows(library.user.times.all()).tolist()), 0
        show_notices(library)
        # A failure of either kind is listed with --failed, which the index's report points to.
        for file in (
            f for f in files if is_video(f.path) == args.videos or (args.failed and not args.videos)
        ):
            record = _record(file, library, catalog, corrected)
            if record["id"] and record["id"] not in finished and not file.absence:
                waiting += 1
            elif args.json:
                emit(record)
            else:
                guess, place = "?" * record["taken_is_guess"], record["place"] or ""
                precision = Precision[(record["taken_precision"] or "second").upper()]
                taken = record["taken"] and in_figures(
                    datetime.fromisoformat(record["taken"]), precision
                )
                about = file.error or f"{taken}{guess}\t{place}"
                say(f"{file.path}\t{about}")
        if waiting:
            remark(f"{waiting:,} more files are waiting; run 'photoseeker index' to finish.")
        elif index.files.is_empty():
            raise PhotoSeekerError(*EMPTY_LIBRARY)
    return 0
