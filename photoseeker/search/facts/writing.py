"""The part of a photo's writing that a question asks for."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from photoseeker.library.index.words import Line, plain_words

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


def _mended(text: str) -> str:
    """The letter O beside a digit is a misread zero."""
    return re.sub(r"(?<=\d)[Oo]+(?![A-Za-z])|(?<=\d)[Oo]+(?=m\b)", lambda m: "0" * len(m[0]), text)


def figures_in(lines: Sequence[Line], question: str) -> list[tuple[str, str]]:
    """Each with its line: first those that share a word with the question, then the tallest."""
    pattern, asked = figure_pattern(question), {w for w in plain_words(question) if len(w) > 3}
    texts = sorted((t for t, _ in _distinct(lines)), key=lambda t: not asked & set(plain_words(t)))
    found = (
        (figure, text) for text in texts if pattern for figure in pattern.findall(_mended(text))
    )
    return list({figure.strip(): text for figure, text in found}.items())


def main_words(lines: Sequence[Line]) -> str:
    """As many of the tallest lines as a sentence has room for, in reading order."""
    kept, room = list[Line](), MOST_QUOTED
    for line in _distinct([own for own in lines if len("".join(plain_words(own[0]))) > 1]):
        if (room := room - len(line[0])) < 0 and kept:
            break
        kept.append(line)
    text = " / ".join(text for text, _ in sorted(kept, key=lambda own: (own[1][1], own[1][0])))
    return text[:MOST_QUOTED] * (len(text) >= LEAST_LETTERS)
