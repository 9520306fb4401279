"""The learned reader's drafts: its likeliest reading, the rivals, and whether it is sure."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from photoseeker.agent.reading import agreement
from photoseeker.agent.reading.album_rivals import album_rivals
from photoseeker.agent.reading.compiler import Compiler
from photoseeker.agent.reading.drafts import NOTHING_NAMED, Draft, NotUnderstood
from photoseeker.agent.reading.given import Knowledge, Previous
from photoseeker.agent.reading.handfuls import with_handful
from photoseeker.agent.reading.hints import filler_words, tagged
from photoseeker.agent.reading.in_context import moving_on, plan_in_context, standing_alone
from photoseeker.agent.reading.interpreter import Interpreter
from photoseeker.agent.reading.lexicon import first_of
from photoseeker.agent.reading.meaning import Look, Meaning
from photoseeker.agent.reading.media import Media, read_media
from photoseeker.agent.reading.replies import REPLIES, WHICH_NAME
from photoseeker.agent.reading.stand_ins import Masked, names_in, title_in
from photoseeker.agent.reading.typos import RESPELLING_COST, is_form_of, with_respellings
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.reader.tagger import TRIES, Tagging
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.facts.examining import Sought
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Filter

SURE_SHARE, RIVAL_SHARE, MOST_RIVALS = 0.68, 0.12, 2
MOST_SKIPPED = 2


@dataclass(frozen=True)
class _Setting:
    knowledge: Knowledge
    sets: Collection[str]
    previous: Previous | None
    media: Media


def _skipped(text: Masked, tagging: Tagging, tries: Sequence[Tagging]) -> list[str]:
    """Words that were passed over, though they are not known to be filler.

    No list holds the other languages' verb forms, so there it is enough that all tries agree.
    """
    filler, is_english = filler_words(), tagging.labels["language"] == "en"
    spans = (s for s in tagging.filler if is_english or not all(s in t.filler for t in tries))
    words = (text.typed(*span) for span in spans)
    about = tagging.labels["about"]
    words = (word for word in words if about == "none" or not word.lower().startswith(about[:5]))
    return [
        word
        for word in dict.fromkeys(words)
        if re.search(r"\d|\w{3}|[\u4e00-\u9fff]{2}", word) and not is_form_of(word.lower(), filler)
    ]


def _passed_over(text: Masked, tagging: Tagging) -> str:
    return " ".join(text.text[a:b] for a, b in tagging.filler)


def _misses_negation(text: Masked, tagging: Tagging, meaning: Meaning) -> bool:
    return bool(first_of("negations", _passed_over(text, tagging))) and not meaning.rules_out


def _meaning(text: Masked, tagging: Tagging, setting: _Setting) -> Meaning:
    if (intent := tagging.labels["intent"]) in REPLIES and not (
        text.names or setting.media.conditions
    ):
        return Meaning(intent=intent)
    try:
        meaning = Interpreter(text, tagging, setting.knowledge).meaning()
        meaning = replace(meaning, intent="search") if intent in REPLIES else meaning
        meaning = setting.media.applied_to(meaning, setting.knowledge.has_videos)
        meaning = with_handful(meaning, _passed_over(text, tagging))
        meaning = moving_on(meaning) if setting.previous else standing_alone(meaning)
    except PhotoSeekerError as error:
        return Meaning(intent="refused", error=error)
    if meaning.look == Look() and not meaning.clues and first_of("again", text.text):
        meaning = meaning if meaning.recurs != "none" else replace(meaning, recurs="trip")
    is_open = (
        meaning.asks != "photos" or meaning.count or {meaning.order, meaning.recurs} != {"none"}
    )
    leans = setting.previous and (setting.previous.is_attached or meaning.intent == "album")
    if meaning.names_nothing and not (is_open or leans or first_of("everything", text.text)):
        return Meaning(intent="refused", error=NotUnderstood(NOTHING_NAMED))
    return meaning


def _draft(meaning: Meaning, setting: _Setting) -> Draft:
    if meaning.intent in REPLIES or (meaning.intent == "album" and not meaning.album):
        return Draft(Plan(()), reply=REPLIES.get(meaning.intent, WHICH_NAME))
    knowledge, previous = setting.knowledge, setting.previous
    albums = set(knowledge.albums.values())
    compiler = Compiler(setting.sets, albums, knowledge.today.toordinal() + len(setting.sets))
    answer_type: Any = meaning.asks
    if previous and meaning.intent == "switch" and answer_type == "photos":
        answer_type, meaning = (
            previous.answer_type,
            replace(meaning, by=meaning.by if meaning.order != "none" else previous.counted),
        )
    return Draft(
        plan_in_context(meaning, previous, compiler),
        answer_type,
        unused=meaning.unused,
        notes=meaning.notes,
        is_foreign=meaning.language != "en",
        counted="photo" if meaning.by == "length" else meaning.by,
        album=meaning.album,
        unknown_places=meaning.unknown_places,
    )


def _has_loose_ends(text: Masked, tries: Sequence[Tagging], best: int, meaning: Meaning) -> bool:
    if meaning.intent in REPLIES:
        return False
    skipped, is_english = _skipped(text, tries[best], tries), meaning.language == "en"
    has_name = is_english and any(w[0].isupper() and not text.text.startswith(w) for w in skipped)
    return bool(
        len(skipped) > MOST_SKIPPED * (not meaning.names_nothing)
        or has_name
        or any(map(str.isdigit, skipped))
        or (
            meaning.names_nothing
            and meaning.about in get_args(Sought)
            and meaning.intent == "search"
        )
        or meaning.unused
        or meaning.is_dangling
        or (meaning.unknown_places and not meaning.clues and meaning.asks == "photos")
        or _misses_negation(text, tries[best], meaning)
    )


def _looks_up_place(draft: Draft, setting: _Setting) -> bool:
    places = (step.get(InPlace).place for step in draft.plan.steps if isinstance(step, Filter))
    return any(setting.knowledge.has_photos_in(place) is None for place in places if place)


def _drafts(text: Masked, taggings: Sequence[Tagging], setting: _Setting) -> Iterator[Draft]:
    by_tagging = {own: _meaning(text, own, setting) for own in set(taggings)}
    meanings = [by_tagging[own] for own in taggings]
    (first, most), *rivals = agreement.camps(meanings)
    if error := meanings[first].error:
        raise error
    is_unsure = most < SURE_SHARE * TRIES or _has_loose_ends(text, taggings, first, meanings[first])
    rivals = [
        (n, size) for n, size in rivals if size >= RIVAL_SHARE * TRIES and not meanings[n].error
    ]
    chosen = [(first, most), *rivals[:MOST_RIVALS] * is_unsure]
    # A doubtful "thank you card" is better searched for than answered.
    chosen.sort(key=lambda camp: meanings[camp[0]].intent in REPLIES)
    for number, size in chosen:
        variants = with_respellings(meanings[number], text.text)
        skipped = _skipped(text, taggings[number], taggings)
        for rank, meaning in enumerate(variants):
            draft = _draft(meaning, setting)
            yield replace(
                draft,
                cost=max(0.0, math.log(most / size)) + rank * RESPELLING_COST,
                unused=(*draft.unused, *skipped * (not draft.reply)),
                is_unsure=is_unsure,
                is_offered=number != chosen[0][0] and _looks_up_place(draft, setting),
            )


def reader_drafts(
    question: str, knowledge: Knowledge, sets: Collection[str], previous: Previous | None
) -> list[Draft]:
    """Likeliest first, and never empty."""
    question, media = read_media(question, knowledge)
    setting = _Setting(knowledge, sets, previous, media)
    names = names_in(question, knowledge, sets, filler_words())
    text, taggings = tagged(question, names, knowledge)
    if taggings[0].labels["intent"] == "album" and (title := title_in(question)):
        text, taggings = tagged(question, [*title, *names], knowledge)
    meant, possible = album_rivals(question, text, taggings[0], knowledge)
    if not meant and not possible:
        return list(_drafts(text, taggings, setting))
    with_albums = tagged(question, [*meant, *possible, *names], knowledge)
    best, other = (with_albums, (text, taggings)) if meant else ((text, taggings), with_albums)
    found = list(_drafts(*best, setting))
    try:
        return [*found, replace(next(_drafts(*other, setting)), is_offered=True)]
    except PhotoSeekerError:
        return found
