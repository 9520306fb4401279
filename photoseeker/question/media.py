"""Whether videos are wanted, and how long. The reader knows only photos, so it is given those."""

import re
from dataclasses import dataclass, replace
from functools import cache

from photoseeker.question.context import Knowledge
from photoseeker.question.lexicon import folded, number_in, pattern_of, spans_of, table
from photoseeker.question.masking import FILE_NAME, QUOTED, Span, mentioned, occurrences, title_in
from photoseeker.question.meaning import Demand, Meaning
from photoseeker.search.conditions.file import ENDLESS, Length, Medium

SHORT, LONG, ROUGHLY = 15, 60, 0.25
_LEADING = (
    "the|my|our|a|an|all|any|some|only|just|no|of|me|those|these|that|find|show|get|list|please"
    "|how|many|which|what|i|want|photos|pictures|and|or|old|drone|phone|alle|die|meine|seconds?|minutes?"
)
_SIZES = "(?:very |really )?(?:short|long|brief)|longest|shortest"
# "Clips" are videos after these alone, and not after "paper" or "at the".
BEFORE_A_MEDIUM = re.compile(rf"(?:(?:{_LEADING}|{_SIZES}|\d+\w*)[ -])*")
AFTER_A_MEDIUM = re.compile(
    r"\s*(?:$|[,.?!]|(?:of|from|with|without|where|in|at|on|that|which|i|we|and|or|taken|shot|made"
    r"|showing|longer|shorter|over|under|less|more|between|von|vom|aus|mit)\b)"
)
NAMES_IT = re.compile(r"\b(?:folder|album|called|named|tagged|keyword|ordner)s?:? $")
# In "the day of the video with the geyser", the video is the clue.
LINK = re.compile(
    r"\b(?:day|trip|week|weekend|morning|afternoon|evening|night|after|before|same)\b"
)
IN_A_CLUE = re.compile(rf"{LINK.pattern}.{{0,24}}\b(?:the|that|this|a|my|our) (?:\w+ )?$")
FILMED = re.compile(r"\b(?:i|we)(?:'ve| have)? (filmed|videoed|film)\b")
# In "kids watching a video", it is part of the picture.
IN_A_SUBJECT = re.compile(
    r"\b(?:watching|making|filming|recording|shooting|screenshots? of) (?:an? |the )?$"
)
RULED_OUT = re.compile(
    r",? ?\(?\b(?:(?:but|and) )?(?:no|not|without|except|excluding|ohne|keine|sin|sans|senza|sem)"
    r"(?: the| any)? $"
)
JOINT = re.compile(
    r" ?(?:and|or|&|/|,|\+|and/or|as well as|und|oder|y|o|et|ou|e|和|と|や)"
    r"(?: (?:also|all|any|the|my|our))* ?"
)
SIZE_BEFORE = re.compile(rf"\b({_SIZES})(?: (\d+|two|three|four|five|ten))? $")
ONLY = re.compile(r"(?i)\b(?:only|just|nur|s[oó]lo|só|seulement)\b|只|だけ")
DECADE = re.compile(r"(?:\b(?:19|20)|\b(?:the|early|mid|late)[ -]'?)\d0'?s\b")
_NUMBER = r"(?:\d+(?:[.,]\d+)?|half an?|[a-z]+(?:-[a-z]+)?|[一二两三四五六七八九十]+)"


@dataclass(frozen=True)
class Media:
    """`extreme` is "longest" or "shortest"."""

    conditions: tuple[Demand, ...] = ()
    names_stills: bool = False
    extreme: str = ""

    def applied_to(self, meaning: Meaning, has_videos: bool) -> Meaning:
        if self.extreme:
            order = "last" if self.extreme == "longest" else "first"
            meaning = replace(meaning, order=order, by="length")
        is_bare = meaning.names_nothing and meaning.intent == "search"
        is_named = self.conditions or (self.names_stills and has_videos)
        if is_named and is_bare and ONLY.search(meaning.question):
            meaning = replace(meaning, intent="narrow")
        conditions = meaning.conditions + self.conditions
        return replace(
            meaning, conditions=conditions, wants_stills=self.names_stills and has_videos
        )


@cache
def _length_pattern() -> re.Pattern[str]:
    bound, unit = (pattern_of(list(table(name))) for name in ("lengths", "seconds"))
    return re.compile(
        r"(?P<lasting>\b(?:that|which) (?:are|is|lasts?|runs?) |\b(?:lasting|of|de|von|di) )?"
        rf"(?:(?:between|from) (?P<low>{_NUMBER})[ -]?(?P<low_unit>{unit})? ?(?:and|to|-) ?"
        rf"|(?P<bound>{bound}) ?|(?:about|around|roughly) )?"
        r"(?:(?P<clock>\d+:[0-5]\d)(?= long|$)"
        rf"|(?<![a-z])(?P<number>{_NUMBER})[ -]?(?P<unit>{unit}))"
        rf"(?: (?:and )?(?P<more>\d+) ?(?P<more_unit>{unit}))?"
        rf"(?P<long>[ -](?:long|in length|lang)\b)?(?: ?(?P<after>{bound})(?! ?\d))?"
        r"(?P<link> ?(?:ago|after|before|later|earlier|of the|since))?"
    )


def _seconds(number: str | None, unit: str | None) -> float:
    amount = 1.0 if number in ("a", "an") else number_in((number or "").replace(",", "."))
    return (amount or 0) * float(table("seconds").get(unit or "", 0))


def _comes_next(plain: str, end: int) -> bool:
    """Whether a word for videos does."""
    return any(
        start == end + 1
        for name in ("videos", "perhaps videos")
        for start, _ in spans_of(name, plain)
    )


def _length(plain: str) -> tuple[Span, tuple[float, float]] | None:
    for found in _length_pattern().finditer(DECADE.sub(lambda decade: "#" * len(decade[0]), plain)):
        seconds = _seconds(found["number"], found["unit"]) + _seconds(
            found["more"], found["more_unit"]
        )
        bound = table("lengths").get(found["bound"] or found["after"] or "")
        if found["clock"] and bound:
            minutes, _, rest = found["clock"].partition(":")
            seconds = 60 * int(minutes) + int(rest)
        if (
            found["link"]
            or not seconds
            or re.search(r"\b(?:last|past|first|within) $", plain[: found.start()])
        ):
            continue
        # "The 2 hour hike" is not the video's length.
        is_last = (
            found["lasting"] and found["unit"] != "s" and not plain[found.end() :].strip(" .?!")
        )
        if not (
            bound or found["low"] or found["long"] or is_last or _comes_next(plain, found.end())
        ):
            continue
        if found["low"]:
            return found.span(), (
                _seconds(found["low"], found["low_unit"] or found["unit"]),
                seconds,
            )
        about = (seconds * (1 - ROUGHLY), seconds * (1 + ROUGHLY))
        return found.span(), {"least": (seconds, ENDLESS), "most": (0, seconds)}.get(
            bound or "", about
        )
    return None


def _taken_as_typed(question: str, knowledge: Knowledge) -> list[Span]:
    """Where "video" is part of a name."""
    spans = [
        quoted.span() for pattern in (QUOTED, FILE_NAME) for quoted in pattern.finditer(question)
    ]
    spans += [name.span for name in title_in(question)]
    titles = (
        name
        for name in mentioned({*knowledge.albums, *knowledge.things}, question)
        if " " in name and spans_of("videos", name)
    )
    return spans + [found.span() for name in titles for found in occurrences(name, question)]


def _mentions(question: str, plain: str, knowledge: Knowledge) -> list[tuple[Span, str]]:
    """Each word for a video, with the word for a photo that takes its place."""
    found = [(span, table("videos")[plain[slice(*span)]]) for span in spans_of("videos", question)]
    for start, end in spans_of("perhaps videos", question):
        if BEFORE_A_MEDIUM.fullmatch(plain, 0, start) and AFTER_A_MEDIUM.match(plain, end):
            found.append(((start, end), table("perhaps videos")[plain[start:end]]))
    taken = _taken_as_typed(question, knowledge) if found else []
    return [
        ((start, end), word)
        for (start, end), word in sorted(found)
        if not any(a < end and start < b for a, b in taken)
        and not (NAMES_IT.search(plain[:start]) or IN_A_SUBJECT.search(plain[:start]))
        and not any(at == end + 1 for at, _ in spans_of("no video", question))
    ]


def _is_wanted(plain: str, span: Span) -> bool:
    return plain[span[1] - 1] == "s" or not IN_A_CLUE.search(plain[: span[0]])


def read_media(question: str, knowledge: Knowledge) -> tuple[str, Media]:
    """The question as it would be asked about photos, and what was taken out of it."""
    plain = "".join(folded(letter)[:1] or " " for letter in question)
    stills = [span for span in spans_of("stills", question) if _is_wanted(plain, span)]
    media = Media(names_stills=bool(stills))
    edits = dict[Span, str]()
    wants_videos = False
    seconds: tuple[float, float] | None = None
    for (start, end), word in _mentions(question, plain, knowledge):
        before = next(
            (b for _, b in stills if b <= start and JOINT.fullmatch(plain, b, start)), None
        )
        after = next((a for a, _ in stills if a >= end and JOINT.fullmatch(plain, end, a)), None)
        if no := RULED_OUT.search(plain[:start]):
            edits[no.start(), end + (plain[end : end + 1] == ")")] = "" if stills else " photos"
            media = Media(names_stills=True)
        elif before is not None or after is not None:
            edits[(before, end) if before is not None else (start, after or end)] = ""
            media = Media()
        elif not _is_wanted(plain, (start, end)):
            edits[start, end] = word
        elif not any(b <= start and not RULED_OUT.search(plain[:a]) for a, b in stills):
            edits[start, end] = word
            wants_videos = True
            media = Media()
            if size := SIZE_BEFORE.search(plain[:start]):
                edits[size.span(1)] = ""
                if size[1].endswith("est"):
                    media = Media(extreme=size[1])
                else:
                    seconds = (LONG, ENDLESS) if size[1].endswith("long") else (0, SHORT)
    if (
        not (edits or stills)
        and (verb := FILMED.search(plain))
        and not LINK.search(plain[: verb.start()])
    ):
        edits[verb.span(1)] = "photographed" if verb[1].endswith("d") else "photograph"
        wants_videos = True
    if wants_videos:
        if length := _length(plain):
            edits[length[0]] = ""
            seconds = length[1]
        for a, b in stills:
            edits |= {(no.start(), b): "" for no in [RULED_OUT.search(plain[:a])] if no}
        lengths = [Length(seconds)] if seconds else []
        media = replace(media, conditions=(Medium("video"), *lengths))
    for (start, end), word in sorted(edits.items(), reverse=True):
        question = question[:start] + word + question[end:]
    return " ".join(question.split()), media
