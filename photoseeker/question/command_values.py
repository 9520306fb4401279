"""Which words of a command are what it gives, such as a tag, and which name its photos."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from photoseeker.models.reader.tagger import Mention, Phrase, Tagging
from photoseeker.question.commands import COUNTING, QUOTED, positions_in
from photoseeker.question.lexicon import first_of, folded, spans_of, table
from photoseeker.question.masking import Masked

GIVEN = {"add_to_album": "album", "remove_from_album": "album", "untag": "tag", "rate": "stars"}
FAVOURITE = re.compile(r"(?i)(?:un-?)?fav\w*")
OF_YEAR = re.compile(r"(?i)(?:^|\bthe )(?P<year>(?:19|20)\d\d) (?P<noun>\w+s)\b")


def gives_masked_tag(text: Masked, tagging: Tagging) -> bool:
    """As in "they should be tagged garden", where the tag is no condition."""
    names = (name for phrase in tagging.given for name in text.names_in(phrase.start, phrase.end))
    return tagging.labels["does"] != "nothing" and any(name.is_tag for name in names)


def _caption_to_the_end(tagging: Tagging, text: str) -> Tagging:
    """Once the photos have been named, a caption without quotes runs to the end."""
    start = tagging.given[0].start if tagging.given else 0
    before = text[:start]
    if QUOTED.search(text) or not (positions_in(before) or first_of("pointing", before)):
        return tagging
    ends = (a for a, b in spans_of("requests", text) if a > start and not text[b:].strip(".!? "))
    end = len(text[: next(ends, len(text))].rstrip(", "))
    earlier = (mention for mention in tagging.mentions if mention.phrases[-1].end <= start)
    return replace(
        tagging,
        mentions=(*earlier, Mention("new", (Phrase("words", start, end),))),
        filler=tuple(span for span in tagging.filler if not start <= span[0] < end),
    )


def _listed_apart(mention: Mention, text: str) -> list[Mention]:
    """Two tags, where the "and" between them was taken in."""
    runs = groupby(mention.phrases, lambda p: folded(text[p.start : p.end]) in table("and"))
    parts = [replace(mention, phrases=tuple(run)) for is_and, run in runs if not is_and]
    return parts if mention.side == "new" else [mention]


def _year_apart(mentions: tuple[Mention, ...], text: str) -> tuple[Mention, ...]:
    """ "The 2024 ones" are the photos of that year, and no part of what they are given."""
    if not (found := OF_YEAR.search(text)) or folded(found["noun"]) not in table("nothing"):
        return mentions
    start, end = found.span("year")
    outside = (
        replace(m, phrases=tuple(p for p in m.phrases if p.start >= end or p.end <= found.start()))
        for m in mentions
    )
    return (*(m for m in outside if m.phrases), Mention("none", (Phrase("date", start, end),)))


def _numbers_as_counts(mention: Mention, text: str) -> Mention:
    """In "hide 2-4" they count photos off. A rating would say "stars"."""
    first, last = mention.phrases[0], mention.phrases[-1]
    words, around = text[first.start : last.end], text[: first.start].split()[-1:]
    around += text[last.end :].split()[:1]
    is_bare = not COUNTING.sub("", folded(words)).strip(" ,#&")
    if mention.side == "new" or first.kind != "stars" or not is_bare:
        return mention
    is_rating = first_of("rated", " ".join(around))
    return mention if is_rating else Mention("none", (Phrase("count", first.start, last.end),))


def _is_the_verb(mention: Mention, text: str) -> bool:
    """In "add them to my favourites", that word is no condition. "Five stars" would be one."""
    words = text[mention.phrases[0].start : mention.phrases[-1].end]
    return {p.kind for p in mention.phrases} == {"stars"} and bool(FAVOURITE.fullmatch(words))


def with_value_marked(tagging: Tagging, text: str) -> Tagging:
    """What a command does tells which kind of thing it gives."""
    does, mentions = tagging.labels["does"], tagging.mentions
    if does == "caption":
        return _caption_to_the_end(tagging, text)
    if does != "nothing":
        mentions = tuple(_numbers_as_counts(each, text) for each in _year_apart(mentions, text))
    if does in ("tag", "untag"):
        mentions = tuple(part for mention in mentions for part in _listed_apart(mention, text))
    if does in ("favourite", "unfavourite"):
        mentions = tuple(m for m in mentions if not _is_the_verb(m, text))
    fitting = [m for m in mentions if all(p.kind == GIVEN.get(does) for p in m.phrases)]
    if len(fitting) == 1 and not any(mention.side == "new" for mention in mentions):
        mentions = tuple(replace(m, side="new") if m is fitting[0] else m for m in mentions)
    return replace(tagging, mentions=mentions)


def has_scattered_values(text: Masked, tagging: Tagging) -> bool:
    """What is to be given stands in one place, or in a list. A bare caption ends the command."""
    given = tagging.given
    gaps = [text.text[a.end : b.start] for a, b in pairwise(given)]
    if tagging.labels["does"] == "caption" and given and not QUOTED.search(text.text):
        gaps = [text.text[given[-1].end :]]
    return any(folded(word) not in table("and") for gap in gaps for word in re.findall(r"\w+", gap))
