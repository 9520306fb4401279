"""From one tagging of a question to its meaning."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Profile
from photoseeker.models.reader.tagger import Mention, Phrase, Tagging
from photoseeker.question.calendar_words import HOURS
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.periods import read_period
from photoseeker.question.lexicon import all_of, first_of, number_in, removed, without_leading
from photoseeker.question.masking import UNKNOWN_ME, Masked
from photoseeker.question.meaning import DAY_PARTS, Clue, Demand, InSet, Look, Meaning
from photoseeker.question.place_names import is_proper, named_as_place, read_places, unmarked_place
from photoseeker.question.subjects import (
    as_caption,
    as_contrast,
    as_subject,
    distinct,
    leading_preposition,
)
from photoseeker.search.conditions.curation import Favourites, Rating
from photoseeker.search.conditions.file import Camera, Folder, Keyword, Screenshots
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import Blurry, Duplicates, WithPeople, Written
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.dates import DateRange
from photoseeker.wording import quoted

YEAR_DAYS, ROUGHLY_YEARS = 365.25, 0.5
LIFE_STAGES = {
    "newborn": (0, 0.25),
    "baby": (0, 1.5),
    "toddler": (1, 4),
    "child": (2, 13),
    "teenager": (13, 20),
}
OLDEST = 130
QUOTES = "\"'“”‘’„«»「」『』 ,.?!。"
LIKED_RATING, BEST_RATING, MOST_COUNTED = 4, 5, 10_000
# By their sections of the lexicon.
MEASURED = {"blurry": Blurry(True), "duplicates": Duplicates(True)}
RATING, RATING_REACH = re.compile(r"(?i)(\w+)[ -]stars?\b"), 14


def _ages(text: str) -> tuple[float, float] | None:
    if (word := first_of("ages", text)) in LIFE_STAGES:
        return LIFE_STAGES[word]
    if (number := number_in(text)) is None or number > OLDEST:
        return None
    slack = ROUGHLY_YEARS if word == "about" else 0
    special = {"months": ((number - 1) / 12, (number + 2) / 12), "under": (0.0, number)}
    return special.get(word, (number - slack, number + 1 + slack))


def at_age(profile: Profile, text: str) -> DateRange | None:
    """The dates at which a person was a given age.

    None if the text is no age.
    """
    if not (ages := _ages(text)):
        return None
    if not profile.birthday:
        who = profile.name or "yourself"
        raise PhotoSeekerError(f"To search by age, first give a birthday for {who} under People.")
    born = date.fromisoformat(profile.birthday)
    start, end = (born + timedelta(days=round(age * YEAR_DAYS)) for age in ages)
    return DateRange(start.isoformat(), (end - timedelta(days=1)).isoformat())


@dataclass
class _Said:
    """What one mention holds. A phrase that makes no condition goes by looks."""

    mention: Mention
    looks: list[str] = field(default_factory=list)
    conditions: list[Demand] = field(default_factory=list)
    points_back: bool = False

    @property
    def text(self) -> str:
        return as_subject(" ".join(self.looks))

    @property
    def is_only_where(self) -> bool:
        """The stops that were made in a place are the photos taken there."""
        is_stop = (self.mention.link, self.mention.unit) == ("same", "stop")
        is_place = {type(condition) for condition in self.conditions} == {InPlace}
        return is_stop and is_place and not (self.text or self.points_back)


class Interpreter:
    """Reads one tagging, once."""

    def __init__(self, masked: Masked, tagging: Tagging, knowledge: Knowledge) -> None:
        self._masked = masked
        self._tagging = tagging
        self._knowledge = knowledge
        self._notes: list[str] = []
        self._unused: list[str] = []
        self._loose: dict[str, list[Phrase]] = {k: [] for k in ("amount", "count", "age", "alone")}
        self._album = ""
        self._unknown_places = list[str]()
        self._too_high: list[Demand] = []

    def _typed(self, phrase: Phrase) -> str:
        return self._masked.typed(phrase.start, phrase.end)

    def _subject(self, phrase: Phrase, said: _Said) -> None:
        names = self._masked.names_in(phrase.start, phrase.end)
        said.conditions += [name.condition for name in names if name.condition]
        text = self._masked.typed(phrase.start, phrase.end, with_names=False)
        if first_of("me", text) and said.mention.side != "clue":
            text = removed("me", text)
            if "me" in (self._knowledge.people or ()):
                said.conditions.append(WithPeople(("me",)))
            elif as_subject(text) or names:
                self._notes.append(UNKNOWN_ME)
            else:
                raise PhotoSeekerError(UNKNOWN_ME)
        for measured, condition in MEASURED.items():
            if first_of(measured, text) and said.mention.side != "clue":
                said.conditions.append(condition)
                text = removed(measured, text)
        if self._tagging.labels["language"] == "en":
            text, places = unmarked_place(text, self._knowledge)
            said.conditions += places
            before = self._masked.text[: phrase.start]
            if not names and (name := named_as_place(text, before)):
                if places := read_places(name, before, False, self._knowledge):
                    said.conditions += places
                    text = text.removesuffix(name)
                elif not self._knowledge.is_label(name):
                    self._unknown_place(name)
            if text and said.text:
                text = leading_preposition(before) + text
        said.looks.append(text)

    def _date(self, text: str, said: _Said) -> None:
        if period := read_period(text, self._tagging.labels["language"], self._knowledge):
            is_name = re.search(r"[^\W\d]{3}.*\d{4}", text) and self._knowledge.is_label(text)
            said.conditions.append(replace(period, occasion=text) if is_name else period)
        elif re.search(r"\d", text):
            self._unused.append(text)
        else:
            said.looks.append(text)

    def _place(self, phrase: Phrase, said: _Said) -> None:
        names = self._masked.names_in(phrase.start, phrase.end)
        said.conditions += [name.condition for name in names if name.condition]
        text = self._masked.typed(phrase.start, phrase.end, with_names=False)
        if not as_subject(text):
            return
        before = self._masked.text[: phrase.start]
        if places := read_places(text, before, phrase.kind == "near", self._knowledge):
            said.conditions += places
        else:
            said.looks.append(text)
            self._unknown_place(text)

    def _unknown_place(self, text: str) -> None:
        name = without_leading("determiners", text.strip(" ,.?!"))
        self._notes.append(f"I know no place called {quoted(name)}, so that goes by looks.")
        if is_proper(name):
            self._unknown_places.append(name)

    def _album_named(self, name: str, said: _Said) -> None:
        if self._tagging.labels["intent"] == "album":
            self._album = f"{self._album} {name}".strip()
        elif album := self._knowledge.albums.get(name.lower()):
            said.conditions.append(InSet(album))
        else:
            said.conditions.append(Folder(name))
            self._notes.append(f"There is no album called {quoted(name)}, so I tried folders.")

    def _camera(self, name: str, said: _Said) -> None:
        cameras = " ".join(self._knowledge.cameras).lower()
        known = [part for part in (name, *name.split()[::-1]) if part.lower() in cameras]
        is_whole = not re.search(r"\d", name) or re.search(r"\d", "".join(known[:1]))
        said.conditions.append(Camera(known[0] if known and is_whole else name))

    def _stars(self, phrase: Phrase, said: _Said) -> None:
        """A filter knows only a least rating, so a highest one is an exclusion."""
        around = self._masked.text[max(0, phrase.start - RATING_REACH) : phrase.end + RATING_REACH]
        stated = number_in(self._typed(phrase)) or number_in(" ".join(RATING.findall(around)))
        if not stated and not first_of("rated", around):
            said.conditions.append(Favourites(True))
            return
        stars = min(round(stated or LIKED_RATING), BEST_RATING)
        bound = first_of("bounds", around)
        least = Rating(max(1, stars + (bound in ("over", "at most"))))
        if bound in ("under", "at most") and said.mention.side != "without":
            self._too_high.append(least)
        else:
            said.conditions.append(least)
            is_exact = stated and not bound and not first_of("at least", around)
            if is_exact and stars < BEST_RATING and said.mention.side not in ("without", "clue"):
                self._too_high.append(Rating(stars + 1))

    def _has_or(self) -> bool:
        """Between the people, tags or written phrases, and not elsewhere in the question."""
        spans = [
            n.span for n in self._masked.names if n.is_tag or isinstance(n.condition, WithPeople)
        ]
        phrases = (p for mention in self._tagging.mentions for p in mention.phrases)
        spans += [(p.start, p.end) for p in phrases if p.kind in ("words", "tag")]
        gaps = (self._masked.text[a[1] : b[0]] for a, b in pairwise(sorted(spans)))
        return any(first_of("or", gap) for gap in gaps)

    def _phrase(self, phrase: Phrase, said: _Said) -> None:
        text = self._typed(phrase)
        bare = text.strip(QUOTES)
        match phrase.kind:
            case _ if not bare:
                pass
            case "subject":
                self._subject(phrase, said)
            case "date":
                self._date(text.strip(" ,.?!"), said)
            case "place" | "near":
                self._place(phrase, said)
            case "words" if self._knowledge.has_read_text:
                said.conditions.append(Written(bare))
            case "words":
                said.looks.append(f'"{bare}"')
            case "folder":
                said.conditions.append(Folder(bare))
            case "tag":
                said.conditions.append(Keyword(bare))
            case "camera":
                self._camera(bare, said)
            case "album":
                self._album_named(bare, said)
            case "stars":
                self._stars(phrase, said)
            case "screenshot":
                said.conditions.append(Screenshots(True))
            case "that":
                said.points_back = True
            case kind:
                self._loose[kind].append(phrase)

    def _said(self, mention: Mention) -> _Said:
        said = _Said(mention)
        for phrase in mention.phrases:
            self._phrase(phrase, said)
        return said

    def _about_people(self, conditions: Sequence[Demand]) -> tuple[list[Demand], list[str]]:
        """An age or "alone" is a condition for a known person, and a look for anyone else."""
        people = self._knowledge.people or {}
        first = next((c.people[0].lower() for c in conditions if isinstance(c, WithPeople)), "")
        found: list[Demand] = []
        looks = []
        if self._loose["alone"] and first:
            found.append(WithPeople(nobody_else=True))
        elif self._loose["alone"]:
            looks.append("alone")
        for text in map(self._typed, self._loose["age"]):
            if first in people and (span := at_age(people[first], text)):
                found.append(Period((span,)))
            else:
                looks.append(text if first_of("ages", text) else f"aged {text}")
        return found, looks

    def _amount_for(self, said: _Said, clues: Sequence[_Said]) -> str:
        def distance(other: _Said, amount: Phrase) -> int:
            first, last = other.mention.phrases[0].start, other.mention.phrases[-1].end
            return max(first - amount.end, amount.start - last)

        moving = [clue for clue in clues if clue.mention.link not in ("same", "person", "thing")]
        amounts = (
            a
            for a in self._loose["amount"]
            if moving and min(moving, key=lambda c: distance(c, a)) is said
        )
        return ([""] + [self._typed(amount) for amount in amounts])[-1]

    def _clue(self, said: _Said, amount: str, unlike: str) -> Clue:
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

    def _look(self, sides: dict[str, list[_Said]], extras: Iterable[str]) -> Look:
        def texts(side: str) -> list[str]:
            return distinct(said.text for said in sides[side])

        options, also, unlike = texts("want"), texts("also"), texts("unlike")
        options, also = (options, also) if options else (also[:1], also[1:])
        if extra := " ".join([*texts("none"), *extras]):
            options = [f"{option} {extra}".strip() for option in options or [""]]
        if not options:
            return Look(without=(*texts("without"), *unlike))
        contrasts = (as_contrast(text, options[0], self._masked.text) for text in unlike)
        return Look(tuple(options), tuple(also), tuple(texts("without")), " or ".join(contrasts))

    def _compared(self, sides: dict[str, list[_Said]]) -> list[_Said]:
        """The two ends of a gap or an order. They are taken out of `sides`."""
        if self._tagging.labels["about"] not in ("gap", "sooner"):
            return []
        for needs_side in (True, False):
            ends, taken = [], []
            for said in sides["want"] + sides["clue"] + ([] if needs_side else sides["none"]):
                apart = [_Said(said.mention, conditions=[c]) for c in said.conditions]
                is_one = said.text or len({type(c) for c in said.conditions}) > 1
                ends += [said] if is_one else apart
                taken.append(said)
            if len(ends) >= 2:
                for side, mentions in sides.items():
                    sides[side] = [said for said in mentions if all(said is not t for t in taken)]
                self._unused += [said.text for said in ends[2:] if said.text]
                return ends[:2]
        return []

    def meaning(self) -> Meaning:
        sides: dict[str, list[_Said]] = {
            side: [] for side in ("none", "want", "also", "without", "unlike", "clue", "unclue")
        }
        for mention in self._tagging.mentions:
            sides[mention.side].append(self._said(mention))
        if self._tagging.labels["asks"] == "photos":
            sides["none"] += [said for said in sides["clue"] if said.is_only_where]
            sides["clue"] = [said for said in sides["clue"] if not said.is_only_where]
        compared = self._compared(sides) if self._tagging.labels["asks"] != "photos" else []
        wanted = [
            c for said in sides["none"] + sides["want"] + sides["also"] for c in said.conditions
        ]
        unwanted = [tuple(said.conditions) for said in sides["without"] + sides["unlike"]]
        unwanted.append(tuple(self._too_high))
        personal, extras = self._about_people(wanted)
        clues = [said for said in sides["clue"] if said.text or said.conditions or said.points_back]
        unlike = " or ".join(filter(None, (said.text for said in sides["unclue"])))
        counts = [number_in(self._typed(phrase)) or 0 for phrase in self._loose["count"]]
        labels: dict[str, Any] = dict(self._tagging.labels)
        meaning = Meaning(
            self._look(sides, extras),
            tuple(dict.fromkeys(wanted + personal)),
            tuple(dict.fromkeys(filter(None, unwanted))),
            tuple(self._clue(said, self._amount_for(said, clues), unlike) for said in clues),
            has_or=self._has_or(),
            count=min(int(max(counts, default=0)), MOST_COUNTED),
            album=self._album,
            compared=tuple(Clue(said.text, tuple(said.conditions)) for said in compared),
            question=self._masked.typed(0, len(self._masked.text)),
            says_those=bool(self._album and first_of("those", self._masked.text)),
            **labels,
        )
        places = [c for c in meaning.conditions if isinstance(c, InPlace)]
        if places and meaning.by == "stop" and meaning.look == Look() and not meaning.clues:
            meaning = replace(meaning, by="trip")  # One visit to a place has many stops.
        if not any(clue.amount for clue in meaning.clues):
            self._unused += [
                t for t in map(self._typed, self._loose["amount"]) if number_in(t) != 1
            ]
        return replace(
            meaning,
            notes=tuple(dict.fromkeys(self._notes)),
            unused=tuple(self._unused),
            unknown_places=tuple(self._unknown_places),
        )
