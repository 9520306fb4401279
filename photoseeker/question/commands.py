"""A turn that is no search: small talk, or a command with its values and the photos it counts."""

import re
from dataclasses import replace

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.command import NEED_NO_VALUE, Command
from photoseeker.models.reader.tagger import Tagging
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.periods import read_period
from photoseeker.question.lexicon import (
    NUMBERS,
    ORDINALS,
    first_of,
    folded,
    number_in,
    pattern_of,
    spans_of,
    table,
)
from photoseeker.question.masking import Masked
from photoseeker.question.meaning import Meaning
from photoseeker.search.dates import parse_day
from photoseeker.wording import quoted

EXAMPLE = "“the waterfalls from the day we watched the geyser”"
SMALL_TALK = {
    "greeting": f"Hello! Tell me which photos you are looking for, such as {EXAMPLE}.",
    "thanks": "You are welcome.",
    "help": (
        f"Say what the photos show, and whatever else you remember: {EXAMPLE}. Dates, places, "
        "people, albums and file names work too: “snow in Norway last winter”. You can then narrow "
        "an answer (“only the outdoor ones”), repair it (“no, I meant Iceland”), ask when or where "
        "it was, or tidy it: “tag them garden”, “make that an album called Winter”."
    ),
    "other": (
        "I did not take that as a search. I can find photos and tidy the library, and never "
        "change, delete or send a file. Type “help” for examples."
    ),
}
REFUSED = {
    "delete": "I never delete photos, and changed nothing. Say “hide those”, or use Clean Up.",
    "export": "I sent nothing. Use Export in the window, or 'photoseeker export'.",
}
WHICH = {
    "tag": "Which tag? Say “tag them garden”.",
    "untag": "Which tag? Say “remove the tag garden”.",
    "caption": "What should it say? Put the caption in quotes.",
    "place": "Where? Say “these were taken in Kyoto”.",
    "date": "When? Say “set the date to 3 May 1987”.",
    "name": "Who? Say “that is Mia”.",
    "rate": "How many stars? Say “give them 4 stars”.",
}
CANNOT_COUNT = "I changed nothing. Select the photos that you mean, or say “the first and third”."
WHICH_ALBUM = "What should it be called? Say “make that an album called…”."
SMALL_NUMBERS = {word: n for word, n in NUMBERS.items() if n > 1}
COUNTING = re.compile(
    rf"(?P<ordinal>{pattern_of(list(ORDINALS))}|\d+(?:st|nd|rd|th)\b)"
    r"|(?P<number>(?<!\w)(?<!\d[./])(?!(?:90|180|270)\b)\d{1,3}(?![\w/])|(?<=number )one"
    rf"|{pattern_of(list(SMALL_NUMBERS))})"
    r"|(?P<until>-|–|\bto\b|\bthrough\b|\bthru\b)"
)
TAKING_AWAY = ("hide", "untag", "unfavourite", "remove_from_album")
CLAUSE_END = re.compile(r"[,;.!]\s")
HOW_MANY = ("all ", "these ", "those ", "the ")  # "Those three" are not the third.
QUOTED = re.compile(r"[\"“„«]([^\"“”«»]+)[\"”“»]|(?<!\w)['‘](.+?)['’](?!\w)")


def positions_in(text: str) -> tuple[int, ...]:
    """As in "the third", "the last two", "2 and 5" or "numbers 3 to 6"."""
    plain, found = folded(text), list[int]()
    earlier = None
    for part in COUNTING.finditer(plain):
        follows = earlier and not plain[earlier.end() : part.start()].strip() and earlier.lastgroup
        if part.lastgroup == "number" and plain.endswith(HOW_MANY, 0, part.start()):
            continue
        if part.lastgroup != "until":
            n = ORDINALS.get(part[0]) or int(number_in(part[0]) or 0)
            if follows == "until" and found and 0 < found[-1] < n:
                found += range(found[-1] + 1, n + 1)
            elif follows == "ordinal" and part.lastgroup == "number" and abs(found[-1]) == 1:
                found += [found[-1] * place for place in range(2, n + 1)]
            else:
                found.append(n)
        earlier = part if part.lastgroup != "until" or follows else None
    return tuple(dict.fromkeys(found))


def how_many_in(text: str) -> int:
    """As in "it" or "all five"; else 0."""
    plain = folded(text)
    for part in COUNTING.finditer(plain):
        if part.lastgroup == "number" and plain.endswith(HOW_MANY, 0, part.start()):
            return int(number_in(part[0]) or 0)
    return int(bool(first_of("one", text)))


def is_aside(word: str, text: Masked, meaning: Meaning) -> bool:
    """Of a word that was passed over, as "blurry" is in "hide the last one, it's blurry"."""
    counting = (clause for clause in CLAUSE_END.split(text.text) if positions_in(clause))
    is_remark = meaning.positions and not any(word in clause for clause in counting)
    return bool(is_remark or positions_in(word) or word in table("asides"))


def _outside_mentions(text: Masked, tagging: Tagging) -> str:
    """A command's own words, with those that count photos off or point at them."""
    letters = list(text.text)
    for phrase in (phrase for mention in tagging.mentions for phrase in mention.phrases):
        if phrase in tagging.given or phrase.kind not in ("count", "that"):
            letters[phrase.start : phrase.end] = "|" * (phrase.end - phrase.start)
    return "".join(letters)


def as_command(meaning: Meaning, text: Masked, tagging: Tagging, has_thread: bool) -> Meaning:
    """It never reaches beyond the last answer, unless it names its photos afresh."""
    own_words = _outside_mentions(text, tagging)
    positions = positions_in(own_words) if meaning.pick == "none" and meaning.by == "photo" else ()
    others = first_of("the_others", own_words)
    if others and (positions or not (meaning.rules_out or others == "every")):
        raise PhotoSeekerError(CANNOT_COUNT)
    how_many = how_many_in(own_words) if meaning.pick == "none" else 0
    is_of_value = meaning.order in folded(" ".join(meaning.values)).split()  # "Our first day".
    if is_of_value and not (positions or first_of("pointing", own_words)):
        meaning = replace(meaning, unused=(*meaning.unused, meaning.order))
    if positions or how_many > 1 or is_of_value:
        meaning = replace(meaning, positions=positions, order="none", count=0)
    leans = has_thread and (meaning.intent != "search" or meaning.names_nothing)
    intent = "narrow" if leans else "search"
    return replace(meaning, intent=intent, asks="photos", about="none", how_many=how_many)


def may_be_no_order(text: Masked, tagging: Tagging) -> bool:
    """However they were labelled, "did I hide these?" and "don't hide these" change nothing."""
    own_words = _outside_mentions(text, tagging)
    starts_asking = any(start == 0 for start, _ in spans_of("asking", own_words))
    ends_asking = own_words.rstrip().endswith(("?", "？")) and not first_of("requests", own_words)
    forbidden = [part for part in CLAUSE_END.split(own_words) if first_of("forbidding", part)]
    if tagging.labels["does"] in TAKING_AWAY and tagging.labels["language"] == "en":
        # "I don't want it in my favourites" is the command itself.
        forbidden = [part for part in forbidden if first_of("removing", part) or " " not in part]
    return starts_asking or ends_asking or bool(forbidden)


def _iso_date(text: str, language: str, knowledge: Knowledge) -> str:
    """A day, a month or a year."""
    period = read_period(text, language, knowledge)
    if period and len(period.dates) == 1 and not (period.season or period.weekdays):
        (start, is_yearly), (end, _) = (parse_day(day) for day in vars(period.dates[0]).values())
        letters = {0: 10, 27: 7, 28: 7, 29: 7, 30: 7, 364: 4, 365: 4}.get((end - start).days, 0)
        if letters and not is_yearly and end.isoformat().startswith(start.isoformat()[:letters]):
            return start.isoformat()[:letters]
    raise PhotoSeekerError(f"{quoted(text)} is not one day, month or year. {WHICH['date']}")


def _values(meaning: Meaning, knowledge: Knowledge) -> tuple[str, ...]:
    """What stands in quotes is taken whole, if the reader took a part of it."""
    given = meaning.values
    whole = ["".join(parts).strip() for parts in QUOTED.findall(meaning.question)]
    if given and all(any(value in text for text in whole) for value in given):
        given = tuple(text for text in whole if any(value in text for value in given))
    if meaning.does in ("tag", "untag", "name"):
        return tuple(part.strip(" #") for value in given for part in value.split(","))
    text = (", " if meaning.does == "place" else " ").join(given)
    if text and meaning.does == "date":
        return (_iso_date(text, meaning.language, knowledge),)
    if text and meaning.does == "rate":
        is_none = first_of("rated", text) == "unrated" or first_of("negations", text)
        numbers = (n for n in map(number_in, text.split()) if n is not None)  # "Four out of five".
        stars = 0 if is_none else next(numbers, None)
        return () if stars is None else (f"{stars:g}",)
    return (text,) if text else ()


def command_of(meaning: Meaning, knowledge: Knowledge) -> Command:
    """Raises PhotoSeekerError where something is missing."""
    if meaning.does in NEED_NO_VALUE or meaning.does == "undo":
        return Command(meaning.does)
    if not (values := _values(meaning, knowledge)):
        raise PhotoSeekerError(f"I changed nothing. {WHICH.get(meaning.does, WHICH_ALBUM)}")
    return Command(meaning.does, values)
