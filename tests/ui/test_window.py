"""The real window, with its real worker process and the real CLIP model."""

import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from photoseeker.app.settings import load_settings
from photoseeker.app.worker import client as worker_client
from photoseeker.library.library import Library
from photoseeker.photos.identity import photo_id
from photoseeker.setup import llama_builds
from photoseeker.ui.chat.cards import ReferentView
from photoseeker.ui.chat.step_editor import StepEditor
from photoseeker.ui.chat.turn import YearsStrip
from photoseeker.ui.common.dialogs import ReportDialog
from photoseeker.ui.settings import SettingsDialog
from tests.support.pictures import sample, save
from tests.support.running import index_as_before
from tests.support.servers import stand_in
from tests.support.window import LEFT, Visitor

pytestmark = pytest.mark.slow
QUESTION = "cats from the day we saw the rocket"


class User(Visitor):
    def __init__(self, qtbot, library, history):
        super().__init__(qtbot, library)
        self.stems = {photo_id(path): path.stem for path in history.iterdir()}

    def choose(self, stem, entry):
        key = next(key for key, name in self.stems.items() if name == stem)
        if key not in self.grid.ids:
            self.choose_in(self.bar.more.menu(), "Find a Photo That It Missed")
        self.click_photo(self.grid.cells.cell_of(key))
        self.choose_in(self.photo_menu(), entry)

    @property
    def shown(self):
        return sorted(self.stems.get(key, "") for key in self.grid.ids)


@pytest.fixture
def user(qtbot, library, history):
    with Library(library) as opened:
        opened.user.switch("text", False)
    made = User(qtbot, library, history)
    made.wait(lambda: made.gallery.exhibit.subject)
    made.go_to("All Photos")
    made.wait(lambda: len(made.shown) == 15)
    return made


def test_from_first_launch_to_a_corrected_exported_answer(qtbot, history, encoders, tmp_path):
    user = User(qtbot, tmp_path / "new", history)
    window, texts = user.window, []
    assert window.welcome.isVisible()
    window.bridge.working.connect(lambda: texts.append(window.status.text.text()))
    user.drop_path(history)
    user.wait(lambda: any("Reading words" in text for text in texts))
    assert any(" of 15 · " in text and "left" in text for text in texts)

    user.wait(lambda: "trips" in window.explore.shelves and window.session.chat.suggestions)

    turn = user.ask(QUESTION)
    assert [card.property("kind") for card in turn.cards] == ["anchor", "set", "answer"]
    assert user.shown == ["a2", "a3"] and turn.sentence.text().startswith("2 photos from 5 June")
    assert turn.findChildren(YearsStrip)[-1].anchors == list(turn.turn.answer.final.days)
    user.click(turn.cards[1])
    assert len(user.shown) == 5

    user.choose("c1", "Use as the Clue")
    assert user.shown == ["c3"]
    user.choose("b2", "Mark as Right")
    user.choose("a2", "Why Not")
    user.wait(lambda: "not in “That day”" in window.toast.text.text())

    user.click(turn.cards[-1])
    assert user.shown == ["b2", "c3"]
    user.choose("c3", "Why This Photo")
    viewer = window.viewer
    user.wait(
        lambda: viewer.canvas.boxes and viewer.panel.reason.text().startswith("Kept by “Cats")
    )
    viewer.step(-1 if user.grid.ids[0] != viewer.photo_id else 1)
    user.wait(lambda: viewer.panel.reason.text() == "You marked this photo as right.")
    user.click(viewer.back)

    user.click(user.bar.export)
    assert os.listdir(user.export("copies", tmp_path / "out")) == ["b2.jpg"]

    number = window.session.chat.conversation
    window.close()
    again = User(qtbot, tmp_path / "new", history)
    again.window.session.open_conversation(number)
    again.wait(lambda: again.shown == ["b2", "c3"])


def test_editing_a_step_and_asking_from_the_viewer(user, history):
    turn = user.ask(QUESTION)
    turn.cards[2].edit_wanted.emit()
    editor = turn.findChild(StepEditor)
    editor.controls["text"].setText("a motorcycle")
    editor.controls["within"].setCurrentIndex(0)
    editor.accept()
    user.settle()
    assert user.shown == ["b1", "d1"]

    user.click(user.window.results.orders.buttons["days"])
    viewer = user.open_photo(0)
    details = viewer.panel
    assert details.details.lines[:2] == ("6 June 2021, 10:00", "Lisbon, Portugal")
    viewer.step(1)
    user.wait(lambda: details.details and viewer.canvas.picture.pixmap().width() > 384)
    assert details.details.paths == (str(history / "d1.jpg"),)

    details.name_it()
    user.answer_dialog("OK", typed="Old Red")
    user.wait(user.window.sidebar.things.childCount)
    user.click(user.button("More Like This"))
    assert user.shown == ["b1"]


def test_markup_stays_text_and_an_empty_answer_says_why(user):
    turn = user.ask("<b>cats</b> from the day we saw the giraffe")
    assert "nothing shows the clue" in turn.sentence.text()
    worded = [label for label in user.window.findChildren(QLabel) if "giraffe" in label.text()]
    assert worded and all(label.textFormat() == Qt.TextFormat.PlainText for label in worded)


def test_stop_and_a_crash_leave_the_window_working(user, monkeypatch):
    chat, client = user.window.session.chat, user.window.bridge.client
    monkeypatch.setattr(worker_client, "HUNG_SECONDS", 1)
    os.kill(hung := client.pid, signal.SIGSTOP)
    chat.ask(QUESTION)
    user.bot.mouseClick(user.window.chat.stop_button, LEFT)
    user.settle()
    assert user.window.chat.widgets[chat.turns[0]].status.text() == "Stopped."
    user.wait(lambda: client.pid not in (None, hung))
    chat.ask(QUESTION)
    os.kill(client.pid, signal.SIGKILL)
    user.settle()
    assert "stopped unexpectedly" in user.window.chat.widgets[chat.turns[1]].notes.text()
    assert len(user.ask("photos in Paris").turn.answer.ids) == 7


def test_changes_on_disk_are_noticed_and_failures_listed(user, tmp_path):
    folder = tmp_path / "watched"
    folder.mkdir()
    user.drop_path(folder)
    user.wait(lambda: len(user.window.session.state.folders) == 2)
    save(sample("moon.png"), folder / "new.jpg")
    (folder / "bad.jpg").write_text("no")
    user.wait(lambda: len(user.shown) == 16 and user.window.session.state.failed)
    user.bot.mouseClick(user.window.status.failures, LEFT)
    user.wait(
        lambda: "bad.jpg: not a picture" in user.window.findChild(ReportDialog).text.toPlainText()
    )


def test_settings_switch_on_outside_knowledge_and_the_chat_shows_what_was_sent(user):
    user.window.open_settings()
    dialog = user.window.findChild(SettingsDialog)
    dialog.theme.setCurrentText("Dark")
    dialog.privacy.service.setCurrentIndex(2)
    dialog.privacy.address.setText("nonsense")
    dialog.save()
    user.wait(lambda: "not a web address" in dialog.message.text())
    with stand_in(lambda request: (200, {}, b"{}")) as server:
        dialog.privacy.address.setText(server.url)
        dialog.save()
        user.wait(lambda: QApplication.palette().window().color().lightness() < 60)
        turn = user.ask("photos from the day Argentina won the World Cup")
    assert load_settings().web_service == "mediawiki"
    texts = [label.text() for label in turn.cards[0].findChildren(QLabel)]
    assert sum(text.startswith("Sent to MediaWiki: ") for text in texts) == len(server.requests) > 0


def test_a_failed_step_of_set_up_is_shown_and_tried_again(user):
    failure = llama_builds._failure("Vulkan")
    failure.parent.mkdir(parents=True, exist_ok=True)
    failure.write_text("Getting the <b>Vulkan</b> build did not work.")
    user.window.open_settings()
    dialog = user.window.findChild(SettingsDialog)
    user.wait(lambda: "<b>Vulkan</b> build did not work" in dialog.graphics.text())
    assert not dialog.try_again.isHidden()
    dialog.try_again.click()
    user.wait(lambda: "<b>" not in dialog.graphics.text())


def test_faces_wait_for_agreement_and_can_then_be_named(qtbot, library, history, monkeypatch):
    with Library(library) as opened:
        opened.user.switch("text", False)
    with stand_in(lambda request: (403, {}, b"")) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        user = User(qtbot, library, history)
        user.go_to("People")
        page = user.window.people
        user.wait(page.agree.isVisible)
        assert page.entries == [] and hub.requests == []
        user.click(page.agree)
        user.wait(page.faces.count)
    for name in ("Mia", "Mira"):
        page.name.setText(name)
        page.save()
        user.wait(lambda name=name: page.entries[0].name == name)
    user.window.undoing.undo.trigger()
    user.wait(lambda: page.entries[0].name == "Mia")
    user.ask("cats from the day with Mia")
    assert user.shown == ["c3"]
    user.go_to("People")
    user.click(page.forget)
    user.answer_dialog("Delete")
    user.wait(page.agree.isVisible)
    assert user.window.undoing.stack.count() == 0


def test_a_second_launch_hands_over_to_the_first(tmp_path, qtbot):
    command = [sys.executable, "-m", "photoseeker", "--library", tmp_path / "one"]
    with subprocess.Popen(command) as first:
        try:
            qtbot.waitUntil((tmp_path / "one" / "user.sqlite").exists, timeout=180_000)
            assert subprocess.run(command, timeout=60, check=False).returncode == 0
            assert first.poll() is None
        finally:
            first.kill()


def test_quick_corrections_all_count_and_undo_waits_for_the_last(user):
    turn, grid = user.ask("cats"), user.window.results.grid
    marks = dict.fromkeys(grid.ids[:3], False)
    for key in marks:
        user.window.session.chat.mark(turn.turn, {key: False})
    user.window.undoing.undo.trigger()
    user.wait(lambda: "Undone" in user.window.toast.text.text())
    marks.popitem()
    user.wait(lambda: turn.turn.answer.marks == marks)


def test_an_exception_in_the_window_is_told(tmp_path):
    script = """if True:
        from PySide6.QtCore import QTimer
        from photoseeker.cli.main import main
        from photoseeker.ui.window import MainWindow
        def show(window):
            QTimer.singleShot(0, lambda: 1 / 0)
            told = window.toast.text.text
            QTimer.singleShot(1, lambda: (print(told()), window.close(), os._exit(0)))
        import os
        MainWindow.show = show
        main([])"""
    command = [sys.executable, "-u", "-c", script]
    assert "ZeroDivisionError" in subprocess.run(command, capture_output=True, text=True).stdout


@pytest.mark.parametrize(("choice", "model"), [("accept", "siglip2"), ("decline", "siglip")])
def test_the_upgrade_is_offered_until_it_is_answered(
    qtbot, tmp_path, earlier_encoders, choice, model
):
    photos, folder = tmp_path / "photos", tmp_path / "earlier"
    save(sample("chelsea.png"), photos / "cat.jpg")
    index_as_before(folder, photos, earlier_encoders)
    user = User(qtbot, folder, photos)
    banner = user.window.upgrade
    user.wait(banner.isVisible)
    qtbot.mouseClick(getattr(banner, choice), LEFT)
    user.wait(banner.isHidden)
    with Library(folder) as opened:
        user.wait(lambda: opened.index.state.model == opened.user.search_model == model)


def test_a_reading_is_shown_another_is_clicked_and_an_album_appears(user):
    session = user.window.session
    user.ask("motorcycles")
    user.ask("make that an album called 2021")
    user.wait(lambda: [album[1:] for album in session.sidebar.overview.albums] == [("2021", 2)])
    turn = user.ask("photos from 2021")
    assert turn.reading.text() == "Read as: photos in 2021." and len(user.shown) == 8
    user.bot.mouseClick(turn.other_readings[0], LEFT)
    user.wait(lambda: user.shown == ["b1", "d1"])
    assert turn.reading.text() == "Read as: photos in “2021”."


def test_a_thing_is_outlined_another_is_clicked_and_words_lead(user, tmp_path):
    scene = sample("gravel.png").resize((900, 900))
    for corner in ((20, 40), (560, 640)):
        scene.paste(sample("coffee.png").resize((300, 200)), corner)
    user.drop_path(save(scene, tmp_path / "more" / "cups.jpg").parent)
    user.wait(lambda: user.window.session.state.photos == 16)
    user.wait(lambda: user.window.session.work.progress is None)
    turn = user.ask("all photos of the cup that stood on the gravel")
    view = turn.cards[0].findChild(ReferentView)
    first, second, *_ = view.boxes
    user.bot.mouseClick(view.others[0], LEFT)
    user.settle()
    assert turn.cards[0].findChild(ReferentView).boxes[:2] == (second, first)
    turn = user.ask("how many times did we go to Paris?")
    assert turn.sentence.text().startswith("Once")


def test_faces_are_offered_when_a_question_needs_them(user):
    turn = user.ask("find every photo of the woman who wore the orange suit")
    user.click(user.button("Find Faces", turn))
    assert user.window.people.isVisible()
