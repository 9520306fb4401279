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
from photoseeker.question.commands import REFUSED, SMALL_TALK, Order, command_of, positions_in
from photoseeker.question.compiler import Compiler
from photoseeker.question.context import Knowledge
from photoseeker.question.drafts import NOTHING_NAMED, Draft, NotUnderstood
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

SURE_SHARE, RIVAL_SHARE, MOST_RIVALS = 0.55, 0.12, 2
# More of the tries must agree before anything is changed.
SURE_SHARE_OF_COMMAND = 0.75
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


def _outside_mentions(text: Masked, tagging: Tagging) -> str:
    """A command's own words, with those that count photos off or point at them."""
    letters = list(text.text)
    for phrase in (phrase for mention in tagging.mentions for phrase in mention.phrases):
        is_given = any(phrase in m.phrases for m in tagging.mentions if m.side == "new")
        if is_given or phrase.kind not in ("count", "that"):
            letters[phrase.start : phrase.end] = "|" * (phrase.end - phrase.start)
    return "".join(letters)


def _as_command(meaning: Meaning, own_words: str, has_thread: bool) -> Meaning:
    """It never reaches beyond the last answer, unless it names its photos afresh."""
    positions = positions_in(own_words) if meaning.pick == "none" and meaning.by == "photo" else ()
    if positions:
        meaning = replace(meaning, positions=positions, order="none", count=0)
    leans = has_thread and (meaning.intent != "search" or meaning.names_nothing)
    means_one = bool(first_of("one", own_words))
    intent = "narrow" if leans else "search"
    return replace(meaning, intent=intent, asks="photos", about="none", means_one=means_one)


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
            meaning = _as_command(meaning, _outside_mentions(text, tagging), bool(setting.thread))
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
    return replace(draft, order=Order(command, points_back, meaning.positions, meaning.means_one))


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
    if meaning.intent in SMALL_TALK:
        return False
    if meaning.does != "nothing":
        skipped = (word for word in _skipped(text, tries[best], tries) if not positions_in(word))
        misses = _misses_negation(text, tries[best], meaning) and not meaning.does.startswith(
            UNDOING
        )
        return bool(any(skipped) or meaning.unused or meaning.unknown_places or misses)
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
    by_tagging = {tagging: _meaning(text, tagging, setting) for tagging in set(taggings)}
    meanings = [by_tagging[tagging] for tagging in taggings]
    (first, most), *rivals = voting.votes(meanings)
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
