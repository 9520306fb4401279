"""The `export` command."""

from argparse import Namespace
from pathlib import Path

from photoseeker.agent.answer import Answer, Question
from photoseeker.agent.conversation import Conversation
from photoseeker.app.engine import Engine
from photoseeker.app.exporting.export import export as export_photos
from photoseeker.app.services.albums import Albums
from photoseeker.app.views import EXPORT_KINDS, USUAL_SIDE, ExportKind, ExportOptions
from photoseeker.cli.terminal import (
    emit,
    existing_library,
    remark,
    say,
    show_notices,
    with_sentence,
)
from photoseeker.errors import PhotoSeekerError
from photoseeker.wording import listed, quoted


def _kind(args: Namespace) -> ExportKind:
    by_suffix = {kind.suffix: name for name, kind in EXPORT_KINDS.items() if kind.suffix}
    if not (kind := args.format or by_suffix.get(args.target.suffix.lower())):
        endings = listed(list(by_suffix), "or")
        raise PhotoSeekerError(f"End the name with {endings}, or give --format web or copies.")
    if args.keep_positions and kind not in ("zip", "copies"):
        raise PhotoSeekerError("Only a zip or copies can keep positions.")
    return kind


def _album(engine: Engine, name: str) -> tuple[str, tuple[str, ...]]:
    names = engine.library.user.album_names()
    for key, known in names.items():
        if known.casefold() == name.casefold():
            return known, Albums(engine).bring_up_to_date(key).ids
    there = f"There are {quoted(*names.values(), joint='and')}." if names else "There is none."
    raise PhotoSeekerError(f"No album is called {quoted(name)}. {there}")


def _answer(engine: Engine, question: str) -> tuple[str, tuple[str, ...]]:
    """With no question, the latest answer of the latest conversation."""
    user = engine.library.user
    if question:
        *_, answer = engine.ask(Question(question))
    else:
        latest = next((number for number, _ in user.turns.conversations()), None)
        if not (answers := Conversation(user, latest).latest(1)):
            raise PhotoSeekerError("Give a question, or --album.")
        answer = answers[0]
    assert isinstance(answer, Answer)
    for line in filter(None, (answer.sentence, answer.reading, *answer.notes)):
        remark(line)
    return answer.final.step.title if answer.final else "", answer.ids


def export(args: Namespace) -> int:
    kind, target = _kind(args), Path(args.target).expanduser().absolute()
    if args.album and args.question:
        raise PhotoSeekerError("Give a question or --album, not both.")
    if args.size is not None and args.size < 0:
        raise PhotoSeekerError("--size is a number of pixels, or 0 for the full size.")
    with Engine(existing_library(args)) as engine:
        question = " ".join(args.question)
        title, ids = _album(engine, args.album) if args.album else _answer(engine, question)
        options = ExportOptions(
            kind,
            args.title or title,
            side=(USUAL_SIDE if kind == "zip" else 0) if args.size is None else args.size,
            hides_position=not args.keep_positions,
            names_towns=args.towns,
            has_captions=args.captions,
        )
        catalog = engine.catalog()
        work = export_photos(engine.library, catalog, catalog.rows(ids), target, options)
        sentence = with_sentence(work)
        show_notices(engine.library)
    if args.json:
        emit({"path": str(target), "format": kind, "summary": sentence})
    else:
        remark(sentence)
        say(str(target))
    return 0
