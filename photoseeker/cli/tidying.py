"""The commands for tidying: `undo`, `home`, `track` and `sidecars`."""

from argparse import Namespace
from collections.abc import Callable

from photoseeker.app.engine import Engine
from photoseeker.app.exporting.sidecars import write_sidecars
from photoseeker.app.services.tidying import TidyingService
from photoseeker.cli.terminal import emit, existing_library, say, show_notices, with_sentence
from photoseeker.errors import PhotoSeekerError


def _tell(args: Namespace, sentence: str, has_changed: bool) -> int:
    if args.json:
        emit({"summary": sentence, "changed": has_changed})
    else:
        say(sentence)
    return 0


def _change(args: Namespace, engine: Engine, change: Callable[[], str]) -> int:
    words, edit = engine.library.with_repair(lambda: engine.library.user.undoably(change))
    show_notices(engine.library)
    return _tell(args, f"{words}." if edit else "It was that way already.", bool(edit))


def undo(args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        edit = engine.library.with_repair(engine.library.user.undo_latest)
        show_notices(engine.library)
        return _tell(
            args, f"Undone: {edit.words}." if edit else "There is nothing to undo.", bool(edit)
        )


def home(args: Namespace) -> int:
    if args.forget and args.place:
        raise PhotoSeekerError("Give a place or --forget, not both.")
    with Engine(existing_library(args)) as engine:
        tidying = TidyingService(engine)
        if args.place or args.forget:
            return _change(args, engine, lambda: tidying.set_home(" ".join(args.place), args.since))
        for entry in engine.library.with_repair(tidying.homes):
            if args.json:
                emit({"since": entry.since or None, "place": entry.name})
            else:
                say(f"{entry.since or 'from the start'}\t{entry.name}")
    return 0


def track(args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        tidying = TidyingService(engine)
        ids = tidying.of_camera(args.camera)
        return _change(args, engine, lambda: tidying.follow_track(args.file, ids, args.ahead))


def sidecars(args: Namespace) -> int:
    if bool(args.folder) == args.beside:
        raise PhotoSeekerError("Name a folder for the sidecars, or give --beside.")
    with Engine(existing_library(args)) as engine:
        folder = args.folder and args.folder.expanduser().absolute()
        sentence = with_sentence(write_sidecars(engine, folder))
        show_notices(engine.library)
    if args.json:
        emit({"summary": sentence})
    else:
        say(sentence)
    return 0
