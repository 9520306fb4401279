"""The home page, zooming out, and answers that fill the pane."""

from datetime import date

from PySide6.QtCore import QPoint

from photoseeker.app.worker.messages import Working
from photoseeker.progress import LOOKING, Progress
from photoseeker.ui.results.layout import MARGIN
from tests.support.pictures import save, unrelated
from tests.support.window import CTRL, Key


def test_a_tile_opens_in_the_chat_with_its_steps_and_can_be_dismissed(traveller):
    user, page = traveller, traveller.window.explore
    user.go_to("Explore")
    assert page.empty.isVisible() and user.session.explore.is_making
    user.session.receive(Working(None))
    user.settle()
    shelf = page.shelves["trips"]
    assert not (page.empty.isVisible() or shelf.tiles[-1].isVisible())
    user.click(shelf.more)
    tile = shelf.tiles[-1].tile
    user.click(shelf.tiles[-1])
    (turn,) = user.window.chat.widgets.values()
    assert turn.turn.question == tile.question and turn.cards and len(user.grid.ids) == 4
    assert user.gallery.exhibit.title == tile.title
    user.click(user.window.results.header.back)
    user.choose_in(page.shelves["trips"].tiles[-1].menu(), "Never Show This")
    assert tile.key not in {own.key for own in user.session.explore.tiles}
    user.click(page.bring_back)
    assert tile.key in {own.key for own in user.session.explore.tiles}


def test_zooming_out_goes_through_days_and_months_to_years_and_keeps_the_place(traveller):
    user, pane = traveller, traveller.window.results
    user.bar.slider.setValue(0)
    user.grid.reveal(200)
    year = date.fromordinal(pane.day_in_view).year
    for zoom in ("day", "month", "year"):
        user.press(Key.Key_Minus, CTRL)
        assert pane.zooms.current == zoom and user.highlighted == ["All Photos"]
        assert zoom == "year" or date.fromordinal(pane.day_in_view).year == year
    user.grid.verticalScrollBar().setValue(user.grid.rows.section_tops[2])
    user.click(user.grid.viewport(), QPoint(MARGIN + 9, 18))
    assert pane.zooms.current == "month" and user.grid.section_in_view.title.endswith("2022")


def test_a_small_answer_fills_the_pane_and_can_be_shown_by_date(traveller):
    user, pane = traveller, traveller.window.results
    user.ask("photos from Porto")
    assert pane.width() > user.window.width() * 0.55 and not user.grid.cells.shown.sections
    assert user.grid.rows.height > user.grid.height() * 0.6
    user.click(pane.orders.buttons["days"])
    assert len(user.grid.cells.shown.sections) == 2


def test_an_answer_that_was_given_during_indexing_catches_up(owner, visit, tmp_path):
    for number in range(6):
        save(unrelated(number), tmp_path / "in" / f"{number}.jpg", "2020-05-01 12:00")
    scan = owner.scanning(tmp_path / "in")
    next(progress for progress in scan if progress.label == LOOKING and progress.done)
    user = visit(owner)
    turn = user.ask("a cat")
    assert "not finished" in turn.notes.text()
    list(scan)
    user.session.receive(Working(Progress("embedding", "Reading words", 0, 6)))
    user.settle()
    assert turn.turn.answer.searched == 6 and "not finished" not in turn.notes.text()


def test_all_photos_offers_no_mark_for_an_earlier_question_unless_one_is_looked_for(traveller):
    def offers_a_mark():
        traveller.click_photo(0)
        return any("Mark as" in action.text() for action in traveller.photo_menu().actions())

    turn = traveller.ask("photos from Porto")
    traveller.go_to("All Photos")
    assert not offers_a_mark()
    traveller.click(turn.cards[-1], QPoint(20, 8))
    traveller.choose_in(traveller.bar.more.menu(), "Find a Photo That It Missed")
    assert offers_a_mark()
