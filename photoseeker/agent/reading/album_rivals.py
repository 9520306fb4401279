"""Where a question may name an album or an event. Such a name never captures a word."""

import re

from photoseeker.agent.reading.dates.periods import read_period
from photoseeker.agent.reading.given import Knowledge
from photoseeker.agent.reading.lexicon import first_of
from photoseeker.agent.reading.meaning import InSet
from photoseeker.agent.reading.stand_ins import Masked, Name, mentioned, occurrences
from photoseeker.agent.reading.subjects import as_subject
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.reader.tagger import Tagging

LED_IN = re.compile(
    r"(?i)(?:^|\b(?:in|from|during|at|aus|en|dans|de|da|em) (?:(?:the|my|our) )?)[\"“']?$"
)


def _is_date_or_place(text: str, knowledge: Knowledge) -> bool:
    try:
        return bool(knowledge.has_photos_in(text) or read_period(text, "en", knowledge))
    except PhotoSeekerError:
        return False


def _is_inside_phrase(name: str, text: Masked, tagging: Tagging) -> bool:
    """As "Family" is in "a family of ducks"."""
    phrases = (text.typed(p.start, p.end) for m in tagging.mentions for p in m.phrases)
    return any(
        any(occurrences(name, phrase)) and len(as_subject(phrase)) > len(name) + len(" & ")
        for phrase in phrases
    )


def album_rivals(
    question: str, text: Masked, tagging: Tagging, knowledge: Knowledge
) -> tuple[list[Name], list[Name]]:
    """The names that are likely to be meant, and those that are only offered."""
    meant, possible = list[Name](), list[Name]()
    albums = knowledge.albums if tagging.labels["intent"] != "album" else {}
    for name in mentioned(albums, question):
        for found in occurrences(name, question):
            before, after = question[: found.start()], question[found.end() :]
            is_called_so = first_of("album", f"{before[-16:]} {after[:8]}")
            if is_called_so or not _is_inside_phrase(name, text, tagging):
                is_led = LED_IN.search(before) and (before or " " in name or not as_subject(after))
                is_other = name in knowledge.things or _is_date_or_place(name, knowledge)
                is_meant = is_called_so or (is_led and not is_other)
                (meant if is_meant else possible).append(Name(found.span(), InSet(albums[name])))
    return meant, possible * (not meant)
