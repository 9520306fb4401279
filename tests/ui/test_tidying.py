"""Changing photos from the window, and Clean Up with its Move to Bin."""

import shutil
import sys
from types import SimpleNamespace

import pytest
from PIL import Image, ImageFilter

from photoseeker.app.requests.photos import GetDetails, GetLiked, Like
from photoseeker.app.requests.tidying import FindClutter, ListForBin
from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.identity import photo_id
from photoseeker.ui import clean_up
from tests.support.exports import photo, record, takeout, write
from tests.support.pictures import PARIS, describe, sample, save, write_dng
from tests.support.window import CTRL, Key

needs_a_bin_of_its_own = pytest.mark.skipif(
    sys.platform != "linux", reason="it would use the real bin"
)


@pytest.fixture
def binned(tmp_path, monkeypatch):
    """Gives the names in a bin that is the test's own."""
    (folder := tmp_path / "share").mkdir()
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    return lambda: sorted(path.name for path in folder.glob("Trash/files/*"))


@pytest.fixture
def burst(owner, tmp_path):
    """The second shot is sharp. The first has a RAW file, and the third is a favourite."""
    cat, folder = sample("chelsea.png"), tmp_path / "in"
    paths = [
        save(
            cat.filter(ImageFilter.GaussianBlur(blur)),
            folder / f"{n}.jpg",
            f"2020-05-01 10:00:0{n}",
            Model="R5",
        )
        for n, blur in enumerate((6, 0, 5, 7), start=1)
    ]
    write_dng(folder / "1.dng")
    write(folder / "1.xmp", "")
    write(folder / "4.xmp", "")
    photo(folder / "4.png")
    owner.scan(folder)
    owner.do(Like((photo_id(paths[2]),), is_favourite=True))
    return paths


def open_clean_up(user, kind):
    user.go_to("Clean Up")
    user.click(user.dialog.kinds.buttons[kind])
    return user.dialog


def test_a_burst_is_thinned_from_the_keyboard_and_a_favourite_stays(owner, burst, visit):
    user = visit(owner)
    dialog = open_clean_up(user, "bursts")
    assert dialog.list.kept == {1, 2}
    user.focus(dialog.list)
    user.bot.keyClick(dialog.list, Key.Key_Space)
    user.bot.keyClick(dialog.list, Key.Key_Return)
    user.settle()
    assert owner.hidden == {photo_id(burst[3])} and all(path.exists() for path in burst)


@needs_a_bin_of_its_own
def test_the_bin_takes_the_raw_and_unshared_sidecars_only_once_agreed(owner, burst, visit, binned):
    user = visit(owner)
    dialog = open_clean_up(user, "bursts")
    user.click(dialog.bin)
    user.answer_dialog("Cancel")
    assert not binned()
    user.click(dialog.bin)
    user.answer_dialog("Move to Bin")
    assert binned() == ["1.dng", "1.jpg", "1.xmp", "4.jpg"]


@needs_a_bin_of_its_own
def test_of_copies_the_one_to_keep_stays_and_stays_visible(owner, visit, binned, tmp_path):
    best = save(sample("coffee.png"), tmp_path / "in" / "deep" / "er" / "cup.jpg")
    describe(best, dc_subject=["cup"])
    shutil.copy(best, tmp_path / "in" / "same.jpg")
    small = save(Image.open(best).reduce(2), tmp_path / "in" / "mail.jpg")
    owner.scan(tmp_path / "in")
    owner.save_album("Cups", [small])
    user = visit(owner)
    dialog = open_clean_up(user, "copies")
    assert not dialog.hide_them.isVisible()
    user.click(dialog.bin)
    user.answer_dialog("Move to Bin")
    owner.scan()
    assert binned() == ["mail.jpg", "same.jpg"]
    assert owner.photos == owner.album("Cups") == {photo_id(best)}


@needs_a_bin_of_its_own
def test_the_copy_that_is_kept_is_told_what_only_the_other_knew(owner, visit, binned, tmp_path):
    exported = save(sample("coffee.png"), takeout(tmp_path / "in") / "Photos from 2015" / "a.jpg")
    spot = {"latitude": PARIS[0], "longitude": PARIS[1]}
    record(exported, "2015-03-01 10:00", description="Breakfast", favorited=True, geoData=spot)
    key = photo_id(shutil.copy(exported, tmp_path / "in" / "a.jpg"))
    owner.scan(tmp_path / "in")
    user = visit(owner)
    dialog = open_clean_up(user, "copies")
    assert [kept.path for kept in dialog.list.those(are_kept=True)] == [str(exported)]
    for arrow in (Key.Key_Space, Key.Key_Right, Key.Key_Space):
        user.bot.keyClick(dialog.list, arrow)
    user.click(dialog.bin)
    user.answer_dialog("Move to Bin")
    owner.scan()
    details = owner.do(GetDetails(key))
    assert len(binned()) == 2 and owner.time_of(key) == "2015-03-01 11:00:00"
    assert details.caption == "Breakfast" and tuple(owner.engine.catalog().recorded[0]) == PARIS
    assert owner.do(GetLiked()).favourites == {key}


def test_nothing_is_moved_once_the_one_to_keep_has_gone(owner, visit, binned, tmp_path):
    kept = save(sample("coffee.png"), tmp_path / "in" / "a.jpg")
    copy = shutil.copy(kept, tmp_path / "in" / "a copy.jpg")
    owner.scan(tmp_path / "in")
    user = visit(owner)
    dialog = open_clean_up(user, "copies")
    user.click(dialog.bin)
    kept.unlink()
    user.answer_dialog("Move to Bin")
    assert copy.exists() and "nothing was moved" in dialog.outcome.text()


def test_where_there_is_no_bin_the_files_stay(owner, burst, visit, monkeypatch):
    monkeypatch.setattr(clean_up, "QFile", lambda path: SimpleNamespace(moveToTrash=lambda: False))
    user = visit(owner)
    dialog = open_clean_up(user, "bursts")
    user.click(dialog.bin)
    user.answer_dialog("Move to Bin")
    assert all(path.exists() for path in burst) and "no bin" in dialog.outcome.text()


def test_nothing_inside_another_programs_library_may_go(owner, tmp_path):
    photo(tmp_path / "in" / "Photos.photoslibrary" / "originals" / "Screenshot 1.png")
    owner.scan(tmp_path / "in")
    (group,) = owner.do(FindClutter("screenshots"))
    with pytest.raises(PhotoSeekerError, match="another program"):
        owner.do(ListForBin(group.candidates, (), are_copies=False))


def test_a_selection_is_turned_tagged_and_pinned_and_undone_after_a_restart(owner, visit, tmp_path):
    key = photo_id(photo(tmp_path / "in" / "a.jpg", "2020-05-01 10:00"))
    owner.scan(tmp_path / "in")
    user = visit(owner)
    user.click_photo(0)
    user.press(Key.Key_R, CTRL)
    user.wait(lambda: (pixmap := user.window.thumbnails.pixmap(key)) and pixmap.width() == 72)
    user.press(Key.Key_T)
    user.answer_dialog("Add", "garden, spring")
    user.click_photo(0)
    user.press(Key.Key_L)
    user.answer_dialog("Set the Place", "Springfield")
    assert "which" in user.dialog.warning.text()
    user.click(user.dialog.map)
    user.answer_dialog("Set the Place")
    details = owner.do(GetDetails(key))
    assert details.tags == ("garden", "spring") and details.point
    user.window.close()
    owner.reopen()
    user = visit(owner)
    for _ in range(2):
        user.window.undoing.undo.trigger()
        user.settle()
    details = owner.do(GetDetails(key))
    assert not (details.tags or details.point) and owner.engine.catalog().turns.tolist() == [1]


def test_a_typed_command_offers_undo_or_asks_first(traveller):
    user = traveller
    user.ask("photos from Porto")
    asking = user.ask("rotate it")
    assert not asking.undo.isVisible()
    user.click(asking.agree)
    assert len(user.session.sidebar.overview.turns) == 4 and not asking.agree.isVisible()
    hiding = user.ask("hide those")
    assert not user.grid.ids and not asking.undo.isVisible()
    user.click(hiding.undo)
    assert len(user.grid.ids) == 4
