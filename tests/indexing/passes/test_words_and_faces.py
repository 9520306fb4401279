"""Words and faces, with the real models."""

import pytest
from PIL import ImageFilter, ImageOps

from photoseeker.app.engine import Engine
from photoseeker.app.services.browsing import Browser
from photoseeker.app.services.erasure import erase_faces
from photoseeker.app.services.people import PeopleService
from photoseeker.errors import PhotoSeekerError
from photoseeker.models import ocr
from photoseeker.models.ocr import misfit
from photoseeker.search.text.signs import MOST_MISFIT
from tests.photos.test_metadata import XMP
from tests.support.pictures import HISTORY, sample, save, sign
from tests.support.running import ask, finish, found, id_of

pytestmark = pytest.mark.usefixtures("no_face_download")


def test_words_are_found_as_targets_and_as_clues(engine, tmp_path):
    assert "not read yet" in ask(engine, 'the sign that says "bakery"').notes[0]
    save(sign("HARBOUR BAKERY"), tmp_path / "signs" / "s1.jpg", "2021-06-06 12:00")
    save(sign("Kvarnoya Ferries"), tmp_path / "signs" / "s2.jpg", "2022-12-18 12:00")
    # One day's photos are enough to be read beside the signs.
    rest = [id_of(engine, stem) for stem in HISTORY if not stem.startswith("a")]
    engine.library.index.work.mark_scanned("text", rest)
    engine.library.user.switch("text", True)
    assert finish(engine.index([tmp_path / "signs"])).wordless > 0
    assert found(engine, 'photos with a sign that says "bakery"') == "s1"
    assert found(engine, "where did I photograph the word HARBOUR?") == "s1"
    assert found(engine, '"volcano"') == ""
    assert found(engine, "cats from the day we saw the sign that says harbour bakery") == "b2"
    assert found(engine, "coffee from the day we took the Kvarnoya ferry") == "c2"
    ((left, top, right, bottom),) = Browser(engine).highlights(id_of(engine, "s1"), "bakery")
    assert left < 0.5 < right and 0.35 < top < 0.48 < bottom < 0.6
    assert not [progress for progress in engine.index() if progress.label == "Reading words"]


def test_a_word_fits_its_own_line_and_no_other():
    picture = sign("Anniversary Sale").filter(ImageFilter.GaussianBlur(3))
    (_, corners), *_ = ocr.read_lines(picture)
    assert (
        misfit(picture, corners, "anniversary")
        < MOST_MISFIT
        < misfit(picture, corners, "university")
    )


@pytest.fixture
def family(tmp_path, encoders):
    folder, face = tmp_path / "family", sample("astronaut.png")
    save(face, folder / "one.jpg", "2018-05-01 10:00")
    save(ImageOps.mirror(face), folder / "two.jpg", "2022-05-01 10:00")
    pair = face.resize((1024, 512)).crop((0, 0, 1024, 512))
    pair.paste(face, (0, 0))
    pair.paste(ImageOps.mirror(face), (512, 0))
    save(pair, folder / "pair.jpg", "2024-05-01 10:00")
    save(sample("coffee.png"), folder / "none.jpg", "2022-05-01 11:00")
    with Engine(tmp_path / "people", encoders=encoders) as engine:
        engine.library.user.switch("faces", True)
        finish(engine.index([folder]))
        yield engine, PeopleService(engine), folder


def test_people_are_named_corrected_and_asked_for(family):
    engine, people_service, folder = family
    (person,) = people_service.entries()
    key = people_service.describe(person.key, "Mia", "2019-01-15", True, False)
    assert found(engine, "photos of Mia") == found(engine, "pictures of me") == "one pair two"
    assert found(engine, "Mia at about three") == "two"
    assert found(engine, "photos from 2022 without Mia") == "none"
    assert found(engine, "the same person again", photo=str(folder / "one.jpg")) == "pair two"
    assert found(engine, "photos of this person", photo=str(folder / "two.jpg")) == "one pair"
    assert ask(engine, "who is this?", photo=str(folder / "one.jpg")).sentence == "Mia."
    outside = save(sample("astronaut.png", 30), folder.parent / "outside.jpg")
    assert found(engine, "other photos of her", photo=str(outside)) == "one pair two"
    assert found(engine, "the woman who wore an orange space suit, in 2022") == "two"

    def numbers(stem):
        everyone = engine.context().get_people().person(key).faces
        return [face.number for face in everyone if face.photo_id == id_of(engine, stem)]

    people_service.people.separate(key, numbers("pair")[:1], as_new_person=True)
    people_service.describe(people_service.entries()[1].key, "Tom", "", False, False)
    people_service.people.separate(key, numbers("one"), as_new_person=False)
    finish(engine.index(afresh=True))
    assert found(engine, "Mia") == found(engine, "Tom or Mia") == "pair two"
    assert found(engine, "Mia, nobody else") == "two"
    assert found(engine, "Mia and Tom, nobody else") == "pair"
    with pytest.raises(PhotoSeekerError, match="birthday for Tom"):
        ask(engine, "Tom as a baby")
    people_service.people.merge(people_service.entries()[1].key, key)
    assert [(p.name, p.faces, p.size) for p in people_service.entries()] == [
        ("Mia", 3, 2),
        ("", 1, 1),
    ]


def test_names_come_from_xmp_and_one_action_deletes_everything(family):
    engine, people_service, folder = family
    (folder / "one.xmp").write_text(XMP.replace('"0.2" r:y="0.1"', '"0.44" r:y="0.24"'), "utf-8")
    finish(engine.index())
    (person,) = people_service.entries()
    assert (person.name, person.faces) == ("Mia", 4)
    people_service.describe(person.key, "Zebedee", "", False, False)
    engine.library.user.back_up()
    erase_faces(engine.library)
    finish(engine.index())
    assert [(p.name, p.faces, p.size) for p in people_service.entries()] == [
        ("Mia", 0, 1)
    ]  # The file's.
    assert not any(b"Zebedee" in p.read_bytes() for p in engine.library.folder.rglob("*.sqlite*"))


def test_without_any_face_model_the_rest_still_works(engine, monkeypatch):
    monkeypatch.setattr("photoseeker.indexing.passes.faces.dlib_folder", lambda: None)
    engine.library.user.switch("faces", True)
    assert "Could not download the face finder" in finish(engine.index()).skipped[0]
    assert found(engine, "cats in Paris") == "c3"
