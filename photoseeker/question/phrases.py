"""From each labelled phrase of a question to its looks and conditions."""

import re
from dataclasses import dataclass, field, replace

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.reader.tagger import Mention, Phrase, Tagging
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.periods import read_period
from photoseeker.question.lexicon import first_of, removed, without_leading
from photoseeker.question.masking import UNKNOWN_ME, Masked
from photoseeker.question.meaning import (
    Demand,
    Drop,
    InSet,
    PublicEvent,
)
from photoseeker.question.place_names import is_proper, named_as_place, read_places, unmarked_place
from photoseeker.question.quantities import read_length, read_stars
from photoseeker.question.subjects import (
    as_subject,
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
from photoseeker.search.conditions.picture import Blurry, Duplicates, Selfies, WithPeople, Written
from photoseeker.search.conditions.place import InPlace, NoPosition
from photoseeker.wording import quoted

QUOTES = "\"'“”‘’„«»「」『』 ,.?!。"
BOUND_REACH = 14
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
class Said:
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


class PhraseReader:
    """Reads the mentions of one tagging, and gathers what belongs to none of them.

    `loose` are the numbers and such that only the whole question gives a use. `too_high` are
    ratings that must not be reached, and `absent` the conditions that say what a photo lacks.
    """

    def __init__(self, masked: Masked, tagging: Tagging, knowledge: Knowledge) -> None:
        self._masked = masked
        self._tagging = tagging
        self._knowledge = knowledge
        self.notes: list[str] = []
        self.unused: list[str] = []
        self.loose: dict[str, list[Phrase]] = {k: [] for k in ("amount", "count", "age", "alone")}
        self.unknown_places = list[str]()
        self.too_high: list[Demand] = []
        self.absent: list[Demand] = []
        self.has_nobody = False
        self.could_look_up = False

    def typed(self, phrase: Phrase) -> str:
        return self._masked.typed(phrase.start, phrase.end)

    def _subject(self, phrase: Phrase, said: Said) -> None:
        names = self._masked.names_in(phrase.start, phrase.end)
        said.conditions += [name.condition for name in names if name.condition]
        text = self._masked.typed(phrase.start, phrase.end, with_names=False)
        if first_of("me", text) and said.mention.side != "clue":
            text = removed("me", text)
            if "me" in (self._knowledge.people or ()):
                said.conditions.append(WithPeople(("me",)))
            elif as_subject(text) or names:
                self.notes.append(UNKNOWN_ME)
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

    def _date(self, text: str, said: Said) -> None:
        if period := read_period(text, self._tagging.labels["language"], self._knowledge):
            is_name = re.search(r"[^\W\d]{3}.*\d{4}", text) and self._knowledge.is_label(text)
            said.conditions.append(replace(period, occasion=text) if is_name else period)
        elif re.search(r"\d", text):
            self.unused.append(text)
        else:
            said.looks.append(text)

    def _place(self, phrase: Phrase, said: Said) -> None:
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
        self.notes.append(f"I know no place called {quoted(name)}, so that goes by looks.")
        if is_proper(name):
            self.unknown_places.append(name)

    def _album_named(self, name: str, said: Said) -> None:
        albums = self._knowledge.albums
        if album := albums.get(name.lower()):
            said.conditions.append(InSet(album))
        else:
            said.conditions.append(Folder(name))
            self.notes.append(f"{none_called('album', name, albums.values())} I tried folders.")

    def _event(self, phrase: Phrase, said: Said) -> None:
        """What happened to someone in the library is answered from their photos."""
        text = self.typed(phrase).strip(" ,.?!")
        is_known = is_public(text) and not self._masked.names_in(phrase.start, phrase.end)
        if is_known and self._knowledge.may_use_web:
            said.conditions.append(PublicEvent(text))
        else:
            self.could_look_up |= is_known
            self._subject(phrase, said)

    def _camera(self, name: str, said: Said) -> None:
        cameras = " ".join(self._knowledge.cameras).lower()
        known = [part for part in (name, *name.split()[::-1]) if part.lower() in cameras]
        is_whole = not re.search(r"\d", name) or re.search(r"\d", "".join(known[:1]))
        said.conditions.append(Camera(known[0] if known and is_whole else name))

    def _stars(self, phrase: Phrase, said: Said) -> None:
        around = self._masked.text[max(0, phrase.start - BOUND_REACH) : phrase.end + BOUND_REACH]
        least, too_high = read_stars(self.typed(phrase), around)
        is_wanted = said.mention.side not in ("without", "clue", "drop")
        if condition := least or (None if is_wanted else too_high):
            said.conditions.append(condition)
        if too_high and is_wanted:
            self.too_high.append(too_high)

    def _length(self, text: str, said: Said) -> None:
        if length := read_length(text):
            said.conditions += [VIDEOS, length]
        else:
            self.unused.append(text)

    def _phrase(self, phrase: Phrase, said: Said) -> None:
        text = self.typed(phrase)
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
                self.has_nobody = True
            case kind if isinstance(FIXED.get(kind), ABSENCES) and said.mention.side != "drop":
                self.absent.append(FIXED[kind])
            case kind if kind in FIXED:
                said.conditions.append(FIXED[kind])
            case "that":
                said.points_back = True
            case kind:
                self.loose[kind].append(phrase)

    def said(self, mention: Mention) -> Said:
        said = Said(mention)
        for phrase in mention.phrases:
            self._phrase(phrase, said)
        return said

    def drop(self, mention: Mention) -> Drop:
        """A date or a place goes whatever its words are, and those need not be one."""
        kinds = [phrase.kind for phrase in mention.phrases]
        text = " ".join(map(self.typed, mention.phrases))
        kind = next((kind for kind in kinds if kind != "subject"), "subject")
        if kind == "date" and any(map(str.isdigit, text)):
            period = read_period(text, self._tagging.labels["language"], self._knowledge)
            return Drop(kind, text, (period,) if period else ())
        if kind in ("date", "place", "near", "count", "that"):
            return Drop(kind, text)
        if kind == "nobody":
            return Drop(kind, "people")
        said = self.said(mention)
        return Drop(kind, said.text, tuple(said.conditions))
