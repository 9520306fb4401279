"""Cuts a question into clauses, and each clause into mentions and links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.links import Link, find_link, says_something, with_clue
from photoseeker.agent.rules.phrases import PHOTO, TELLING

Tone = Literal["request", "story", "plain"]
Joint = Literal["sentence", "comma", "and", "aside", "none"]

SENTENCE_BREAK = r"[.?!;:]+(?: |$)|\.{2,}|…| [\-–—]+ |[—–|]|-*>|→|=>"
NEGATION = v.either(v.NEGATIONS - {"no", "never", "not"})
# "not" negates only where it starts a phrase; "I am not sure" and "I can not find" do not.
NEGATED = re.compile(
    rf"\b(?:(?:i )?(?P<marker>{NEGATION})|(?<!am )(?<!can )(?<!could )(?<!do )(?<!did )(?<!if )"
    r"(?:(?:that|which) (?:are|is|were) )?(?P<plain>not|no)(?! (?:sure|idea|far|long|matter|"
    r"parking|entry)))\b(?!-)"
)
DISMISSAL = re.compile(
    r"^(?P<what>.*?) ?(?:(?:do|does|should) not (?:count|matter|be \w+)|excluded|not included|"
    r"(?:are|is) not (?:needed|wanted))$|^(?:but )?leave (?P<it>.+) out$"
)
NEW_CLAUSE = re.compile(
    r" and then(?= )| (?:and|but|so|then|because)(?= (?:i|we|later|afterwards|after that|"
    r"earlier|on that|"
    r"that same|the (?:next|following|previous) |the (?:day|week) (?:after|before)|(?:exactly "
    r")?\w+ (?:days?|weeks?) (?:later|earlier)|"
    r"there (?:was|were)|now|show|find|can you|could you)\b)"
)
REQUEST = re.compile(
    rf"^(?:(?:please|so|now|just|ok|and|but|then) )*(?:{v.either(v.REQUEST_VERBS)}|what|which|"
    r"where|any|all|every|only|"
    r"how many|(?:can|could|would|will|do|did|have|are|is) (?:you|i|we|there))\b|"
    r"\b(?:i|we) (?:\w+ )?(?:want|need|would like|would love|am after|are after|(?:am|are) "
    r"(?:looking|trying))\b|\bplease\b"
)
STORY = re.compile(
    rf"\b(?:(?:i|we|he|she) (?:\w+ )?(?:{TELLING}|\w+ed)|there (?:was|were|is)|remember|you know)\b"
)
DATING = re.compile(
    r"\b(?:it|that|this|they|those|these|which) (?:was|were|is|are|would|must|should|happened)"
    r"\b|\btaken\b"
)


@dataclass
class Clause:
    """`mentions` are the describing words around its `links`."""

    text: str
    joint: Joint
    negation: str = ""
    links: list[Link] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)
    opens_with_link: bool = False
    ends_with_clue: bool = False

    @property
    def tone(self) -> Tone:
        own = " ".join(self.mentions) if self.links else self.text
        if REQUEST.search(own.strip()):
            return "request"
        if STORY.search(own):
            return "story"
        return "request" if re.search(rf"\b{PHOTO}\b", own) else "plain"

    @property
    def dates_something(self) -> bool:
        """ "That was the day we…" says when the thing before it happened."""
        return bool(DATING.search(self.mentions[0] if self.mentions else ""))


def _pieces(text: str) -> Iterator[tuple[str, Joint]]:
    for sentence in re.split(SENTENCE_BREAK, text):
        joint: Joint = "sentence"
        for number, part in enumerate(re.split(r"[()\[\]]", sentence)):
            joint = "aside" if number % 2 else "none" if number else joint
            for phrase in part.split(","):
                for piece in NEW_CLAUSE.split(" " + phrase.strip()):
                    if piece.strip():
                        yield piece.strip(), joint
                        joint = "and"
                    elif joint == "comma":
                        joint = "and"
                joint = "comma"


def _read(text: str, joint: Joint, negation: str) -> Clause:
    clause, rest = Clause(text, joint, negation), text
    while found := find_link(rest):
        clause.opens_with_link |= not clause.links and not says_something(found.before)
        clause.links.append(found.link)
        clause.mentions.append(found.before.strip())
        clause.ends_with_clue = bool(found.link.clues) and not found.after.strip()
        rest = found.after.strip()
    clause.mentions.append(rest)
    return clause


def _split_negations(text: str) -> Iterator[tuple[str, str]]:
    if dismissed := DISMISSAL.match(text):
        yield dismissed["it"] or dismissed["what"] or "", "not"
        return
    start, marker = 0, ""
    for found in NEGATED.finditer(text):
        if found.start() > start:
            yield text[start : found.start()].strip(), marker
        start, marker = found.end(), found["marker"] or found["plain"]
    yield text[start:].strip(), marker


def _carries_on(earlier: Clause, later: Clause, has_target: bool) -> bool:
    """A comma inside a list or between adjectives is no end."""
    if later.joint != "comma" or later.links or later.negation or later.tone != "plain":
        return False
    if re.match(r"(?:the |just the |only the )?ones?\b", later.text) or not says_something(
        later.text
    ):
        return False
    if re.match(r"(?:just|only) ", later.text):
        return False
    if re.match("the |an? ", later.text) and earlier.text.split()[-1] in v.VENUES:
        return False
    if earlier.ends_with_clue:
        return (
            has_target or later.text.startswith("and ") or earlier.text.split()[-1] in v.ADJECTIVES
        )
    return not earlier.links and says_something(earlier.text)


def read_clauses(text: str) -> list[Clause]:
    clauses: list[Clause] = []
    for piece, joint in _pieces(text):
        for part, negation in _split_negations(piece):
            clause = _read(part, joint, negation)
            has_target = any(says_something(m) for c in clauses for m in c.mentions)
            earlier = clauses[-1] if clauses else None
            if earlier and _carries_on(earlier, clause, has_target):
                clauses[-1] = _read(f"{earlier.text}, {part}", earlier.joint, earlier.negation)
            elif earlier and _completes(earlier, clause):
                earlier.links[-1] = with_clue(earlier.links[-1], part)
                earlier.ends_with_clue = True
            elif part or negation:
                clauses.append(clause)
            joint = "none"
    return clauses


def _completes(earlier: Clause, later: Clause) -> bool:
    """ "same day as: the geyser" and "the day (the one with the geyser)"."""
    if not earlier.links or earlier.links[-1].clues or later.links or later.negation:
        return False
    is_open = re.search(r"\b(?:as|of|with|both|had)$", earlier.text)
    return bool(is_open or re.match(r"(?:i mean )?the one (?:with|where|when)\b", later.text))
