"""Word lists, loaded when first needed."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellchecker import SpellChecker

RARE = 100


@cache
def dictionary(language: str = "en") -> "SpellChecker":
    from spellchecker import SpellChecker

    return SpellChecker(language=language, distance=1)


def is_english(word: str) -> bool:
    american = re.sub(r"our(?=$|s$|ful|ed|ite)", "or", word)
    return any(form in dictionary() for form in (word, american, word.removesuffix("'s")))


def is_rare(word: str) -> bool:
    """Too rare to have another meaning, as "Boston" has in a terrier."""
    return dictionary()[word] < RARE
