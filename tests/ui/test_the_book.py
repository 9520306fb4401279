"""From a question to numbered files, with the real search model."""

from datetime import datetime, timedelta
from itertools import product

from PIL import ExifTags, Image
from PySide6.QtCore import QPoint

from photoseeker.photos.identity import photo_id
from tests.support.pictures import sample, save
from tests.support.window import CTRL, SHIFT, Key

SUBJECTS = (
    "astronaut.png chelsea.png coffee.png rocket.jpg motorcycle_left.png coins.png camera.png"
)
REYKJAVIK = (64.1466, -21.9426)


def write_trip(folder):
    for number, (corner, name) in enumerate(product(range(4), SUBJECTS.split())):
        whole = sample(name).resize((2400, 1800))
        left, top = corner % 2 * 1000, corner // 2 * 750
        picture = whole.crop((left, top, left + 1400, top + 1050)).resize((2400, 1800))
        taken = datetime(2016, 7, 15, 9) + timedelta(days=corner, hours=number % 7)
        save(picture, folder / f"IMG_{number:02}.jpg", str(taken), REYKJAVIK)
    return {photo_id(path): path for path in folder.iterdir()}


def test_the_best_twenty_become_a_book_and_each_edit_can_be_undone(asker, visit, tmp_path):
    files = write_trip(tmp_path / "iceland")
    originals = {path: path.read_bytes() for path in files.values()}
    asker.scan(tmp_path / "iceland")
    user = visit(asker)
    user.ask("the best 20 from Iceland")
    states = [picked := user.grid.ids]
    assert len(picked) == 20 and set(picked) < files.keys()

    user.click_photo(2)
    user.click(user.bar.swap)
    user.click_photo(0, grid=user.dialog.grid)
    runner_up = user.dialog.grid.ids[0]
    user.answer_dialog("Swap")
    states.append((*picked[:2], runner_up, *picked[3:]))
    assert user.grid.ids == states[-1] and runner_up not in picked

    user.click_photo(0)
    user.click(user.bar.remove)
    states.append(states[-1][1:])
    assert user.grid.ids == states[-1]

    user.click(user.bar.add_photos)
    added = [key for key in user.grid.ids if key not in states[-1]][-2:]
    for key in added:
        user.click_photo(user.grid.cells.cell_of(key))
    user.click(user.button("Add 2 Photos"))
    states.append((*states[-1], *added))
    assert user.grid.ids == states[-1]

    user.click_photo(20)
    user.drop_selection(user.grid.viewport(), user.point_of(0) - QPoint(30, 0))
    states.append(book := (states[-1][-1], *states[-1][:-1]))
    assert user.grid.ids == book

    user.choose_in(user.bar.save.menu(), "A New Album of 21 Photos")
    user.answer_dialog("Save", typed="Iceland book")
    assert user.highlighted == ["Iceland book (21)"]

    user.undo()
    assert user.session.sidebar.overview.albums == ()
    user.click(user.window.chat.widgets[user.session.chat.turns[0]].cards[-1], QPoint(20, 8))
    for state in reversed(states[:-1]):
        user.undo()
        assert user.grid.ids == state
    for state in (*states[1:], book):
        user.press(Key.Key_Z, CTRL | SHIFT)
        assert user.grid.ids == state

    user.window.close()
    asker.reopen()
    user = visit(asker)
    user.go_to("Iceland book")
    user.click(user.bar.export)
    exported = sorted(user.export("copies", tmp_path / "out").iterdir())
    assert [p.name for p in exported] == [f"{n:02} {files[k].name}" for n, k in enumerate(book, 1)]
    for path in exported:
        with Image.open(path) as copy:
            assert copy.size == (2048, 1536) and ExifTags.IFD.GPSInfo not in copy.getexif()
    assert user.window.toast.text.text().startswith("Exported 21 photos")
    assert all(path.read_bytes() == before for path, before in originals.items())
