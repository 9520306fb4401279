"""Parts of a question that no photo can answer: a public event, or what a photo shows."""

import re
from collections.abc import Callable

from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.conditions import Knowledge
from photoseeker.agent.rules.spelling import is_ordinary
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Identify, Same

IRREGULAR_PAST = v.words(
    "won lost beat fell broke began became sank struck hit left met blew burnt took made came gave "
    "shut flew rose ran set born sworn held built"
)
PUBLIC_OCCASIONS = v.words(
    "final finals election eclipse coronation inauguration referendum earthquake olympics launch "
    "landing eruption jubilee opening premiere bowl"
)
PRIVATE_WORDS = v.words("i we my our me us you your he she his her mum mom dad")
EVENT_CLAUSE = re.compile(
    r"\b(?:(?:day|night|morning|evening|afternoon|days?|weeks?|weekend|month|year)"
    r"(?P<way> after| before)?(?: that| when| on which| of)?|(?:from )?when) "
    r"(?P<event>[^,;?!()]+?)(?=\.? *(?:$|[,;?!()])|\. )",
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
SECOND_PART = re.compile(r"[,;?.]? (?:and )?(?=(?:did|have|do) (?:i|we) |(?:show|find) )")


def public_event(question: str, knowledge: Knowledge) -> re.Match[str] | None:
    """Something that happened to a name which is not one of the user's own."""
    own = {word for name in (*knowledge.names, *(knowledge.people or ())) for word in name.split()}
    for found in EVENT_CLAUSE.finditer(question):
        typed = re.findall(r"[^\W\d]+", found["event"])
        words = [word.lower() for word in typed]
        if len(words) < 2 or {*words} & (PRIVATE_WORDS | own | {"cond"}):
            continue
        has_happened = any(w in IRREGULAR_PAST or w.endswith("ed") for w in words[1:])
        has_name = any(not word.islower() or not is_ordinary(word) for word in typed)
        is_dated = re.search(r"\b\d{4}\b", found["event"])
        if (has_happened and has_name) or ({*words} & PUBLIC_OCCASIONS and (has_name or is_dated)):
            return found
    return None


def lift_public_event(question: str, knowledge: Knowledge, token: Callable[[str], str]) -> str:
    if not (found := public_event(question, knowledge)):
        return question
    lead = question[: found.start("event")]
    lead = re.sub(r"(?i)(?<!day )(?<!week )(?<!year )\bwhen $", "the day of ", lead)
    return f"{lead}{token(found['event'])}{question[found.end('event') :]}"


def plan_about_photo(question: str, attached: str, name: Callable[[str], str]) -> Plan | None:
    """For "what is this church?", with or without "and did we photograph it again?"."""
    first, *second = SECOND_PART.split(question, maxsplit=1)
    if not ASKS_ABOUT.search(first.lower()) or ABOUT_THE_LIBRARY.search(first.lower()):
        return None
    about = Identify(name("about_it"), attached, first.rstrip("?") + "?")
    return Plan((about, Same(name("same_thing"), attached)) if second else (about,))
