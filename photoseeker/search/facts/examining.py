"""A question put to the few best photos of a set."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from photoseeker.cooperation import aside
from photoseeker.events.clock import Rows
from photoseeker.library.index.words import Line, plain_words
from photoseeker.library.originals import load_picture
from photoseeker.models.ocr import line_reader
from photoseeker.photos.regions import widened
from photoseeker.search.context import Context
from photoseeker.search.facts import choices, writing
from photoseeker.search.facts.findings import Finding, Quotation, Sighting, Sightings, Unanswered
from photoseeker.search.scoring.close_ups import crop_vectors
from photoseeker.search.text.noun_phrases import thing_named
from photoseeker.wording import listed

Sought = Literal["colour", "number", "text", "kind", "detail"]
UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen".split()
)
UNITS += "fifteen sixteen seventeen eighteen nineteen".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBERS = {word: n for n, word in enumerate(UNITS)} | {w: 20 + 10 * n for n, w in enumerate(TENS)}
SHADES = {"gray": "grey", "silver": "grey", "gold": "yellow", "golden": "yellow", "beige": "brown"}
CLEAR_CHOICE, LEAST_CHOICE, MOST_FIGURES = 0.5, 0.3, 3
FRAMING = 0.05, 0.35


def number_told(reply: str) -> str:
    """The first, in digits."""
    words = re.sub(r"\b(?:no one|none|nobody)\b", "zero", reply.lower()).replace(",", "")
    for word, following in pairwise([*re.findall(r"\w+", words), ""]):
        if word.isdigit() or word in NUMBERS:
            rest = NUMBERS[following] if word in TENS and following in UNITS else 0
            return str(NUMBERS[word] + rest) if word in NUMBERS else word
    return ""


@dataclass(frozen=True)
class Examination:
    """`subject` is what the photo that holds the answer shows."""

    context: Context
    question: str
    subject: str
    sought: Sought

    def _region(self, row: int) -> tuple[float, ...]:
        box = (
            self.context.get_scorer().box([thing_named(self.subject)], row) if self.subject else ()
        )
        return box and widened(box, *FRAMING)

    def _chosen(self, row: int) -> Sighting | None:
        scorer, is_colour = self.context.get_scorer(), self.sought == "colour"
        answers = choices.colours() if is_colour else choices.likely_answers(self.question)
        if not answers or self.sought not in ("colour", "kind"):
            return None
        views = scorer.photo_vectors(np.array([row]))
        if region := self._region(row):
            views = np.concatenate([views, crop_vectors(self.context, row, (region,))])
        thing = re.sub(r"^an? ", "", thing_named(self.subject))
        texts = [f"a {own} {thing}" for own in answers] if is_colour else answers
        chances = choices.chances(scorer, views, texts)
        best = Sighting(answers[int(chances.argmax())], bool(chances.max() >= CLEAR_CHOICE))
        return best if chances.max() >= LEAST_CHOICE else None

    def _told(self, row: int, question: str, region: tuple[float, ...] = ()) -> str:
        verifier = self.context.verifier
        reply = verifier.reply(row, region, question) if verifier else ""
        return re.split(r"(?<=[.!?])\s|\n", reply.strip())[0].strip(" .")

    def _as_sought(self, reply: str) -> str:
        words = [SHADES.get(word, word) for word in re.findall(r"\w+", reply.lower())]
        if self.sought == "colour":
            return listed(list(dict.fromkeys(w for w in words if w in choices.colours())))
        if self.sought == "number":
            return number_told(reply)
        return reply[:1].lower() + reply[1:]

    def _sighting(self, row: int) -> Sighting | None:
        verifier, chosen = self.context.verifier, self._chosen(row)
        region = self._region(row) if self.sought == "colour" else ()
        if not (told := self._as_sought(self._told(row, self.question, region))):
            return chosen
        if chosen and chosen.answer.split()[-1] in plain_words(told):
            return Sighting(chosen.answer, True)
        if verifier and verifier.is_large:
            return Sighting(told, True)
        return Sighting(chosen.answer if chosen and chosen.is_sure else told, False)

    def _lines(self, row: int) -> list[Line]:
        library, photo_id = self.context.library, self.context.catalog.ids[row]
        if lines := library.index.words.lines(photo_id):
            return lines
        picture = load_picture(library, photo_id, line_reader.READING_SIDE)
        with aside():
            return list(line_reader.read_lines(picture)) if picture else []

    def _read(self, rows: Rows) -> Finding:
        """Quotes the photo, since a small vision model makes words up."""
        pattern, verifier, quote = writing.figure_pattern(self.question), self.context.verifier, ""
        for row in rows.tolist():
            lines = self._lines(row)
            words = writing.main_words(lines)
            if verifier and verifier.is_large:
                hint = f"\nRead in the photo, perhaps with mistakes: {words}" * bool(words)
                if told := self._told(row, self.question + hint):
                    read = set(plain_words(" ".join(text for text, _ in lines)))
                    is_read = set(plain_words(told)) <= read
                    return Sightings((Sighting(told, is_read),), has_one_answer=True)
            if pattern and (found := writing.figures_in(lines, self.question)):
                (figure, line), *others = found[:MOST_FIGURES]
                return Quotation(line, figure, tuple(other for other, _ in others))
            quote = quote or words
            if quote and not pattern:
                return Quotation(quote)
        return Unanswered("not_read", quote)

    def of(self, rows: Rows) -> Finding:
        """What those photos say. The best comes first."""
        if self.sought == "text":
            return self._read(rows)
        if sightings := [own for row in rows.tolist() if (own := self._sighting(row))]:
            return Sightings(tuple(sightings), has_one_answer=self.sought != "kind")
        return Unanswered("not_seen" if self.context.verifier else "needs_model")
