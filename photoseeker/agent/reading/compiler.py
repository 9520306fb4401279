"""From a question's meaning to its plan."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from photoseeker.agent.reading.identities import asks_who_it_is, with_pairs_joined
from photoseeker.agent.reading.meaning import Clue, Demand, InSet, Look, Meaning
from photoseeker.agent.reading.narrowing import narrow
from photoseeker.agent.reading.step_list import StepList, slug
from photoseeker.agent.reading.telling import NAME, telling
from photoseeker.agent.reading.widening import DAY_PARTS, widening
from photoseeker.search.conditions.file import Medium
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import WithPeople
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.plan import Plan
from photoseeker.search.steps import (
    Anchor,
    Best,
    Between,
    Combine,
    Compare,
    Filter,
    Level,
    Match,
    Pick,
    Same,
    Sample,
    Search,
)
from photoseeker.search.text.noun_phrases import thing_named
from photoseeker.search.units import level_of
from photoseeker.wording import quoted

POSITIONS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5} | {
    "last": -1,
    "second_last": -2,
}
REFERENTS, ENDS, RULED_OUT = ("person", "thing", "like"), ("between", "span"), ("except", "never")
# These links are about every sighting, and the others about one.
OF_ALL_SIGHTINGS = ("every", "never", "nth")
USUAL_HANDFUL = 10


def search_for(look: Look, within: str | None, examples: str | None = None) -> Search:
    text, *alternatives = look.options or ("",)
    name = slug(text) if text else "similar" if examples else "remaining"
    return Search(
        name, text, within, tuple(alternatives), look.also, look.without, look.unlike, examples
    )


def _name_in(demand: Demand) -> str:
    match demand:
        case InPlace(name) | InSet(name) | WithPeople((name,)):
            return name
    return ""


class Compiler(StepList):
    """`pointed_at` is the set that "that" means. `seed` varies what is picked at random."""

    def __init__(self, taken: Collection[str], albums: Collection[str], seed: int) -> None:
        super().__init__(taken)
        self.pointed_at, self.albums, self._seed = "", albums, seed

    def everything(self) -> str:
        return self.add(Filter("all_photos"))

    def source(self, clue: Clue, scope: str | None = None) -> str:
        """The photos that show the clue."""
        pointed = self.pointed_at if clue.points_back else None
        within = narrow(self, pointed or scope, clue.conditions)
        if not clue.text or (pointed and not clue.conditions):
            return within or self.everything()
        if clue.link in OF_ALL_SIGHTINGS:
            return self.add(Search(slug(clue.text), clue.text, within, unlike=clue.unlike))
        of: Any = clue.link if clue.link in ("person", "thing") else "moment"
        name = slug(clue.text if of == "moment" else thing_named(clue.text))
        return self.add(Anchor(name, clue.text, clue.unlike, within, of, clue.also))

    def _in_order(self, source: str, order: str, by: Level) -> str:
        name = f"{order if order in ('first', 'last') else 'that'}_{by}"
        return self.add(Pick(name, source, POSITIONS.get(order, 1), by))

    def occasion(self, clue: Clue, order: str = "none", scope: str | None = None) -> str:
        source = self.source(clue, scope)
        if clue.link == "dayof":
            if clue.text or clue.points_back:
                source = self.add(widening(replace(clue, unit="trip"), source))
            return self._in_order(source, order, "day")
        if clue.link == "nth":
            source = self._in_order(source, order, level_of(clue.unit))
        return self.add(widening(clue, source))

    def _between(self, first: Clue, second: Clue) -> str:
        by: Any = "day" if first.unit == "day" or first.link == "span" else "photo"
        ends = self.source(first), self.source(second)
        return self.add(Between("in_between", *ends, by, inclusive=first.link == "span"))

    def _scope(self, meaning: Meaning, within: str | None) -> str | None:
        ends = [clue for clue in meaning.clues if clue.link in ENDS][:2]
        if len(ends) == 2:
            within = self.both(within, self._between(*ends))
        has_hours = any(isinstance(c, Period) and c.hours for c in meaning.conditions)
        # Of two clues to one occasion, the fuller finds it, and the other must be seen there.
        found: dict[str, str] = {}
        for clue in sorted(meaning.clues, key=lambda own: -len(own.text) * (own.link == "same")):
            if clue.link not in (*REFERENTS, *RULED_OUT) and not (len(ends) == 2 and clue in ends):
                unit = "day" if has_hours and clue.unit in DAY_PARTS else clue.unit
                is_plain = clue.link == "same" and clue.text and not clue.points_back
                scope = found.get(unit) if is_plain else None
                occasion = self.occasion(replace(clue, unit=unit), meaning.order, scope)
                within = self.both(within, occasion)
                found |= {unit: occasion} if is_plain else {}
        stills = [Medium("photo")] if meaning.wants_stills else []
        return narrow(self, within, [*meaning.conditions, *stills], meaning.has_or)

    def _wanted(self, meaning: Meaning, scope: str | None) -> str | None:
        examples, clues = None, [clue for clue in meaning.clues if clue.link in REFERENTS]
        clues = with_pairs_joined(clues, meaning)
        if (
            len(clues) == 1
            and clues[0].link == "person"
            and clues[0].text
            and not scope
            and asks_who_it_is(meaning)
        ):
            return self.source(clues[0])
        for clue in clues:
            if clue.link == "like":
                examples = self.source(clue)
            elif clue.text or clue.points_back:
                kind: Any = clue.link
                same = Same(f"same_{kind}", self.source(clue), scope, kind)
                scope = self.add(replace(same, with_source=not clue.points_back))
            else:
                scope = self.both(scope, self.source(clue))
        if examples or meaning.look != Look():
            return self.add(search_for(meaning.look, scope, examples))
        return scope

    def _picked(self, meaning: Meaning, answer: str) -> str:
        order, count = meaning.order, meaning.count
        if meaning.handful:
            answer, order = (
                self._picked(replace(meaning, handful="", count=0), answer),
                meaning.handful,
            )
        if order == "random":
            return self.add(Sample("at_random", answer, count or 1, self._seed))
        if order == "best" or (count and order == "none"):
            return self.add(Best("the_best", answer, count or USUAL_HANDFUL))
        if order == "none" or any(clue.link in ("nth", "dayof") for clue in meaning.clues):
            return answer
        by: Any = meaning.by
        name = f"the_{order}" if order in ("first", "last") else "picked"
        return self.add(Pick(name, answer, POSITIONS[order], by, count or 1))

    def _comparison(self, meaning: Meaning, within: str | None) -> Plan:
        scope = self._scope(meaning, within)
        names, titles = [], []
        for end in meaning.compared:
            own = narrow(self, scope, end.conditions)
            anchor = Anchor(slug(end.text), end.text, within=own)
            names.append(self.add(anchor) if end.text else own or self.everything())
            named = filter(None, map(_name_in, end.conditions))
            titles.append(quoted(end.text) or next(named, "that date"))
        by: Any = "order" if meaning.about == "sooner" else "gap"
        answer = self.add(Compare(NAME, names[0], names[1], by, tuple(titles)))
        return Plan(tuple(self.steps), answer)

    def plan(self, meaning: Meaning, within: str | None = None) -> Plan:
        if meaning.compared:
            return self._comparison(meaning, within)
        scope = self._scope(meaning, within)
        answer = self._wanted(meaning, scope) or self.everything()
        unwanted = [self.occasion(clue) for clue in meaning.clues if clue.link in RULED_OUT]
        unwanted += filter(None, (narrow(self, None, own, has_or=True) for own in meaning.excluded))
        for name in unwanted:
            answer = self.add(Combine("the_rest", "difference", answer, name))
        if meaning.recurs != "none":
            across: Any = meaning.recurs
            is_plain = meaning.look == Look(meaning.look.options[:1]) and not unwanted
            thing = "".join(meaning.look.options) * is_plain
            answer = self.add(
                Match("seen_again", answer, answer, across, thing, scope if thing else None)
            )
        answer = self._picked(meaning, answer)
        if told := telling(meaning, answer):
            answer = self.add(told)
        if all(step.name != answer for step in self.steps):  # The question only names a set.
            answer = self.add(Filter("photos", answer))
        return Plan(tuple(self.steps), answer)
