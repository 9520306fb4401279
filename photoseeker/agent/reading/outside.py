"""Parts of a question that no photo can answer: a public event, or what a photo shows."""

import re
from collections.abc import Callable

from photoseeker.agent.reading.given import Knowledge
from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.spelling import is_ordinary
from photoseeker.library.index.words import plain_words
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Identify, Same

ARTICLES = ("a", "an", "the")
IRREGULAR_PAST = v.words(
    "won lost beat fell broke began became sank struck hit left met blew burnt took made came gave "
    "shut flew rose ran set born sworn held built"
)
PUBLIC_OCCASIONS = v.words(
    "final finals election eclipse coronation inauguration referendum earthquake olympics launch "
    "landing eruption jubilee opening premiere bowl"
)
PRIVATE_WORDS = v.words("i we my our me us you your he she his her mum mom dad cond")
PUBLIC_DEEDS = v.words("won died abdicated resigned elected launched erupted sank landed released")
NO_SUBJECT = v.words("in at with it from on there by near")
POSSESSIVE = re.compile(r"['’]s\b")
EVENT_CLAUSE = re.compile(
    r"\b(?:(?:day|night|morning|evening|afternoon|days?|weeks?|weekend|month|year)"
    r"(?P<way> after| before)?(?: that| when| on which| of)?|(?:from )?when) "
    r"(?P<event>[^,;?!()]+?)"
    r"(?=\.? *(?:$|[,;?!()])|\. | (?:with|without|showing|except|but|that (?:i|we)) )",
    re.IGNORECASE,
)
ASKS_ABOUT = re.compile(
    r"^(?:(?:so|and|please|can you|could you|do you know) )*(?:what|which|who|whose|why|how|"
    r"tell me|identify|name|is (?:this|that|it)|(?:when|where) (?:was|is|does|did|do) (?:this|"
    r"that|it|the))\b"
)
ABOUT_THE_LIBRARY = re.compile(
    rf"\b(?:i|we|my|our|taken|similar|like this|(?:other|more|many) {v.either(v.PHOTO_WORDS)})\b"
)
ASKS_WHAT_IS_SEEN = re.compile(r"\b(?:what|which) colou?rs?\b")
ASKS_WHO = re.compile(r"\bwho(?: is| are|'s)\b")
SECOND_PART = re.compile(r"[,;?.]? (?:and )?(?=(?:did|have|do) (?:i|we) |(?:show|find) )")


def is_private(text: str, knowledge: Knowledge) -> bool:
    """Whether it holds a name that the user gave to someone or something."""
    words, *names = (
        f" {' '.join(plain_words(POSSESSIVE.sub('', part)))} "
        for part in (text, *knowledge.own_names)
    )
    return any(name in words for name in names)


def _is_public(event: str, knowledge: Knowledge) -> bool:
    typed = re.findall(r"[^\W\d]+", event)
    words = [word.lower() for word in typed]
    if len(words) < 2 or words[0] in NO_SUBJECT or {*words} & PRIVATE_WORDS:
        return False
    is_name = [w.lower() not in ARTICLES and not (w.islower() and is_ordinary(w)) for w in typed]
    if {*words} & PUBLIC_OCCASIONS and (any(is_name) or re.search(r"\b\d{4}\b", event)):
        return True
    for n, word in enumerate(words[1:], 1):
        if (word in IRREGULAR_PAST or word.endswith("ed")) and words[n - 1] not in ARTICLES:
            names = [name for name, counts in zip(words[:n], is_name, strict=False) if counts]
            # One name alone is as likely a friend's, unless it is a place or did something public.
            is_known = len(names) > 1 or words[0] == "the" or word in PUBLIC_DEEDS
            return bool(names) and (is_known or knowledge.has_photos_in(names[0]) is not None)
    return False


def public_event(question: str, knowledge: Knowledge) -> re.Match[str] | None:
    """Something that happened to a name which is not one of the user's own."""
    for found in EVENT_CLAUSE.finditer(question):
        if _is_public(found["event"], knowledge) and not is_private(found["event"], knowledge):
            return found
    return None


def lift_public_event(question: str, knowledge: Knowledge, token: Callable[[str], str]) -> str:
    if not (found := public_event(question, knowledge)):
        return question
    lead = question[: found.start("event")]
    lead = re.sub(r"(?i)(?<!day )(?<!week )(?<!year )\bwhen $", "the day of ", lead)
    return f"{lead}{token(found['event'])}{question[found.end('event') :]}"


def plan_about_photo(
    question: str, attached: str, name: Callable[[str], str], knowledge: Knowledge
) -> Plan | None:
    """For "what is this church?", with or without "and did we photograph it again?"."""
    first, *second = SECOND_PART.split(question, maxsplit=1)
    if not ASKS_ABOUT.search(first.lower()) or ABOUT_THE_LIBRARY.search(first.lower()):
        return None
    if ASKS_WHAT_IS_SEEN.search(first.lower()):
        return None
    stays_here = is_private(first, knowledge) or bool(ASKS_WHO.search(first.lower()))
    about = Identify(name("about_it"), attached, first.rstrip("?") + "?", stays_here)
    return Plan((about, Same(name("same_thing"), attached)) if second else (about,))
