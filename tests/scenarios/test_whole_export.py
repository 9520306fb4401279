"""An export brings all that belongs to a photo, and without the position it holds that nowhere."""

import csv
import errno
import io
import shutil

import av
import pytest

from photoseeker.app.requests.photos import ExportList
from photoseeker.photos.identity import photo_id
from photoseeker.photos.metadata import read_facts
from photoseeker.photos.video.decoder import opened
from photoseeker.photos.xmp import parse_xmp
from tests.support.exports import photo, record, takeout, write
from tests.support.pictures import LISBON, PARIS, describe, exif_for, is_upright, marked, write_dng
from tests.support.videos import as_iphone, film

POSITION = b"N38.7139W009.1394"


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def sidecar(path):
    return parse_xmp(path.read_text("utf-8"))


def test_an_exact_copy_brings_the_raw_file_the_motion_and_the_sidecars(owner, tmp_path):
    source, out = tmp_path / "in", tmp_path / "out"
    describe(photo(source / "IMG_1.jpg", "2020-01-01 10:00"), dc_subject=["tern"])
    write_dng(source / "IMG_1.dng", "2020:01:01 10:00:00")
    film(source / "IMG_1.MOV", tags=as_iphone("2020-01-01T10:00:00+0000"))
    write(source / "IMG_1.AAE", "<plist/>")
    record(source / "IMG_1.jpg", "2020-01-01 10:00")
    photo(source / "IMG_10.jpg", "2020-02-02 10:00")
    owner.scan(source)
    told = owner.export([photo_id(source / "IMG_1.jpg")], out)
    assert told == f"Exported 1 photo to {out}."
    assert names(out) == [name for name in names(source) if name != "IMG_10.jpg"]
    assert all(path.read_bytes() == (source / path.name).read_bytes() for path in out.iterdir())


def test_what_belongs_together_gets_the_same_number(owner, tmp_path):
    photo(tmp_path / "in" / "a" / "IMG_1.jpg", "2020-01-01 10:00")
    photo(tmp_path / "in" / "b" / "IMG_1.png", "2020-02-02 10:00")
    film(tmp_path / "in" / "c" / "IMG_1.mp4")
    shutil.copytree(tmp_path / "in" / "b", tmp_path / "in" / "copy")
    write(tmp_path / "in" / "copy" / "IMG_1.aae", "<plist/>")
    owner.scan(tmp_path / "in")
    owner.export(owner.engine.catalog().ids, tmp_path / "out")
    assert names(tmp_path / "out") == [
        "IMG_1 (2).aae",
        "IMG_1 (2).png",
        "IMG_1 (3).mp4",
        "IMG_1.jpg",
    ]


def test_a_date_or_place_that_was_given_goes_along_and_a_guess_does_not(owner, tmp_path):
    source, out = tmp_path / "in", tmp_path / "out"
    exported = photo(takeout(source, 1) / "Photos from 2016" / "exported.jpg")
    spot = {"latitude": PARIS[0], "longitude": PARIS[1]}
    elsewhere = takeout(source, 2) / "Photos from 2016" / exported.name
    record(elsewhere, "2016-02-03 04:05", geoData=spot)
    corrected = photo(source / "corrected.jpg", "2000-01-01 10:00", LISBON)
    describe(corrected, photoshop_DateCreated="2001-01-01T10:00", dc_subject=["tern"])
    photo(source / "own.jpg", "2020-05-01 10:00", LISBON)
    photo(source / "inferred place.jpg", "2020-05-01 10:01")
    photo(source / "Summer 1987" / "guessed date.jpg")
    owner.scan(source)
    owner.correct_time(corrected, "1999-09-09 09:09")
    owner.export(owner.photos, out)
    assert [name for name in names(out) if "jpg" not in name[-3:]] == [
        "corrected.jpg.xmp",
        "exported.xmp",
    ]
    xmp = sidecar(out / "exported.xmp")
    assert (str(xmp.taken().time), xmp.taken().offset_minutes) == ("2016-02-03 05:05:00", 60)
    assert xmp.point() == pytest.approx(PARIS)
    xmp = sidecar(out / "corrected.jpg.xmp")
    assert xmp.texts("photoshop:DateCreated") == ["1999-09-09T09:09:00"]
    assert xmp.texts("dc:subject") == ["tern"] and xmp.point() is None


@pytest.mark.parametrize("options", [{}, {"side": 50}, {"hides_position": True}])
def test_one_failure_stops_nothing_and_exporting_again_finishes_without_doubles(
    owner, tmp_path, monkeypatch, options
):
    def refuse_the_second(source, target):
        if target.name == "b.jpg":
            raise OSError(errno.EFBIG, "File too large")
        return rename(source, target)

    for day, name in enumerate(["a.jpg", "b.jpg", "c.jpg", "sub/c.jpg"], start=1):
        photo(tmp_path / "in" / name, f"2020-01-0{day} 10:00")
    film(tmp_path / "in" / "d.mov", tags=as_iphone("2020-01-09T10:00:00+0000", LISBON))
    owner.scan(tmp_path / "in")
    every, out, rename = owner.engine.catalog().ids, tmp_path / "out", type(tmp_path).rename
    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(type(tmp_path), name, refuse_the_second)
        told = owner.export(every, out, **options)
    assert "1 could not be copied (File too large): b.jpg." in told
    assert names(out) == ["a.jpg", "c (2).jpg", "c.jpg", "d.mov"]
    (out / ".photoseeker-999999999-killed.part").write_bytes(b"half")
    assert "4 of them had been exported" in owner.export(every, out, **options)
    assert names(out) == ["a.jpg", "b.jpg", "c (2).jpg", "c.jpg", "d.mov"]


def test_a_folder_that_was_exported_to_before(owner, tmp_path):
    record(photo(tmp_path / "in" / "a.jpg", "2020-01-01 10:00", LISBON), "2020-01-01 10:00")
    owner.scan(tmp_path / "in")
    owner.export(owner.photos, out := tmp_path / "out")
    (out / "a.jpg").unlink()
    owner.export(owner.photos, out)
    assert names(out) == names(tmp_path / "in")
    assert "2 other files, in which a position" in owner.export(
        owner.photos, out, hides_position=True
    )


def with_packets_changed(source, target, change):
    with av.open(str(source)) as old, av.open(str(target), "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0], opaque=True)
        for packet in filter(bytes, old.demux()):
            changed = av.Packet(change(bytes(packet)))
            for name in ("pts", "dts", "duration", "time_base", "is_keyframe"):
                setattr(changed, name, getattr(packet, name))
            changed.stream = stream
            new.mux(changed)
    source.unlink()


def with_user_data(header):
    """As AVCHD writes its GPS record: in a message before each picture."""
    payload = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM" + POSITION
    unit = header + bytes([5, len(payload)]) + payload + b"\x80"
    return lambda packet: len(unit).to_bytes(4) + unit + packet


def with_exif(packet):
    exif = exif_for(position=LISBON, ImageDescription=POSITION.decode()).tobytes()
    return packet[:2] + b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + packet[2:]


@pytest.mark.parametrize(
    ("name", "codec", "change"),
    [
        ("a.mov", ("libx264", "yuv420p"), with_user_data(b"\x06")),
        ("a.mkv", ("libx264", "yuv420p"), with_user_data(b"\x06")),
        ("a.mp4", ("libx265", "yuv420p"), with_user_data(b"\x4e\x01")),
        ("a.avi", ("mjpeg", "yuvj420p"), with_exif),
        ("a.mov", ("mjpeg", "yuvj420p"), with_exif),
        ("a.mp4", ("mpeg4", "yuv420p"), lambda packet: b"\0\0\1\xb2" + POSITION + packet),
    ],
)
def test_a_position_among_the_pictures_is_taken_out(owner, tmp_path, name, codec, change):
    (source := tmp_path / "in" / name).parent.mkdir()
    turn = 0 if name.endswith("avi") else 90
    scenes = [(marked(size=(96, 64)).rotate(-turn, expand=True), 2)]
    with_packets_changed(film(tmp_path / name, scenes, codec=codec, turn=turn), source, change)
    assert POSITION in source.read_bytes()
    owner.scan(source.parent)
    assert owner.export(owner.photos, tmp_path / "out", hides_position=True).startswith(
        "Exported 1"
    )
    copy = tmp_path / "out" / name
    assert POSITION not in copy.read_bytes() and b"Exif" not in copy.read_bytes()
    with opened(copy, 60) as reel:
        assert is_upright(reel.picture(reel.first_frame(), 96))
        assert reel.duration() == pytest.approx(2, abs=0.25)
    with av.open(str(copy)) as container:
        assert len(list(container.decode(video=0))) == 10


def test_a_video_without_its_position_keeps_its_wall_clock(owner, tmp_path):
    tags = {"creation_time": "2020-07-01T09:00:00Z", "location": "+48.8566+002.3522/"}
    film(tmp_path / "in" / "a.mp4", tags=tags)
    owner.scan(tmp_path / "in")
    owner.export(owner.photos, tmp_path / "out", hides_position=True)
    facts = read_facts(tmp_path / "out" / "a.mp4")
    assert (str(facts.taken), facts.lat) == ("2020-07-01 11:00:00", None)


def test_a_video_that_cannot_be_rid_of_its_position_is_refused_by_name(owner, tmp_path):
    film(tmp_path / "in" / "master.mov", codec=("prores", "yuv422p10le"))
    describe(photo(tmp_path / "in" / "a.jpg", position=LISBON), core_Location="Alfama")
    owner.scan(tmp_path / "in")
    told = owner.export(owner.photos, tmp_path / "out", hides_position=True)
    assert "(its position cannot be taken out): master.mov." in told
    assert names(tmp_path / "out") == ["a.jpg"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_of_a_list_is_a_formula_however_it_is_split(owner, tmp_path, delimiter):
    for number, caption in enumerate(["ok;=1+1", "=1+1", 'a";@b', "well-known; fine"]):
        photo(tmp_path / "in" / f"{number}.jpg", ImageDescription=caption)
    owner.scan(tmp_path / "in")
    owner.do(ExportList(tuple(owner.photos), tmp_path / "list.csv"))
    text = (tmp_path / "list.csv").read_text("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    assert not any(cell.lstrip('" ').startswith(("=", "@")) for cell in cells)
    assert "well-known; fine" in text
