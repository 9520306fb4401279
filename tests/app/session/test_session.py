"""The window's behaviour, with no window: requests are served when the test says so."""

import pytest

from photoseeker.app.requests.answers import DeleteConversation
from photoseeker.app.requests.events import EventPhotos, NameEvent
from photoseeker.app.session.chat import TURNS_AT_ONCE
from photoseeker.app.session.session import Session
from photoseeker.app.session.undo_history import Edit
from photoseeker.app.worker.messages import Finished, LibraryState, Reply
from photoseeker.errors import PhotoSeekerError
from tests.support.pictures import save, unrelated


class Desk:
    def __init__(self, owner):
        self.owner, self.waiting, self._count = owner, {}, 0
        self.changes = []
        self.session = Session(self, self.changes.append)

    def request(self, request):
        self._count += 1
        self.waiting[self._count] = request
        return self._count

    def cancel(self, number):
        if self.waiting.pop(number, None):
            self.session.receive(Finished(number, was_cancelled=True))

    def serve(self):
        while self.waiting:
            number, error = min(self.waiting), ""
            try:
                self.waiting.pop(number).serve(
                    self.owner.app, lambda value, n=number: self.session.receive(Reply(n, value))
                )
            except PhotoSeekerError as refusal:
                error = str(refusal)
            self.session.receive(Finished(number, error))
        return self.session


@pytest.fixture
def desk(owner, tmp_path):
    for number in range(4):
        save(unrelated(number), tmp_path / "in" / f"{number}.jpg", f"202{number}-01-01 12:00")
    owner.scan(tmp_path / "in")
    made = Desk(owner)
    made.session.receive(LibraryState(4, revision="first"))
    assert made.session.gallery.exhibit.title == "Explore"
    made.session.gallery.show_everything()
    return made


def test_what_loads_says_so_and_a_late_reply_is_dropped(desk):
    gallery = desk.session.gallery
    assert (gallery.exhibit.title, gallery.exhibit.subtitle) == ("All Photos", "Loading…")
    gallery.show("That Day", EventPhotos("day", min(desk.owner.photos)))
    desk.serve()
    assert "January" in gallery.exhibit.title and gallery.exhibit.subtitle == "1 photo"


def test_a_selection_outlives_new_photos_but_not_another_view(desk, tmp_path):
    gallery = desk.serve().gallery
    gallery.select(chosen := gallery.exhibit.shown.ids[:2])
    save(unrelated(9), tmp_path / "in" / "new.jpg")
    desk.owner.scan()
    desk.session.receive(LibraryState(5, revision="second"))
    assert len(desk.serve().gallery.exhibit.shown.ids) == 5 and gallery.selected == chosen
    gallery.show("That Day", EventPhotos("day", chosen[0]))
    assert gallery.selected == ()


def test_a_new_question_takes_over_from_the_last_but_waits_for_a_correction(desk):
    chat = desk.serve().chat
    chat.ask("photos from 2020")
    chat.ask("photos from 2021")
    desk.serve()
    stopped, answered = chat.turns
    assert (stopped.status, stopped.answer) == ("Stopped.", None)
    chat.mark(answered, {answered.answer.ids[0]: False})
    chat.ask("photos from 2022")
    desk.serve()
    assert answered.answer.ids == () and not chat.is_busy


def test_a_long_conversation_is_shown_from_its_end(desk):
    chat = desk.serve().chat
    for number in range(3 * TURNS_AT_ONCE):
        chat.ask(f"photos from {1950 + number}")
        desk.serve()
    assert len(chat.turns) == 2 * TURNS_AT_ONCE and chat.has_earlier
    desk.session.open_conversation(chat.conversation)
    for pages in (1, 2, 3):
        assert len(desk.serve().chat.turns) == pages * TURNS_AT_ONCE
        chat.show_earlier()
    assert chat.turns[0].question == "photos from 1950" and not chat.has_earlier


def test_later_turns_show_a_renamed_set_by_its_new_name(desk):
    chat = desk.serve().chat
    for question in ("photos from 2020", "photos in January in @in_period"):
        chat.ask(question)
        desk.serve()
    chat.change_step(chat.turns[0], "in_period", {"name": "early"})
    later = desk.serve().chat.turns[1].answer
    assert later.final.step.inputs == ["early"]
    assert later.final.sentence == "Photos in “2020” in January."
    assert later.reading == "Read as: photos in January in 2020."


def test_a_correction_shows_in_a_conversation_that_was_left_and_opened_again(desk):
    chat = desk.serve().chat
    chat.ask("photos from 2020")
    desk.serve()
    chat.mark(chat.turns[0], {chat.turns[0].answer.ids[0]: False})
    slow = dict([desk.waiting.popitem()])
    desk.session.open_conversation(chat.conversation)
    assert desk.serve().chat.turns[0].answer.ids
    desk.waiting |= slow
    assert desk.serve().chat.turns[0].answer.ids == ()


def test_deleting_the_open_conversation_closes_it(desk):
    chat = desk.serve().chat
    chat.ask("photos from 2020")
    desk.serve().delete(DeleteConversation(chat.conversation))
    assert (desk.serve().chat.turns, desk.session.sidebar.overview.conversations) == ([], ())


def test_the_heading_follows_an_events_new_name(desk):
    session, photo = desk.serve(), min(desk.owner.photos)
    session.gallery.show("Its dates", EventPhotos("trip", photo))
    session.change(NameEvent("trip", photo, "Honeymoon"))
    assert desk.serve().gallery.exhibit.title == "Honeymoon"


def test_a_later_answer_does_not_take_over_from_what_the_user_went_to(desk):
    session = desk.serve()
    session.chat.ask("photos from 2020")
    assert desk.serve().gallery.exhibit.title == "2020"
    session.chat.look_harder(session.chat.turns[0])
    session.gallery.show_everything()
    assert desk.serve().gallery.exhibit.title == "All Photos"
    session.chat.ask("photos from 2021")
    session.gallery.show_map()
    assert desk.serve().gallery.exhibit.title == "Places"


def test_edits_are_undone_in_the_order_made_though_a_quick_one_ends_first(desk):
    session = desk.serve()
    session.chat.ask("photos from 2020")
    ids = desk.serve().gallery.exhibit.shown.ids
    session.mark(session.chat.turns[0], ids, is_right=False)
    slow = dict([desk.waiting.popitem()])
    for _ in range(2):
        session.toggle_favourite(ids)
    assert desk.serve().sidebar.liked.favourites == set()
    desk.waiting |= slow
    desk.serve()
    edits = [part.words for part in desk.changes if isinstance(part, Edit)]
    assert edits == ["Mark 1 Photo", "Favourite", "Favourite"]
