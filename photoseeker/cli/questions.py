"""The commands that take questions: `ask`, and `plan`, which needs no library."""

from argparse import Namespace
from contextlib import closing
from dataclasses import asdict, replace
from datetime import date
from functools import cache
from typing import Any

from photoseeker.agent.answer import Answer, Question, SetReport, Status
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.plan_text import opening, plan_in_words
from photoseeker.app.engine import Engine
from photoseeker.cli.terminal import (
    each_question,
    emit,
    existing_library,
    remark,
    say,
    show_notices,
    with_bars,
)
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.originals import path_to_show
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.library.user.records import Profile
from photoseeker.models.reader.word_encoder import READER
from photoseeker.paths import models_folder
from photoseeker.question.context import Knowledge
from photoseeker.question.drafts import Draft
from photoseeker.question.reader import check_question, draft_plans
from photoseeker.search.step_json import step_to_json
from photoseeker.web.consent import Consent
from photoseeker.wording import count, listed, quoted, running_time

PATHS_PER_STEP = 8
UNPUBLISHED = ("preview", "is_passage")  # Fields of a look-up that are no part of the JSON.
YEARS_BACK = 25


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
        "in_force": list(answer.in_force),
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
        "changed": bool(answer.edit),
    }


def _show_query(status: Status) -> None:
    if status.is_kept:
        remark(status.text)


def _answer(engine: Engine, text: str, args: Namespace, conversation: Conversation) -> None:
    photo = str(args.photo.expanduser().resolve()) if args.photo else ""
    question = Question(text, args.planner, args.verify, photo, tuple(args.region or ()))
    *_, answer = engine.ask(
        replace(Question.without(text), verify=args.verify) if args.drop else question,
        conversation,
        _show_query,
        Consent(to_all=args.send_queries),
        may_change=args.follow_up or args.new,
    )
    assert isinstance(answer, Answer)
    record: dict[str, Any] = answer_record(answer, engine) | {"question": text}
    show_notices(engine.library)
    if args.json:
        emit(record)
        return
    remark(answer.sentence)
    if answer.reading:
        remark(answer.reading)
    for reading in answer.other_readings:
        if not reading.dropped:
            remark(f"    or did you mean {reading.words}?")
    for report in answer.sets_on_show:
        remark(f"@{report.name} ({report.size_in_words}): {report.sentence} {report.detail}")
        for source in report.lookup.sources if report.lookup else ():
            remark(f"    source: {source.title} {source.url} {source.credit}")
        for rival in report.rivals:
            remark(f"    or perhaps {rival.detail} ({count(rival.answer_size)})")
    for line in record["notes"]:
        remark(line)
    if conversation.is_saved and answer.in_force:
        remark(f"In force: {'; '.join(answer.in_force)}")
    for path in record["photos"]:
        say(path)
    for video in record["videos"]:
        at = f" at {listed(list(map(running_time, video['moments'])))}" if video["moments"] else ""
        # Scripts take each line of the output for a photo, unless they asked for videos.
        remark(f"Video: {video['path']}{at}")
        if answer.plan.is_about_videos:
            say(video["path"])


def _conversation(engine: Engine, args: Namespace) -> Conversation:
    user = engine.library.user
    if args.follow_up or args.drop:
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
            text, lambda line: _answer(engine, line, args, _conversation(engine, args)), args.json
        )
        return 0 if len(engine.catalog()) else 1


def _any_library(today: date, gazetteer: Gazetteer) -> Knowledge:
    @cache
    def has_photos_in(name: str) -> bool | None:
        inner, _, outer = name.partition(",")
        return (gazetteer.lies_in(inner, outer) if outer else bool(gazetteer.places(name))) or None

    return Knowledge(
        today,
        range(max(1, today.year - YEARS_BACK), today.year + 1),
        has_photos_in,
        place_like=gazetteer.name_like,
        lies_in=gazetteer.lies_in,
        people={"me": Profile(is_me=True)},
        has_read_text=True,
    )


def _reading(draft: Draft) -> str:
    words = plan_in_words(draft.plan, draft.answer_type, draft.counted) if draft.plan.steps else ""
    return draft.order.command.to_do(words or "those") if draft.order else draft.reply or words


def _record(question: str, draft: Draft) -> dict[str, Any]:
    return {
        "question": question,
        "reading": _reading(draft),
        "steps": list(map(step_to_json, draft.plan.steps)),
        "answer": draft.plan.answer_name if draft.plan.steps else "",
        "asks": draft.answer_type,
        "unsure": draft.is_unsure,
        "unused": list(draft.unused),
        "notes": list(draft.notes),
    }


def plan(args: Namespace) -> int:
    with_bars(READER.install())
    with closing(Gazetteer(models_folder())) as gazetteer:
        knowledge = _any_library(args.today or date.today(), gazetteer)

        def tell(question: str) -> None:
            draft = draft_plans(check_question(question), knowledge)[0]
            record = _record(question, draft)
            if args.json:
                emit(record)
            else:
                say(draft.reply or opening(record["reading"], draft.is_unsure))
                for step in draft.plan.steps:
                    say(f"  @{step.name}: {step.sentence}")

        each_question(" ".join(args.question), tell, args.json)
    return 0
