"""What is known of English: its words, and which part of a phrase names the thing."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellchecker import SpellChecker

RARE = 100
GOES_ON = re.compile(
    r"\b(?:with|on|in|at|under|over|by|near|next|beside|behind|from|between|against|that|who|whom|"
    r"whose|which|where|was|is|up|outside|inside|among|along|i|we)\b|(?<=\w )\w{2,}ing\b|,"
)
BESIDE = r"\b(?:next to|beside|behind|in front of|with|hugging|holding|talking to|near|opposite)\b"
PEOPLE = r"\b(?:wo)?m[ae]n\b|\b(?:guy|lady|girl|boy|child|kid|baby|person|someone|bride|groom)\b"
SOMEONE_ELSE = re.compile(rf"{BESIDE}(?: \w+){{0,3}}? (?:{PEOPLE})")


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


def thing_named(phrase: str) -> str:
    """ "A bench" of "a bench on the rocks"."""
    return GOES_ON.split(phrase, maxsplit=1)[0].strip() or phrase


def own_description(phrase: str) -> str:
    """Without anyone else: "the man" of "the man next to the woman in red"."""
    return SOMEONE_ELSE.split(phrase, maxsplit=1)[0].strip() or phrase
