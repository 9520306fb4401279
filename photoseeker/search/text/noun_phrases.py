"""Telling the thing that an English phrase names from the rest that it says."""

import re

GOES_ON = re.compile(
    r"\b(?:with|on|in|at|under|over|by|near|next|beside|behind|from|between|against|that|who|whom|"
    r"whose|which|where|was|is|up|outside|inside|among|along|i|we)\b|(?<=\w )\w{2,}ing\b|,"
)
BESIDE = r"\b(?:next to|beside|behind|in front of|with|hugging|holding|talking to|near|opposite)\b"
PEOPLE = r"\b(?:wo)?m[ae]n\b|\b(?:guy|lady|girl|boy|child|kid|baby|person|someone|bride|groom)\b"
SOMEONE_ELSE = re.compile(rf"{BESIDE}(?: \w+){{0,3}}? (?:{PEOPLE})")


def thing_named(phrase: str) -> str:
    """ "A bench" of "a bench on the rocks"."""
    return GOES_ON.split(phrase, maxsplit=1)[0].strip() or phrase


def own_description(phrase: str) -> str:
    """Without anyone else: "the man" of "the man next to the woman in red"."""
    return SOMEONE_ELSE.split(phrase, maxsplit=1)[0].strip() or phrase
