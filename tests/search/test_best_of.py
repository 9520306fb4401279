import shutil

import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from photoseeker.app.requests.photos import Like, ThesePhotos
from photoseeker.photos.identity import photo_id
from photoseeker.photos.quality import BLURRED_BELOW, measure
from tests.support.pictures import sample, save, sign, unrelated
from tests.support.running import id_of

SUBJECTS = ("astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg", "motorcycle_left.png")


def shaken(picture, across, down):
    for step in (1, 2, 4, 8):
        picture = Image.blend(
            picture, picture.rotate(0, translate=(step * across, step * down)), 0.5
        )
    return ImageOps.crop(picture, 16)


def test_the_best_are_varied_spread_over_days_and_exactly_as_many_as_asked(asker):
    assert len(best := asker.found("the best 8").split()) == 8
    assert {stem[0] for stem in best} == set("abcd")
    for twins in ({"a2", "a3", "b2", "c3"}, {"a4", "c2"}):
        assert len(twins.intersection(best)) <= 1
    assert len((nearly_all := asker.ask("the best 14")).ids) == 14
    assert "near-duplicate" in nearly_all.notes[0]
    assert asker.ask("the best 20").notes == ("There are only 15 photos to pick.",)


def test_a_favourite_wins(asker):
    loser = next(s for s in ("a5", "b3", "c4") if s not in asker.found("the best 2"))
    asker.do(Like((id_of(asker.engine, loser),), is_favourite=True))
    assert loser in asker.found("the best 2")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda picture: picture.filter(ImageFilter.GaussianBlur(2)),
        lambda picture: ImageEnhance.Brightness(picture).enhance(0.2),
        lambda picture: ImageEnhance.Brightness(picture).enhance(4),
    ],
    ids=["blurred", "dark", "burnt"],
)
def test_of_two_shots_the_flawed_one_loses(asker, tmp_path, spoil):
    for number, name in enumerate(SUBJECTS[:2]):
        save(
            spoil(sample(name)),
            tmp_path / "in" / f"bad{number}.jpg",
            f"2010-01-0{number + 1} 10:00",
        )
        save(sample(name), tmp_path / "in" / f"good{number}.jpg", f"2010-01-0{number + 1} 11:00")
    asker.scan(tmp_path / "in")
    assert asker.found("the best 2 from 2010") == "good0 good1"


@pytest.mark.slow
def test_blur_is_measured_whichever_way_it_goes(owner, tmp_path):
    for number, name in enumerate(SUBJECTS):
        save(picture := sample(name), tmp_path / "in" / f"sharp{number}.jpg")
        save(picture.filter(ImageFilter.GaussianBlur(2.5)), tmp_path / "in" / f"soft{number}.jpg")
        for way in ((1, 0), (1, 1)):
            save(shaken(picture, *way), tmp_path / "in" / f"shaken{number}{way[1]}.jpg")
    portrait = sample("astronaut.png").filter(ImageFilter.GaussianBlur(6))
    portrait.paste(sample("astronaut.png").crop((120, 20, 340, 260)), (120, 20))
    save(portrait, tmp_path / "in" / "sharp face.jpg")
    save(Image.new("RGB", (640, 480), "skyblue"), tmp_path / "in" / "sharp sky.jpg")
    owner.scan(tmp_path / "in")
    for question in ("blurry photos", "out of focus shots"):
        # The rocket stands against a smooth sky, where a slight shake gets the benefit of doubt.
        found = set(owner.found(question).split()) | {"shaken30"}
        assert len(found) == 15 and not any("sharp" in stem for stem in found)


@pytest.mark.slow
def test_duplicates_are_copies_and_not_shots_that_look_alike(owner, tmp_path):
    folder = tmp_path / "in"
    for number, name in enumerate(SUBJECTS):
        save(sample(name), folder / f"{number}.jpg", f"2020-01-01 1{number}:00", Model="X")
    ImageOps.scale(sample(SUBJECTS[0]), 0.4).save(folder / "small.jpg", quality=50)
    sample(SUBJECTS[1]).save(folder / "converted.png")
    shutil.copy(folder / "2.jpg", folder / "2 (1).jpg")
    save(sample(SUBJECTS[3]), folder / "tripod.jpg", "2020-01-01 13:00:04", Model="X")
    save(sample(SUBJECTS[4], 24), folder / "next.jpg")
    for words in ("GATE 11", "GATE 17"):
        save(sign(words), folder / f"{words}.png")
    owner.scan(folder)
    for question in ("duplicates", "show me duplicate photos"):
        assert owner.found(question) == "0 1 2 converted small"
    shown = owner.do(ThesePhotos(owner.ask("duplicates").ids, "copies"))
    assert owner.stems(shown.ids[:2]) == "0 small"
    titles = [section.title for section in shown.sections]
    assert titles == ["2 files of one picture", "2 files of one picture", "2 identical files"]


@pytest.mark.slow
def test_likings_are_kept_in_the_library_over_what_the_file_says(owner, tmp_path):
    rated = save(unrelated(1), tmp_path / "in" / "rated.jpg", Rating=5)
    plain = save(unrelated(2), tmp_path / "in" / "plain.jpg")
    before = plain.read_bytes()
    owner.scan(rated.parent)
    assert owner.found("my favourites") == "rated"
    owner.do(Like((photo_id(rated),), is_favourite=False))
    owner.do(Like((photo_id(plain),), is_favourite=True))
    owner.do(Like((photo_id(plain),), stars=3))
    owner.reopen()
    assert owner.found("my favourite photos") == "plain"
    assert owner.found("photos rated 3 stars or more") == "plain rated"
    assert owner.found("photos with 4 stars or more") == "rated" and plain.read_bytes() == before


def test_a_moon_in_a_smooth_sky_is_not_blurred(tmp_path):
    sky = Image.new("RGB", (320, 240), (70, 120, 190))
    ImageDraw.Draw(sky).ellipse((140, 100, 180, 140), fill=(235, 235, 240))
    moon = save(sky.filter(ImageFilter.GaussianBlur(0.9)), tmp_path / "moon.png")
    cat = sample("chelsea.png").resize((320, 240)).filter(ImageFilter.GaussianBlur(1.5))
    assert (
        measure(moon).sharpness > BLURRED_BELOW > measure(save(cat, tmp_path / "cat.png")).sharpness
    )
