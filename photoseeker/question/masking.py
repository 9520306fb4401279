"""Names that only this library knows are found, and swapped for ordinary ones before tagging.

An album's name never captures a word: it gives a rival reading.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.reader.tagger import Tagging
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.periods import read_period
from photoseeker.question.drafts import NotUnderstood
from photoseeker.question.lexicon import first_of
from photoseeker.question.meaning import Demand, InSet, Named
from photoseeker.question.subjects import as_subject
from photoseeker.search.conditions.file import FileName, Keyword
from photoseeker.search.conditions.picture import WithPeople
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.text.english import is_english
from photoseeker.search.text.labels import label_words

UNKNOWN_ME = "I do not know which face is yours; mark it under People first."
PEOPLE, TOWNS = ("Anna", "David", "Laura", "Peter"), ("Madrid", "Boston", "Vienna", "Dublin")
TITLE = "Holidays"
TITLED = re.compile(
    r"(?i)(?:\b(?:called|named|titled|call it|name it|namens|llamado|appelé|chiamato|chamado):? "
    r"(?![\"“])|[\"“])(?P<title>[^\"”]+?)(?:[\"”]|,? ?(?:please|thanks)?[.!?]?$"
    r"|,? (?:with|w/?|from|of|out of|for|using|and \w+) (?:(?:all|all of|just|only) )?"
    r"(?:these|those|them|the (?:\S+ ){0,3}(?:ones|pics|photo\w*|pictures|shots|first|last))\b)"
)
QUOTED = re.compile(r"""(?<![\w])["“„«「'‘]([^"“”„«»「」]{1,60}?)["”“»」'’](?![A-Za-z])""")
LETTER = r"[0-9A-Za-zÀ-ɏͰ-ӿ_]"
FILE_NAME = re.compile(
    r"[\w\-().]*\w\.(?:jpe?g|png|hei[cf]|avif|webp|gif|tiff?|bmp|dng|cr[23]|nef|arw|raf|orf|rw2"
    r"|jxl|mov|mp4|m4v|avi|mkv|m2?ts|3gp|mpe?g|wmv|webm)\b"
    r"|(?<![\w\-])(?:(?:img|dsc[nf]?|pxl|dji|gopr|imgp|mvi|vid)[_\-]?\d{3}[\w\-]*"
    r"|(?P<unusual>(?=[\w\-]*\d{3})(?=[\w\-]*[a-z_])[a-z0-9_\-]{6,}))",
    re.IGNORECASE,
)
FILE_CUE = re.compile(r"(?i)\b(?:file|photo|picture|image) (?:called|named|name):? [\"“]?$")
TAG_CUE = re.compile(
    r"(?i)\b(?:(?:tagged|labell?ed|keyworded)(?: with| as)?(?: the)?(?: tags?| keywords?)?"
    r"|(?:with |having |has )?(?:the )?keywords?|(?:with|having|has) (?:the )?tags?|tags?(?=:)"
    r"|getaggt mit|mit dem stichwort)"
    r"(?:: ?| )"
)
TAG_WORD = re.compile(r"[\"“'‘]([^\"“”'‘’]+)[\"”'’]|#?([^\s,;?!\"“”]*[^\s,;?!.\"“”])")
TAG_JOINT, MOST_TAG_WORDS = re.compile(r"(?i),? (?:and|or|&) |, "), 4
Span = tuple[int, int]
LED_IN = re.compile(
    r"(?i)(?:^|\b(?:in|from|during|at|aus|en|dans|de|da|em) (?:(?:the|my|our) )?)[\"“']?$"
)


@dataclass(frozen=True)
class Name:
    span: Span
    condition: Demand | None  # None for the title of a new album.
    typed: str = ""

    @property
    def is_tag(self) -> bool:
        return isinstance(self.condition, Keyword)

    @property
    def kind(self) -> str:
        """The reader's label for it."""
        if self.condition is None:
            return "album"
        is_someone = isinstance(self.condition, Named) and not self.condition.is_place
        is_seen = is_someone or isinstance(self.condition, WithPeople)
        return "subject" if is_seen else "place"


@dataclass(frozen=True)
class Masked:
    """Spans are in `text`, which has the stand-ins."""

    text: str
    names: tuple[Name, ...] = ()

    def names_in(self, start: int, end: int) -> list[Name]:
        return [name for name in self.names if name.span[0] < end and start < name.span[1]]

    def typed(self, start: int, end: int, with_names: bool = True) -> str:
        parts = []
        for name in self.names_in(start, end):
            parts += [self.text[start : name.span[0]], name.typed if with_names else ""]
            start = name.span[1]
        return " ".join("".join([*parts, self.text[start:end]]).split())


def occurrences(name: str, question: str) -> Iterator[re.Match[str]]:
    words = r"\s+".join("(?:&|and)" if w in ("&", "and") else re.escape(w) for w in name.split())
    return re.finditer(rf"(?<!{LETTER})(?:{words})(?!{LETTER})", question, re.IGNORECASE)


def mentioned(names: Iterable[str], question: str) -> list[str]:
    """Those whose words are all in it, longest first. A pattern for each name would be too slow."""
    folded = f"{question.casefold()} & and"
    found = (name for name in names if all(word in folded for word in name.casefold().split()))
    return sorted(found, key=len, reverse=True)


def _sets(question: str, sets: Collection[str]) -> Iterator[Name]:
    by_lower = {name.lower(): name for name in sets} if "@" in question else {}
    for found in re.finditer(rf"(?<!{LETTER})@(\w+)", question):
        if found[1].lower() not in by_lower:
            raise NotUnderstood(f"There is no set called @{found[1]} in this conversation.")
        yield Name(found.span(), InSet(by_lower[found[1].lower()]))


def _files(question: str, knowledge: Knowledge) -> Iterator[Name]:
    for found in FILE_NAME.finditer(question):
        if not found["unusual"] or knowledge.has_file(found[0]):
            # The reader takes "called" for the making of an album.
            cue = FILE_CUE.search(question[: found.start()])
            start = cue.start() if cue else found.start()
            yield Name((start, found.end()), FileName(found[0]))


def _tag_at(
    question: str, start: int, knowledge: Knowledge, filler: Collection[str]
) -> tuple[str, int]:
    """The longest that the library has, or else a word that is nothing else; and where it ends."""
    words = list(islice(TAG_WORD.finditer(question, start), MOST_TAG_WORDS))
    if not words or words[0].start() != start:
        return "", start
    if words[0][1]:
        return words[0][1], words[0].end()
    for last in reversed(words):
        text = question[words[0].start(2) : last.end()]
        is_one = not TAG_JOINT.search(text) and (last is words[0] or last[0].lower() not in filler)
        if knowledge.is_whole_tag(text) or (
            is_one and label_words(last[0]) and knowledge.is_tag(text)
        ):
            return text, last.end()
    return (
        ("", start)
        if is_english(words[0][2].lower()) or len(words) > 1
        else (words[0][2], words[0].end())
    )


def _tags(question: str, knowledge: Knowledge, filler: Collection[str]) -> Iterator[Name]:
    """A keyword can be any word in any script, which the reader cannot be expected to place."""
    for cue in TAG_CUE.finditer(question):
        if re.search(r"(?i)\ban? $", question[: cue.start()]):
            continue
        start, at = cue.span()
        while (tag := _tag_at(question, at, knowledge, filler))[0]:
            yield Name((start, tag[1]), Keyword(tag[0]))
            if not (joint := TAG_JOINT.match(question, tag[1])):
                break
            start = at = joint.end()


def _things(question: str, knowledge: Knowledge) -> Iterator[Name]:
    for name in mentioned(knowledge.things, question):
        thing = knowledge.things[name]
        yield from (Name(found.span(), thing) for found in occurrences(name, question))


def _areas(question: str, knowledge: Knowledge) -> Iterator[Name]:
    for name in mentioned(knowledge.areas, question):
        for whole in (f"{name} national park", name):
            yield from (Name(found.span(), InPlace(name)) for found in occurrences(whole, question))


def _people(question: str, knowledge: Knowledge, filler: Collection[str]) -> Iterator[Name]:
    """Not "will you", "a rose", or "Mia's bike", which need not show her."""
    people = knowledge.people or {}
    for name in mentioned(people.keys() - {"me"}, question):
        for found in occurrences(name, question):
            before, after = question[: found.start()].lower(), question[found.end() :].lower()
            is_word = name in filler and (found[0].islower() or re.match(r" (you|i|we)\b", after))
            if not (is_word or re.search(r"\b(an?|the) $", before) or re.match("['’]s", after)):
                yield Name(found.span(), WithPeople((people[name].name,)))


def names_in(
    question: str, knowledge: Knowledge, sets: Collection[str], filler: Collection[str]
) -> list[Name]:
    """Where two overlap, the earlier in the list counts."""
    return [
        *_sets(question, sets),
        *_files(question, knowledge),
        *_tags(question, knowledge, filler),
        *_areas(question, knowledge),
        *_things(question, knowledge),
        *_people(question, knowledge, filler),
    ]


def title_in(question: str) -> list[Name]:
    """What a new album is to be called is taken as it was typed, whatever it holds."""
    found = TITLED.search(question)
    is_of_file = found and FILE_NAME.fullmatch(found["title"]) and not first_of("album", question)
    return [Name(found.span("title"), None)] if found and not is_of_file else []


def masked(question: str, names: Iterable[Name]) -> Masked:
    kept: list[Name] = []
    for name in names:
        if not Masked(question, tuple(kept)).names_in(*name.span):
            kept.append(name)
    text = ""
    done = 0
    placed = []
    placed_end = 0
    ordinary = {"subject": cycle(PEOPLE), "place": cycle(TOWNS), "album": cycle([TITLE])}
    for name in sorted(kept, key=lambda name: name.span):
        text += question[done : name.span[0]]
        word = next(ordinary[name.kind])
        done = name.span[1]
        if name.is_tag and not TAG_JOINT.fullmatch(question, placed_end, name.span[0]):
            text += "in "
        placed_end = name.span[1]
        typed = question[slice(*name.span)]
        placed.append(Name((len(text), len(text) + len(word)), name.condition, typed))
        text += word
    return Masked(text + question[done:], tuple(placed))


def _is_date_or_place(text: str, knowledge: Knowledge) -> bool:
    try:
        return bool(knowledge.has_photos_in(text) or read_period(text, "en", knowledge))
    except PhotoSeekerError:
        return False


def _is_inside_phrase(name: str, text: Masked, tagging: Tagging) -> bool:
    """As "Family" is in "a family of ducks"."""
    phrases = (text.typed(p.start, p.end) for m in tagging.mentions for p in m.phrases)
    return any(
        any(occurrences(name, phrase)) and len(as_subject(phrase)) > len(name) + len(" & ")
        for phrase in phrases
    )


def album_rivals(
    question: str, text: Masked, tagging: Tagging, knowledge: Knowledge
) -> tuple[list[Name], list[Name]]:
    """Where a question may name an album or an event. Such a name never captures a word.

    The names that are likely to be meant, and those that are only offered.
    """
    meant, possible = list[Name](), list[Name]()
    albums = knowledge.albums if tagging.labels["does"] == "nothing" else {}
    for name in mentioned(albums, question):
        for found in occurrences(name, question):
            before, after = question[: found.start()], question[found.end() :]
            is_called_so = first_of("album", f"{before[-16:]} {after[:8]}")
            if is_called_so or not _is_inside_phrase(name, text, tagging):
                is_led = LED_IN.search(before) and (before or " " in name or not as_subject(after))
                is_other = name in knowledge.things or _is_date_or_place(name, knowledge)
                is_meant = is_called_so or (is_led and not is_other)
                (meant if is_meant else possible).append(Name(found.span(), InSet(albums[name])))
    return meant, [] if meant else possible
