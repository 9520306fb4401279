"""What is shown beside the chat, and which of its photos are selected."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from photoseeker.agent.answer import SetReport
from photoseeker.app.requests.albums import AlbumPhotos, IsAlbumLive, UpdateAlbum
from photoseeker.app.requests.answers import Why
from photoseeker.app.requests.events import EventPhotos
from photoseeker.app.requests.kinds import Read
from photoseeker.app.requests.photos import AllPhotos, HiddenPhotos, Highlights, ThesePhotos
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.link import Link
from photoseeker.app.views import Order, Shown, Zoom
from photoseeker.app.worker.messages import Finished
from photoseeker.wording import count

LOADING, LONGEST_TRAIL = "Loading…", 12
# An album by its key, or the picks of an answer.
Collection = str | Turn


@dataclass(frozen=True)
class Home:
    """The subject of the Explore page."""


@dataclass(frozen=True)
class Everyone:
    """The subject of the People page."""


@dataclass(frozen=True)
class MapOf:
    """The subject of the Places page. None is every photo."""

    ids: tuple[str, ...] | None = None
    naming: str = ""  # The place that the user has come to draw.


@dataclass(frozen=True)
class SetOf:
    turn: Turn
    name: str


@dataclass(frozen=True)
class Selection:
    ids: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Exhibit:
    """While `subject` stays the same, so do the selection and the place scrolled to.

    `waiting` says what is being waited for. `report` is set for one of an answer's sets.
    """

    subject: object = None
    title: str = ""
    about: str = ""
    source: Read[Shown] | None = None
    shown: Shown = field(default_factory=Shown)
    maybe: Shown = field(default_factory=Shown)
    report: SetReport | None = None
    marks: Mapping[str, bool] = field(default_factory=dict)
    waiting: str = ""
    is_return: bool = False
    pointed_out: str = ""
    day: int = 0  # The one to begin at, as an ordinal.

    @property
    def zoom(self) -> Zoom | Literal["all"] | None:
        """How closely it shows the whole library, if it does."""
        if isinstance(self.subject, Highlights):
            return self.subject.zoom
        return "all" if self.subject == AllPhotos() else None

    @property
    def order(self) -> Order | None:
        """That of an answer which can be shown either packed or by days."""
        source = self.source
        can_switch = isinstance(source, ThesePhotos) and source.order in ("packed", "days")
        return source.order if can_switch and isinstance(source, ThesePhotos) else None

    @property
    def subtitle(self) -> str:
        return self.waiting or self.about or count(len(self.shown.ids))

    @property
    def moments(self) -> Mapping[str, tuple[float, ...]]:
        return self.report.moments if self.report else {}

    @property
    def is_hidden_page(self) -> bool:
        return isinstance(self.subject, HiddenPhotos)

    @property
    def collection(self) -> Collection | None:
        """If its photos can be changed and ordered by hand."""
        if isinstance(subject := self.subject, AlbumPhotos):
            return subject.key
        if isinstance(subject, SetOf) and subject.turn.picks and self.report:
            return subject.turn if subject.turn.picks.name == self.report.name else None
        return None


def _surest_first(report: SetReport) -> tuple[str, ...]:
    if not report.probabilities:
        return report.ids
    pairs = zip(report.ids, report.probabilities, strict=True)
    return tuple(key for key, _ in sorted(pairs, key=lambda pair: -pair[1]))


class Gallery:
    """`turn` is the question that marks and "why" refer to. It outlives a look for a missed photo.

    `collecting` is what the user has gone to find more photos for, and `seeking` the clue that
    they have gone to find another photo for. `visits` counts the changes of subject. `album_name`
    turns an album's key into its name.
    """

    def __init__(
        self,
        link: Link,
        changed: Callable[[object], None],
        album_name: Callable[[str], str],
    ) -> None:
        self._album_name = album_name
        self.exhibit = Exhibit()
        self.selection = frozenset[str]()
        self.visits = 0
        self.turn: Turn | None = None
        self.collecting: Collection | None = None
        self.seeking: SetOf | None = None
        self._link, self._changed = link, changed
        self._trail: list[Exhibit] = []
        self._collected = frozenset[str]()
        self._answer_order: Order = "packed"
        self._loading = self._loading_maybe = self._updating = 0

    def _put(self, exhibit: Exhibit) -> None:
        before, self.exhibit = self.exhibit, exhibit
        if exhibit.subject != before.subject:
            self.selection = frozenset()
        elif self.selection and (exhibit.shown, exhibit.maybe) != (before.shown, before.maybe):
            self.selection = self.selection.intersection(exhibit.shown.ids + exhibit.maybe.ids)
        if exhibit.collection == self.collecting:
            self.collecting = None
        self._changed(self)

    def select(self, ids: Iterable[str]) -> None:
        if (chosen := frozenset(ids)) != self.selection:
            self.selection = chosen
            self._changed(Selection(chosen))

    @property
    def selected(self) -> tuple[str, ...]:
        """In the order shown."""
        every = self.exhibit.shown.ids + self.exhibit.maybe.ids if self.selection else ()
        return tuple(filter(self.selection.__contains__, every))

    @property
    def in_hand(self) -> tuple[str, ...]:
        """What Save and Export act on."""
        return self.selected or self.exhibit.shown.ids

    def _visit(self, exhibit: Exhibit, keeps_turn: bool = False) -> None:
        if not (keeps_turn or isinstance(exhibit.subject, SetOf)):
            self.turn = None
        for number in (self._loading, self._loading_maybe, self._updating):
            self._link.drop(number)
        if exhibit.subject == self.exhibit.subject:
            shown, maybe = self.exhibit.shown, self.exhibit.maybe
            waiting = LOADING if self.exhibit.waiting == LOADING else ""
            exhibit = replace(exhibit, shown=shown, maybe=maybe, waiting=waiting)
        else:
            self.visits += self.exhibit.subject is not None
            # Going back must not reveal the hidden photos.
            is_left_for_good = exhibit.is_return or self.exhibit.is_hidden_page
            if self.exhibit.subject is not None and not is_left_for_good:
                self._trail = [*self._trail[1 - LONGEST_TRAIL :], self.exhibit]
        self._put(exhibit)
        self.refresh()

    def _arrived(self, shown: Shown) -> None:
        old = self.exhibit
        title, about = shown.heading or (old.title, old.about)
        if shown != old.shown or old.waiting or (title, about) != (old.title, old.about):
            self._put(replace(old, title=title, about=about, shown=shown, waiting=""))

    def _ended(self, ending: Finished) -> None:
        if ending.error:
            self._put(replace(self.exhibit, waiting=""))
            self._link.report(ending)

    def refresh(self) -> None:
        """After the library has changed."""

        def take_maybe(shown: Shown) -> None:
            if shown != self.exhibit.maybe:
                self._put(replace(self.exhibit, maybe=shown))

        self._link.drop(self._loading)
        self._link.drop(self._loading_maybe)
        if source := self.exhibit.source:
            self._loading = self._link.send(source, self._arrived, self._ended)
        if report := self.exhibit.report:
            self._loading_maybe = self._link.send(ThesePhotos(report.maybe, "given"), take_maybe)

    def show(self, title: str, source: Read[Shown], about: str = "") -> None:
        self._visit(Exhibit(source, title, about, source, waiting=LOADING))

    def show_day_of(self, photo_id: str) -> None:
        day = EventPhotos("day", photo_id)
        exhibit = Exhibit(day, "That Day", "", day, waiting=LOADING, pointed_out=photo_id)
        self._visit(exhibit, keeps_turn=True)

    def show_offered(self, turn: Turn) -> None:
        """The look-alikes of what was just marked, selected. Some may deserve no such mark."""
        marks = turn.answer.offered_marks if turn.answer else {}
        verdict = "Right" if all(marks.values()) else "Wrong"
        about = f"Ctrl-click any that are not {verdict.lower()}, then press Mark as {verdict}."
        source = ThesePhotos(tuple(marks), "given")
        self.turn = turn
        self._visit(Exhibit(source, "Like What You Marked", about, source, waiting=LOADING), True)
        self.select(marks)

    def show_home(self) -> None:
        self._visit(Exhibit(Home(), "Explore"))

    def show_everything(self) -> None:
        self.show_library("all")

    def show_library(self, zoom: Zoom | Literal["all"], day: int = 0) -> None:
        source = AllPhotos() if zoom == "all" else Highlights(zoom)
        self._visit(Exhibit(source, "All Photos", "", source, waiting=LOADING, day=day))

    def look_for_more(self) -> None:
        """Shows everything, for a photo that the question's answer should have had."""
        source = AllPhotos()
        self._visit(Exhibit(source, "All Photos", "", source, waiting=LOADING), keeps_turn=True)

    def set_order(self, order: Order) -> None:
        """It holds for later answers too."""
        self._answer_order = order
        if isinstance(subject := self.exhibit.subject, SetOf):
            self.follow(subject.turn)

    def show_hidden(self, is_revealed: bool = False) -> None:
        self.collecting = self.seeking = None
        self.show("Hidden", HiddenPhotos(is_revealed))

    def show_people(self) -> None:
        self._visit(Exhibit(Everyone(), "People"))

    def show_map(self, title: str = "Places", ids: tuple[str, ...] | None = None) -> None:
        self._visit(Exhibit(MapOf(ids), title))

    def show_map_to_draw(self, place: str) -> None:
        self._visit(Exhibit(MapOf(naming=place), f"Where is {place}?"))

    def show_album(self, key: str) -> None:
        """As it last was, at once; one that stays up to date then catches up."""

        def update(is_live: bool) -> None:
            if is_live:
                self._put(replace(self.exhibit, waiting="Bringing it up to date…"))
                self._updating = self._link.send(UpdateAlbum(key), self._arrived, self._ended)

        self.show(self._album_name(key), AlbumPhotos(key))
        self._updating = self._link.send(IsAlbumLive(key), update)

    def retitle_albums(self) -> None:
        def retitled(exhibit: Exhibit) -> Exhibit:
            if isinstance(exhibit.subject, AlbumPhotos):
                return replace(exhibit, title=self._album_name(exhibit.subject.key))
            return exhibit

        self._trail = list(map(retitled, self._trail))
        self._put(retitled(self.exhibit))

    def drop_earlier_photos(self) -> None:
        """Some have been hidden, and must not show for a moment on the way back."""
        self._trail = [
            replace(
                exhibit, shown=Shown(), maybe=Shown(), waiting=LOADING if exhibit.source else ""
            )
            for exhibit in self._trail
        ]

    def show_set(self, turn: Turn, report: SetReport) -> None:
        self.turn, answer = turn, turn.answer
        is_final = answer and report is answer.final
        about = f"{report.size_in_words}. {report.sentence}"
        about = answer.sentence if answer and is_final else about
        if report.step.arguments.get("duplicates"):
            source = ThesePhotos(report.ids, "copies")
        elif report is turn.picks:
            source = ThesePhotos(report.ids, "given")
        else:
            source = ThesePhotos(_surest_first(report), self._answer_order)
        is_as_offered = is_final and turn.title and answer and answer.plan == turn.first_plan
        title = turn.title if is_as_offered else report.step.title
        exhibit = Exhibit(SetOf(turn, report.name), title, about, source, report=report)
        marks = answer.marks if answer else {}
        self._visit(replace(exhibit, marks=marks, waiting=LOADING))

    def show_collection(self, collection: Collection) -> None:
        if isinstance(collection, str):
            self.show_album(collection)
        elif collection.picks:
            self.show_set(collection, collection.picks)

    def follow(self, turn: Turn) -> None:
        """Its answer has changed. If one of its sets is shown, that shows as it now is."""
        subject, answer = self.exhibit.subject, turn.answer
        if not (isinstance(subject, SetOf) and subject.turn is turn and answer):
            return
        if report := answer.set_named(subject.name) or answer.final:
            self.show_set(turn, report)

    def collect_for(self, collection: Collection | None, has: Iterable[str] = ()) -> None:
        self.collecting = collection
        self._collected = frozenset(has)
        self.seeking = None
        self._changed(self)

    def seek(self, clue: SetOf | None) -> None:
        self.seeking, self.collecting = clue, None
        self._changed(self)

    @property
    def remarks(self) -> Mapping[str, str]:
        """A word for the corner of those photos."""
        if self.collecting:
            return dict.fromkeys(self._collected, "Already in")
        marks = {key: "Right" if mark else "Wrong" for key, mark in self.exhibit.marks.items()}
        return self.exhibit.shown.captions | marks

    @property
    def earlier_title(self) -> str:
        return self._trail[-1].title if self._trail else ""

    def go_back(self) -> None:
        if not self._trail:
            return
        self._visit(earlier := replace(self._trail.pop(), is_return=True))
        if isinstance(earlier.subject, SetOf):
            self.follow(earlier.subject.turn)

    def forget(self, is_gone: Callable[[object], bool]) -> None:
        """Subjects that no longer exist cannot be gone back to."""
        self._trail = [exhibit for exhibit in self._trail if not is_gone(exhibit.subject)]
        self._changed(self)

    def why(self, photo_id: str) -> Why | None:
        """About the set that is shown."""
        name = self.exhibit.report.name if self.exhibit.report else ""
        return Why(self.turn.key, photo_id, name) if self.turn and self.turn.key else None
