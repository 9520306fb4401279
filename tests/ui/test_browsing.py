from datetime import date

import pytest
from PIL import ImageFilter
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QWidget

from photoseeker.ui.help import TOPICS
from photoseeker.ui.results import layout
from photoseeker.ui.results.date_navigation import DatePicker
from photoseeker.ui.sidebar import entry_of
from photoseeker.ui.window import tab_stops
from tests.support.pictures import LISBON, sample, save, unrelated
from tests.support.window import CTRL, SHIFT, Key


def selected(user):
    return sorted(user.grid.cells.cell_of(key) for key in user.gallery.selection)


def test_clicks_keys_and_the_rubber_band_select(traveller):
    user = traveller
    user.click_photo(1)
    assert selected(user) == [1] and not user.window.viewer.isVisible()
    user.click_photo(4, SHIFT)
    user.click_photo(2, CTRL)
    assert selected(user) == [1, 3, 4]
    assert user.bar.count.text() == "3 selected"
    user.click_photo(3)
    for key, modifier in ((Key.Key_Right, SHIFT), (Key.Key_Right, CTRL), (Key.Key_Right, CTRL)):
        user.press(key, modifier)
    user.press(Key.Key_Space, CTRL)
    assert selected(user) == [3, 4, 6]
    user.press(Key.Key_A, CTRL)
    assert len(user.gallery.selection) == 280
    user.press(Key.Key_Escape)
    first, last = user.point_of(0), user.point_of(2)
    user.stroke(user.grid.viewport(), QPoint(3, first.y()), first, last)
    assert selected(user) == [0, 2]
    user.click(user.grid.viewport(), QPoint(30, user.grid.box(2).top() - 12 - user.grid.top))
    assert selected(user) == [2, 3]
    user.press(Key.Key_End)
    assert selected(user) == [279] and user.grid.top == user.grid.verticalScrollBar().maximum()


def test_a_day_eight_years_back_takes_three_clicks(traveller):
    user, pane = traveller, traveller.window.results
    wanted = next(
        s.day for s in user.grid.cells.shown.sections if s.day < date(2016, 9, 1).toordinal()
    )
    day = date.fromordinal(wanted)
    user.click(pane.date)
    picker = pane.findChild(DatePicker)
    month = picker.months.item(2024 - day.year, day.month - 1)
    user.click(picker.months.viewport(), picker.months.visualItemRect(month).center())
    (number,) = picker.days.findItems(str(day.day), Qt.MatchFlag.MatchExactly)
    user.click(picker.days.viewport(), picker.days.visualItemRect(number).center())
    assert pane.day_in_view == wanted and pane.date.text() == f"{day:%b %Y} ▾"


def test_the_scrubber_goes_to_a_year_and_each_view_has_its_own_place(traveller):
    user, pane = traveller, traveller.window.results
    (top,) = (top for text, top, _ in pane.scrubber.labels() if text == "2017")
    user.click(pane.scrubber, QPoint(20, pane.scrubber.y_of(top) + 3))
    assert date.fromordinal(pane.day_in_view).year == 2017 and user.grid.top == top
    user.focus(pane.scrubber)
    user.press(Key.Key_PageDown)
    assert date.fromordinal(there := pane.day_in_view).year == 2016
    pane.bar.slider.setValue(260)
    assert pane.day_in_view == there
    user.go_to("Paris, September 2020")
    assert (user.grid.top, len(user.grid.ids)) == (0, 4)
    user.click(pane.header.back)
    assert pane.day_in_view == there and user.highlighted == ["All Photos"]


def test_a_town_is_reached_through_the_map_and_an_area_is_drawn(traveller):
    user, page = traveller, traveller.window.places
    user.go_to("Places")
    user.wait(lambda: page.map.markers.clusters)
    (portugal,) = page.list.findItems("Portugal", Qt.MatchFlag.MatchExactly)
    user.click(page.list.viewport(), page.list.visualItemRect(portugal).center())
    user.wait(lambda: {own.place for own in page.map.markers.clusters} == {"Lisbon", "Porto"})
    by_place = {cluster.place: cluster for cluster in page.map.markers.clusters}
    lisbon, porto = (page.map.marker_box(by_place[name]).center() for name in ("Lisbon", "Porto"))
    land, sea = (page.map.grab().toImage().pixelColor(lisbon + QPoint(x, -36)) for x in (70, -70))
    assert land.red() > land.blue() and sea.blue() > sea.red()
    user.click(page.map, porto)
    user.wait(user.grid.isVisible)
    user.settle()
    assert (user.gallery.exhibit.title, len(user.grid.ids)) == ("Porto", 4)
    user.click(user.window.results.header.back)
    user.click(page.draw)
    user.stroke(page.map, porto + QPoint(30, -20), porto, lisbon + QPoint(-40, 20))
    assert (user.gallery.exhibit.title, len(user.grid.ids)) == ("Porto and Lisbon", 8)
    user.choose_in(user.bar.more.menu(), "Ask About These")
    user.ask("only the ones from 2019")
    assert len(user.grid.ids) == 4
    user.go_to("Places")
    spot, scale = page.map.on_map(QPointF(100, 100)), page.map.scale
    user.stroke(page.map, QPoint(100, 100), QPoint(140, 130))
    page.map.zoom(2, QPointF(140, 130))
    assert page.map.on_screen(spot.x(), spot.y()).toPoint() == QPoint(140, 130)
    assert page.map.scale == 2 * scale


def test_the_viewer_is_inside_the_window(traveller):
    user = traveller
    viewer, ids = user.open_photo(1), user.grid.ids
    assert viewer.window() is user.window and viewer.isVisible()
    user.press(Key.Key_Right)
    user.click(viewer.strip, dict(viewer.strip.frames())[3].center())
    assert viewer.photo_id == ids[5]
    user.press(Key.Key_F)
    user.press(Key.Key_3)
    assert (viewer.favourite.accessibleName(), viewer.rating.text()) == ("Unfavourite", "3 of 5 ▾")
    viewer.slide.setInterval(10)
    user.bot.keyClick(viewer, Key.Key_P)
    user.wait(lambda: user.window.isFullScreen() and viewer.photo_id == ids[7])
    user.bot.keyClick(viewer, Key.Key_Escape)
    assert viewer.isVisible() and not (user.window.isFullScreen() or viewer.is_playing)
    viewed = viewer.photo_id
    user.click(viewer.show_day)
    assert not viewer.isVisible() and viewed in user.grid.ids and len(user.grid.ids) == 2
    user.go_to("Favourites")
    assert user.grid.ids == (ids[5],)


def test_a_burst_folds_behind_its_sharpest_shot_in_an_answer_too(owner, visit, tmp_path):
    for number in range(5):
        shot = sample("astronaut.png", number).filter(ImageFilter.GaussianBlur(2 * (number != 3)))
        save(shot, tmp_path / "in" / f"{number}.jpg", f"2020-05-01 12:00:0{number}")
    save(sample("coffee.png"), tmp_path / "in" / "later.jpg", "2020-05-01 13:00")
    owner.scan(tmp_path / "in")
    user = visit(owner)
    user.ask("photos from 2020")
    assert owner.stems(user.grid.cells.ids) == "3 later" and len(user.grid.ids) == 6
    user.click(user.grid.viewport(), user.grid.box(0).topLeft() + QPoint(20, 14))
    assert len(user.grid.cells) == 6
    user.click_photo(2)
    user.press(Key.Key_B)
    assert owner.stems(user.grid.cells.ids) == "3 later"
    user.click_photo(0)
    assert owner.stems(user.gallery.selected) == "3"
    user.click_photo(1, SHIFT)
    assert len(user.gallery.selected) == 6


def test_the_chat_folds_away_and_stays_so(traveller, visit):
    width = traveller.grid.width()
    traveller.press(Key.Key_J, CTRL)
    assert traveller.window.chat.isHidden() and traveller.grid.width() > width + 300
    traveller.window.close()
    again = visit(traveller.window.bridge.client.owner)
    assert again.window.chat.isHidden()
    again.press(Key.Key_F, CTRL)
    assert again.window.chat.input.hasFocus()


@pytest.mark.slow
def test_tab_reaches_every_control_and_each_has_a_name(traveller):
    user, nameless = traveller, []

    def go_round(top):
        stops = [s for part in top.children() if isinstance(part, QWidget) for s in tab_stops(part)]
        stops, reached = [stop for stop in stops if stop.isEnabled()], set()
        user.focus(stops[0])
        for _ in range(2 * len(stops)):
            reached.add(QApplication.focusWidget())
            user.bot.keyClick(QApplication.focusWidget(), Key.Key_Tab)
        groups = {stop.group() for stop in reached if hasattr(stop, "group")} - {None}
        reached |= {button for group in groups for button in group.buttons()}  # By arrow keys.
        assert [stop for stop in stops if stop not in reached] == []
        names = (QAccessible.queryAccessibleInterface(s).text(QAccessible.Text.Name) for s in stops)
        nameless.extend(
            s for s, name in zip(stops, names, strict=True) if not any(map(str.isalpha, name))
        )

    user.ask("the best 5 from 2017")
    go_round(user.window)
    user.click(user.bar.export)
    go_round(user.dialog)
    user.dialog.reject()
    user.open_photo(0)
    go_round(user.window)
    user.session.explore.make(is_indexing=False)
    for key in (Key.Key_0, Key.Key_1, Key.Key_3, Key.Key_4):
        user.press(key, CTRL)
        go_round(user.window)
    user.window.open_settings()
    for page in range(4):
        user.dialog.tabs.setCurrentIndex(page)
        user.settle()
        go_round(user.dialog)
    assert nameless == []


@pytest.mark.slow
def test_help_has_the_guide_and_examples_to_click(traveller):
    traveller.press(Key.Key_F1)
    dialog = traveller.dialog
    assert dialog.tabs.count() == len(TOPICS) and "User guide" in dialog.guide.toPlainText()
    example = next(own for own in dialog.examples if "last trip" in own.accessibleName())
    traveller.click(example)
    assert len(traveller.grid.ids) == 4 and traveller.gallery.exhibit.title == "The best 20"


def test_the_timeline_has_years_and_their_trips_and_covers_follow_the_stars(traveller):
    timeline = traveller.window.sidebar.timeline
    newest, oldest = timeline.child(0), timeline.child(9)
    assert (newest.text(0), oldest.text(0), oldest.childCount()) == ("2024", "2015", 0)
    oldest.setExpanded(True)
    traveller.settle()
    first = oldest.child(oldest.childCount() - 1)
    assert first.text(0).endswith("2015\n4 photos · 3–4 January 2015")
    first.setExpanded(True)
    traveller.wait(lambda: first.childCount() == 2)
    assert entry_of(newest.child(0)).cover != traveller.grid.ids[1]
    traveller.click_photo(1)
    traveller.press(Key.Key_5)
    assert entry_of(newest.child(0)).cover == traveller.grid.ids[1]


def test_the_month_button_tells_no_more_than_is_known(owner, visit, tmp_path):
    for year in (1987, 1990):
        save(unrelated(year), tmp_path / "in" / f"Scans {year}" / "scan.jpg")
    owner.scan(tmp_path / "in")
    assert visit(owner).window.results.date.text() == "1990 ▾"


def test_a_trips_route_is_on_the_map(owner, visit, tmp_path):
    for number, place in enumerate([(38.71, -9.14), (40.2, -8.42), (41.15, -8.61)]):
        save(
            unrelated(number),
            tmp_path / "in" / f"{number}.jpg",
            f"2020-05-0{number + 1} 12:00",
            place,
        )
    owner.scan(tmp_path / "in")
    user = visit(owner)
    user.go_to("Places")
    user.wait(lambda: user.window.places.map.markers.routes)
    ((lisbon, coimbra, porto),) = user.window.places.map.markers.routes
    assert lisbon[1] > coimbra[1] > porto[1]


def test_details_have_the_exposure_and_a_map_and_a_question_leaves_the_photo_on_show(
    owner, visit, tmp_path
):
    exposure = {"ExposureTime": 0.004, "FNumber": 1.8, "ISOSpeedRatings": 200}
    save(unrelated(1), tmp_path / "in" / "a.jpg", "2020-05-01 12:00", LISBON, **exposure)
    owner.scan(tmp_path / "in")
    user = visit(owner)
    panel = user.open_photo(0).panel
    assert "1/250 s · f/1.8 · ISO 200" in panel.details.lines and panel.map.isVisible()
    assert any(line.endswith(" kB") for line in panel.details.lines)
    user.bot.keyClicks(panel.question, "photos from 2020\r")
    user.settle()
    assert (
        panel.reply.isVisible() and panel.reply.text() == user.session.chat.turns[0].answer.sentence
    )
    user.click(panel.show_answer)
    assert user.window.chat.isVisible() and user.gallery.exhibit.report


def test_the_selection_and_the_place_stay_while_photos_arrive(traveller, tmp_path):
    user, grid = traveller, traveller.grid
    user.click_photo(100)
    key, height = grid.ids[100], grid.box(100).top() - grid.top
    for number in range(9):
        save(unrelated(900 + number), tmp_path / "new" / f"{number}.jpg", f"2026-01-0{1 + number}")
    user.window.bridge.client.owner.scan(tmp_path / "new")
    user.session.refresh()
    user.settle()
    assert grid.ids[109] == key and grid.box(109).top() - grid.top == height
    assert user.gallery.selected == (key,)


def test_a_photo_that_indexing_has_not_reached_is_shown_all_the_same(traveller):
    owner, key = traveller.window.bridge.client.owner, traveller.grid.ids[150]
    owner.thumbnail_of(key).unlink()
    with owner.app.previews.decoders:
        traveller.grid.reveal(150)
        traveller.wait(lambda: traveller.window.thumbnails.pixmap(key))
    assert not owner.thumbnail_of(key).exists()


def test_a_layout_that_takes_several_turns_ends_at_the_same_place(traveller, monkeypatch):
    monkeypatch.setattr(layout, "ROWS_AT_ONCE", 5)
    user, pane = traveller, traveller.window.results
    user.grid.reveal(200)
    day, rows = pane.day_in_view, user.grid.rows
    pane.bar.slider.setValue(300)
    assert user.grid.rows is rows
    user.wait(lambda: user.grid.rows is not rows)
    assert pane.day_in_view == day
    user.go_to("Favourites")
    user.click(pane.header.back)
    user.wait(lambda: user.grid.ids)
    assert pane.day_in_view == day
