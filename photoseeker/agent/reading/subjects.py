"""The words that the search model is given."""

import re
from collections.abc import Iterable

from photoseeker.agent.reading.lexicon import folded, table, without_leading

EDGES = " ,.;:?!()-–—¿¡，。、？！（）"
JOINING = (
    r"\b(?:with|on|in|at|of|under|over|by|near|beside|behind|from|between|against|holding|that)\b"
)
IN_THE_PICTURE = re.compile(r" in (?:it|them|(?:the )?(?:shot|frame|photo|picture))$")
TELLING_ONLY = re.compile(
    r"\b(?:that|who|which) (?:was|is|were|are)\b"
    r"|\b(?:once|photographed|pictured|seen)\b|^whatever\b"
)


def as_subject(text: str) -> str:
    """Empty if it names nothing that a photo could show."""
    text = " ".join(text.lower().strip(EDGES).split())
    text = without_leading("determiners", without_leading("joints", text))
    words = IN_THE_PICTURE.sub("", text.removeprefix("a photo of ")).split()
    while words and folded(words[-1].strip(EDGES)) in {"", *table("joints"), *table("little")}:
        words.pop()
    text = " ".join(words).strip(EDGES)
    if not re.search(r"\w", text) or folded(text) in table("nothing") | table("determiners"):
        return ""
    return table("subjects").get(folded(text), text)


def as_caption(text: str) -> str:
    """Of "dog that was once photographed running", a picture shows only "dog running"."""
    return " ".join(TELLING_ONLY.sub(" ", text).split()) or text


def distinct(subjects: Iterable[str]) -> list[str]:
    """A story may name one thing twice: "dry brown hills", then "the hills"."""
    own = list(dict.fromkeys(filter(None, subjects)))
    return [a for a in own if not any(b.endswith(f" {a}") for b in own[: own.index(a)])]


def _main_noun(text: str) -> str:
    main = re.split(f"{JOINING}|,", text)[0].split() or text.split()
    return ([word for word in main if not word.endswith(("ing", "ed"))] or main or [""])[-1]


def as_contrast(text: str, wanted: str, question: str) -> str:
    """In "castles, not the ruined ones", what is not meant is "ruined castles"."""
    is_adjective = text.endswith("ed") or re.search(rf"(?i){re.escape(text)} ones?\b", question)
    return f"{text} {_main_noun(wanted)}".strip() if is_adjective else text
