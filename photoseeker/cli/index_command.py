"""`index`."""

from argparse import Namespace
from dataclasses import asdict
from functools import partial
from typing import get_args

from photoseeker.app.engine import Engine
from photoseeker.app.summaries import index_remarks, index_sentence
from photoseeker.app.upgrade import upgrade_for
from photoseeker.cli.output import (
    emit,
    library_folder,
    remark,
    say,
    show_notices,
    with_bars,
)
from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing import removal
from photoseeker.indexing.indexer import checked_folders
from photoseeker.indexing.scan_report import IndexReport
from photoseeker.library.library import Library
from photoseeker.library.user.user_store import Switch

FAILURES_SHOWN = 20


def index(args: Namespace) -> int:
    folder, folders = library_folder(args), args.folders
    if not Library.exists(folder):
        checked_folders((), folders)  # A mistyped folder must not leave an empty library behind.
        if not folders:
            raise PhotoSeekerError("Name a folder of photos: photoseeker index FOLDER.")
    with Engine(folder) as engine:
        library, removed = engine.library, 0
        if args.forget or args.forget_offline:
            forget = removal.forget_folders if args.forget else removal.forget_offline
            removed = with_bars(library.mending_each(partial(forget, library, folders)))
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
