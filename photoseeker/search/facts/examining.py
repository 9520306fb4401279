"""A question put to the few best photos of a set: what is seen in them, or what they say.

With no vision model, the search model chooses among the likely answers.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

import numpy as np
from rapidfuzz import fuzz

from photoseeker.cooperation import unlocked
from photoseeker.events.clock import Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.library.index.words import Line, plain_words
from photoseeker.library.originals import load_picture
from photoseeker.library.thumbnails import THUMBNAIL_SIDE
from photoseeker.models import ocr
from photoseeker.photos.regions import widened
from photoseeker.search.context import Context
from photoseeker.search.findings import Finding, Quotation, Sighting, Sightings, Unanswered
from photoseeker.search.matching.close_ups import crop_vectors
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.text.english import is_english, thing_named
from photoseeker.wording import listed

# From cosines to log odds, at about the scale that the model was trained with.
SHARPNESS = 100.0
NUMBER = r"\d+(?:[.,]\d+)*"
# Words that ask for a sort of figure, and how such a figure is written.
FIGURES = {
    "price cost costs fine fee fare pay paid total charge penalty bill": (
        rf"[£$€¥₹] ?{NUMBER}|{NUMBER} ?(?:[€$円元]|kr\b|eur\b|usd\b|gbp\b|yen\b|pounds\b)"
    ),
    "altitude height high tall elevation far distance deep depth length wide metres miles": (
        rf"{NUMBER} ?(?:km|m|ft|feet|yds|yards|miles?|met(?:re|er)s?|米)(?![a-z])"
    ),
    "speed fast": rf"{NUMBER} ?(?:km/h|mph|kph)|^\d\d0?$",
    "weight weigh heavy": rf"{NUMBER} ?(?:kg|g|t|tons?|tonnes?|lbs?)\b",
    "temperature hot cold degrees": rf"-?{NUMBER} ?(?:°[cf]?|℃)",
    "year built founded established": r"(?<!\d)(?:1\d|20)\d\d(?!\d)",
    "time open opens close closes hours depart": r"\d\d?[:.]\d\d(?: ?[ap]m)?|\d\d? ?[ap]m\b",
    "number": r"[a-z]{0,3}\d[\d ./-]*\d[a-z]{0,3}|\b\d\b",
}
SAME_LINE, MOST_QUOTED, LEAST_LETTERS = 80, 160, 3
# As the chance of a line's most doubtful letter.
LEGIBLE, FAINT_WORDS, MOST_LINES = 0.7, 0.4, 60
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


@cache
def _answers() -> dict[str, list[str]]:
    lines = files(__package__).joinpath("likely.txt").read_text("utf-8").splitlines()[1:]
    entries = (line.split(" = ") for line in lines)
    return {word: answers.split(", ") for words, answers in entries for word in words.split(", ")}


def colours() -> list[str]:
    return _answers()["colour"]


def likely_answers(question: str) -> list[str]:
    """For the first sort of thing that the question's last sentence names, or else any."""
    sentences = re.split(r"[.!;—]\s", question.lower())[::-1]
    words = (word for sentence in sentences for word in re.findall(r"\w+", sentence))
    return next((_answers()[word] for word in words if word in _answers()), [])


def _chances(scorer: Scorer, views: Floats, texts: Sequence[str]) -> Floats:
    """Of each text, given some views of one photo."""
    vectors = scorer.encoder.embed_texts([f"a photo of {text}" for text in texts])
    odds = SHARPNESS * (views @ vectors.T).mean(axis=0)
    weights = np.exp(odds - odds.max())
    return np.asarray(weights / weights.sum())


def figure_pattern(question: str) -> re.Pattern[str] | None:
    words = set(plain_words(question))
    words |= {"price"} if "much" in words and not words & set(" ".join(FIGURES).split()) else set()
    asked = (pattern for asking, pattern in FIGURES.items() if words & set(asking.split()))
    return next((re.compile(pattern, re.IGNORECASE) for pattern in asked), None)


def _height(line: Line) -> float:
    return line[1][7] - line[1][1]


def _is_reread(a: Line, b: Line) -> bool:
    is_level = abs(a[1][1] - b[1][1]) < max(_height(a), _height(b)) / 2
    return is_level and fuzz.ratio(a[0].lower(), b[0].lower()) >= SAME_LINE


def _distinct(lines: Sequence[Line]) -> list[Line]:
    """Tallest first. A photo is read at two sizes, which may each give the line."""
    kept: list[Line] = []
    for line in lines:
        if not any(_is_reread(line, other) for other in kept):
            kept.append(line)
    return sorted(kept, key=_height, reverse=True)


def _words_of(text: str) -> list[str]:
    return [word for word in plain_words(text) if word.isalpha()]


def _is_plain_english(text: str) -> bool:
    words = _words_of(text)
    return any(len(word) >= LEAST_LETTERS for word in words) and all(map(is_english, words))


def _is_legible(line: Line, legibility: float) -> bool:
    """A dictionary vouches for words, and nothing does for a name."""
    return legibility >= (FAINT_WORDS if _is_plain_english(line[0]) else LEGIBLE)


def _mended(text: str) -> str:
    """The letter O beside a digit is a misread zero."""
    return re.sub(r"(?<=\d)[Oo]+(?![A-Za-z])|(?<=\d)[Oo]+(?=m\b)", lambda m: "0" * len(m[0]), text)


def figures_in(lines: Sequence[Line], question: str) -> list[tuple[str, str]]:
    """Each with its line: first those that share a word with the question, then the tallest."""
    pattern = figure_pattern(question)
    asked = {w for w in plain_words(question) if len(w) > 3}
    texts = sorted((t for t, _ in _distinct(lines)), key=lambda t: not asked & set(plain_words(t)))
    found = (
        (figure, text) for text in texts if pattern for figure in pattern.findall(_mended(text))
    )
    return list({figure.strip(): text for figure, text in found}.items())


def main_words(lines: Sequence[Line]) -> str:
    """As many of the tallest lines as a sentence has room for, in reading order."""
    kept = list[Line]()
    room = MOST_QUOTED
    for line in _distinct([line for line in lines if len("".join(plain_words(line[0]))) > 1]):
        if (room := room - len(line[0])) < 0 and kept:
            break
        kept.append(line)
    text = " / ".join(text for text, _ in sorted(kept, key=lambda line: (line[1][1], line[1][0])))
    return text[:MOST_QUOTED] if len(text) >= LEAST_LETTERS else ""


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
        scorer = self.context.get_scorer()
        is_colour = self.sought == "colour"
        answers = colours() if is_colour else likely_answers(self.question)
        if not answers or self.sought not in ("colour", "kind"):
            return None
        views = scorer.photo_vectors(np.array([row]))
        if region := self._region(row):
            views = np.concatenate([views, crop_vectors(self.context, row, (region,))])
        thing = re.sub(r"^an? ", "", thing_named(self.subject))
        texts = [f"a {answer} {thing}" for answer in answers] if is_colour else answers
        chances = _chances(scorer, views, texts)
        best = Sighting(answers[int(chances.argmax())], bool(chances.max() >= CLEAR_CHOICE))
        return best if chances.max() >= LEAST_CHOICE else None

    def _told(self, row: int, question: str, region: tuple[float, ...] = ()) -> str:
        verifier = self.context.verifier
        reply = verifier.reply(row, region, question) if verifier else ""
        return re.split(r"(?<=[.!?])\s|\n", reply.strip())[0].strip(" .")

    def _as_sought(self, reply: str) -> str:
        words = [SHADES.get(word, word) for word in re.findall(r"\w+", reply.lower())]
        if self.sought == "colour":
            return listed(list(dict.fromkeys(w for w in words if w in colours())))
        if self.sought == "number":
            return number_told(reply)
        return reply[:1].lower() + reply[1:]

    def _sighting(self, row: int) -> Sighting | None:
        verifier = self.context.verifier
        chosen = self._chosen(row)
        region = self._region(row) if self.sought == "colour" else ()
        if not (told := self._as_sought(self._told(row, self.question, region))):
            return chosen
        if chosen and chosen.answer.split()[-1] in plain_words(told):
            return Sighting(chosen.answer, True)
        if verifier and verifier.is_large:
            return Sighting(told, True)
        return Sighting(chosen.answer if chosen and chosen.is_sure else told, False)

    def _lines(self, row: int) -> list[Line]:
        """Those that can be read well enough to be quoted. A search makes do with worse."""
        library = self.context.library
        photo_id = self.context.catalog.ids[row]
        lines = library.index.words.lines(photo_id)
        picture = load_picture(library, photo_id, ocr.READING_SIDE)
        if not picture or (lines and max(picture.size) <= THUMBNAIL_SIDE):  # The original is away.
            return [line for line in lines if all(map(is_english, _words_of(line[0])))]
        with unlocked():
            lines = sorted(lines or ocr.read_lines(picture), key=_height, reverse=True)[:MOST_LINES]
            return [line for line in lines if _is_legible(line, ocr.legibility(picture, line[1]))]

    def _read(self, rows: Rows) -> Finding:
        """Quotes the photo, since a small vision model makes words up."""
        pattern = figure_pattern(self.question)
        verifier = self.context.verifier
        quote = ""
        for row in rows.tolist():
            lines = self._lines(row)
            words = main_words(lines)
            if verifier and verifier.is_large:
                hint = f"\nRead in the photo, perhaps with mistakes: {words}" if words else ""
                if told := self._told(row, self.question + hint):
                    read = set(plain_words(" ".join(text for text, _ in lines)))
                    is_read = set(plain_words(told)) <= read
                    return Sightings((Sighting(told, is_read),), has_one_answer=True)
            if pattern and (found := figures_in(lines, self.question)):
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
        if sightings := [sighting for row in rows.tolist() if (sighting := self._sighting(row))]:
            return Sightings(tuple(sightings), has_one_answer=self.sought != "kind")
        return Unanswered("not_seen" if self.context.verifier else "needs_model")
