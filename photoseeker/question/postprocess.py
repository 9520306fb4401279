"""Mends a tagging where the words themselves show how its pieces belong together."""

import re
from dataclasses import replace
from itertools import pairwise

from photoseeker.models.reader.tagger import Mention, Phrase, Tagging
from photoseeker.question.lexicon import first_of, folded, table

MOST_BRIDGED, WORD = 2, re.compile(r"\S+")


def _is_little(gap: str) -> bool:
    words = folded(gap).split()
    return len(words) <= MOST_BRIDGED and all(word in table("little") for word in words)


def _alternatives(mention: Mention, text: str) -> list[Mention]:
    """An "and" that the reader passed over parts two wanted things."""
    parts = [[mention.phrases[0]]]
    for last, phrase in pairwise(mention.phrases):
        gap = folded(text[last.end : phrase.start]).strip()
        are_subjects = mention.side == "want" and last.kind == phrase.kind == "subject"
        if are_subjects and (gap in table("and") or gap in table("or")):
            parts.append([])
        parts[-1].append(phrase)
    return [replace(mention, phrases=tuple(phrases)) for phrases in parts]


def _bridged(mention: Mention, text: str, filler: list[tuple[int, int]]) -> Mention:
    """ "pumpkins", "the table" is "pumpkins on the table"."""
    phrases = [mention.phrases[0]]
    for phrase in mention.phrases[1:]:
        last = phrases[-1]
        gap = text[last.end : phrase.start]
        is_free = sum(last.end <= start < phrase.start for start, _ in filler) == len(gap.split())
        is_inside = _is_little(gap) or folded(gap).strip() in table("stills")
        if last.kind == phrase.kind == "subject" and is_free and is_inside:
            phrase = Phrase(phrase.kind, phrases.pop().start, phrase.end)
        phrases.append(phrase)
    return replace(mention, phrases=tuple(phrases))


def _words(mention: Mention, text: str) -> list[str]:
    return folded(" ".join(text[phrase.start : phrase.end] for phrase in mention.phrases)).split()


def _says_nothing(mention: Mention, text: str) -> bool:
    is_plain = all(phrase.kind == "subject" for phrase in mention.phrases)
    words = set(_words(mention, text))
    if mention.side == "new":
        return False
    return words <= table("links").keys() or (is_plain and words <= table("little").keys())


def _runs_on(clue: Mention, later: Mention, text: str) -> bool:
    """A description does not end in "of a", and "with blossom overhead" still belongs to it."""
    is_next = not text[clue.phrases[-1].end : later.phrases[0].start].strip()
    if not (is_next and clue.link in ("person", "thing") and later.side == "want"):
        return False
    ends = _words(clue, text)[-1], _words(later, text)[0]
    return any(word in table("little") for word in ends)


def _goes_on(earlier: Mention, later: Mention, text: str) -> bool:
    """Two wanted things are alternatives only if "and", "or" or a comma stands between them."""
    gap = text[earlier.phrases[-1].end : later.phrases[0].start]
    if (earlier.side, earlier.link, earlier.unit) != (later.side, later.link, later.unit):
        return False
    is_listed = re.search(r"[,;/&+、，。.?!]", gap) or first_of("and", gap) or first_of("or", gap)
    is_about_same = "one" in _words(later, text)[:2]  # "The cake (the one with candles)".
    if later.side == "clue" and (is_about_same or folded(gap).strip() in table("or")):
        return True
    if later.side in ("clue", "without"):
        return not is_listed and _is_little(gap)
    return later.side == "want" and not is_listed


def _shifted_once(mentions: list[Mention]) -> list[Mention]:
    """In "the day after the parade we saw a ship", the ship is of the wanted day itself."""
    links = [(mention.link, mention.unit) for mention in mentions]
    return [
        replace(mention, link="same")
        if mention.link in ("after", "before") and links[n] in links[:n]
        else mention
        for n, mention in enumerate(mentions)
    ]


def postprocessed(tagging: Tagging, text: str) -> Tagging:
    mentions = list[Mention]()
    filler = list(tagging.filler)
    is_compared = tagging.labels["about"] in ("gap", "sooner", "versus")
    for mention in (part for whole in tagging.mentions for part in _alternatives(whole, text)):
        at = max(
            (n for n, other in enumerate(mentions) if other.side == mention.side), default=None
        )
        if _says_nothing(mention, text):
            spans = (w.span() for p in mention.phrases for w in WORD.finditer(text, p.start, p.end))
            filler += spans
        elif mentions and _runs_on(mentions[-1], mention, text):
            # It may also fill a gap in the middle of the description.
            phrases = sorted(mentions[-1].phrases + mention.phrases, key=lambda each: each.start)
            mentions[-1] = replace(mentions[-1], phrases=tuple(phrases))
        elif at is not None and not is_compared and _goes_on(mentions[at], mention, text):
            mentions[at] = replace(mention, phrases=mentions[at].phrases + mention.phrases)
        else:
            mentions.append(mention)
    mentions = [_bridged(each, text, filler) for each in _shifted_once(mentions)]
    return replace(tagging, mentions=tuple(mentions), filler=tuple(filler))
