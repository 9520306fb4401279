"""What the planners are told about the library."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cache

from photoseeker.agent.answer import Answer
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.names import Names
from photoseeker.agent.shown_answers import holds_hidden
from photoseeker.errors import Remedy
from photoseeker.library.user.records import Profile
from photoseeker.models.clip.specs import DEFAULT_CLIP
from photoseeker.question.context import Knowledge
from photoseeker.question.meaning import Named
from photoseeker.search import describe
from photoseeker.search.conditions.picture import Written
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.context import Context
from photoseeker.search.places import is_in_doubt, locate, photos_in
from photoseeker.search.plan import Step
from photoseeker.search.steps import Filter
from photoseeker.wording import count

EARLIER_ANSWERS = 3
ENGLISH_ONLY = "This library's search model may know only English, so subjects can be missed."

COULD_LOOK_UP = "If that was a public event, outside knowledge can look up its date."


def _people(context: Context) -> dict[str, Profile] | None:
    if not (everyone := context.get_people().everyone):
        return None
    profiles = [person.profile for person in everyone if not person.profile.is_hidden]
    full = {profile.name.lower(): profile for profile in profiles if profile.name}
    firsts = Counter(name.split()[0] for name in full)
    short = {name.split()[0]: p for name, p in full.items() if firsts[name.split()[0]] == 1}
    me = next((profile for profile in profiles if profile.is_me), None)
    return short | full | ({"me": me} if me else {})


def knowledge(context: Context, today: date, known: Names | None = None) -> Knowledge:
    catalog, sets = context.catalog, (known or Names(context)).sets

    @cache
    def has_photos_in(name: str) -> bool | None:
        found = photos_in(name, context)
        return None if found is None else bool(found.any())

    def is_label(word: str) -> bool:
        return bool(len(context.labels.tagged(word)) or len(context.labels.in_folder(word)))

    def is_whole_tag(text: str) -> bool:
        tags = (
            tag for row in context.labels.tagged(text).tolist() for tag in catalog.keywords(row)
        )
        return text.casefold() in map(str.casefold, tags)

    @cache
    def place_like(name: str) -> str:
        visited = {part for a in catalog.addresses for part in (a.town, a.region, a.country_name)}
        return context.gazetteer.name_like(name, sorted(filter(None, visited)))

    first, last = (catalog.time(row).year for row in (0, -1))
    years = range(max(first, 1900), max(last, 1900) + 1)
    albums = {named.name.lower(): name for name, named in reversed(sets.items()) if not named.thing}
    things = {
        named.name.lower(): Named(name, named.thing.region, named.thing.is_place)
        for name, named in sets.items()
        if named.thing
    }
    return Knowledge(
        today,
        years,
        has_photos_in,
        is_label,
        tuple(set(catalog.cameras)),
        things,
        _people(context),
        albums=albums,
        place_like=place_like,
        lies_in=context.gazetteer.lies_in,
        has_file=lambda name: bool(len(context.labels.in_file_name(name))),
        areas=tuple(area.name for area in context.library.user.areas.all().values()),
        has_videos=bool(catalog.is_video.any()),
        is_whole_tag=is_whole_tag,
        is_tag=lambda text: bool(len(context.labels.tagged(text))),
        has_read_text=context.library.index.work.has_scanned("text"),
        may_use_web=context.researcher is not None,
        may_geocode=bool(context.researcher and context.researcher.may_geocode),
    )


OPENING_QUOTE = re.compile(r"""["“„«]|(?<!\w)['‘]""")


def _seeks_writing(step: Step) -> bool:
    """Until words have been read, they are searched for as a subject in quotation marks."""
    if isinstance(step, Filter):
        return bool(step.get(Written).words)
    return any(OPENING_QUOTE.search(text) for wordings in step.subjects for text in wordings)


def hints(answer: Answer, context: Context) -> Iterator[tuple[str, Remedy | None]]:
    """What is switched off, or unfinished, that this question could have used."""
    work = context.library.index.work
    if any(map(_seeks_writing, answer.plan.steps)):
        if not (read := work.scanned_count("text")):
            remedy = None if context.library.user.is_on("text") else Remedy("read_words")
            yield "Words in photos are not read yet, so this goes by looks alone.", remedy
        elif waiting := len(work.unscanned("text")):
            yield f"Words have been read in {read:,} of {read + waiting:,} photos so far.", None


def doubtful_places(answer: Answer, context: Context) -> Iterator[str]:
    """Those that are not known, and those where it may be a namesake that has no photos."""
    yield from answer.unknown_places
    for report in answer.lineage():
        if isinstance(report.step, Filter) and report.note:
            where = report.step.get(InPlace)
            if where.place and is_in_doubt(locate(where.place, context, where.near_km)):
                yield where.place


def unfinished_videos(answer: Answer, context: Context) -> int:
    """Of those at hand, unless only photos were asked for."""
    is_of_photos = any(step.medium == "photo" for step in answer.plan.steps)
    if is_of_photos or not context.catalog.is_video.any():
        return 0
    index = context.library.index
    return len(
        {key for key, *_ in index.frames.waiting(index.state.model or "", index.work.videos())}
    )


def knows_only_english(context: Context) -> bool:
    return context.library.index.state.model not in ("", DEFAULT_CLIP)


def background(
    context: Context, conversation: Conversation, today: date, attached: str, turn: int | None
) -> str:
    """For the language model. `turn` is the question's own, once it has a first answer."""
    rows = context.everything.rows
    about = describe.when_and_where(context.catalog, rows)
    lines = [f"Today is {today}. The library has {count(len(rows))}: {about}."]
    if names := list(Names(context, conversation.set_names()).sets):
        lines.append(f"Saved sets: {', '.join(names[-30:])}.")
    if people := _people(context):
        told = (f"{n} (born {p.birthday})" if p.birthday else n for n, p in people.items())
        lines.append(f"Names for filter's people: {', '.join(list(told)[:30])}.")
    if context.library.index.work.has_scanned("text"):
        lines.append("filter's words finds what is written in the photos.")
    else:
        lines.append(
            "The words in the photos have not been read, so filter's words cannot be used."
        )
    earlier = conversation.newest_first() if context.catalog.hidden else ()
    if conversation.summary.findings and not any(holds_hidden(a, context.catalog) for a in earlier):
        lines.append(f"Earlier findings: {conversation.summary.findings}")
    for answer in conversation.latest(EARLIER_ANSWERS, turn):
        sizes = ((r, len(context.catalog.rows(r.ids))) for r in answer.lineage())
        sets = "; ".join(f"{r.name} ({size}): {r.sentence}" for r, size in sizes)
        lines.append(f"Earlier question: {answer.question.text} Its sets: {sets}")
    if attached:
        lines.append(f"The set 'attached' holds the photo {os.path.basename(attached)}.")
    return "\n".join(lines)
