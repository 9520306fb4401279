"""Dates of any precision, and what people have already written on their files."""

import csv
import sqlite3
from contextlib import closing

import imagecodecs
import numpy as np
import pytest

from photoseeker.app.requests.photos import AllPhotos, ExportList, GetDetails
from photoseeker.library.index import schema
from photoseeker.library.index.store import Index
from photoseeker.library.migrations import migrate
from photoseeker.photos import pixels
from photoseeker.photos.identity import photo_id
from photoseeker.photos.metadata import read_facts
from tests.support.pictures import (
    add_iptc,
    describe,
    exif_for,
    is_upright,
    marked,
    save,
    unrelated,
    xmp,
)


@pytest.fixture
def scans(tmp_path):
    root = tmp_path / "1999 boxes" / "Prints"
    paths = {
        "year": save(unrelated(1), root / "1982" / "year.jpg"),
        "month": describe(
            save(unrelated(2), root / "month.jpg", "2021-01-01 10:00"),
            photoshop_DateCreated="1985-07",
        ),
        "day": add_iptc(save(unrelated(3), root / "day.jpg"), {55: b"19820101"}),
        "decade": save(unrelated(4), root / "1970s" / "decade.jpg"),
        "camera": save(unrelated(5), root / "1982" / "camera.jpg", "2010-05-06 07:08"),
        "none": save(unrelated(6), root / "none.jpg"),
    }
    return root, paths


@pytest.mark.slow
def test_a_rough_date_is_found_where_all_of_it_fits(owner, scans):
    owner.scan(scans[0])
    wanted = {
        "photos from the 1980s": "day month year",
        "photos from the 70s": "decade",
        "1982": "day year",
        "July 1985": "month",
        "summer 1985": "month",
        "1 January 1982": "day",
        "photos before 1983": "day decade year",
        "1985 07": "month",
        "1982 01 01": "day",
        "New Year's Day 1982": "day",
        "1999": "",
        "my oldest photo": "decade",
    }
    assert {question: owner.found(question) for question in wanted} == wanted
    answer = owner.ask("photos from March 1982")
    assert (answer.ids, owner.stems(answer.final.maybe)) == ((), "year")
    assert "only a rough date" in answer.notes[0]


@pytest.mark.slow
def test_a_rough_date_is_shown_as_it_is_known_and_is_in_no_day(owner, scans, tmp_path):
    root, paths = scans
    owner.scan(root)
    assert [section.title for section in owner.do(AllPhotos()).sections] == [
        "Thursday 6 May 2010", "July 1985", "Friday 1 January 1982", "1982", "The 1970s",
        "No date is known",
    ]  # fmt: skip
    key, catalog = photo_id(paths["year"]), owner.engine.catalog()
    assert owner.do(GetDetails(key)).lines[0] == "1982 (the day is not known)"
    assert owner.ask("July 1985").sentence == "1 photo from July 1985."
    assert {catalog.events(level)[catalog.row_of[key]] for level in ("stop", "day", "trip")} == {-1}
    owner.do(ExportList((key,), tmp_path / "list.csv"))
    assert list(csv.reader((tmp_path / "list.csv").read_text("utf-8").splitlines()))[1][1] == "1982"
    owner.correct_time(paths["year"], "1982-03-04 10:00")
    assert owner.found("4 March 1982") == "year"


@pytest.mark.slow
def test_a_library_of_format_3_learns_it_all_without_embedding_again(owner, scans, tmp_path):
    root, paths = scans
    describe(paths["none"], ext_PersonInImage=["Ida Voss"])
    owner.scan(root)
    owner.close()
    (newer := tmp_path / "newer.sqlite").write_bytes(
        (path := owner.folder / "index.sqlite").read_bytes()
    )
    for stored in (path, owner.folder / "backups" / "files.sqlite"):
        stored.unlink()
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        migrate(db, schema.INDEX_MIGRATIONS[:3])
        db.execute("ATTACH ? AS newer", (str(newer),))
        for table in ("state", "files", "thumbnails", "vectors", "regions"):
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"REPLACE INTO {table} SELECT {columns} FROM newer.{table}")
        db.execute("UPDATE files SET taken = 1700000000, time_source = 90 WHERE time_source > 20")
    owner.open()
    assert len(owner.photos) == 6 and owner.found("1982") == ""
    report = owner.scan()
    assert (report.read, report.embedded, owner.scan().read) == (6, 0, 0)
    assert (owner.found("1982"), owner.found("photos of Ida Voss")) == ("day year", "none")
    with closing(Index(path).db) as db:
        assert db.value("PRAGMA user_version") == len(schema.INDEX_MIGRATIONS)


@pytest.mark.slow
def test_what_was_written_on_a_file_finds_it(owner, tmp_path):
    def photo(stem):
        return save(
            unrelated(sum(stem.encode())), tmp_path / "in" / f"{stem}.jpg", "2020-01-01 10:00"
        )

    describe(photo("a"), lr_hierarchicalSubject=["Animals|Raptors|Osprey"], xmp_Rating="2")
    describe(photo("b"), digiKam_TagsList=["Animals/Raptors/Merlin"], xmp_Rating="3")
    describe(photo("c"), dc_subject=["Žďár", "Sørøya", "Озеро", "होली"])
    describe(photo("d"), dc_description="祖母の還暦のお祝い", dc_subject=["हाल"])
    add_iptc(photo("e"), {5: b"Brombeerweg", 25: "Müsli".encode("latin-1")})
    photo("QX_10293")
    owner.scan(tmp_path / "in")
    wanted = {
        "tagged Raptors": "a b",
        "tagged Osprey or Merlin": "a b",
        "tagged Raptors and Merlin": "b",
        "photos tagged Animals but not tagged Osprey": "b",
        "tagged Zdar": "c",
        "keyword soroya": "c",
        "tagged озеро from 2020": "c",
        "tagged होली": "c",
        "tagged 還暦": "d",
        "tagged Brombeerweg": "e",
        "tagged Musli": "e",
        "tagged Qwzrt": "",
        "find the file called QX_10293.jpg": "QX_10293",
        "2 star photos": "a",
        "rated 2 stars or more": "a b",
    }
    assert {question: owner.found(question) for question in wanted} == wanted


@pytest.mark.slow
def test_a_smaller_copy_counts_once_until_its_original_goes(owner, tmp_path):
    def copy(name, size, taken="2020-01-01 10:00:07"):
        return save(unrelated(1).resize(size), tmp_path / "in" / name, taken, Model="X")

    original = copy("big/IMG_1.jpg", (400, 300))
    small = describe(copy("mail/IMG_1.jpg", (200, 150)), dc_subject=["Oma"], xmp_Rating="5")
    copy("web/IMG_1-small.jpg", (100, 75))
    copy("crop/IMG_1.jpg", (150, 150))
    copy("big/IMG_2.jpg", (120, 90))
    copy("other/IMG_1.jpg", (80, 60), "2021-01-01 10:00:07")
    for name, side in (("a", 60), ("b", 90)):
        copy(f"scans {name}/1.jpg", (side, side), "1985-01-01 12:00")
    owner.scan(tmp_path / "in")
    assert len(owner.photos) == 6 and photo_id(original) in owner.photos
    assert len(owner.do(GetDetails(photo_id(original))).paths) == 3
    owner.save_album("Mine", [small])
    assert owner.album("Mine") == {photo_id(original)}
    assert owner.ask("tagged Oma").ids == owner.ask("5 star photos").ids == (photo_id(original),)
    original.unlink()
    owner.scan()
    assert len(owner.photos) == 6 and photo_id(small) in owner.photos


def box(kind, content):
    return (len(content) + 8).to_bytes(4) + kind + content


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_jpeg_xl_is_read_with_its_metadata(tmp_path, depth):
    values = np.asarray(marked(size=(300, 77)), depth) * (np.iinfo(depth).max // 255)
    tags = bytes(4) + exif_for("2022-03-04 05:06", Orientation=6).tobytes()[6:]
    packet = b"xml " + imagecodecs.brotli_encode(xmp("<dc:title>Kites</dc:title>").encode())
    whole = bytes(imagecodecs.jpegxl_encode(values, usecontainer=True))
    (path := tmp_path / "a.jxl").write_bytes(whole + box(b"Exif", tags) + box(b"brob", packet))
    facts = read_facts(path)
    assert (facts.width, facts.height, str(facts.taken), facts.caption) == (
        300,
        77,
        "2022-03-04 05:06:00",
        "Kites",
    )
    assert is_upright(picture := pixels.load(path, 300)) and picture.size == (300, 77)


def test_a_format_that_cannot_be_read_is_listed(owner, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a.psd", "b.jxl", "notes.txt"):
        (tmp_path / "in" / name).write_bytes(
            b"\xff\x0a" + b"\xfe" * 20 if "jxl" in name else b"8BPS"
        )
    assert owner.scan(tmp_path / "in").failed == 2
    reasons = [file.error for file in owner.engine.library.index.files.failed()]
    assert reasons[0] == "PSD is not a format that can be read" and "over the limit" in reasons[1]


@pytest.mark.slow
def test_a_scan_goes_by_its_folder_and_is_found_by_that_name(owner, tmp_path):
    exif = exif_for(Model="Perfection V600")
    exif[0x8769] = {0x9004: "2018:02:02 10:00:00"}
    for number, name in enumerate(("Easter 1975/eggs.jpg", "1975/other.jpg", "loose.jpg")):
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        unrelated(number).save(path, exif=exif.tobytes())
    owner.scan(tmp_path / "in")
    wanted = {"1975": "eggs other", "Easter 1975": "eggs", "2018": "loose"}
    assert {question: owner.found(question) for question in wanted} == wanted
