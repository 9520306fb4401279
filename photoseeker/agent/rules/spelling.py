"""Typos, and telling English from other languages."""

import re
import unicodedata
from collections.abc import Callable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from photoseeker.agent.reading.dates.calendar_words import MONTHS, SEASONS, WEEKDAYS
from photoseeker.agent.reading.typos import likeliest
from photoseeker.agent.rules import vocabulary as v
from photoseeker.search.text.dictionary import dictionary, is_english

OTHER_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl")
# One short unknown word is more often a dish or a thing ("onsen") than a foreign question.
LOANWORD_LETTERS = 9
OWN_WORDS = sorted(
    {
        word
        for table in (
            *(v.UNITS, v.NUMBERS, v.ORDINALS, v.EARLIER, v.LATER, v.PHOTO_WORDS, v.REQUEST_VERBS),
            *(v.TELLING_VERBS, v.FUNCTION_WORDS, v.NEGATIONS, MONTHS, SEASONS, WEEKDAYS),
            v.words(
                "between days weeks trips different separate yesterday christmas near "
                "twice holidays"
            ),
        )
        for entry in table
        for word in entry.split()
    }
)


def _is_typo(word: str) -> bool:
    return len(word) > 2 and word.isascii() and word not in OWN_WORDS and not is_english(word)


def _is_slip(typed: str, meant: str) -> bool:
    """A wrong letter counts only if its key is next to the right one: "udon" is not "upon"."""
    if len(meant) < min(4, len(typed)):
        return False
    if len(typed) != len(meant) or sorted(typed) == sorted(meant):
        return True
    keys = {
        key: (row, column) for row, line in enumerate(v.KEYBOARD) for column, key in enumerate(line)
    }
    a, b = next(pair for pair in zip(typed, meant, strict=True) if pair[0] != pair[1])
    return {a, b} <= set("aeiou") or all(
        abs(x - y) <= 1 for x, y in zip(keys[a], keys.get(b, (9, 9)), strict=True)
    )


def mend_own_words(text: str, is_name: Callable[[str], bool]) -> str:
    def mend(found: re.Match[str]) -> str:
        word = found[0]
        if not _is_typo(word) or is_name(word):
            return word
        close = process.extract(word, OWN_WORDS, scorer=OSA.distance, score_cutoff=1, limit=None)
        own = [entry[0] for entry in close if _is_slip(word, entry[0])]
        if not own:
            return word
        # "bech" is nearer to a beach than to any word of ours.
        best = likeliest(word, [*own, *sorted(dictionary().candidates(word) or ())])
        return best if best in own else likeliest(word, own) if len(word) > 5 else word

    return re.sub(r"(?<![\w'@])[a-z]+(?![\w'])", mend, text)


def is_foreign(text: str) -> bool:
    """`text` has had its names, dates and quotations taken out."""
    letters = [letter for letter in text if letter.isalpha()]
    if any(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters):
        return True
    found = re.findall(r"\b[^\W\d]+\b", text)
    english = sum(word in v.FUNCTION_WORDS or word in v.PHOTO_WORDS for word in found)
    if sum(word in v.FOREIGN_WORDS for word in found) > max(1, english):
        return True
    unknown = [word for word in found if len(word) > 2 and not is_english(word)]
    if not unknown or 2 * len(unknown) <= len(found) or english > len(found) // 3:
        return False
    if len(unknown) >= 3:
        return True
    if len(found) == 1 and unknown[0].isascii() and len(unknown[0]) < LOANWORD_LETTERS:
        return False
    return any(all(word in dictionary(code) for word in unknown) for code in OTHER_LANGUAGES)


def is_ordinary(word: str) -> bool:
    """An English word that is not only a name. Names have no plural or other inflection."""
    forms = (word + "s", word + "es", word + "r", word + "er", word + "ed", word + "ly", word[:-1])
    inflected = any(form in dictionary() for form in forms[: 6 + word.endswith("s")])
    return word in OWN_WORDS or (is_english(word) and (inflected or word.endswith(("ing", "ed"))))
