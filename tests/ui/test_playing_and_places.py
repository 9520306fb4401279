import sys
from importlib import import_module

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QDesktopServices

from photoseeker.photos.identity import photo_id
from tests.support.pictures import describe, sample, save, unrelated, xmp
from tests.support.servers import country_file, lacking, stand_in
from tests.support.videos import as_iphone, film
from tests.support.window import LEFT, Key


def brightness(viewer):
    image = viewer.canvas.picture.pixmap().toImage()
    return image.pixelColor(2, 2).lightness() if image.width() > 2 else None


def test_a_video_shows_its_matching_frame_and_plays_from_there(asker, visit, tmp_path, monkeypatch):
    """The horse stands on white, and the rest is dark."""
    names = {"hubble_deep_field.jpg": 21, "horse.png": 9}
    path = film(
        tmp_path / "more" / "a.mp4", [(sample(n).resize((320, 240)), s) for n, s in names.items()]
    )
    asker.scan(path.parent)
    user = visit(asker)
    user.ask("a horse")
    assert user.grid.length_badge(photo_id(path), 200) == "▶ 0:21 / 0:30"
    viewer = user.open_photo(0)
    user.wait(lambda: viewer.player.isVisible() and brightness(viewer) > 200)
    assert viewer.player.play.text() == "▶ Play from 0:21"

    opened, frames = [], []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "PySide6.QtMultimedia", None)
        user.click(viewer.player.play)
    assert [url.toLocalFile() for url in opened] == [str(path)]

    try:
        import_module("PySide6.QtMultimedia")
    except ImportError as error:
        lacking(f"Qt Multimedia and its libraries ({error})")
    viewer.player.frame_shown.connect(lambda _: frames.append(brightness(viewer)))
    user.click(viewer.player.play)
    user.wait(lambda: len(frames) > 2 and viewer.player.second > 21)
    assert min(frames) > 200 and len(opened) == 1
    user.press(Key.Key_Space)
    user.click(viewer.player.slider, QPoint(viewer.player.slider.width() // 10, 5))
    assert not viewer.player.is_playing
    user.wait(lambda: 1 < viewer.player.second < 5 and frames[-1] < 100)
    user.press(Key.Key_Escape)
    assert not viewer.player.is_playing and not viewer.isVisible()


@pytest.mark.parametrize("kind", ["beside", "inside", "slide"])
def test_a_live_photo_moves_and_so_does_a_video_in_a_slide_show(owner, visit, tmp_path, kind):
    try:
        import_module("PySide6.QtMultimedia")
    except ImportError as error:
        lacking(f"Qt Multimedia and its libraries ({error})")
    black, white = (Image.new("RGB", (64, 48), colour) for colour in ("black", "white"))
    still = save(black, tmp_path / "in" / "IMG_1.jpg", "2020-05-01 12:00")
    where = {"beside": "in/IMG_1.mov", "inside": "it.mp4", "slide": "in/other.mov"}[kind]
    video = film(
        tmp_path / where, [(black, 0.2), (white, 0.4)], as_iphone("2020-05-01T12:00:01+0100")
    )
    if kind == "inside":
        packet = xmp(
            '<g:MotionPhoto xmlns:g="http://ns.google.com/photos/1.0/camera/">1</g:MotionPhoto>'
        )
        black.save(still, xmp=packet.encode())
        still.write_bytes(still.read_bytes() + video.read_bytes())
    owner.scan(tmp_path / "in")
    user = visit(owner)
    viewer, frames = user.open_photo(0), []
    viewer.player.frame_shown.connect(lambda _: frames.append(brightness(viewer)))
    viewer.slide.setInterval(50)
    user.bot.mouseClick(viewer.play if kind == "slide" else viewer.live, LEFT)
    user.wait(lambda: max(frames, default=0) > 200)
    user.wait(lambda: brightness(viewer) < 50 and not viewer.player.is_playing)
    user.window.close()


@pytest.mark.slow
def test_an_unknown_place_is_drawn_and_the_question_asked_again(traveller):
    traveller.ask("photos in Vrellmoor")
    traveller.click(traveller.button("Draw It on the Map"))
    page = traveller.window.places
    assert page.map.is_drawing and "Drag around Vrellmoor" in page.hint.text()
    traveller.stroke(
        page.map, QPoint(3, 3), page.map.rect().center(), page.map.rect().bottomRight()
    )
    first, second = traveller.session.chat.turns
    assert first.answer.is_unsure and not second.answer.is_unsure and len(second.answer.ids) == 280
    assert traveller.sidebar_row("Vrellmoor")


@pytest.mark.slow
def test_landmarks_wait_for_agreement(traveller, tmp_path, monkeypatch):
    traveller.window.bridge.client.owner.engine.gazetteer.landmarks.folder = tmp_path / "landmarks"
    with stand_in(lambda request: (200, {}, country_file(request.path[1:3]))) as server:
        monkeypatch.setenv("PHOTOSEEKER_GEONAMES", server.url)
        traveller.ask("photos in Vrellmoor")
        traveller.click(traveller.button("Get Parks and Landmarks"))
        traveller.bot.keyClick(traveller.dialog, Key.Key_Return)
        traveller.settle()
        assert not server.requests
        traveller.click(traveller.button("Get Parks and Landmarks"))
        traveller.answer_dialog("Download")
    assert {"/DE.zip", "/FR.zip", "/PT.zip"} <= {own.path for own in server.requests}


def test_people_whom_files_name_are_listed_and_faces_still_offered(owner, visit, tmp_path):
    describe(save(unrelated(1), tmp_path / "in" / "a.jpg"), ext_PersonInImage=["Ida Voss"])
    owner.scan(tmp_path / "in")
    user = visit(owner)
    user.go_to("People")
    assert user.button("Find Faces Too") and user.window.people.name.text() == "Ida Voss"
    user.click(user.button("Show Photos"))
    assert len(user.grid.ids) == 1
