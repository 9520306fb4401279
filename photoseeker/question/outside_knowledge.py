"""Parts of a question that no photo can answer: a public event, or what a photo shows."""

import re
from collections.abc import Callable

from photoseeker.question.context import Knowledge
from photoseeker.question.lexicon import either, table, word_set
from photoseeker.question.subjects import is_ordinary
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Identify, Same

ARTICLES = ("a", "an", "the")
IRREGULAR_PAST = word_set(
    "won lost beat fell broke began became sank struck hit left met blew burnt took made came gave "
    "shut flew rose ran set born sworn held built"
)
PUBLIC_OCCASIONS = word_set(
    "final finals election eclipse coronation inauguration referendum earthquake olympics launch "
    "landing eruption jubilee opening premiere bowl"
)
PUBLIC_DEEDS = word_set("won died abdicated resigned elected launched erupted sank landed released")
# A clause that begins so has no name for its subject, and so nothing to look up.
NO_SUBJECT = word_set("in at with it from on there by near i we you he she my our your his her")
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
    r"\b(?:i|we|my|our|taken|similar|like this"
    rf"|(?:other|more|many) (?:{either(table('stills'))}|pix|shots?|snap(?:shot)?s?))\b"
)
ASKS_WHAT_IS_SEEN = re.compile(r"\b(?:what|which) colou?rs?\b")
ASKS_WHO = re.compile(r"\bwho(?: is| are|'s)\b")
SECOND_PART = re.compile(r"[,;?.]? (?:and )?(?=(?:did|have|do) (?:i|we) |(?:show|find) )")


def _is_public(event: str, knowledge: Knowledge) -> bool:
    typed = re.findall(r"[^\W\d]+", event)
    words = [word.lower() for word in typed]
    if len(words) < 2 or words[0] in NO_SUBJECT:
        return False
    is_name = [w.lower() not in ARTICLES and not (w.islower() and is_ordinary(w)) for w in typed]
    if {*words} & PUBLIC_OCCASIONS and (any(is_name) or re.search(r"\b\d{4}\b", event)):
        return True
    for n, word in enumerate(words[1:], 1):
        if (word in IRREGULAR_PAST or word.endswith("ed")) and words[n - 1] not in ARTICLES:
            names = [name for name, counts in zip(words[:n], is_name, strict=False) if counts]
            # One name alone is seldom in an encyclopedia, unless it is a place or made news.
            is_known = len(names) > 1 or words[0] == "the" or word in PUBLIC_DEEDS
            return bool(names) and (is_known or knowledge.has_photos_in(names[0]) is not None)
    return False


def public_event(question: str, knowledge: Knowledge) -> re.Match[str] | None:
    """A clause that may be worth looking up. Whether it may leave is for the user to say."""
    clauses = EVENT_CLAUSE.finditer(question)
    return next((found for found in clauses if _is_public(found["event"], knowledge)), None)


def plan_about_photo(question: str, attached: str, name: Callable[[str], str]) -> Plan | None:
    """For "what is this church?", with or without "and did we photograph it again?"."""
    first, *second = SECOND_PART.split(question, maxsplit=1)
    if not ASKS_ABOUT.search(first.lower()) or ABOUT_THE_LIBRARY.search(first.lower()):
        return None
    if ASKS_WHAT_IS_SEEN.search(first.lower()):
        return None
    stays_here = bool(ASKS_WHO.search(first.lower()))
    about = Identify(name("about_it"), attached, first.rstrip("?") + "?", stays_here)
    return Plan((about, Same(name("same_thing"), attached)) if second else (about,))
