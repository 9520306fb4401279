"""`ask`."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from photoseeker.agent.answer import Answer, Question, SetReport, Status
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.planner import check_question
from photoseeker.app.engine import Engine
from photoseeker.cli.output import emit, existing_library, remark, say, show_notices
from photoseeker.cli.question_input import each_question
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.originals import path_to_show
from photoseeker.search.step_json import step_to_json
from photoseeker.web.consent import Consent
from photoseeker.wording import count, listed, quoted, running_time

PATHS_PER_STEP = 8
UNPUBLISHED = ("preview", "is_passage")  # Fields of a look-up that are no part of the JSON.


def _paths(engine: Engine, ids: tuple[str, ...]) -> list[str]:
    catalog = engine.catalog()
    return [str(path_to_show(engine.library, catalog, row)) for row in catalog.rows(ids)]


def _photos(engine: Engine, ids: tuple[str, ...]) -> list[str]:
    catalog = engine.catalog()
    return _paths(engine, catalog.ids_of((rows := catalog.rows(ids))[~catalog.is_video[rows]]))


def _videos(engine: Engine, report: SetReport | None, ids: tuple[str, ...]) -> list[dict[str, Any]]:
    moments = report.moments if report else {}
    return [
        {"path": path, "moments": list(moments[key])}
        for key in ids
        if key in moments
        for path in _paths(engine, (key,))
    ]


def _step_record(report: SetReport, engine: Engine) -> dict[str, Any]:
    rivals = [
        asdict(rival) | {"path": path}
        for rival in report.rivals
        for path in _paths(engine, (rival.photo_id,))
    ]
    return step_to_json(report.step) | {
        "sentence": report.sentence,
        "size": len(report.ids),
        "detail": report.detail,
        "finding": report.finding,
        "boxes": report.boxes,
        "examples": _photos(engine, report.best[:PATHS_PER_STEP]),
        "videos": _videos(engine, report, report.best[:PATHS_PER_STEP]),
        "rivals": rivals,
        "lookup": report.lookup
        and {k: v for k, v in asdict(report.lookup).items() if k not in UNPUBLISHED},
    }


def _notes(answer: Answer) -> list[str]:
    unsent = (
        f"Not sent to {query.service}: {quoted(query.text)}. Add --send-queries to agree."
        for query in answer.waiting_queries
    )
    return [*answer.notes, *unsent, *(remedy.advice for remedy in answer.remedies)]


def answer_record(answer: Answer, engine: Engine) -> dict[str, Any]:
    return {
        "question": answer.question.text,
        "photos": _photos(engine, answer.ids),
        "videos": _videos(engine, answer.final, answer.ids),
        "maybe": _photos(engine, maybe := answer.final.maybe if answer.final else ()),
        "maybe_videos": _videos(engine, answer.final, maybe),
        "answer": answer.sentence,
        "steps": [_step_record(report, engine) for report in answer.sets],
        "asks": answer.answer_type,
        "reading": answer.reading,
        "unsure": answer.is_unsure,
        "other_readings": [reading.words for reading in answer.other_readings],
        "planner": answer.planner,
        "notes": _notes(answer),
        "unsent_queries": [query.text for query in answer.waiting_queries],
        "unused": list(answer.unused),
        "searched": answer.searched,
        "total": answer.total,
        "checked": answer.checked,
        "partial": answer.is_partial,
    }


def _show_query(status: Status) -> None:
    if status.is_kept:
        remark(status.text)


def _answer(engine: Engine, text: str, args: Namespace, conversation: Conversation) -> None:
    photo = str(args.photo.expanduser().resolve()) if args.photo else ""
    *_, answer = engine.ask(
        Question(text, args.planner, args.verify, photo, tuple(args.region or ())),
        conversation,
        _show_query,
        Consent(to_all=args.send_queries),
    )
    assert isinstance(answer, Answer)
    record: dict[str, Any] = answer_record(answer, engine) | {"question": text}
    show_notices(engine.library)
    if args.json:
        emit(record)
        return
    if answer.reading:
        remark(answer.reading)
    for reading in answer.other_readings:
        remark(f"    or did you mean {reading.words}?")
    for report in answer.sets:
        remark(f"@{report.name} ({report.size_in_words}): {report.sentence} {report.detail}")
        for source in report.lookup.sources if report.lookup else ():
            remark(f"    source: {source.title} {source.url} {source.credit}")
        for rival in report.rivals:
            remark(f"    or perhaps {rival.detail} ({count(rival.answer_size)})")
    for line in (answer.sentence, *record["notes"]):
        remark(line)
    for path in record["photos"]:
        say(path)
    for video in record["videos"]:
        at = f" at {listed(list(map(running_time, video['moments'])))}" * bool(video["moments"])
        # Scripts take each line of the output for a photo, unless they asked for videos.
        remark(f"Video: {video['path']}{at}")
        if answer.plan.is_about_videos:
            say(video["path"])


def _conversation(engine: Engine, args: Namespace) -> Conversation:
    user = engine.library.user
    if args.follow_up:
        return Conversation(user, next((number for number, _ in user.turns.conversations()), None))
    return Conversation(user if args.new else None)


def ask(args: Namespace) -> int:
    text = " ".join(args.question)
    if args.region and not args.photo:
        raise PhotoSeekerError("--region needs --photo.")
    if text != "-":
        check_question(text)
    with Engine(existing_library(args)) as engine:
        show_notices(engine.library)
        each_question(
            text, lambda own: _answer(engine, own, args, _conversation(engine, args)), args.json
        )
        return 0 if len(engine.catalog()) else 1
