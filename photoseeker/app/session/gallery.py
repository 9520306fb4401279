"""The photos that are shown, and which of them are selected."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from photoseeker.agent.answer import SetReport
from photoseeker.app.requests.about_albums import AlbumPhotos, IsAlbumLive, UpdateAlbum
from photoseeker.app.requests.about_answers import Why
from photoseeker.app.requests.about_photos import AllPhotos
from photoseeker.app.requests.kinds import Read
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.link import Link
from photoseeker.app.views import Shown
from photoseeker.app.worker.messages import Finished
from photoseeker.wording import count

NOTHING = Shown((), {})


@dataclass(frozen=True)
class Exhibit:
    """While `subject` stays the same, so do the selection and the place scrolled to.

    `waiting` says what is being waited for. `report` is set for one of an answer's sets.
    """

    subject: object = None
    title: str = ""
    about: str = ""
    shown: Shown = NOTHING
    report: SetReport | None = None
    marks: Mapping[str, bool] = field(default_factory=dict)
    waiting: str = ""

    @property
    def subtitle(self) -> str:
        return self.waiting or self.about or count(len(self.shown.ids))


class Gallery:
    """`turn` is the question that marks and "why" refer to. It outlives a look at other photos."""

    def __init__(
        self, link: Link, changed: Callable[[object], None], failed: Callable[[str], None]
    ) -> None:
        self.exhibit, self.selection = Exhibit(), tuple[str, ...]()
        self.turn: Turn | None = None
        self._link, self._changed, self._failed = link, changed, failed
        self._loading = self._updating = 0

    def _put(self, exhibit: Exhibit) -> None:
        if exhibit.subject != self.exhibit.subject:
            self.selection = ()
        elif self.selection and exhibit.shown is not self.exhibit.shown:
            still = set(exhibit.shown.ids)
            self.selection = tuple(key for key in self.selection if key in still)
        if exhibit != self.exhibit:
            self.exhibit = exhibit
            self._changed(self)

    def select(self, ids: Sequence[str]) -> None:
        self.selection = tuple(ids)

    def _leave(self) -> None:
        self._link.drop(self._loading)
        self._link.drop(self._updating)

    def _arrived(self, shown: Shown) -> None:
        title, about = shown.heading or (self.exhibit.title, self.exhibit.about)
        self._put(replace(self.exhibit, title=title, about=about, shown=shown, waiting=""))

    def _ended(self, ending: Finished) -> None:
        if ending.error:
            self._put(replace(self.exhibit, waiting=""))
            self._failed(ending.error)

    def show(self, title: str, source: Read[Shown], about: str = "") -> None:
        self._leave()
        if source != self.exhibit.subject:
            self._put(Exhibit(source, title, about, waiting="Loading…"))
        self.refresh()

    def show_everything(self) -> None:
        self.show("All Photos", AllPhotos())

    def show_album(self, name: str) -> None:
        """As it last was, at once; one that stays up to date then catches up."""

        def update(is_live: bool) -> None:
            if is_live:
                self._put(replace(self.exhibit, waiting="Bringing it up to date…"))
                self._updating = self._link.send(UpdateAlbum(name), self._arrived, self._ended)

        self.show(name, AlbumPhotos(name))
        self._updating = self._link.send(IsAlbumLive(name), update)

    def refresh(self) -> None:
        """After the library has changed. An answer's sets stay as they were given."""
        if isinstance(source := self.exhibit.subject, Read):
            self._link.drop(self._loading)
            self._loading = self._link.send(source, self._arrived, self._ended)

    def show_set(self, turn: Turn, report: SetReport) -> None:
        self._leave()
        self.turn, answer = turn, turn.answer
        is_final = answer and report is answer.final
        about = (
            answer.sentence
            if answer and is_final
            else f"{count(len(report.ids))}. {report.sentence}"
        )
        title, marks = f"@{report.name}", answer.marks if answer else {}
        self._put(Exhibit((turn, report.name), title, about, Shown(report.ids, {}), report, marks))

    def why(self, photo_id: str) -> Why | None:
        """About the set that is shown."""
        name = self.exhibit.report.name if self.exhibit.report else ""
        return Why(self.turn.key, photo_id, name) if self.turn and self.turn.key else None

    def explain(self, photo_id: str) -> None:
        if why := self.why(photo_id):
            self._link.drop(self._updating)
            self._updating = self._link.send(
                why, lambda reason: self._put(replace(self.exhibit, about=reason, waiting=""))
            )
