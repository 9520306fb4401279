"""The commands about a library: `index`, `photos`, `people` and `landmarks`."""

import math
from argparse import Namespace
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, get_args

from photoseeker.app.engine import EMPTY_LIBRARY, Engine
from photoseeker.app.model_choice import upgrade_for
from photoseeker.app.services import places as landmarking
from photoseeker.app.services.erasure import erase_faces
from photoseeker.cli.terminal import (
    emit,
    existing_library,
    library_folder,
    remark,
    say,
    show_notices,
    with_bars,
)
from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing import archives, removal
from photoseeker.indexing.indexer import checked_folders
from photoseeker.indexing.scan import IndexReport, index_remarks, index_sentence
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.files import FileRecord
from photoseeker.library.library import Library
from photoseeker.library.user.store import Switch
from photoseeker.photos.facts import Precision
from photoseeker.photos.formats import is_video
from photoseeker.search.describe import in_figures
from photoseeker.wording import count

FAILURES_SHOWN = 20
TO_UNPACK = "Add --unpack to unpack it and add it."


def _unpacked(args: Namespace) -> list[Path]:
    """The folders to add, with those of the zipped exports that the user agreed to unpack."""
    folders = [path for path in args.folders if not archives.is_zip(path)]
    for zipped in archives.zipped_among(args.folders, args.into and args.into.absolute()):
        if args.unpack:
            with_bars(archives.unpack(zipped))
            if not any(zipped.folder.is_relative_to(folder.resolve()) for folder in folders):
                folders.append(zipped.folder)
        elif folders == args.folders:
            remark(f"{zipped.sentence} {TO_UNPACK}")
        else:
            raise PhotoSeekerError(f"{zipped.sentence} {TO_UNPACK}")
    if args.folders and not folders:
        raise PhotoSeekerError(f"{args.folders[0]} holds no photos, or has been unpacked already.")
    return folders


def index(args: Namespace) -> int:
    folder = library_folder(args)
    folders = args.folders if args.forget or args.forget_offline else _unpacked(args)
    if not Library.exists(folder):
        checked_folders((), folders)  # A mistyped folder must not leave an empty library behind.
        if not folders:
            raise PhotoSeekerError("Name a folder of photos: photoseeker index FOLDER.")
    with Engine(folder) as engine:
        library, removed = engine.library, 0
        if args.forget or args.forget_offline:
            forget = removal.forget_folders if args.forget else removal.forget_offline
            removed = with_bars(library.each_with_repair(partial(forget, library, folders)))
            folders = []
        engine.check_folders(folders)
        if args.model:
            engine.choose_search_model(args.model)
        for switch in get_args(Switch):
            if getattr(args, switch) is not None:
                library.user.switch(switch, getattr(args, switch))
        try:
            report: IndexReport = with_bars(engine.index(folders, args.rebuild))
        finally:
            show_notices(library)
        report.removed += removed
        for record in library.index.files.failed()[:FAILURES_SHOWN]:
            remark(f"Could not read {record.path}: {record.error}.")
        if report.failed > FAILURES_SHOWN:
            remark("'photoseeker photos --failed' lists the rest.")
        for line in index_remarks(report):
            remark(line)
        if report.hidden:
            remark("Hidden photos are not counted; 'photoseeker photos --hidden' lists them.")
        if args.model and report.photos and library.index.state.model != args.model:
            raise PhotoSeekerError(f"The library has not moved to {args.model} yet.")
        if upgrade := upgrade_for(library):
            remark(
                f"{upgrade.sentence} Add '--model {upgrade.to}' to upgrade, "
                f"or '--model {upgrade.current}' to decline."
            )
        if args.json:
            emit(asdict(report))
        else:
            say(index_sentence(report))
    return 0


def _record(
    file: FileRecord, library: Library, catalog: Catalog, corrected: set[int], placed: set[int]
) -> dict[str, Any]:
    """What the file says, under the user's corrections."""
    facts = None if file.error else file.facts
    row = catalog.row_of.get(facts.photo_id) if facts else None
    if facts and row is not None:
        is_shifted = facts.offset_minutes not in (None, catalog.offset_minutes[row])
        if row in corrected or (is_shifted and catalog.ids[row] == facts.photo_id):
            facts = replace(
                facts, taken=catalog.time(row), precision=Precision(catalog.precision[row])
            )
        if row in placed:
            lat, lon = (None if math.isnan(n) else n for n in catalog.recorded[row].tolist())
            facts = replace(facts, lat=lat, lon=lon)
        if catalog.turns[row] % 2:
            facts = replace(facts, width=facts.height, height=facts.width)
    return {
        "path": file.path,
        "status": "indexed" if facts else "failed",
        "error": file.error,
        "id": facts and facts.photo_id,
        "taken": facts and facts.taken.isoformat(),
        "taken_is_guess": bool(facts and facts.taken_is_guess and row not in corrected),
        "taken_precision": facts and facts.precision.name.lower(),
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
        files = library.with_repair(index.files.failed if args.failed else index.files.everything)
        finished, catalog = library.with_repair(index.work.thumbnail_sizes), engine.catalog()
        hidden = catalog.hidden_ids
        files = [f for f in files if bool(f.facts and f.facts.photo_id in hidden) == args.hidden]
        catalog = engine.hidden_catalog() if args.hidden else catalog
        corrected, waiting = set(catalog.rows(library.user.times.all()).tolist()), 0
        given = library.user.details.all().items()
        placed = set(catalog.rows(key for key, details in given if details.place).tolist())
        show_notices(library)
        # A failure of either kind is listed with --failed, which the index's report points to.
        for file in (
            f for f in files if is_video(f.path) == args.videos or (args.failed and not args.videos)
        ):
            record = _record(file, library, catalog, corrected, placed)
            if record["id"] and record["id"] not in finished and not file.absence:
                waiting += 1
            elif args.json:
                emit(record)
            else:
                guess, place = "?" if record["taken_is_guess"] else "", record["place"] or ""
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


def people(args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        if args.forget:
            engine.library.with_repair(lambda: erase_faces(engine.library))
            show_notices(engine.library)
            remark("All face data is deleted.")
            return 0
        engine.library.with_repair(lambda: engine.context().get_people())
        show_notices(engine.library)
        context = engine.context()
        if args.name:
            people, (key, name) = context.get_people(), args.name
            person = people.called(key) or people.person(key)
            people.describe(person.key, replace(person.profile, name=name))
        catalog, everyone = context.catalog, context.get_people().everyone
        if not everyone:
            remark("No faces are known; 'photoseeker index --faces' looks for them.")
        for person in (person for person in everyone if not person.profile.is_hidden):
            name = person.profile.name
            faces = [
                {"path": catalog.paths[catalog.row_of[face.photo_id]], "box": face.box}
                for face in person.faces
            ]
            paths = [catalog.paths[catalog.row_of[key]] for key in person.photo_ids]
            if args.json:
                who = {"person": name or person.key, "name": name or None}
                emit({**who, "faces": faces, "photos": paths})
            else:
                size = count(len(faces), "face") if faces else count(len(paths))
                say(f"{name or person.key}\t{size}\t{paths[0]}")
    return 0


def landmarks(args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        if args.download:
            with_bars(
                progress
                for progress in landmarking.fetch(engine, list(landmarking.missing(engine)))
            )
        missing = landmarking.missing(engine)
        if args.json:
            emit(
                {"known": sorted(engine.gazetteer.landmarks.countries()), "missing": list(missing)}
            )
        elif missing:
            say(f"{landmarking.consent_question(list(missing.values()))} Add --download to agree.")
        else:
            say("Parks and landmarks are known for every country in the library.")
    return 0
