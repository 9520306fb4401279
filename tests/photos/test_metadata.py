import json
import os
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoseeker.indexing.pairing import Folder, Pairing
from photoseeker.photos import sidecars
from photoseeker.photos.exports.facebook import parse_facebook
from photoseeker.photos.exports.flickr import parse_flickr
from photoseeker.photos.exports.takeout import parse_takeout
from photoseeker.photos.facts import Visibility
from photoseeker.photos.metadata import read_facts
from photoseeker.photos.sidecars import Surroundings
from photoseeker.photos.xmp import parse_xmp
from photoseeker.text import as_text
from tests.support.pictures import LISBON, marked, save

XMP = """<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:r="urn:regions" xmp:Rating="4"
 exif:DateTimeOriginal="2001-02-03T04:05:06" exif:GPSLatitude="0,13.0S" exif:GPSLongitude="78,30W">
<dc:subject><rdf:Bag><rdf:li>Café</rdf:li></rdf:Bag></dc:subject>
<r:RegionList><rdf:Bag><rdf:li r:Name="Mia" r:Type="Face"><r:Area r:x="0.2" r:y="0.1"/></rdf:li>
</rdf:Bag></r:RegionList></rdf:Description></rdf:RDF></x:xmpmeta>"""
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                [
                    "photoTakenTime",
                    "timestamp",
                    "geoData",
                    "latitude",
                    "longitude",
                    "people",
                    "name",
                    *("geo", "tags", "date_taken", "uri", "media_metadata", "photo_metadata"),
                ]
            ),
            inner,
        )
    ),
)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_xmp_sidecar_wins_in_any_encoding(tmp_path, encoding):
    photo = save(marked(), tmp_path / "a.jpg", "2019-07-14 09:30", LISBON, Orientation=6)
    (tmp_path / "a.xmp").write_bytes(XMP.replace("\n", "\r\n").encode(encoding))
    facts = read_facts(photo, Surroundings(xmp=(str(tmp_path / "a.xmp"),)))
    assert facts.taken == datetime(2001, 2, 3, 4, 5, 6)
    assert (facts.lat, facts.lon) == pytest.approx((-13 / 60, -78.5))
    assert (facts.keywords, facts.rating) == (("Café", "Mia"), 4)
    assert facts.named_faces == (("Mia", 0.9, 0.2),)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_takeout_time_is_converted_with_the_zone_of_its_place(tmp_path, encoding):
    record = {
        "creationTime": {"timestamp": "1700000000"},
        "photoTakenTime": {"timestamp": "1563148800"},
        "geoData": {"latitude": 0.0, "longitude": 0.0},
        "geoDataExif": {"latitude": 35.68, "longitude": 139.69},
        "description": "Été",
    }
    (tmp_path / "a.json").write_bytes(json.dumps(record, ensure_ascii=False).encode(encoding))
    facts = read_facts(
        save(marked(), tmp_path / "a.jpg"), Surroundings(takeout=str(tmp_path / "a.json"))
    )
    assert (facts.taken, facts.offset_minutes, facts.caption) == (
        datetime(2019, 7, 15, 9),
        540,
        "Été",
    )


@pytest.mark.parametrize(("content", "reason"), [(b"<x", "well-formed"), (b" " * 2000, "limit")])
def test_a_bad_sidecar_is_named_and_the_photo_kept(tmp_path, monkeypatch, content, reason):
    monkeypatch.setattr(sidecars, "MAX_SIDECAR_BYTES", 1000)
    (tmp_path / "a.xmp").write_bytes(content)
    facts = read_facts(
        save(marked(), tmp_path / "a.jpg", "2019-07-14 09:30"),
        Surroundings(xmp=(str(tmp_path / "a.xmp"),)),
    )
    assert facts.taken == datetime(2019, 7, 14, 9, 30)
    assert "a.xmp" in facts.warning and reason in facts.warning


def test_modify_dates_are_guesses_and_screenshots_are_known(tmp_path):
    edited = read_facts(save(marked(), tmp_path / "a.jpg", DateTime="2015:01:02 03:04:05"))
    shot = read_facts(save(marked(), tmp_path / "Screenshot_20200102-030405.png"))
    assert (edited.taken.year, edited.taken_is_guess, edited.is_screenshot) == (2015, True, False)
    assert (shot.taken.year, shot.taken_is_guess, shot.is_screenshot) == (2020, False, True)


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("x.jpg", "x.jpg.json"),
        ("x-edited.jpg", "x.jpg.json"),
        ("x(2).jpg", "x.jpg(2).json"),
        ("x(1).jpg", None),
        ("PXL_20230102_030405678.MP.jpg", "PXL_20230102_030405678.MP.jpg.supplemental-met.json"),
    ],
)
def test_takeout_pairing(photo, sidecar):
    names = ["x.jpg.json", "x.jpg(2).json", "PXL_20230102_030405678.MP.jpg.supplemental-met.json"]
    (pairing := Pairing()).add(Folder("/x", [photo], dict.fromkeys(names, "1:1")))
    paired = [os.path.basename(around.takeout) for own in pairing.pairs() for _, around, _ in own]
    assert paired == [sidecar] * bool(sidecar)


@given(JSON_VALUES)
def test_any_json_is_refused_or_gives_sane_values(value):
    with suppress(ValueError):
        text = json.dumps(value)
        for record in (*parse_facebook(text).values(), parse_takeout(text), parse_flickr(text)):
            assert record.point is None or abs(record.point[0]) <= 90
            assert record.taken is None or record.taken.time.year >= 1826


@given(st.integers(0, len(XMP)), st.binary(max_size=6))
def test_damaged_xmp_is_refused_or_gives_sane_values(position, noise):
    data = XMP.encode()
    with suppress(ValueError):
        point = parse_xmp(as_text(data[:position] + noise + data[position + 2 :])).point()
        assert point is None or abs(point[0]) <= 90


@pytest.mark.parametrize("odd", [{"people": ["Ann"]}, {"geoData": []}, {"favorited": ""}])
def test_a_value_of_the_wrong_kind_costs_a_record_nothing_else(odd):
    record = parse_takeout(json.dumps({"inLockedFolder": True, "trashed": True} | odd))
    assert (record.visibility, record.is_left_out) == (Visibility.HIDDEN, True)


def test_a_declaration_inside_the_wrapper_is_read():
    assert parse_xmp(f'<?xpacket begin="" id="W"?>{XMP}') == parse_xmp(XMP)
