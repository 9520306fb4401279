"""A stand-in for the question reader, which gives the labels that questions.txt has.

A slow test holds those labels to what the real reader makes of the same questions.
"""

import re
from dataclasses import replace
from pathlib import Path

from photoseeker.agent.threads import chips
from photoseeker.models import fitted
from photoseeker.models.reader.tagger import TRIES, Mention, Phrase, Tagging
from photoseeker.question import tagging
from photoseeker.question.reader import draft_plans
from photoseeker.question.thread import Thread, parts_of
from photoseeker.search.plan import Plan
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

    def taggings(self, text, hints, thread):
        known = {_key(sample.text): sample for sample in samples()}
        assert _key(text) in known, f"Label {text!r} in {QUESTIONS.name}, or mark the test slow."
        return [_tagging(known[_key(text)])] * TRIES


class LabelledChat:
    """A chat without a library. With a `monkeypatch`, each turn's own labels are used."""

    def __init__(self, knowledge, monkeypatch=None):
        self._knowledge, self._monkeypatch = knowledge, monkeypatch
        self._threads, self._steps = [], ()

    def say(self, line, days=(738_000,)):
        """Returns the likeliest draft. Its sets are taken to have photos on those `days`."""
        sample = read_line(line, "en")
        if self._monkeypatch:
            reader = LabelledReader()
            reader.taggings = lambda text, hints, thread: [_tagging(sample)] * TRIES
            self._monkeypatch.setattr(tagging, "tagger", lambda: reader)
        names = [step.name for step in self._steps]
        draft = draft_plans(sample.text, self._knowledge, names, self.thread)[0]
        if draft.plan.steps:
            self._steps += draft.plan.steps
            plan, earlier = Plan(self._steps, draft.plan.answer_name), self._threads[::-1]
            known = (self.thread.days if self.thread else {}) | {
                s.name: days for s in draft.plan.steps
            }
            found = plan.answer_name, parts_of(plan), plan, 5 * len(days), known
            told = draft.answer_type, draft.counted
            self._threads.append(Thread(*found, *told, earlier=lambda: iter(earlier)))
        return draft

    def attach(self):
        self._threads.append(Thread("attached", is_attached=True))

    def empty_last_answer(self):
        thread = self.thread
        self._threads[-1] = replace(thread, size=0, days=thread.days | {thread.answer: ()})

    @property
    def thread(self):
        return self._threads[-1] if self._threads else None

    @property
    def chips(self):
        return " | ".join(chips(self.thread.plan)).replace("“", "<").replace("”", ">")
