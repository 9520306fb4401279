"""Turns a reading into steps."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from photoseeker.agent.reading.dates.calendar_words import HOURS
from photoseeker.agent.reading.dates.date_reader import Conditions
from photoseeker.agent.reading.step_list import StepList, slug
from photoseeker.agent.rules.links import Link
from photoseeker.agent.rules.parsed import Reading
from photoseeker.agent.rules.phrases import tokens_in, visual
from photoseeker.search.plan import LONGEST_NAME, Plan
from photoseeker.search.steps import (
    Anchor,
    Between,
    Combine,
    Expand,
    Filter,
    Level,
    Match,
    Pick,
    Same,
    Search,
    Web,
)

SOUGHT = {"look_up", "near", "person_in", "same_as"}
DAY_PARTS = ("morning", "afternoon", "evening", "night")


def _scope_name(link: Link) -> str:
    if link.shift:
        plural = "s" * (abs(link.shift) > 1 or link.span > 1)
        way = "after" if link.shift > 0 else "before" if link.shift + link.span <= 0 else "around"
        return f"{link.unit}{plural}_{way}"
    prefix = {"before": "earlier_", "after": "later_", None: ""}[link.side]
    return f"{prefix}that_{link.unit}"


def _level(link: Link) -> Level:
    return "stop" if link.unit == "stop" else "trip" if link.unit == "trip" else "day"


class Builder(StepList):
    def __init__(self, conditions: Mapping[str, Conditions], taken: Collection[str]) -> None:
        super().__init__(taken)
        self._conditions = conditions

    def _sought(self, conditions: Conditions) -> str:
        """A condition that takes steps of its own."""
        if question := conditions.get("look_up"):
            return self.add(Web("looked_up", question))
        if place := conditions.get("near"):
            return self.add(Expand(f"at_{slug(place)}", place, "place"))
        if clue := conditions.get("person_in"):
            example = self.add(Anchor(slug(clue), clue))
            return self.add(Same("same_person", example, of="person"))
        example = conditions["same_as"]
        others = self.add(Same("seen_again", example, region=conditions["region"]))
        return self.add(Combine(f"all_{slug(example)}"[:LONGEST_NAME], "union", example, others))

    def narrow(self, within: str | None, tokens: Collection[str]) -> str | None:
        """Different conditions must all hold; two dates or two places are alternatives."""
        fields: dict[str, Any] = {}
        places: list[Conditions] = []
        for conditions in (self._conditions[token] for token in tokens):
            if "set" in conditions:
                within = self.both(within, conditions["set"])
            elif names := conditions.get("any_of"):
                is_alone = any("nobody_else" in self._conditions[token] for token in tokens)
                each = (Filter(slug(n), people=(n,), nobody_else=is_alone) for n in names)
                within = self.both(within, self.either(each))
            elif phrases := conditions.get("any_words"):
                within = self.both(within, self.either(Filter(slug(p), words=p) for p in phrases))
            elif "words" in conditions and "words" in fields:
                fields["words"] += f" {conditions['words']}"
            elif conditions.keys() & SOUGHT:
                within = self.both(within, self._sought(conditions))
            elif "place" in conditions:
                places.append(conditions)
            else:
                for key, value in conditions.items():
                    adds_up = key in ("dates", "weekdays", "people") and key in fields
                    fields[key] = fields[key] + value if adds_up else value
        if "people" not in fields:
            fields.pop("nobody_else", None)
        if not places:
            name = (
                "in_period"
                if fields.keys() & {"dates", "season", "hours", "weekdays"}
                else "matching"
            )
            return self.add(Filter(name, within, **fields)) if fields else within
        first, *others = (
            self.add(Filter(f"in_{slug(place['place'])}", within, **fields, **place))
            for place in places
        )
        for other in others:
            first = self.add(Combine("in_either", "union", first, other))
        return first

    def clue(self, text: str, link: Link) -> str | None:
        tokens, words = tokens_in(text), visual(text)
        if words:
            # "the lanterns at night" describes the picture; a drifting clock must not lose it.
            hours = [self._conditions[token].get("hours") for token in tokens]
            words += " at night" * (HOURS["night"] in hours)
            tokens = [token for token, span in zip(tokens, hours, strict=True) if not span]
        within = self.narrow(None, tokens)
        if not words:
            return within
        if link.ordinal:
            return self.add(Search(slug(words), words, within))
        return self.add(Anchor(slug(words), words, link.unlike, within))

    def scope(self, link: Link, is_inclusive: bool, fallback: str | None) -> str | None:
        sources = [name for clue in link.clues if (name := self.clue(clue, link))]
        if link.is_between and len(sources) == 2:
            by: Any = "photo" if link.unit == "stop" else "day"
            return self.add(Between("in_between", sources[0], sources[1], by, is_inclusive))
        if link.ordinal:
            source = sources[0] if sources else fallback or self.add(Filter("all_photos"))
            which = {1: "first", -1: "last"}.get(link.ordinal, "that")
            name = f"{which}_{_level(link)}"
            sources = [self.add(Pick(name, source, link.ordinal, _level(link)))]
        scope = None
        for source in sources or filter(None, [fallback]):
            step = Expand(_scope_name(link), source, link.unit, link.shift, link.span, link.side)
            scope = self.both(scope, self.add(step))
        return scope

    def build(
        self, reading: Reading, within: str | None = None, referent: str | None = None
    ) -> Plan | None:
        """`referent` is what a link without a clue points at, in a conversation."""
        has_hours = any("hours" in self._conditions[token] for token in reading.tokens)
        tokens, scope = list(reading.tokens), None
        for link in sorted(reading.links, key=lambda link: not link.clues):
            if link.unit in DAY_PARTS and has_hours:
                link = replace(link, unit="day")
            if link.clues:
                scope = self.both(scope, self.scope(link, reading.is_inclusive, None))
                continue
            if not scope and tokens and (link.ordinal or not referent):
                scope, tokens = self.narrow(None, tokens), []  # "in Rome, on the last day"
            scope = self.scope(link, False, scope or referent) or scope
        scope = self.narrow(self.both(within, scope), tokens)
        look = reading.look
        if look.options or look.without or look.unlike:
            text, *alternatives = look.options or ("",)
            name = slug(text) if text else "remaining"
            without = look.without if text or not look.unlike else (*look.without, look.unlike)
            scope = self.add(
                Search(
                    name,
                    text,
                    scope,
                    tuple(alternatives),
                    look.also,
                    without,
                    look.unlike if text else "",
                )
            )
        return self._finish(reading, scope)

    def _finish(self, reading: Reading, answer: str | None) -> Plan | None:
        removed = [self.scope(link, False, None) for link in reading.excluded_links]
        removed += [self.narrow(None, [token]) for token in reading.excluded_tokens]
        if not answer and (any(removed) or reading.order):
            answer = self.add(Filter("all_photos"))
        if not answer:
            return None
        for unwanted in filter(None, removed):
            answer = self.add(Combine("the_rest", "difference", answer, unwanted))
        if reading.recurs_across:
            answer = self.add(Match("seen_again", answer, answer, reading.recurs_across))
        if order := reading.order:
            name = {1: "the_first", -1: "the_last"}.get(order.n, "picked")
            answer = self.add(Pick(name, answer, order.n, order.by, order.count))
        if not self.steps:  # The question only names a set.
            answer = self.add(Filter("photos", answer))
        return Plan(tuple(self.steps), answer)
