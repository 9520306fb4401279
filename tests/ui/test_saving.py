from PySide6.QtCore import QDate, QDateTime, QPoint
from PySide6.QtWidgets import QDateTimeEdit, QLabel

from photoseeker.app.views import Outlook
from photoseeker.ui import welcome
from tests.support.pictures import save, unrelated
from tests.support.running import id_of
from tests.support.window import CTRL, SHIFT, Key


def test_an_album_is_made_from_a_selection_added_to_trimmed_and_renamed(traveller):
    user, ids, tree = traveller, traveller.grid.ids, traveller.window.sidebar.tree
    user.click_photo(0)
    user.click_photo(2, SHIFT)
    user.choose_in(user.bar.save.menu(), "A New Album of 3 Photos")
    user.answer_dialog("Save", typed="<b>R&D</b>")
    assert user.grid.ids == ids[:3] and user.highlighted == ["<b>R&D</b> (3)"]

    user.go_to("All Photos")
    user.click_photo(5)
    user.drop_selection(tree.viewport(), user.sidebar_point("People"))
    user.drop_selection(tree.viewport(), user.sidebar_point("<b>"))
    assert user.session.chat.attached == ("", ()) and user.session.chat.turns == []
    user.go_to("<b>R&D</b> (4)")
    user.click_photo(3)
    for _ in range(2):
        user.press(Key.Key_BracketLeft)
    user.click_photo(0)
    user.press(Key.Key_Delete)
    assert user.grid.ids == (ids[5], ids[1], ids[2])

    user.choose_in(user.window.sidebar.menu_for(user.sidebar_row("<b>")), "Rename")
    user.answer_dialog("Save", typed="Zoo")
    assert user.highlighted == ["Zoo (3)"] and user.gallery.exhibit.title == "Zoo"
    user.choose_in(user.window.sidebar.menu_for(user.sidebar_row("Zoo")), "Delete")
    assert user.highlighted == ["All Photos"]
    user.click(user.button("Undo", user.window.toast))
    for _ in range(5):
        user.undo()
    user.go_to("<b>R&D</b> (3)")
    assert user.grid.ids == ids[:3]


def test_merging_asks_first_can_be_undone_and_is_not_offered_on_the_oldest(owner, visit, tmp_path):
    for number, place in enumerate([(38.71, -9.14), (48.86, 2.35)]):
        save(unrelated(number), tmp_path / "in" / f"{number}.jpg", f"2020-0{number + 1}-01", place)
    owner.scan(tmp_path / "in")
    user = visit(owner)
    menu_for = user.window.sidebar.menu_for
    assert [own.text() for own in menu_for(user.sidebar_row("Lisbon")).actions()] == ["Rename…"]
    user.choose_in(menu_for(user.sidebar_row("Paris, February 2020")), "Merge")
    assert "“Lisbon, January 2020”?" in user.dialog.findChild(QLabel).text()
    assert owner.trips() == [1, 1]
    user.answer_dialog("Merge")
    assert owner.trips() == [2]
    user.undo()
    assert owner.trips() == [1, 1]


def test_an_open_answer_follows_a_corrected_date_and_its_dates_can_be_edited(traveller):
    user = traveller
    turn = user.ask("photos from January 2015")
    assert len(before := user.grid.ids) == 4
    assert turn.cards[0].title.text() == user.gallery.exhibit.title == "January 2015"
    user.choose_in(user.button("Caption, Tags", user.open_photo(0)).menu(), "Correct the Date")
    user.dialog.findChild(QDateTimeEdit).setDateTime(QDateTime(2014, 3, 3, 12, 0, 0))
    user.answer_dialog("OK")
    assert user.grid.ids == before[1:] and turn.sentence.text().startswith("3 photos")
    assert user.window.viewer.panel.details.lines[0].startswith("3 March 2014")
    user.press(Key.Key_F, CTRL)
    user.press(Key.Key_Z, CTRL)
    assert user.grid.ids == before

    user.click(user.button("Edit", turn))
    user.dialog.controls["dates"].last.setDate(QDate(2015, 3, 31))
    user.answer_dialog("Run Again")
    assert len(user.grid.ids) == 8
    user.undo()
    assert user.grid.ids == before


def test_a_mark_is_for_one_photo_and_offers_those_like_it(asker, visit):
    user = visit(asker)
    turn = user.ask("cats or coffee")
    assert asker.stems(user.grid.ids) == "a2 a3 a4 b2 c2 c3"
    texts = [own.text() for own in user.window.findChildren(QLabel) if own.isVisible()]
    assert [text for text in texts if "@" in text] == ["@cats"]
    assert user.grid.ids[0] == turn.turn.answer.final.best[0]
    user.click_photo(user.grid.cells.cell_of(id_of(asker.engine, "a2")))
    user.click(user.bar.wrong)
    assert asker.stems(user.grid.ids) == "a3 a4 b2 c2 c3"
    user.click(user.button("Show 3 Like It", user.window.toast))
    assert asker.stems(user.gallery.selected) == "a3 b2 c3"
    user.click(user.bar.wrong)
    assert asker.stems(user.grid.ids) == "a4 c2"
    user.undo()
    assert asker.stems(user.grid.ids) == "a3 a4 b2 c2 c3"
    user.click(turn.forget)
    assert len(user.grid.ids) == 6


def test_a_problem_comes_with_a_button(traveller):
    turn = traveller.ask('the sign that says "no parking"')
    assert "photoseeker" not in turn.notes.text() and "--" not in turn.notes.text()
    traveller.click(traveller.button("Read the Words", turn))
    assert traveller.window.bridge.client.owner.engine.library.user.is_on("text")


def test_first_launch_offers_the_pictures_folder(owner, visit, tmp_path, monkeypatch, encoders):
    for number in range(3):
        save(unrelated(number), tmp_path / "Pictures" / "some" / f"{number}.jpg")
    monkeypatch.setattr(welcome, "pictures_folder", lambda: tmp_path / "Pictures")
    user = visit(owner)
    text = user.window.welcome.outlook.text()
    assert "no model is downloaded" in text and "the 3 photos in Pictures" in text
    assert not user.window.welcome.outlook.isVisible()
    user.click(user.button("Start with My Pictures"), QPoint(9, 9))
    assert owner.engine.library.user.folders() == [tmp_path / "Pictures"]


def test_the_outlook_says_what_is_missing_and_how_long_it_takes():
    text = welcome.outlook_text(Outlook(1_975_000_000, (0.1, 0.4), False, 18_000, True))
    assert "downloads 2.0 GB" in text and "between 30 minutes and 2 hours" in text


def test_another_clue_is_chosen_from_its_card_and_the_first_is_offered_back(asker, visit):
    user = visit(asker)
    turn = user.ask("cats from the day we saw the rocket")
    user.click(user.button("Choose Another Photo", turn))
    user.click_photo(user.grid.cells.cell_of(id_of(asker.engine, "c1")))
    user.click(user.bar.use_as_clue)
    assert asker.stems(user.grid.ids) == "c3"
    user.click(user.button("Use This", turn))
    assert asker.stems(user.grid.ids) == "a2 a3"
