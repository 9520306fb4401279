"""A turn that is no search: small talk, or a command with its values and the photos it counts."""

import re
from dataclasses import dataclass

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.command import NEED_NO_VALUE, Command
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.periods import read_period
from photoseeker.question.lexicon import NUMBERS, ORDINALS, first_of, folded, number_in, pattern_of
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
WHICH_ALBUM = "What should it be called? Say “make that an album called…”."
SMALL_NUMBERS = {word: n for word, n in NUMBERS.items() if n > 1}
COUNTING = re.compile(
    rf"(?P<ordinal>{pattern_of(list(ORDINALS))}|\d+(?:st|nd|rd|th)\b)"
    rf"|(?P<number>(?<![\w.])\d{{1,3}}(?![\w°]| ?deg)|(?<=number )one|{pattern_of(list(SMALL_NUMBERS))})"
    r"|(?P<until>-|–|\bto\b|\bthrough\b|\bthru\b)"
)
QUOTED = re.compile(r"[\"“„«]([^\"“”«»]+)[\"”“»]|(?<!\w)['‘](.+?)['’](?!\w)")


@dataclass(frozen=True)
class Order:
    """A command, and which photos of its draft's answer it is for.

    One that `points_back` has no plan, and means those on show. `positions` count from 1, or from
    -1 at the end. One that `means_one` says "it" or "this one".
    """

    command: Command
    points_back: bool = False
    positions: tuple[int, ...] = ()
    means_one: bool = False


def positions_in(text: str) -> tuple[int, ...]:
    """As in "the third", "the last two", "2 and 5" or "numbers 3 to 6"."""
    plain, found = folded(text), list[int]()
    earlier = None
    for part in COUNTING.finditer(plain):
        follows = earlier and not plain[earlier.end() : part.start()].strip() and earlier.lastgroup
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
        stars = 0 if is_none else number_in(text)
        return () if stars is None else (f"{stars:g}",)
    return (text,) if text else ()


def command_of(meaning: Meaning, knowledge: Knowledge) -> Command:
    """Raises PhotoSeekerError where something is missing."""
    if meaning.does in NEED_NO_VALUE or meaning.does == "undo":
        return Command(meaning.does)
    if not (values := _values(meaning, knowledge)):
        raise PhotoSeekerError(f"I changed nothing. {WHICH.get(meaning.does, WHICH_ALBUM)}")
    return Command(meaning.does, values)
