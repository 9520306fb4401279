"""A stand-in for the question reader, which gives the labels that questions.txt has.

A slow test holds those labels to what the real reader makes of the same questions.
"""

import re
from pathlib import Path

from photoseeker.models import fitted
from photoseeker.models.reader.tagger import TRIES, Mention, Phrase, Tagging
from training.reader.markup import lines_of, read_line

QUESTIONS = Path(__file__).with_name("questions.txt")


def _tagging(sample):
    mentions, filler, end = [], [], 0
    for piece in sample.pieces:
        start, end = end, end + len(piece.text)
        words = [word.span() for word in re.compile(r"\w+|\S").finditer(sample.text, start, end)]
        if (piece.side, piece.kind) == ("none", "subject") or not words:
            filler += words
            continue
        phrase = Phrase(piece.kind, words[0][0], words[-1][1])
        earlier = [phrases for other, phrases in mentions if other.side == piece.side != "none"]
        if earlier and piece.opens == "no":
            earlier[-1].append(phrase)
        else:
            mentions.append((piece, [phrase]))
    return Tagging(
        tuple(
            Mention(piece.side, tuple(phrases), piece.link, piece.unit)
            if piece.side == "clue"
            else Mention(piece.side, tuple(phrases))
            for piece, phrases in mentions
        ),
        tuple(filler),
        sample.labels,
    )


def samples():
    return [read_line(line, language) for line, language in lines_of(QUESTIONS)]


def _key(text):
    return re.sub(r"\d", "0", text)


class LabelledReader:
    filler = frozenset(fitted.READER_FILLER.read_text("utf-8").split())

    def taggings(self, text, hints):
        known = {_key(sample.text): sample for sample in samples()}
        assert _key(text) in known, f"Label {text!r} in {QUESTIONS.name}, or mark the test slow."
        return [_tagging(known[_key(text)])] * TRIES
