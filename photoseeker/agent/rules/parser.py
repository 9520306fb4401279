"""Decides which words are the target and which are clues, in every way that is plausible."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from photoseeker.agent.reading.given import Look
from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.clauses import Clause, Tone, read_clauses
from photoseeker.agent.rules.links import ORDINAL, UNIT, Link, find_link, says_something, with_clue
from photoseeker.agent.rules.parsed import Order, Reading
from photoseeker.agent.rules.phrases import (
    PHOTO,
    content_words,
    head,
    negate,
    read_look,
    tokens_in,
    visual,
)
from photoseeker.agent.rules.recurrence import Across
from photoseeker.search.steps import Level

# Costs, on the scale of log probabilities.
SECOND_CHOICE, UNLIKELY = 1.5, 3.0
SHORT_PHRASE_WORDS = 3
INCLUSIVE = (
    r",? ?\(?\b(?:inclusive|(?:including|include|counting) (?:both|those|these)(?: two)?(?: "
    r"days| ends)?|(?:both|those)(?: two)?(?: days)? included)\b\)?"
)
EXCLUSIVE = (
    r"\b(?:exclusive|strictly)\b|"
    r",? ?\bneither (?:of (?:those|these|the)(?: two)? )?(?:days?|ends?|one)(?: \w+)?(?=$|[.,?!)])"
)
VIEWPOINT = r"(?:the )?(inside|interior|indoors|outside|exterior)s?"
ANAPHOR = re.compile(r"\b(?:its|their)\b")


@dataclass(eq=False)
class _Mention:
    text: str
    clause: int
    tone: Tone
    is_clue: bool = False
    # It shares its clause with a link, so the link is about it.
    is_linked: bool = False

    @property
    def words(self) -> str:
        return visual(self.text)


def _take_order(text: str) -> tuple[str, Order | None]:
    """ "the first photo of…" picks a photo; "the first waterfall" picks all shots of one."""
    found = re.search(
        rf"(?:^|\b(?:the|my|our) )(?P<n>{ORDINAL})(?: (?P<count>\d+|two|three|four|five|ten))?"
        r"(?! (?:aid|class|floor|light|dance|birthday|steps|supper|world|day of school)\b)\b",
        text,
    )
    if not found:
        return text, None
    is_photo = re.search(rf"\b{PHOTO}\b", " ".join(text[found.end() :].split()[:3]))
    count = v.NUMBERS.get(found["count"]) or int(found["count"] or 1)
    order = Order(v.ORDINALS[found["n"]], "photo" if is_photo else "stop", max(1, count))
    return f"{text[: found.start()]} the {text[found.end() :]}", order


class _Parse:
    """`points_back` decides the links that could either introduce a clue or refer to one."""

    def __init__(self, clauses: list[Clause], points_back: bool) -> None:
        self.clauses = clauses
        self.mentions: list[_Mention] = []
        self.links: list[tuple[int, Link]] = []
        self.is_ambiguous = False
        for number, clause in enumerate(clauses):
            if not clause.negation:
                self._collect(number, clause, points_back)
        self._fold_refinements()

    def _collect(self, number: int, clause: Clause, points_back: bool) -> None:
        texts = list(clause.mentions)
        for link in clause.links:
            if link.sets_scene and any(map(visual, texts)) and not link.clues:
                link, texts = with_clue(link, " ".join(texts)), []
            is_set = any(earlier.sets_scene for _, earlier in self.links)
            told = is_set or any(m.tone == "story" and m.words for m in self.mentions)
            is_story = link.clues and re.match(r"(?:i|we|there) ", link.clues[0])
            is_alone = clause.opens_with_link and not any(map(visual, texts))
            if (
                link.may_point_back
                and is_story
                and told
                and is_alone
                and not clause.dates_something
            ):
                self.is_ambiguous = True
                if points_back:
                    texts.append(" and ".join(link.clues))
                    link = replace(link, clues=())
            elif link.may_point_back and link.clues and clause.opens_with_link and not is_story:
                # "geyser, same day waterfalls": only a connecting word makes the rest a clue.
                is_connected = re.match(
                    r"(?:as|of|with|the|that|an?|my|our|when|where|cond)", link.clues[0]
                )
                if is_alone and self.mentions and not is_connected and not link.shift:
                    texts.append(" and ".join(link.clues))
                    link = replace(link, clues=())
            self.links.append((number, link))
        if says_something(text := " ".join(texts)) or clause.tone == "request":
            self.mentions.append(_Mention(text, number, clause.tone, is_linked=bool(clause.links)))

    def _fold_refinements(self) -> None:
        """ "(the one in white paper)" and a lone ", in 2019" belong to what they follow."""
        for mention in list(self.mentions):
            clause = self.clauses[mention.clause]
            is_apposition = re.match(r"(?:i mean )?the (?:\w+ )?one\b", mention.text) or (
                clause.joint == "aside" and clause.tone == "plain"
            )
            if not (mention.clause and is_apposition and mention.words and not mention.is_linked):
                continue
            extra = re.sub(r"^(?:i mean )?the (\w+ )?one\b", r"\1", mention.text)
            before = [
                n
                for n, (at, link) in enumerate(self.links)
                if at == mention.clause - 1 and link.clues
            ]
            earlier = [m for m in self.mentions if m.clause < mention.clause and m.words]
            if before and self.clauses[mention.clause - 1].ends_with_clue:
                at, link = self.links[before[-1]]
                self.links[before[-1]] = (
                    at,
                    replace(link, clues=(*link.clues[:-1], f"{link.clues[-1]} {extra}")),
                )
            elif earlier:
                earlier[-1].text += f" {extra}"
            else:
                continue
            self.mentions.remove(mention)

    def _free(self) -> list[_Mention]:
        return [m for m in self.mentions if not m.is_clue and says_something(m.text)]

    def _referent(self, clause: int) -> _Mention | None:
        """What "that day" points at: the last thing told before it, else the first after."""
        free = [m for m in self._free() if m.clause != clause]
        own = [m for m in self._free() if m.clause == clause and m.words]
        earlier = [m for m in free if m.clause < clause]
        stories = [m for m in earlier if m.tone != "request" and m.words]
        later = [m for m in free if m.clause > clause and m.tone != "request"]
        if not own and len(stories) > 1 and not any(m.clause > clause and m.words for m in free):
            return stories[0]
        choices = stories[::-1] or (later if own or earlier else []) or earlier[::-1]
        return choices[0] if choices else None

    def _dangling_between(self) -> Link | None:
        """ "…the days in between" takes the two things told before it."""
        clause, link = next(
            ((n, k) for n, k in self.links if k.is_between and not k.clues), (0, None)
        )
        told = [m for m in self._free() if m.clause < clause and m.tone != "request"]
        earlier = [clue for n, other in self.links if n < clause for clue in other.clues]
        if link is None or not (told or earlier):
            return None
        link = with_clue(link, " and the ".join([*earlier, *(m.text for m in told)]))
        for mention in told:
            mention.is_clue = len(link.clues) == 2
        return link if len(link.clues) == 2 else None

    def resolve_links(self) -> list[Link]:
        if between := self._dangling_between():
            return [between]
        resolved = [link for _, link in self.links if link.clues or link.ordinal]
        for clause, link in self.links:
            if link.clues or link.ordinal or link.is_between:
                continue
            if stated := [n for n, other in enumerate(resolved) if other.clues]:
                resolved[stated[-1]] = _restated(resolved[stated[-1]], link)
            elif referent := self._referent(clause):
                referent.is_clue = True
                resolved.append(with_clue(link, referent.text))
            else:
                resolved.append(link)
        return resolved

    def target(self, links: list[Link]) -> tuple[_Mention | None, str]:
        """The mention that says what is wanted, with its pronouns filled in."""
        described = [m for m in self._free() if m.words]
        if not described:
            return None, ""
        chosen = max(
            described,
            key=lambda m: (
                m.tone == "request",
                m.is_linked,
                m.tone != "story" and "i mean" not in m.text,
                m.clause,
            ),
        )
        others = [m for m in described if m is not chosen]
        text = chosen.text
        for other in others:
            wanted = content_words(chosen.words)
            if wanted <= content_words(other.words) and (
                links or len(others) > 1 or len(wanted) == 1
            ):
                other.is_clue, text = (
                    True,
                    f"{other.text} {' '.join(tokens_in(text))}",
                )  # "Find the hills."
                return chosen, text
        clues = [clue for link in links for clue in link.clues]
        owner = visual(others[-1].text if others else clues[-1] if clues else "")
        view = re.fullmatch(
            rf"(?:(.+?) )??(?:from |on |of )?{VIEWPOINT}(?: views?)?(?:(?: of|(?= the | "
            r"an? )) (.+))?",
            chosen.words,
        )
        if view and (noun := view[1] or view[3] or head(owner)):
            side = "inside" if view[2].startswith("in") else "outside"
            noun = (
                _venue_of(owner)
                if not (view[1] or view[3]) or noun in ("building", "place")
                else noun
            )
            noun = re.sub("^(?:an?|the) ", "", noun)
            if not links and not others and " " in noun:  # "inside the turf-roofed farm"
                links.append(Link("stop", (noun,)))
                noun = _venue_of(noun)
            text = f"the {side} of a {noun} {' '.join(tokens_in(text))}"
        elif others and (ANAPHOR.search(text) or (others[-1].is_linked and "'s" in text)):
            whose = f"of {owner}" if len(owner.split()) <= SHORT_PHRASE_WORDS else ""
            text = f"{chosen.words} {whose} {' '.join(tokens_in(text))}"
            others[-1].is_clue = bool(links)
        return chosen, text


def _venue_of(text: str) -> str:
    venues = [word for word in re.findall(r"\w+", text) if word.removesuffix("s") in v.VENUES]
    return venues[0].removesuffix("s") if venues else head(text)


def _restated(stated: Link, echo: Link) -> Link:
    """ "The day we saw X… later that day" is one link, as narrow or as shifted as the echo."""
    if stated.is_between or stated.shift:
        return stated
    if echo.shift or echo.side:
        return replace(echo, clues=stated.clues, unlike=stated.unlike)
    is_weak = (
        stated.is_vague or stated.may_be_literal or stated.unit in ("morning", "afternoon", "stop")
    )
    if stated.sets_scene or (is_weak and echo.unit != "stop"):
        return replace(stated, unit=echo.unit, may_be_literal=False, is_vague=False)
    return stated


def _nest(link: Link) -> list[Link]:
    """A clue may hold another link: "after the museum | and before the ferry"."""
    if not link.clues or not (inner := find_link(link.clues[-1])) or not inner.link.clues:
        return [link]
    if not says_something(inner.before):
        if link.ordinal:  # "the last day | of the trip with…"
            return [replace(link, clues=()), inner.link]
        if inner.link.side or inner.link.shift:
            return [
                replace(
                    inner.link,
                    unit=link.unit if not inner.link.shift else inner.link.unit,
                    is_vague=False,
                )
            ]
    elif link.side and inner.link.side and link.side != inner.link.side:
        return [Link("stop", (inner.before, *inner.link.clues), is_between=True)]
    return [link]


def _apply_negation(reading: Reading, parse: _Parse, number: int) -> Reading:
    clause, links = parse.clauses[number], list(reading.links)
    text = " ".join(clause.mentions)
    stated = [
        link
        for link in clause.links
        if link.clues and visual(link.clues[0]) not in ("itself", "themselves")
    ]
    is_offset = any(link.shift or link.is_between or link.side for link in links)
    if stated:
        clue_words = content_words(" ".join(clue for link in links for clue in link.clues))
        new_words = content_words(visual(" ".join(stated[0].clues)))
        if is_offset and new_words and new_words <= clue_words | {"itself", "themselve"}:
            return reading
        if links and links[-1].clues and stated[0].unit == links[-1].unit and not is_offset:
            links[-1] = replace(links[-1], unlike=visual(stated[0].clues[0]))
            return replace(reading, links=tuple(links))
        return replace(reading, excluded_links=(*reading.excluded_links, *stated))
    if (
        clause.links
        and not links
        and (told := [m for m in parse.mentions if m.tone == "story" and m.words])
    ):
        told[0].is_clue = True
        return replace(reading, excluded_links=(with_clue(clause.links[0], told[0].text),))
    words = visual(
        re.sub(rf"\b(?:{UNIT}s?|itself|themselves|ends?|end points?|actual)\b", "", text)
    )
    if not words or (clause.links and is_offset):
        return replace(reading, excluded_tokens=(*reading.excluded_tokens, *tokens_in(text)))
    if links and links[-1].clues:
        follows_clue = any(c.ends_with_clue for c in parse.clauses[:number][-2:]) and not any(
            m.words and m.tone == "request" and m.clause == number - 1 and not m.is_linked
            for m in parse.mentions
        )
        clue = visual(links[-1].clues[-1])
        shared = content_words(words) & content_words(clue) - content_words(
            " ".join(reading.look.options)
        )
        is_attached = clause.joint == "none" and clause.negation in ("with no", "without")
        if shared or (
            clue and follows_clue and (is_attached or re.search(r"\bthe (?:\w+ ){0,2}one\b", text))
        ):
            has_thing = is_attached or " with " in text
            unlike = (
                words
                if shared
                else f"{head(clue)} with {words}"
                if has_thing
                else f"{words} {head(clue)}"
            )
            links[-1] = replace(links[-1], unlike=unlike)
            return replace(reading, links=tuple(links))
    return replace(reading, look=negate(reading.look, clause.negation, text))


def _split_order(links: list[Link], text: str) -> tuple[list[Link], str, Order | None]:
    """ "the first time I saw it" orders the answer; "the first time I saw a stag" may be a clue."""
    for link in links:
        if link.ordinal:
            own = " ".join(link.clues)
            is_about_target = content_words(visual(own)) <= content_words(text)
            by: Level = "stop" if link.unit == "stop" else "trip" if link.unit == "trip" else "day"
            refers = visual(text) and link.has_pronoun and is_about_target
            if refers or (visual(own) and (is_about_target or not visual(text))):
                text = f"{text} {' '.join(tokens_in(own))}" if visual(text) else f"{own} {text}"
                return (
                    [other for other in links if other is not link],
                    text,
                    Order(link.ordinal, by),
                )
    text, order = _take_order(text)
    return links, text, order


def _assemble(clauses: list[Clause], points_back: bool, recurs: bool) -> tuple[Reading, _Parse]:
    parse = _Parse(clauses, points_back)
    links = [nested for link in parse.resolve_links() for nested in _nest(link)]
    chosen, text = parse.target(links)
    rest = [m for m in parse.mentions if m is not chosen and not m.is_clue]
    told = [m for m in rest if m.words]
    is_negated_link = any(clause.negation and clause.links for clause in clauses)
    if (
        chosen
        and told
        and not any(link.clues for link in links)
        and not recurs
        and not is_negated_link
    ):
        # "I climbed a lighthouse. Show the tower": a story with no link is still the clue.
        if told[0].tone == "story" or not re.search(r"\b(?:i|we)\b(?! mean)", told[0].text):
            links = [Link("stop", (told[0].text,), is_vague=True)]
            rest.remove(told[0])
    elif recurs and told:
        text = max([text, *(m.text for m in told)], key=lambda t: len(content_words(visual(t))))
        rest = [m for m in rest if not m.words]
    if not chosen or visual(text) in v.IMPLIED_TARGETS:
        said = re.findall(r"\w+", " ".join(m.text for m in parse.mentions if not m.is_clue))
        implied = next((v.IMPLIED_TARGETS[word] for word in said if word in v.IMPLIED_TARGETS), "")
        text = " ".join([implied, *tokens_in(text)])
    links, text, order = _split_order(links, text)
    tokens = [*tokens_in(text), *(token for m in rest for token in tokens_in(m.text))]
    for link in [k for k in links if k.is_vague and k.clues and not k.side and not k.shift]:
        if not visual(link.clues[0]):  # "while we were in Rome" is only a place.
            tokens += tokens_in(link.clues[0])
            links.remove(link)
    reading = Reading(read_look(text), tuple(dict.fromkeys(tokens)), tuple(links), order=order)
    for number, clause in enumerate(clauses):
        if clause.negation:
            reading = _apply_negation(reading, parse, number)
    used = content_words(" ".join([text, *(clue for link in links for clue in link.clues)]))
    unused = [m.words for m in rest if not m.is_clue and not content_words(m.words) <= used]
    return replace(reading, unused=tuple(unused)), parse


def _variations(reading: Reading, text: str) -> Iterator[Reading]:
    yield reading
    for number, link in enumerate(reading.links):
        if link.is_vague and link.clues:
            wider = replace(link, unit="day" if link.unit == "stop" else "trip")
            links = (*reading.links[:number], wider, *reading.links[number + 1 :])
            yield replace(reading, links=links, cost=reading.cost + SECOND_CHOICE)
        if link.may_be_literal and len(reading.links) == 1 and len(read_clauses(text)) == 1:
            look: Look = read_look(text)
            cost = reading.cost + SECOND_CHOICE
            yield replace(reading, look=look, links=(), tokens=tuple(tokens_in(text)), cost=cost)


def parse(text: str, across: Across | None = None) -> list[Reading]:
    """Likeliest first. `text` is normalised, with its conditions lifted out."""
    is_inclusive = bool(re.search(INCLUSIVE, text)) and not re.search(
        rf"not\b{INCLUSIVE}|not (?:count|includ)|neither", text
    )
    text = re.sub(EXCLUSIVE + (f"|{INCLUSIVE}" if is_inclusive else ""), "", text)
    clauses = read_clauses(text)
    first, details = _assemble(clauses, points_back=True, recurs=bool(across))
    if any(link.clues and link.unit == "trip" for link in first.links):
        across = None  # "…on two trips; I want the one with the stag" only sets the scene.
    readings = [first]
    if details.is_ambiguous:
        other, _ = _assemble(read_clauses(text), points_back=False, recurs=bool(across))
        readings.append(replace(other, cost=UNLIKELY))
    return [
        replace(variation, is_inclusive=is_inclusive, recurs_across=across)
        for reading in readings
        for variation in _variations(reading, text)
    ]
