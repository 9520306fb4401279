"""Hiding photos, and agreeing to a query, at the window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from photoseeker.app.settings import load_settings, save_settings
from photoseeker.app.worker.messages import Working
from photoseeker.text import file_name
from photoseeker.web import consent
from tests.support.servers import stand_in
from tests.support.window import CTRL, Key


def test_a_photo_is_hidden_and_shown_only_when_asked_and_both_are_undone(traveller):
    gallery = traveller.gallery
    traveller.click_photo(0)
    (key,) = gallery.selected
    traveller.session.work = Working(None, message="The library has 280 photo files.")
    traveller.click(traveller.bar.hide_photos)
    assert key not in gallery.exhibit.shown.ids and not traveller.session.work.message
    traveller.undo()
    assert key in gallery.exhibit.shown.ids
    traveller.click_photo(0)
    traveller.press(Key.Key_H)

    traveller.go_to("Hidden")
    assert gallery.exhibit.shown.ids == () and not traveller.grid.isVisible()
    traveller.click(traveller.button("Show Hidden Photos"))
    assert gallery.exhibit.shown.ids == (key,)
    traveller.go_to("Favourites")
    gallery.go_back()
    traveller.settle()
    assert key not in gallery.exhibit.shown.ids

    traveller.go_to("Hidden")
    traveller.click(traveller.button("Show Hidden Photos"))
    assert not traveller.button("Unhide").isEnabled()
    assert traveller.open_photo(0).photo_id == key
    traveller.press(Key.Key_H)
    assert gallery.exhibit.shown.ids == ()
    traveller.undo()
    assert gallery.exhibit.shown.ids == (key,)


def test_an_answer_on_show_loses_the_photo_that_is_hidden(traveller):
    turn = traveller.ask("photos from Porto").turn
    traveller.click_photo(0)
    (key,) = traveller.gallery.selected
    traveller.click(traveller.bar.hide_photos)
    assert key not in (*turn.answer.ids, *traveller.gallery.exhibit.shown.ids)
    assert turn.answer.sentence.startswith("3 photos")


def test_a_query_waits_on_a_card_where_it_can_be_changed(traveller, monkeypatch):
    monkeypatch.setattr(consent, "is_this_machine", lambda address: False)
    with stand_in(lambda request: (500, {}, b"")) as wiki:
        settings = traveller.window.bridge.client.owner.engine.settings
        save_settings(replace(settings, web_service="mediawiki", web_address=wiki.url))
        widget = traveller.ask("photos from the day the Berlin Wall fell")
        (card,) = widget.queries
        traveller.focus(card.text)
        traveller.press(Key.Key_Return)
        assert "Berlin" in card.text.text() and not wiki.requests
        traveller.click(card.decline)
        assert not (widget.queries or wiki.requests)

        (card,) = traveller.ask("photos from the day the Berlin Wall fell").queries
        card.text.setText("eclipse")
        traveller.click(card.send)
    assert wiki.requests and not any("Berlin" in request.path for request in wiki.requests)


@pytest.mark.slow
def test_an_album_that_was_made_in_the_chat_can_be_undone(traveller):
    traveller.ask("photos from Porto")
    traveller.ask("save them as an album called Trip")
    assert [album.name for album in traveller.session.sidebar.overview.albums] == ["Trip"]
    traveller.undo()
    assert traveller.session.sidebar.overview.albums == ()


def test_every_export_begins_without_the_position_and_takes_a_free_name(traveller, tmp_path):
    traveller.ask("photos from Porto")
    traveller.press(Key.Key_E, CTRL)
    traveller.click(traveller.dialog.keeps_position, QPoint(8, 10))
    traveller.click(traveller.dialog.towns, QPoint(8, 10))
    assert traveller.export("zip", tmp_path).name == "Porto.zip"
    traveller.click(traveller.bar.export)
    assert not (traveller.dialog.keeps_position.isChecked() or traveller.dialog.towns.isChecked())
    assert traveller.export("zip", tmp_path).name == "Porto (2).zip"


def test_switching_off_the_reading_of_words_holds_for_the_next_library(traveller):
    traveller.window.bridge.client.owner.switch_on("text")
    traveller.window.open_settings("General")
    traveller.settle()
    traveller.dialog.reads_text.setChecked(False)
    traveller.answer_dialog("Save")
    assert not load_settings().reads_text


@pytest.mark.parametrize("title", ["CON", "nul.2020", "com1"])
def test_no_export_folder_is_suggested_that_windows_keeps_for_a_device(title):
    assert file_name(title).partition(".")[0].upper() not in ("CON", "NUL", "COM1")
