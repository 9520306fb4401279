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
from photoseeker.question.command_values import (
    gives_masked_tag,
    has_scattered_values,
    with_value_marked,
)
from photoseeker.question.commands import (
    REFUSED,
    SMALL_TALK,
    as_command,
    command_of,
    is_aside,
    may_be_no_order,
)
from photoseeker.question.compiler import Compiler
from photoseeker.question.context import Knowledge
from photoseeker.question.drafts import NOTHING_NAMED, Draft, NotUnderstood, Order
from photoseeker.question.follow_ups import EDITS, FollowUp, standing_alone
from photoseeker.question.interpreter import Interpreter
from photoseeker.question.lexicon import first_of, number_in
from photoseeker.question.masking import Masked, album_rivals, names_in, title_in
from photoseeker.question.meaning import Meaning
from photoseeker.question.subjects import RESPELLING_COST, is_form_of, with_respellings
from photoseeker.question.tagging import filler_words, tagged
from photoseeker.question.thread import Thread
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.facts.examining import Sought
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Filter
from photoseeker.text import well_formed

SURE_SHARE, STAND_IN_SHARE, RIVAL_SHARE, MOST_RIVALS = 0.55, 0.35, 0.12, 2
# More of the tries must agree before anything is changed.
SURE_SHARE_OF_COMMAND = 0.6
UNDOING = ("un", "remove")  # The commands that a "not" belongs to.
LONGEST_QUESTION = 1000


@dataclass(frozen=True)
class _Setting:
    knowledge: Knowledge
    sets: Collection[str]
    thread: Thread | None


def _skipped(text: Masked, tagging: Tagging, tries: Sequence[Tagging]) -> list[str]:
    """Words that were passed over, though they are not known to be filler.

    No list holds the other languages' verb forms, so there it is enough that all tries agree.
    """
    filler = filler_words()
    is_english = tagging.labels["language"] == "en"
    spans = (s for s in tagging.filler if is_english or not all(s in t.filler for t in tries))
    words = (text.typed(*span) for span in spans)
    about = tagging.labels["about"]
    if about in get_args(Sought) and tagging.mentions:  # The photos are asked the whole question.
        words = (word for word in words if not word.islower())
    if tagging.labels["recurs"] != "none":  # As in "on two trips".
        words = (word for word in words if number_in(word) != 2)
    words = (word for word in words if about == "none" or not word.lower().startswith(about[:5]))
    skipped = [
        word
        for word in dict.fromkeys(words)
        if re.search(r"\d|\w{3}|[\u4e00-\u9fff]{2}", word) and not is_form_of(word.lower(), filler)
    ]
    kinds = {phrase.kind for mention in tagging.mentions for phrase in mention.phrases}
    is_carrier = kinds == {"words"} and len(skipped) == 1  # The sign that the words are on.
    return [] if is_carrier else skipped


def _passed_over(text: Masked, tagging: Tagging) -> str:
    return " ".join(text.text[a:b] for a, b in tagging.filler)


def _misses_negation(text: Masked, tagging: Tagging, meaning: Meaning) -> bool:
    return bool(first_of("negations", _passed_over(text, tagging))) and not meaning.rules_out


def _asks_for_something(meaning: Meaning, thread: Thread | None) -> bool:
    """Only a question that says so means all photos."""
    is_open = meaning.asks != "photos" or meaning.picks or meaning.recurs != "none"
    edits = meaning.intent in EDITS or meaning.dropped or meaning.fewer or meaning.wants_stills
    leans = thread and (thread.is_attached or edits or meaning.does != "nothing")
    return bool(not meaning.names_nothing or is_open or leans or meaning.intent == "all")


def _meaning(text: Masked, tagging: Tagging, setting: _Setting) -> Meaning:
    intent, does = tagging.labels["intent"], tagging.labels["does"]
    if does in (*REFUSED, "undo"):
        return Meaning(intent="other", does=does)
    if intent in SMALL_TALK and does == "nothing" and not text.names:
        return Meaning(intent=intent)
    try:
        meaning = Interpreter(text, tagging, setting.knowledge).meaning()
        if intent in SMALL_TALK or (intent == "all" and not meaning.names_nothing):
            meaning = replace(meaning, intent="search")
        if does != "nothing":
            meaning = as_command(meaning, text, tagging, bool(setting.thread))
            if meaning.names_nothing and not meaning.picks:
                return meaning
        meaning = meaning if setting.thread else standing_alone(meaning)
    except PhotoSeekerError as error:
        return Meaning(intent="refused", error=error)
    if not _asks_for_something(meaning, setting.thread):
        return Meaning(intent="refused", error=NotUnderstood(NOTHING_NAMED))
    return meaning


def _is_search(meaning: Meaning) -> bool:
    return meaning.intent not in SMALL_TALK and meaning.does == "nothing"


def _draft(meaning: Meaning, setting: _Setting) -> Draft:
    if meaning.does == "nothing" and meaning.intent not in SMALL_TALK:
        return _search(meaning, setting)
    if meaning.does in (*REFUSED, "nothing"):
        return Draft(Plan(()), reply=REFUSED.get(meaning.does) or SMALL_TALK[meaning.intent])
    try:
        command = command_of(meaning, setting.knowledge)
    except PhotoSeekerError as error:
        return Draft(Plan(()), reply=str(error))
    points_back = meaning.names_nothing and not meaning.picks
    draft = Draft(Plan(()), unused=meaning.unused) if points_back else _search(meaning, setting)
    # After an answer, "the photos from 2023" may be those of it or those of the whole library.
    if setting.thread and meaning.intent == "search" and not meaning.look.options:
        draft = replace(draft, is_unsure=draft.is_unsure or not points_back)
    return replace(draft, order=Order(command, points_back, meaning.positions, meaning.how_many))


def _search(meaning: Meaning, setting: _Setting) -> Draft:
    knowledge = setting.knowledge
    compiler = Compiler(setting.sets, knowledge.today.toordinal() + len(setting.sets))
    answer_type: Any = meaning.asks
    if setting.thread:
        draft = FollowUp(setting.thread, compiler).draft(meaning)
    else:
        draft = Draft(compiler.plan(meaning), answer_type, counted=meaning.by)
    return replace(
        draft,
        unused=(*meaning.unused, *draft.unused),
        notes=(*meaning.notes, *draft.notes),
        is_foreign=meaning.language != "en",
        unknown_places=meaning.unknown_places,
        could_look_up=meaning.could_look_up,
    )


def _has_loose_ends(text: Masked, tries: Sequence[Tagging], best: int, meaning: Meaning) -> bool:
    if meaning.does not in (*REFUSED, "nothing") and may_be_no_order(text, tries[best]):
        return True
    if meaning.intent in SMALL_TALK:
        return False
    if meaning.does != "nothing":
        passed = _skipped(text, tries[best], tries)
        skipped = (word for word in passed if not is_aside(word, text, meaning))
        misses = _misses_negation(text, tries[best], meaning) and not meaning.does.startswith(
            UNDOING
        )
        is_scattered = has_scattered_values(text, tries[best])
        return any((any(skipped), meaning.unused, meaning.unknown_places, misses, is_scattered))
    is_of_anything = meaning.names_nothing and meaning.intent == "search"
    return bool(
        _skipped(text, tries[best], tries)
        or (is_of_anything and meaning.about in get_args(Sought))
        or meaning.unused
        or meaning.is_dangling
        or (meaning.unknown_places and not meaning.clues and meaning.asks == "photos")
        or _misses_negation(text, tries[best], meaning)
    )


def _looks_up_place(draft: Draft, setting: _Setting) -> bool:
    places = (step.get(InPlace).place for step in draft.plan.steps if isinstance(step, Filter))
    return any(setting.knowledge.has_photos_in(place) is None for place in places if place)


def _drafts(text: Masked, taggings: Sequence[Tagging], setting: _Setting) -> Iterator[Draft]:
    taggings = [with_value_marked(tagging, text.text) for tagging in taggings]
    by_tagging = {tagging: _meaning(text, tagging, setting) for tagging in set(taggings)}
    meanings = [by_tagging[tagging] for tagging in taggings]
    votes = voting.votes(meanings)
    if isinstance(meanings[votes[0][0]].error, NotUnderstood):  # Enough others may have understood.
        votes = [v for v in votes[1:] if v[1] >= STAND_IN_SHARE * TRIES] or votes
    (first, most), *rivals = votes
    if error := meanings[first].error:
        raise error
    needed = SURE_SHARE if meanings[first].does == "nothing" else SURE_SHARE_OF_COMMAND
    is_unsure = most < needed * TRIES or _has_loose_ends(text, taggings, first, meanings[first])
    rivals = [
        (n, size) for n, size in rivals if size >= RIVAL_SHARE * TRIES and not meanings[n].error
    ]
    chosen = [(first, most), *(rivals[:MOST_RIVALS] if is_unsure else [])]
    # A doubtful "thank you card" is better searched for than answered.
    chosen.sort(key=lambda vote: not _is_search(meanings[vote[0]]))
    for number, size in chosen:
        variants = with_respellings(meanings[number], text.text)
        skipped = _skipped(text, taggings[number], taggings)
        for rank, meaning in enumerate(variants):
            draft = _draft(meaning, setting)
            yield replace(
                draft,
                cost=max(0.0, math.log(most / size)) + rank * RESPELLING_COST,
                unused=(*draft.unused, *(skipped if draft.is_search else ())),
                is_unsure=is_unsure or draft.is_unsure or bool(draft.unused),
                is_offered=number != chosen[0][0] and _looks_up_place(draft, setting),
            )


def draft_plans(
    question: str,
    knowledge: Knowledge,
    sets: Collection[str] = (),
    thread: Thread | None = None,
) -> list[Draft]:
    """The readings of a question, likeliest first. There is at least one."""
    setting = _Setting(knowledge, sets, thread)
    in_force = thread.in_force if thread else set()
    names = names_in(question, knowledge, sets, filler_words())
    text, taggings = tagged(question, names, knowledge, in_force)
    if taggings[0].labels["does"] == "new_album" and (title := title_in(question)):
        text, taggings = tagged(question, [*title, *names], knowledge, in_force)
    if gives_masked_tag(text, taggings[0]):
        names = [name for name in names if not name.is_tag]  # A masked tag reads as a place.
        text, taggings = tagged(question, names, knowledge, in_force)
    meant, possible = album_rivals(question, text, taggings[0], knowledge)
    if not meant and not possible:
        return list(_drafts(text, taggings, setting))
    with_albums = tagged(question, [*meant, *possible, *names], knowledge, in_force)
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
