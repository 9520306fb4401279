"""The reader gives a question one order, and "the best 20 of my last trip" has two."""

from dataclasses import replace

from photoseeker.agent.reading.lexicon import first_of
from photoseeker.agent.reading.meaning import Meaning

HANDFULS = ("best", "random")


def with_handful(meaning: Meaning, passed_over: str) -> Meaning:
    """`passed_over` are the words that belong to no phrase, so not those of "my best friend"."""
    if meaning.asks != "photos":
        return meaning
    handful = meaning.order if meaning.order in HANDFULS else first_of("handfuls", passed_over)
    if not handful:
        return meaning
    if handful == "best" and not meaning.count and first_of("best one", meaning.question):
        meaning = replace(meaning, count=1)
    place = first_of("ordinals", passed_over) if meaning.order in HANDFULS else meaning.order
    if place in ("", "none"):
        return replace(meaning, order=handful)
    is_of_event = meaning.by != "photo" or any(
        clue.link in ("nth", "dayof") for clue in meaning.clues
    )
    return replace(meaning, order=place, handful=handful) if is_of_event else meaning
