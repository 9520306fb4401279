"""From positions to names, and back."""

import shutil
import zipfile
from contextlib import closing

import pytest

from photoseeker.app.requests.library import GetOverview
from photoseeker.app.requests.people import DeleteThing
from photoseeker.app.requests.places import FetchLandmarks, NameArea, OfferLandmarks
from photoseeker.cli.main import main
from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.library.places import world
from photoseeker.library.places.name_keys import bare_key
from tests.support.owner import Owner
from tests.support.pictures import add_iptc, describe, save, unrelated
from tests.support.servers import country_file, stand_in

SPOTS = {
    "horseshoe": (43.0790, -79.0785),
    "goat_island": (43.0810, -79.0680),
    "kehl": (48.5735, 7.8060),
    "hanoi": (21.0285, 105.8520),
    "four_corners_nm": (36.90, -108.95),
    "four_corners_az": (36.90, -109.15),
    "queens": (40.7440, -73.8450),
    "bronx": (40.8500, -73.8780),
    "battery": (40.7040, -74.0150),
    "dumbo": (40.6990, -73.9870),
    "lanzarote": (28.9210, -13.6630),
    "fuerteventura": (28.7300, -13.8680),
    "mull": (56.6230, -6.0680),
    "oban": (56.4150, -5.4720),
    "garda": (45.7640, 10.8080),
    "stresa": (45.8840, 8.5330),
    "dolomites": (46.5400, 11.8500),
    "turin": (45.0700, 7.6860),
    "arches": (38.7436, -109.4993),
}


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    root = tmp_path_factory.mktemp("atlas")
    for number, spot in enumerate(SPOTS.values()):
        save(
            unrelated(number), root / "in" / f"p{number}.jpg", f"{2000 + number}-05-05 12:00", spot
        )
    typed = {"core_Location": "Ribeira", "photoshop_City": "Porto", "photoshop_Country": "Portugal"}
    describe(save(unrelated(50), root / "in" / "porto.jpg", "1990-01-01 12:00"), **typed)
    add_iptc(
        save(unrelated(51), root / "in" / "typed.jpg", "1991-01-01 12:00"),
        {90: b"Alghero", 101: b"Italien"},
    )
    with closing(Owner(root / "library")) as owner:
        owner.scan(root / "in")
    return root / "library"


@pytest.fixture
def rover(atlas, tmp_path):
    with closing(Owner(shutil.copytree(atlas, tmp_path / "own"))) as owner:
        owner.engine.gazetteer.landmarks.folder = tmp_path / "landmarks"
        yield owner


def there(owner, place):
    stems = owner.found(f"photos in {place}").split()
    return " ".join(
        sorted(list(SPOTS)[int(own[1:])] if own[1:].isdigit() else own for own in stems)
    )


@pytest.mark.slow
def test_names_cover_their_own_ground(rover):
    wanted = {
        "Canada": "horseshoe",
        "Germany": "kehl",
        "France": "",
        "Vietnam": "hanoi",
        "Thailand": "",
        "New Mexico": "four_corners_nm",
        "Arizona": "four_corners_az",
        "Queens": "queens",
        "the Bronx": "bronx",
        "Manhattan": "battery",
        "Brooklyn": "dumbo",
        "New York City": "battery bronx dumbo queens",
        "Lanzarote": "lanzarote",
        "the Canary Islands": "fuerteventura lanzarote",
        "the Isle of Mull": "mull",
        "Lake Garda": "garda",
        "Lago Maggiore": "stresa",
        "Lake Como": "",
        "Piemonte": "stresa turin",
        "Torino": "turin",
        "Hà Nội": "hanoi",
        "Ribeira": "porto",
        "Portugal": "porto",
        "Sardinia": "typed",
    }
    assert {place: there(rover, place) for place in wanted} == wanted
    assert "dolomites" in there(rover, "the Alps") and "turin" not in there(rover, "the Alps")
    assert rover.ask("photos from 1990").sentence.endswith("in Porto, Portugal.")


def test_addresses_beside_a_line_and_typed_in_short(owner):
    gazetteer = owner.engine.gazetteer
    assert gazetteer.address(38.8977, -77.0365).label == "Washington, United States"
    assert gazetteer.address(-64.8, -63.5).country == "AQ"
    wanted = {
        ("Perth", "", "GBR"): "Scotland",
        ("Cordoba", "", "ES"): "Andalusia",
        ("Portland", "ME", "USA"): "Maine",
        ("Paris", "TX", ""): "Texas",
        ("London", "", ""): "England",
        ("London", "Nowhere", ""): "",
        ("Perth", "", "Atlantis"): "",
    }
    assert {typed: gazetteer.typed_address(("", *typed)).region for typed in wanted} == wanted


@pytest.mark.slow
def test_an_unknown_place_is_called_unknown_and_can_be_drawn(rover):
    for question in ("photos in Vrellmoor", "kites at Vrellmoor"):
        answer = rover.ask(question)
        assert answer.is_unsure and "I know no place called “Vrellmoor”" in answer.notes[0]
        assert answer.remedies == (Remedy("draw_place", place="Vrellmoor"), Remedy("landmarks"))
    around_oban = ((0.484, 0.308), (0.486, 0.308), (0.486, 0.311), (0.484, 0.311))
    rover.do(NameArea("Vrellmoor", (around_oban,)))
    assert there(rover, "vrellmoor") == "oban" and not rover.ask("photos in Vrellmoor").notes
    rover.do(DeleteThing(rover.do(GetOverview()).things[0].id))
    assert rover.ask("photos in Vrellmoor").is_unsure


@pytest.mark.slow
def test_a_small_namesake_without_photos_is_owned_up_to(rover):
    answer = rover.ask("photos in Zion")
    assert "You may mean a place that I do not know" in answer.notes[0] and answer.remedies
    assert not rover.ask("photos in Madrid").notes


@pytest.mark.slow
def test_landmarks_are_fetched_only_for_the_countries_agreed_to(rover, monkeypatch, capsys):
    replies = {
        "/US.zip": (200, {}, country_file("US")),
        "/DE.zip": (200, {}, country_file("DE")[:99]),
    }
    with stand_in(lambda request: replies.get(request.path, (404, {}, b""))) as server:
        monkeypatch.setenv("PHOTOSEEKER_GEONAMES", server.url)
        assert rover.ask("photos in Arches National Park").is_unsure
        assert Remedy("landmarks") in rover.ask("Arches National Park").remedies
        offer = rover.do(OfferLandmarks())
        assert main(["landmarks", "--library", str(rover.folder)]) == 0
        assert "Add --download to agree" in capsys.readouterr().out and not server.requests
        assert offer.countries[0] == "US" and "United States" in offer.question
        with pytest.raises(PhotoSeekerError) as refusal:
            rover.do(FetchLandmarks(("DE", "CA", "US", "JP")))
    assert sorted(own.path for own in server.requests) == ["/CA.zip", "/DE.zip", "/US.zip"]
    assert "Germany arrived damaged" in str(refusal.value) and "404" in str(refusal.value)
    assert there(rover, "Arches National Park") == there(rover, "Arches") == "arches"
    assert rover.reading("Arches National Park") == "photos in Arches National Park"
    assert "within 45 km of its centre" in rover.ask("photos in Arches").notes[0]
    assert set(offer.countries) - set(rover.do(OfferLandmarks()).countries) == {"US"}
    (rover.engine.gazetteer.landmarks.folder / "US.sqlite").write_bytes(b"x" * 5000)
    assert rover.ask("photos in Arches National Park").is_unsure
    assert rover.do(OfferLandmarks()) == offer


def test_the_stored_names_have_the_keys_that_questions_get():
    """Else `world.zip` was not built again after the keys changed."""
    with zipfile.ZipFile(world.WORLD) as archive:
        keys = [row[0] for row in world._rows(archive, "names")[::50]]
    assert sum(bare_key(key) != key for key in keys) < len(keys) / 500
