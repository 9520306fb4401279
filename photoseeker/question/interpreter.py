"""From one tagging of a question to its meaning."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from photoseeker.models.reader.tagger import OF_WORDS, Phrase, Tagging
from photoseeker.question.calendar_words import HOURS
from photoseeker.question.context import Knowledge
from photoseeker.question.lexicon import all_of, first_of, number_in
from photoseeker.question.masking import Masked
from photoseeker.question.meaning import (
    DAY_PARTS,
    Clue,
    Demand,
    Look,
    Meaning,
)
from photoseeker.question.phrases import QUOTES, VIDEOS, PhraseReader, Said
from photoseeker.question.quantities import at_age
from photoseeker.question.subjects import (
    as_caption,
    as_contrast,
    distinct,
)
from photoseeker.search.conditions.file import (
    Medium,
)
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import WithPeople
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.text.labels import label_words

MOST_COUNTED = 10_000


def _sort_of(demand: Demand) -> object:
    """Weekdays and years are both periods, and yet no rivals."""
    if isinstance(demand, Period):
        return "weekdays" if demand.weekdays else "hours" if demand.hours else "dates"
    return type(demand)


def _taken_apart(demand: Demand) -> list[Demand]:
    """ "Saturdays or Sundays" is read as one date."""
    if isinstance(demand, Period) and len(demand.dates) == 2:
        return [replace(demand, dates=(span,)) for span in demand.dates]
    if isinstance(demand, Period) and len(demand.weekdays) == 2 and not demand.dates:
        return [replace(demand, weekdays=(day,)) for day in demand.weekdays]
    return [demand]


def _without_repeats(clues: list[Said], wanted: list[Said]) -> list[Said]:
    """A story may name the wanted thing, or the occasion that it counts, a second time."""
    subjects = [label_words(said.text) for said in wanted if said.text]
    kept: list[Said] = []
    for said in clues:
        words = label_words(said.text)
        is_wanted = words in subjects and len(clues) > 1
        if said.mention.link == "thing":  # Only what the clue lacks can be wanted of that thing.
            is_wanted = any(len(subject) > 1 and subject - {"is"} <= words for subject in subjects)
        is_counted_again = said.mention.link == "nth" and any(k.mention.link == "nth" for k in kept)
        if said.conditions or said.points_back or not (is_wanted or is_counted_again):
            kept.append(said)
    return kept


class Interpreter:
    """Reads one tagging, once."""

    def __init__(self, masked: Masked, tagging: Tagging, knowledge: Knowledge) -> None:
        self._masked = masked
        self._tagging = tagging
        self._knowledge = knowledge
        self._phrases = PhraseReader(masked, tagging, knowledge)

    def _has_or(self) -> bool:
        """Between the people, tags or written phrases, and not elsewhere in the question."""
        spans = [
            n.span for n in self._masked.names if n.is_tag or isinstance(n.condition, WithPeople)
        ]
        phrases = (p for mention in self._tagging.mentions for p in mention.phrases)
        spans += [(p.start, p.end) for p in phrases if p.kind in ("words", "tag")]
        gaps = (self._masked.text[a[1] : b[0]] for a, b in pairwise(sorted(spans)))
        return any(first_of("or", gap) for gap in gaps)

    def _wants_stills(self, conditions: Sequence[Demand]) -> bool:
        """Whether it says "photos", and not "photos and videos" or "the day of the photo"."""
        filler = self._tagging.filler
        words = [self._masked.text[start:end] for start, end in filler]
        clues = [m.phrases[0].start for m in self._tagging.mentions if m.side == "clue"]
        for number, word in enumerate(words):
            is_plural = first_of("stills", word) == "photos"
            if is_plural or (first_of("stills", word) and not clues):
                is_paired = first_of("videos", " ".join(words[max(0, number - 4) : number + 5]))
                return self._knowledge.has_videos and not is_paired and VIDEOS not in conditions
        return False

    def _about_people(self, conditions: Sequence[Demand]) -> tuple[list[Demand], list[str]]:
        """An age or "alone" is a condition for a known person, and a look for anyone else."""
        people = self._knowledge.people or {}
        first = next((c.people[0].lower() for c in conditions if isinstance(c, WithPeople)), "")
        found: list[Demand] = []
        looks = []
        if self._phrases.loose["alone"] and first:
            found.append(WithPeople(nobody_else=True))
        elif self._phrases.loose["alone"]:
            looks.append("alone")
        for text in map(self._phrases.typed, self._phrases.loose["age"]):
            if first in people and (span := at_age(people[first], text)):
                found.append(Period((span,)))
            else:
                looks.append(text if first_of("ages", text) else f"aged {text}")
        return found, looks

    def _amount_for(self, said: Said, clues: Sequence[Said]) -> str:
        def distance(other: Said, amount: Phrase) -> int:
            first, last = other.mention.phrases[0].start, other.mention.phrases[-1].end
            return max(first - amount.end, amount.start - last)

        moving = [clue for clue in clues if clue.mention.link not in ("same", "person", "thing")]
        amounts = (
            a
            for a in self._phrases.loose["amount"]
            if moving and min(moving, key=lambda c: distance(c, a)) is said
        )
        return ([""] + [self._phrases.typed(amount) for amount in amounts])[-1]

    def _clue(self, said: Said, amount: str, unlike: str) -> Clue:
        text, conditions = said.text, said.conditions
        text = as_caption(text) if said.mention.link in ("person", "thing") else text
        # "The lanterns at night" describes the picture; a drifting clock must not lose it.
        if text:
            clock = [c for c in conditions if isinstance(c, Period) and c == Period(hours=c.hours)]
            if Period(hours=HOURS["night"]) in clock:
                text += " at night"
            conditions = [condition for condition in conditions if condition not in clock]
        unit = said.mention.unit
        named = all_of("dates", self._masked.text) | set(re.findall(r"\w+", self._masked.text))
        return Clue(
            text,
            tuple(conditions),
            said.mention.link,
            "day" if unit in DAY_PARTS and len(named & {*DAY_PARTS}) > 1 else unit,
            min(number_in(amount) or 0, MOST_COUNTED) or None,
            bool(first_of("rough", amount)),
            unlike and as_contrast(unlike, text, self._masked.text),
            said.points_back,
        )

    def _look(self, sides: dict[str, list[Said]], extras: Iterable[str]) -> Look:
        def texts(side: str) -> list[str]:
            return distinct(said.text for said in sides[side])

        options, also, unlike = texts("want"), texts("also"), texts("unlike")
        without = (
            (*texts("without"), "people") if self._phrases.has_nobody else tuple(texts("without"))
        )
        without = tuple(dict.fromkeys(without))
        if self._tagging.labels["intent"] != "switch" and not options:
            options, also = also[:1], also[1:]
        if extra := " ".join([*texts("none"), *extras]):
            options = [f"{option} {extra}".strip() for option in options or [""]]
        if not options:
            return Look(also=tuple(also), without=(*without, *unlike))
        contrasts = (as_contrast(text, options[0], self._masked.text) for text in unlike)
        return Look(tuple(options), tuple(also), without, " or ".join(contrasts))

    def _rivals(self, sides: dict[str, list[Said]]) -> list[Said]:
        """Two subjects, or else two conditions of one kind. They are taken out of `sides`."""
        if len(subjects := [said for said in sides["want"] if said.text]) == 2:
            sides["want"] = [said for said in sides["want"] if not said.text]
            return subjects
        mentions = sides["want"] + sides["none"]
        given = [part for said in mentions for c in said.conditions for part in _taken_apart(c)]
        for kind in dict.fromkeys(map(_sort_of, given)):
            if len(pair := [c for c in given if _sort_of(c) == kind]) == 2:
                for said in mentions:
                    said.conditions = [c for c in said.conditions if _sort_of(c) != kind]
                return [Said(mentions[0].mention, conditions=[c]) for c in pair]
        self._phrases.unused.append(self._masked.typed(0, len(self._masked.text)))
        return []

    def _compared(self, sides: dict[str, list[Said]]) -> list[Said]:
        """The two ends of a gap, an order or a contest. They are taken out of `sides`."""
        if self._tagging.labels["about"] == "versus":
            return self._rivals(sides)
        if self._tagging.labels["about"] not in ("gap", "sooner"):
            return []
        for needs_side in (True, False):
            ends, taken = [], []
            for said in sides["want"] + sides["clue"] + ([] if needs_side else sides["none"]):
                apart = [Said(said.mention, conditions=[c]) for c in said.conditions]
                is_one = said.text or len({type(c) for c in said.conditions}) > 1
                ends += [said] if is_one else apart
                taken.append(said)
            if len(ends) >= 2:
                for side, mentions in sides.items():
                    sides[side] = [said for said in mentions if all(said is not t for t in taken)]
                self._phrases.unused += [said.text for said in ends[2:] if said.text]
                return ends[:2]
        return []

    def meaning(self) -> Meaning:
        sides: dict[str, list[Said]] = {side: [] for side in OF_WORDS["side"]}
        dropped, values = [], list[str]()
        for mention in self._tagging.mentions:
            if mention.side == "drop":
                dropped.append(self._phrases.drop(mention))
            elif mention.side == "new":
                values.append(self._masked.typed(mention.phrases[0].start, mention.phrases[-1].end))
            else:
                sides[mention.side].append(self._phrases.said(mention))
        if self._tagging.labels["does"] == "nothing":
            self._phrases.unused += values
        if self._tagging.labels["asks"] == "photos":
            sides["none"] += [said for said in sides["clue"] if said.is_only_where]
            sides["clue"] = [said for said in sides["clue"] if not said.is_only_where]
        compared = self._compared(sides) if self._tagging.labels["asks"] != "photos" else []
        wanted = [
            c for said in sides["none"] + sides["want"] + sides["also"] for c in said.conditions
        ]
        wanted += self._phrases.absent
        if self._tagging.labels["order"] in ("longest", "shortest"):
            wanted.append(VIDEOS)
        ruled_out = sides["without"] + sides["unlike"] + sides["fewer"]
        unwanted = [*(tuple(said.conditions) for said in ruled_out), tuple(self._phrases.too_high)]
        if (VIDEOS,) in unwanted:
            unwanted.remove((VIDEOS,))
            wanted.append(Medium("photo"))
        personal, extras = self._about_people(wanted)
        clues = [said for said in sides["clue"] if said.text or said.conditions or said.points_back]
        clues = _without_repeats(clues, sides["want"])
        unlike = " or ".join(filter(None, (said.text for said in sides["unclue"])))
        counts = [
            number_in(self._phrases.typed(phrase)) or 0 for phrase in self._phrases.loose["count"]
        ]
        labels: dict[str, Any] = dict(self._tagging.labels)
        meaning = Meaning(
            self._look(sides, extras),
            tuple(dict.fromkeys(wanted + personal)),
            tuple(dict.fromkeys(filter(None, unwanted))),
            tuple(self._clue(said, self._amount_for(said, clues), unlike) for said in clues),
            has_or=self._has_or(),
            count=min(int(max(counts, default=0)), MOST_COUNTED),
            values=tuple(filter(None, (value.strip(QUOTES) for value in values))),
            dropped=tuple(dropped),
            fewer=tuple(distinct(said.text for said in sides["fewer"])),
            leaves_out_last=any(said.points_back for said in ruled_out),
            compared=tuple(Clue(said.text, tuple(said.conditions)) for said in compared),
            question=self._masked.typed(0, len(self._masked.text)),
            wants_stills=Medium("photo") not in wanted and self._wants_stills(wanted),
            could_look_up=self._phrases.could_look_up,
            **labels,
        )
        places = [c for c in meaning.conditions if isinstance(c, InPlace)]
        if places and meaning.by == "stop" and meaning.look == Look() and not meaning.clues:
            meaning = replace(meaning, by="trip")  # One visit to a place has many stops.
        if not any(clue.amount for clue in meaning.clues):
            self._phrases.unused += [
                t
                for t in map(self._phrases.typed, self._phrases.loose["amount"])
                if number_in(t) != 1
            ]
        return replace(
            meaning,
            notes=tuple(dict.fromkeys(self._phrases.notes)),
            unused=tuple(self._phrases.unused),
            unknown_places=tuple(self._phrases.unknown_places),
        )
