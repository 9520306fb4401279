from dataclasses import fields

import pytest
from PIL import ExifTags, Image

from photoseeker.agent.guards import lost
from photoseeker.app.requests.albums import UpdateAlbum
from photoseeker.library.user.records import Album
from photoseeker.photos.xmp import RDF
from photoseeker.search.conditions import CONDITIONS
from photoseeker.search.executor import Executor
from photoseeker.search.plan import Plan
from photoseeker.search.step_json import step_from_json, step_schema, step_to_json
from photoseeker.search.steps import Filter
from tests.support.pictures import save, unrelated
from tests.support.videos import as_iphone, film

# A value for every argument that the window and a planning model are offered.
VALUES = {
    "dates": [{"start": "2021-06-01", "end": "2021-06-30"}],
    "season": "summer",
    "weekdays": [5],
    "hours": [6, 12],
    "place": "Lisbon",
    "near_km": 25,
    "folder": "Scans",
    "camera": "Canon",
    "keyword": "work",
    "file": "IMG_1",
    "seconds": [0, 15],
    "blurry": True,
    "duplicates": True,
    "favourites": True,
    "words": "bakery",
    "people": ["Mia"],
    "nobody_else": True,
    "min_rating": 4,
    "screenshots": False,
    "medium": "video",
    "orientation": "portrait",
    "in_no_album": True,
    "no_position": True,
    "selfies": True,
    "scans": True,
    "live": True,
}


def a_filter(**arguments):
    return step_from_json({"step": "filter", "name": "kept"} | arguments)


def kept(owner, **arguments):
    context = owner.engine.context()
    (result,) = Executor(context).run(Plan((a_filter(**arguments),)))
    return owner.stems(context.catalog.ids_of(result.photos.rows))


@pytest.fixture
def photos(owner, tmp_path):
    folder = tmp_path / "photos"
    save(unrelated(1).resize((300, 200)), folder / "wide.jpg", "2021-06-01 10:00", (38.7, -9.1))
    save(unrelated(2).resize((200, 300)), folder / "tall.jpg", "2021-06-01 10:01")
    save(unrelated(3).resize((201, 200)), folder / "square.jpg", "2021-06-01 10:02", (38.7, -9.1))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    unrelated(4).resize((300, 200)).save(folder / "turned.jpg", exif=exif)
    owner.scan(folder)
    return folder


def test_orientation_is_that_of_the_upright_picture(owner, photos):
    assert kept(owner, orientation="landscape") == "wide"
    assert kept(owner, orientation="portrait") == "tall turned"
    assert kept(owner, orientation="square") == "square"


def test_no_position_holds_for_a_photo_whose_place_is_only_inferred(owner, photos):
    assert kept(owner, place="Lisbon") == "square tall wide"
    assert kept(owner, no_position=True) == "tall turned"


def test_selfies_scans_and_live_photos_are_known_from_their_files(owner, photos):
    front = Image.Exif()
    front[ExifTags.IFD.Exif] = {ExifTags.Base.LensModel: "iPhone 12 front camera 2.71mm f/2.2"}
    unrelated(5).save(photos / "front.jpg", exif=front)
    save(unrelated(6), photos / "print.jpg", Make="EPSON", Model="Perfection V600")
    save(unrelated(7), photos / "Old scans" / "slide.jpg")
    save(unrelated(8), photos / "IMG_1.jpg", "2020-01-01 10:00")
    film(photos / "IMG_1.MOV", tags=as_iphone("2020-01-01T10:00:00+0000"))
    motion = (
        '<rdf:Description xmlns:G="http://ns.google.com/photos/1.0/camera/" G:MotionPhoto="1"/>'
    )
    unrelated(9).save(
        photos / "pixel.jpg", xmp=f'<rdf:RDF xmlns:rdf="{RDF}">{motion}</rdf:RDF>'.encode()
    )
    owner.scan(photos)
    assert kept(owner, scans=True) == "print slide"
    assert kept(owner, live=True) == "IMG_1 pixel"
    assert "front" in kept(owner, selfies=True).split()


def test_in_no_album_follows_the_albums(owner, photos):
    assert kept(owner, in_no_album=True) == "square tall turned wide"
    owner.save_album("Two", [photos / "wide.jpg", photos / "tall.jpg"])
    assert kept(owner, in_no_album=True) == "square turned"
    assert kept(owner, in_no_album=True, orientation="square") == "square"


def test_an_album_of_the_photos_in_no_album_does_not_empty_itself(owner, photos):
    steps = (step_to_json(a_filter(in_no_album=True)),)
    key = owner.engine.library.user.add_album("Unsorted", Album((), steps))
    assert [len(owner.do(UpdateAlbum(key)).ids) for _ in range(2)] == [4, 4]


def test_every_argument_that_a_model_is_offered_has_an_editor():
    (schema,) = step_schema(["filter"])["anyOf"]
    offered = schema["properties"].keys() - {"step", "name"}
    assert offered == Filter("kept").editors().keys() >= VALUES.keys()


@pytest.mark.parametrize("name", VALUES)
def test_a_model_cannot_drop_any_argument(name):
    draft = a_filter(**VALUES)
    gone = {name, "dates", "season"} if name in ("dates", "season") else {name}
    without = a_filter(**{key: value for key, value in VALUES.items() if key not in gone})
    (guard,) = (f.metadata["guard"] for kind in CONDITIONS for f in fields(kind) if f.name == name)
    assert guard in [each.words for each in lost("", Plan((draft,)), Plan((without,), "kept"))]
    assert lost("", Plan((draft,)), Plan((draft,), "kept")) == []


def test_the_json_is_flat_and_holds_only_what_was_given():
    assert step_to_json(a_filter(**VALUES)) == {"step": "filter", "name": "kept"} | VALUES
    assert step_to_json(a_filter(place="Lisbon", blurry=False)).keys() == {"step", "name", "place"}


@pytest.mark.parametrize(
    ("names", "title", "phrase"),
    [
        ("place dates", "June 2021, in Lisbon", "Photos in June 2021, in Lisbon"),
        ("place near_km", "In or near Lisbon", "Photos in or near Lisbon"),
        ("people blurry", "Blurry photos of Mia", "Photos that are blurred, of Mia"),
        ("medium seconds", "Videos of up to 0:15", "Videos of up to 0:15"),
        ("orientation", "In portrait format", "Photos in portrait format"),
        ("in_no_album season", "Summer, in no album", "Photos in summer, in no album"),
        ("no_position", "With no position", "Photos with no position"),
    ],
)
def test_titles_and_phrases(names, title, phrase):
    step = a_filter(**{name: VALUES[name] for name in names.split()})
    assert (step.title, step.phrase()) == (title, phrase)
