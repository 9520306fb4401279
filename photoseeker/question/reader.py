"""The built-in planner: one pass from a question to its plans, and whether it is sure of them.

Names are masked, the words are tagged, each tagging is interpreted, and the meanings vote. Those
that remain are compiled.
"""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.reader.tagger import TRIES, Tagging
from photoseeker.question import voting
from photoseeker.question.compiler import Compiler
from photoseeker.question.context import Knowledge, Previous
from photoseeker.question.drafts import NOTHING_NAMED, Draft, NotUnderstood
from photoseeker.question.follow_ups import moving_on, plan_in_context, standing_alone
from photoseeker.question.interpreter import Interpreter
from photoseeker.question.lexicon import first_of
from photoseeker.question.masking import Masked, album_rivals, names_in, title_in
from photoseeker.question.meaning import Look, Meaning
from photoseeker.question.media import Media, read_media
from photoseeker.question.outside_knowledge import plan_about_photo
from photoseeker.question.step_list import StepList
from photoseeker.question.subjects import RESPELLING_COST, is_form_of, with_respellings
from photoseeker.question.tagging import filler_words, tagged
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.facts.examining import Sought
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Filter
from photoseeker.text import well_formed

EXAMPLE = "“the waterfalls from the day we watched the geyser”"
REPLIES = {
    "greeting": f"Hello! Tell me which photos you are looking for, such as {EXAMPLE}.",
    "thanks": "You are welcome.",
    "help": (
        f"Say what the photos show, and whatever else you remember: {EXAMPLE}. Dates, places, "
        "people, albums and file names work too: “snow in Norway last winter”. You can then narrow "
        "an answer (“only the outdoor ones”), repair it (“no, I meant Iceland”), ask when or where "
        "it was, or say “make that an album called Winter”."
    ),
    "other": (
        "I did not take that as a search. I can find photos and gather them in albums, and never "
        "change, delete or send them. Type “help” for examples."
    ),
}
WHICH_NAME = "What should it be called? Say “make that an album called…”."
HANDFULS = ("best", "random")
SURE_SHARE, RIVAL_SHARE, MOST_RIVALS = 0.68, 0.12, 2
MOST_SKIPPED = 2
LONGEST_QUESTION = 1000


def with_handful(meaning: Meaning, passed_over: str) -> Meaning:
    """The reader gives a question one order, and "the best 20 of my last trip" has two.

    `passed_over` are the words that belong to no phrase, so not those of "my best friend".
    """
    if meaning.asks != "photos":
        return meaning
    handful = meaning.order if meaning.order in HANDFULS else first_of("handfuls", passed_over)
    if not handful:
        return meaning
    if handful == "best" and not meaning.count and first_of("best one", meaning.question):
        meaning = replace(meaning, count=1)
    place = first_of("ordinals", passed_over) if meaning.order in HANDFULS else meaning.order
    if place in ("", "none"):
        return replace(meaning, order=handful)
    is_of_event = meaning.by != "photo" or any(
        clue.link in ("nth", "dayof") for clue in meaning.clues
    )
    return replace(meaning, order=place, handful=handful) if is_of_event else meaning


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
    filler = filler_words()
    is_english = tagging.labels["language"] == "en"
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
        answer_type = previous.answer_type
        meaning = replace(meaning, by=meaning.by if meaning.order != "none" else previous.counted)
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
    skipped = _skipped(text, tries[best], tries)
    is_english = meaning.language == "en"
    has_name = is_english and any(w[0].isupper() and not text.text.startswith(w) for w in skipped)
    return bool(
        len(skipped) > (0 if meaning.names_nothing else MOST_SKIPPED)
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
    by_tagging = {tagging: _meaning(text, tagging, setting) for tagging in set(taggings)}
    meanings = [by_tagging[tagging] for tagging in taggings]
    (first, most), *rivals = voting.votes(meanings)
    if error := meanings[first].error:
        raise error
    is_unsure = most < SURE_SHARE * TRIES or _has_loose_ends(text, taggings, first, meanings[first])
    rivals = [
        (n, size) for n, size in rivals if size >= RIVAL_SHARE * TRIES and not meanings[n].error
    ]
    chosen = [(first, most), *(rivals[:MOST_RIVALS] if is_unsure else [])]
    # A doubtful "thank you card" is better searched for than answered.
    chosen.sort(key=lambda vote: meanings[vote[0]].intent in REPLIES)
    for number, size in chosen:
        variants = with_respellings(meanings[number], text.text)
        skipped = _skipped(text, taggings[number], taggings)
        for rank, meaning in enumerate(variants):
            draft = _draft(meaning, setting)
            yield replace(
                draft,
                cost=max(0.0, math.log(most / size)) + rank * RESPELLING_COST,
                unused=(*draft.unused, *([] if draft.reply else skipped)),
                is_unsure=is_unsure,
                is_offered=number != chosen[0][0] and _looks_up_place(draft, setting),
            )


def draft_plans(
    question: str,
    knowledge: Knowledge,
    sets: Collection[str] = (),
    previous: Previous | None = None,
) -> list[Draft]:
    """The readings of a question, likeliest first. There is at least one."""
    if previous and previous.is_attached:
        name = StepList(sets).free_name
        if plan := plan_about_photo(question, previous.answer, name):
            return [Draft(plan)]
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


def check_question(question: str) -> str:
    question = " ".join(question.replace("\0", " ").replace("\ufeff", " ").split())
    if not question:
        raise PhotoSeekerError("The question is empty; say which photos you are looking for.")
    # The reader spells out ligatures, and one of those stands for 18 letters.
    if max(len(question), len(unicodedata.normalize("NFKC", question))) > LONGEST_QUESTION:
        raise PhotoSeekerError(
            f"The question is too long; keep it under {LONGEST_QUESTION} characters."
        )
    return well_formed(question)
