"""Everything that one window shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from photoseeker.app.requests.albums import AlbumPhotos, ArrangeAlbum
from photoseeker.app.requests.answers import DeleteConversation, FindRecurring, WarmUp
from photoseeker.app.requests.kinds import Value, Write
from photoseeker.app.requests.library import ScanFolders
from photoseeker.app.requests.people import EraseFaces
from photoseeker.app.requests.photos import Hide, Like, MeasurePhotos, ThesePhotos
from photoseeker.app.session.chat import Chat, Turn
from photoseeker.app.session.explore_state import ExploreState
from photoseeker.app.session.gallery import Collection, Everyone, Gallery, SetOf
from photoseeker.app.session.link import Link, OnEnd, Transport
from photoseeker.app.session.sidebar_state import SidebarState
from photoseeker.app.session.undo_history import History
from photoseeker.app.views import Overview, Rearrangement
from photoseeker.app.worker.messages import Finished, LibraryState, Reply, Working
from photoseeker.errors import Remedy
from photoseeker.library.user.journal import Snapshot
from photoseeker.progress import LOOKING, Progress
from photoseeker.wording import count, quoted

# The kinds of note that move a photo to another day, stop or trip.
RETIMING = frozenset({"time", "boundary", "home"})
# Those that hold a name which an answer may use.
NAMING = frozenset({"album", "thing", "area", "person", "event_name"})
FIRST_MILESTONE, MILESTONE_GROWTH = 40, 2
UNCHANGED = "It was that way already."


@dataclass(frozen=True)
class Notice:
    """`offers` are buttons. One that `can_undo` tells of the latest edit."""

    text: str
    is_warning: bool = True
    remedy: Remedy | None = None
    offers: tuple[tuple[str, Callable[[], object]], ...] = ()
    can_undo: bool = False


class Session:
    """Give `receive` each of the worker's messages. `changed` is called with what has changed:
    the gallery or its selection, the chat or one turn, the sidebar, the user's notes (a
    `Snapshot`), or a new state, work report, notice or edit."""

    def __init__(self, transport: Transport, changed: Callable[[object], None]) -> None:
        self.state, self.work = LibraryState(), Working(None)
        self._changed = changed
        self._idle_jobs: list[int] = []
        self._overview: Overview | None = None
        self.link = Link(transport, lambda ending: self.tell(ending.error, remedy=ending.remedy))
        self.history = History(self.link, changed, self._follow_change)
        self.gallery = Gallery(self.link, changed, self.title_of)
        self.sidebar = SidebarState(self.link, self._take_sidebar)
        self.explore = ExploreState(self.link, changed)
        self._next_milestone = 0
        self._pass = ""
        self.chat = Chat(
            self.link,
            self.history,
            changed,
            self._show_answer,
            self.sidebar,
            lambda: self.gallery.visits,
        )

    def tell(self, text: str, is_warning: bool = True, remedy: Remedy | None = None) -> None:
        self.show_notice(Notice(text, is_warning, remedy))

    def show_notice(self, notice: Notice) -> None:
        self._changed(notice)

    def receive(self, message: object) -> None:
        if isinstance(message, Reply | Finished):
            self.link.receive(message)
        elif isinstance(message, LibraryState):
            self._take_state(message)
        elif isinstance(message, Working):
            self._take_work(message)

    def _take_state(self, state: LibraryState) -> None:
        before, self.state = self.state, state
        self._changed(state)
        if state.notices:
            self.tell(" ".join(state.notices))
        if self.gallery.exhibit.subject is None:
            self.gallery.show_home()
            self.refresh()
            self.link.send(WarmUp(), end=lambda ending: None)
        elif state.revision != before.revision:
            self.refresh()

    def _take_work(self, work: Working) -> None:
        self.work = work
        self._changed(work)
        while self._idle_jobs:
            self.link.drop(self._idle_jobs.pop())
        if work.is_error:
            self.tell(work.message, remedy=work.remedy)
        if work.progress:
            self._follow_indexing(work.progress)
        elif not work.pause:
            self._next_milestone = 0
            self.sidebar.refresh_overview()
            self._catch_up(is_indexing=False)
        if not (work.progress or work.pause or work.is_error):
            self._idle_jobs = [
                self.link.send(MeasurePhotos(), end=lambda ending: None),
                self.link.send(FindRecurring(), self._suggest, lambda ending: None),
            ]

    def _follow_indexing(self, progress: Progress) -> None:
        """At ever longer intervals, and with each new pass, so that indexing loses little."""
        if progress.stage not in ("embedding", "downloading") or self.chat.is_busy:
            return
        done = progress.done if progress.stage == "embedding" else 0
        is_new_pass, self._pass = progress.label != self._pass, progress.label
        if is_new_pass or done >= self._next_milestone:
            self._next_milestone = max(FIRST_MILESTONE, round(done * MILESTONE_GROWTH))
            self._catch_up(is_indexing=self._is_partly_seen(progress))

    def _is_partly_seen(self, progress: Progress) -> bool:
        return progress.stage == "downloading" or progress.label == LOOKING

    def _catch_up(self, is_indexing: bool) -> None:
        """With the photos that have been looked at since."""
        self.explore.make(is_indexing)
        self._suggest(not (is_indexing and self.chat.suggestions))
        if not self.chat.is_busy:
            self.chat.outdate(self.gallery.turn, only_unfinished=True)

    def _suggest(self, has_news: object = True) -> None:
        if has_news and not self.chat.turns:
            self.chat.suggest()

    def _take_sidebar(self, sidebar: SidebarState) -> None:
        before, self._overview = self._overview, sidebar.overview
        if before and before.hidden_revision != sidebar.overview.hidden_revision:
            self._follow_hiding()
        self._follow_albums(before or Overview(), sidebar.overview)
        self._changed(sidebar)

    def _follow_albums(self, before: Overview, now: Overview) -> None:
        """One that is shown takes its new name, or is left if it is gone."""
        old, new = (
            {album.id: album.name for album in overview.albums} for overview in (before, now)
        )
        deleted = old.keys() - new.keys()
        gone = [AlbumPhotos(key) for key in deleted]
        if self.gallery.collecting in deleted:
            self.gallery.collect_for(None)
        if self.gallery.exhibit.subject in gone:
            self.gallery.show_everything()
        if gone:
            self.gallery.forget(gone.__contains__)
        if old != new:
            self.gallery.retitle_albums()

    def _follow_hiding(self) -> None:
        """By the user or by a scan. Nothing in the window may keep a photo that is now hidden."""
        self.gallery.drop_earlier_photos()
        self.explore.forget()
        self.chat.read_again()
        self.chat.drop_suggestions()
        self._suggest()

    def _show_answer(self, turn: Turn) -> None:
        """It takes over the grid once, and only if the user has gone nowhere else meanwhile."""
        is_awaited, turn.awaited_at = turn.awaited_at == self.gallery.visits, None
        if is_awaited and turn.answer and turn.answer.final:
            self.gallery.show_set(turn, turn.answer.final)
        else:
            self.gallery.follow(turn)

    def _follow_change(self, replaced: Snapshot) -> None:
        if replaced.turns:
            self.chat.reload(replaced.turns.keys())
        elif NAMING & replaced.notes.keys():
            self.chat.read_again()
        if "hiding" in replaced.notes and not self.work.is_error:
            self.work = replace(self.work, message="")  # It has the last scan's count.
            self._changed(self.work)
        if RETIMING & replaced.notes.keys():
            self.chat.outdate(self.gallery.turn)
        if replaced.notes.keys() - {"anchor"}:
            self.refresh()
        if "dismissal" in replaced.notes:
            self.chat.drop_suggestions()
            self._suggest()
        if replaced.notes.keys() - {"album"} and not self.work.progress:
            self.explore.make(is_indexing=False)
        self._changed(replaced)

    def refresh(self) -> None:
        self.gallery.refresh()
        self.sidebar.refresh()
        self.explore.load()

    def change(
        self,
        request: Write[Value],
        then: Callable[[Value], object] | None = None,
        end: OnEnd | None = None,
        done: str = "",
    ) -> None:
        """Whatever is shown then follows. `done` is said once it has worked."""
        edits = self.history.edits

        def take(value: Value) -> None:
            if not request.undo_text:
                self.refresh()
            if done and (is_edit := self.history.edits > edits) == bool(request.undo_text):
                self.show_notice(Notice(done, is_warning=False, can_undo=is_edit))
            elif done:
                self.tell(UNCHANGED, is_warning=False)
            if then:
                then(value)

        self.history.send(request, take, end)

    def tidy(self, request: Write[str], end: OnEnd | None = None) -> None:
        """For a change that replies with its own words."""

        def tell(words: str) -> None:
            is_edit = self.history.edits > edits
            self.show_notice(Notice(f"{words}." if is_edit else UNCHANGED, False, can_undo=is_edit))

        edits = self.history.edits
        self.change(request, tell, end)

    def title_of(self, collection: Collection) -> str:
        if isinstance(collection, str):
            return self.sidebar.overview.album_name(collection)
        return collection.picks.step.title if collection.picks else collection.question

    def arrange(self, collection: Collection, change: Rearrangement) -> None:
        title, done = quoted(self.title_of(collection)), ""
        if isinstance(collection, Turn) and collection.picks and not change.moves:
            picked = set(collection.picks.ids)
            new = (key for key in change.placing if key not in picked)
            if (change := replace(change, placing=tuple(new))) == Rearrangement():
                return self.tell(UNCHANGED, is_warning=False)
        if change.removing and not change.placing:
            done = f"Took {count(len(change.removing))} out of {title}. No file is deleted."
        elif change.placing and not (change.moves or change.removing):
            done = f"Added {count(len(change.placing))} to {title}."
        if isinstance(collection, str):
            self.change(ArrangeAlbum(collection, change), done=done)
        else:
            notice = Notice(done, is_warning=False, can_undo=True)
            self.chat.arrange(
                collection, change, partial(self.show_notice, notice) if done else None
            )
        if collection == self.gallery.collecting:
            self.gallery.show_collection(collection)
        return None

    def mark(self, turn: Turn, ids: Sequence[str], is_right: bool) -> None:
        def tell() -> None:
            offered = turn.answer.offered_marks if turn.answer else {}
            offer = f"Show {len(offered):,} Like {'It' if len(ids) == 1 else 'Them'}"
            offers = ((offer, partial(self.gallery.show_offered, turn)),) if offered else ()
            title = turn.answer.final.step.title if turn.answer and turn.answer.final else ""
            verdict = "right" if is_right else "wrong"
            text = f"Marked {count(len(ids))} as {verdict} for {quoted(title)}."
            self.show_notice(Notice(text, is_warning=False, offers=offers, can_undo=True))

        if isinstance(self.gallery.exhibit.subject, ThesePhotos):  # The look-alikes on offer.
            turn.awaited_at = self.gallery.visits
        self.chat.mark(turn, dict.fromkeys(ids, is_right), tell)

    def toggle_favourite(self, ids: Sequence[str]) -> None:
        are_all = self.sidebar.liked.favourites.issuperset(ids)
        self.sidebar.expect_favourites(ids, not are_all)
        self.change(Like(tuple(ids), is_favourite=not are_all), end=self._end_liking)

    def hide(self, ids: Sequence[str], is_hidden: bool = True) -> None:
        done = f"Hid {count(len(ids))}. Hidden, in the sidebar, has what you hide."
        if not is_hidden:
            done = f"{count(len(ids))} {'is' if len(ids) == 1 else 'are'} back in the library."
        self.change(Hide(tuple(ids), is_hidden), done=done)

    def _end_liking(self, ending: Finished) -> None:
        self.link.report(ending)
        self.sidebar.refresh_liked()

    def scan(self, new_folders: Sequence[Path] = ()) -> None:
        self.link.send(ScanFolders(tuple(new_folders)))

    def delete(self, deletion: Write[None], done: str = "") -> None:
        if self.chat.conversation and deletion == DeleteConversation(self.chat.conversation):
            self.open_conversation(None)
        self.change(deletion, done=done)

    def erase_faces(self, end: OnEnd) -> None:
        """Nothing in the window may keep a name either."""
        self.change(EraseFaces(), lambda _: self._changed(Snapshot()), end)
        self.explore.forget()
        self.history.forget()
        self.gallery.turn = None
        self.chat.open(None)
        self.chat.drop_suggestions()
        self.chat.suggest()
        self.gallery.forget(lambda subject: subject != Everyone())

    def open_conversation(self, number: int | None) -> None:
        self.gallery.turn = None
        if number is None or isinstance(self.gallery.exhibit.subject, SetOf):
            self.gallery.show_home()
        if isinstance(self.gallery.collecting, Turn) or self.gallery.seeking:
            self.gallery.collect_for(None)
        self.gallery.forget(lambda subject: isinstance(subject, SetOf))
        self.chat.open(number)
