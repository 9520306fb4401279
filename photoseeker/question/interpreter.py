"""From one tagging of a question to its meaning."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.reader.tagger import OF_WORDS, Mention, Phrase, Tagging
from photoseeker.question.calendar_words import HOURS
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.periods import read_period
from photoseeker.question.lexicon import all_of, first_of, number_in, removed, without_leading
from photoseeker.question.masking import UNKNOWN_ME, Masked
from photoseeker.question.meaning import (
    DAY_PARTS,
    Clue,
    Demand,
    Drop,
    InSet,
    Look,
    Meaning,
    PublicEvent,
)
from photoseeker.question.place_names import is_proper, named_as_place, read_places, unmarked_place
from photoseeker.question.quantities import at_age, read_length, read_stars
from photoseeker.question.subjects import (
    as_caption,
    as_contrast,
    as_subject,
    distinct,
    is_public,
    leading_preposition,
)
from photoseeker.search.conditions.condition import Condition, none_called
from photoseeker.search.conditions.curation import InNoAlbum
from photoseeker.search.conditions.file import (
    Camera,
    Folder,
    Keyword,
    LivePhotos,
    Medium,
    Orientation,
    Scans,
    Screenshots,
)
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import Blurry, Duplicates, Selfies, WithPeople, Written
from photoseeker.search.conditions.place import InPlace, NoPosition
from photoseeker.wording import quoted

QUOTES = "\"'“”‘’„«»「」『』 ,.?!。"
MOST_COUNTED, BOUND_REACH = 10_000, 14
VIDEOS = Medium("video")
# The kinds of phrase whose words add nothing to their label.
FIXED: dict[str, Condition] = {
    "screenshot": Screenshots(True),
    "video": VIDEOS,
    "blurry": Blurry(True),
    "duplicate": Duplicates(True),
    "wide": Orientation("landscape"),
    "tall": Orientation("portrait"),
    "square": Orientation("square"),
    "selfie": Selfies(True),
    "live": LivePhotos(True),
    "scan": Scans(True),
    "noalbum": InNoAlbum(True),
    "noposition": NoPosition(True),
}
# These say themselves what is absent, whichever side the reader put them on.
ABSENCES = (InNoAlbum, NoPosition)


@dataclass
class _Said:
    """What one mention holds. A phrase that makes no condition goes by looks."""

    mention: Mention
    looks: list[str] = field(default_factory=list)
    conditions: list[Demand] = field(default_factory=list)
    points_back: bool = False

    @property
    def text(self) -> str:
        """A verb may only repeat the noun: "what food did I eat"."""
        by_subject = {as_subject(look) or look: look for look in reversed(self.looks)}
        return as_subject(" ".join(look for look in self.looks if look in by_subject.values()))

    @property
    def is_only_where(self) -> bool:
        """The stops that were made in a place are the photos taken there."""
        is_stop = (self.mention.link, self.mention.unit) == ("same", "stop")
        is_place = {type(condition) for condition in self.conditions} == {InPlace}
        return is_stop and is_place and not (self.text or self.points_back)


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


class Interpreter:
    """Reads one tagging, once."""

    def __init__(self, masked: Masked, tagging: Tagging, knowledge: Knowledge) -> None:
        self._masked = masked
        self._tagging = tagging
        self._knowledge = knowledge
        self._notes: list[str] = []
        self._unused: list[str] = []
        self._loose: dict[str, list[Phrase]] = {k: [] for k in ("amount", "count", "age", "alone")}
        self._unknown_places = list[str]()
        self._too_high: list[Demand] = []
        self._absent: list[Demand] = []
        self._has_nobody = False
        self._could_look_up = False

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
        albums = self._knowledge.albums
        if album := albums.get(name.lower()):
            said.conditions.append(InSet(album))
        else:
            said.conditions.append(Folder(name))
            self._notes.append(f"{none_called('album', name, albums.values())} I tried folders.")

    def _event(self, phrase: Phrase, said: _Said) -> None:
        """What happened to someone in the library is answered from their photos."""
        text = self._typed(phrase).strip(" ,.?!")
        is_known = is_public(text) and not self._masked.names_in(phrase.start, phrase.end)
        if is_known and self._knowledge.may_use_web:
            said.conditions.append(PublicEvent(text))
        else:
            self._could_look_up |= is_known
            self._subject(phrase, said)

    def _camera(self, name: str, said: _Said) -> None:
        cameras = " ".join(self._knowledge.cameras).lower()
        known = [part for part in (name, *name.split()[::-1]) if part.lower() in cameras]
        is_whole = not re.search(r"\d", name) or re.search(r"\d", "".join(known[:1]))
        said.conditions.append(Camera(known[0] if known and is_whole else name))

    def _stars(self, phrase: Phrase, said: _Said) -> None:
        around = self._masked.text[max(0, phrase.start - BOUND_REACH) : phrase.end + BOUND_REACH]
        least, too_high = read_stars(self._typed(phrase), around)
        is_wanted = said.mention.side not in ("without", "clue", "drop")
        if condition := least or (None if is_wanted else too_high):
            said.conditions.append(condition)
        if too_high and is_wanted:
            self._too_high.append(too_high)

    def _length(self, text: str, said: _Said) -> None:
        if length := read_length(text):
            said.conditions += [VIDEOS, length]
        else:
            self._unused.append(text)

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
            case "length":
                self._length(bare, said)
            case "event":
                self._event(phrase, said)
            case "nobody":
                self._has_nobody = True
            case kind if isinstance(FIXED.get(kind), ABSENCES) and said.mention.side != "drop":
                self._absent.append(FIXED[kind])
            case kind if kind in FIXED:
                said.conditions.append(FIXED[kind])
            case "that":
                said.points_back = True
            case kind:
                self._loose[kind].append(phrase)

    def _said(self, mention: Mention) -> _Said:
        said = _Said(mention)
        for phrase in mention.phrases:
            self._phrase(phrase, said)
        return said

    def _drop(self, mention: Mention) -> Drop:
        """A date or a place goes whatever its words are, and those need not be one."""
        kinds = [phrase.kind for phrase in mention.phrases]
        text = " ".join(map(self._typed, mention.phrases))
        kind = next((kind for kind in kinds if kind != "subject"), "subject")
        if kind in ("date", "place", "near", "count", "that"):
            return Drop(kind, text)
        if kind == "nobody":
            return Drop(kind, "people")
        said = self._said(mention)
        return Drop(kind, said.text, tuple(said.conditions))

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
        without = (*texts("without"), "people") if self._has_nobody else tuple(texts("without"))
        without = tuple(dict.fromkeys(without))
        if self._tagging.labels["intent"] != "switch" and not options:
            options, also = also[:1], also[1:]
        if extra := " ".join([*texts("none"), *extras]):
            options = [f"{option} {extra}".strip() for option in options or [""]]
        if not options:
            return Look(also=tuple(also), without=(*without, *unlike))
        contrasts = (as_contrast(text, options[0], self._masked.text) for text in unlike)
        return Look(tuple(options), tuple(also), without, " or ".join(contrasts))

    def _rivals(self, sides: dict[str, list[_Said]]) -> list[_Said]:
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
                return [_Said(mentions[0].mention, conditions=[c]) for c in pair]
        self._unused.append(self._masked.typed(0, len(self._masked.text)))
        return []

    def _compared(self, sides: dict[str, list[_Said]]) -> list[_Said]:
        """The two ends of a gap, an order or a contest. They are taken out of `sides`."""
        if self._tagging.labels["about"] == "versus":
            return self._rivals(sides)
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
        sides: dict[str, list[_Said]] = {side: [] for side in OF_WORDS["side"]}
        dropped, values = [], list[str]()
        for mention in self._tagging.mentions:
            if mention.side == "drop":
                dropped.append(self._drop(mention))
            elif mention.side == "new":
                values.append(self._masked.typed(mention.phrases[0].start, mention.phrases[-1].end))
            else:
                sides[mention.side].append(self._said(mention))
        if self._tagging.labels["does"] == "nothing":
            self._unused += values
        if self._tagging.labels["asks"] == "photos":
            sides["none"] += [said for said in sides["clue"] if said.is_only_where]
            sides["clue"] = [said for said in sides["clue"] if not said.is_only_where]
        compared = self._compared(sides) if self._tagging.labels["asks"] != "photos" else []
        wanted = [
            c for said in sides["none"] + sides["want"] + sides["also"] for c in said.conditions
        ]
        wanted += self._absent
        if self._tagging.labels["order"] in ("longest", "shortest"):
            wanted.append(VIDEOS)
        ruled_out = sides["without"] + sides["unlike"] + sides["fewer"]
        unwanted = [*(tuple(said.conditions) for said in ruled_out), tuple(self._too_high)]
        if (VIDEOS,) in unwanted:
            unwanted.remove((VIDEOS,))
            wanted.append(Medium("photo"))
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
            value=" ".join(values).strip(QUOTES),
            dropped=tuple(dropped),
            fewer=tuple(distinct(said.text for said in sides["fewer"])),
            leaves_out_last=any(said.points_back for said in ruled_out),
            compared=tuple(Clue(said.text, tuple(said.conditions)) for said in compared),
            question=self._masked.typed(0, len(self._masked.text)),
            wants_stills=Medium("photo") not in wanted and self._wants_stills(wanted),
            could_look_up=self._could_look_up,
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
