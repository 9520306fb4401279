"""What Google, Apple, Flickr and Facebook hand over."""

import pytest

from photoseeker.app.requests.albums import ArrangeAlbum, DeleteAlbum
from photoseeker.app.requests.people import DescribePerson, ListPeople, MergePeople
from photoseeker.app.requests.photos import Favourites
from photoseeker.app.views import Rearrangement
from photoseeker.photos.exports.icloud import parse_icloud, record_of
from photoseeker.photos.identity import photo_id
from tests.support.exports import HEADER, epoch, icloud_row, in_takeout_album, photo, record, write
from tests.support.pictures import add_iptc
from tests.support.videos import film


def taken(owner, path):
    return str(owner.facts_of(path).taken)[:16]


@pytest.mark.parametrize("order", [1, -1])
def test_a_takeout_in_parts_that_are_added_one_by_one(owner, tmp_path, order):
    parts = [tmp_path / f"takeout-20230501-00{n}" for n in (1, 2)]
    first, second = (part / "Takeout" / "Google Fotos" / "Fotos von 2016" for part in parts)
    record(first / "a.jpg", "2016-02-03 04:05")
    record(photo(first / "b.jpg"), "2016-06-06 06:06")
    photo(first / "live.jpg")
    split = photo(second / "a.jpg")
    film(second / "live.mp4")
    for part in parts[::order]:
        report = owner.scan(part)
    assert taken(owner, split) == "2016-02-03 04:05" and report.videos == 0
    assert owner.scan(parts[1]).read == owner.scan().read == 0


def test_a_date_that_was_corrected_in_google_photos_wins(owner, tmp_path):
    folder = tmp_path / "Takeout" / "Google Photos" / "Photos from 2020"
    record(corrected := photo(folder / "a.jpg", "2020-03-01 10:00"), "1971-08-09 12:00")
    record(in_utc := photo(folder / "b.jpg", "2020-03-01 10:00"), "2020-02-29 21:00")
    record(unread := photo(folder / "c.jpg", "2020-03-01 10:00"), "2023-05-01 10:00")
    owner.scan(tmp_path / "Takeout")
    assert taken(owner, corrected) == "1971-08-09 12:00"
    assert taken(owner, in_utc) == taken(owner, unread) == "2020-03-01 10:00"


def test_what_was_deleted_stays_deleted(owner, tmp_path):
    root = tmp_path / "in"
    google, apple = root / "Takeout" / "Google Photos", root / "iCloud Photos Part 1 of 1"
    for path in (google / "Papierkorb" / "a.jpg", apple / "Recently Deleted" / "b.jpg"):
        photo(path)
    record(later := photo(google / "Photos from 2020" / "c.jpg"), "2020-01-01 10:00")
    record(photo(google / "Any name" / "d.jpg"), "2020-01-01 10:00", trashed=True)
    photo(apple / "Photos" / "e.jpg")
    rows = HEADER + icloud_row("e.jpg", deleted="yes")
    write(apple / "Photos" / "Photo Details.csv", rows)
    photo(root / "Bin" / "mine.jpg")
    report = owner.scan(root)
    assert (owner.stems(owner.photos), report.photos, report.failed) == ("c mine", 2, 0)
    record(later, "2020-01-01 10:00", trashed=True)
    assert not owner.scan().offline and owner.stems(owner.photos) == "mine"
    assert len(owner.engine.library.index.files.everything()) == 1


def test_an_exported_album_is_an_album_until_the_user_deletes_it(owner, tmp_path):
    google = tmp_path / "Takeout" / "Google Photos"
    for folder, title in (
        ("Rome_ spring", "Rome: spring"),
        ("Photos from 2018", "Photos from 2018"),
    ):
        write(google / folder / "metadata.json", {"title": title})
        photo(google / folder / f"{folder[0]}.jpg", "2018-04-01 10:00")
    owner.scan(google)
    photo(google / "Rome_ spring" / "more.jpg", "2018-04-02 10:00")
    owner.scan()
    assert owner.album_sizes == {"Rome: spring": 2}
    assert owner.stems(owner.album("Rome: spring")) == "R more"
    owner.do(DeleteAlbum(owner.albums["Rome: spring"]))
    photo(google / "Rome_ spring" / "last.jpg", "2018-04-03 10:00")
    owner.scan(afresh=True)
    assert not owner.albums


@pytest.mark.slow
def test_people_whom_the_files_name_are_people(owner, tmp_path):
    for stem, names in {
        "a": ["Ida Voss", "Tom Reed"],
        "b": ["Ida Voss"],
        "c": ["Mum"],
        "d": [],
    }.items():
        record(
            photo(tmp_path / "in" / f"{stem}.jpg"),
            "2020-01-01 10:00",
            people=[{"name": n} for n in names],
        )
    owner.scan(tmp_path / "in")
    wanted = {
        "photos of Ida Voss": "a b",
        "Ida and Tom": "a",
        "Ida without Tom": "b",
        "Ida alone": "b",
    }
    assert {question: owner.found(question) for question in wanted} == wanted
    keys = {person.name: person.key for person in owner.do(ListPeople()) if person.portrait}
    owner.do(DescribePerson(keys["Tom Reed"], "Thomas"))
    owner.do(MergePeople(keys["Mum"], keys["Ida Voss"]))
    owner.reopen()
    assert [(own.name, own.size) for own in owner.do(ListPeople())] == [
        ("Ida Voss", 3),
        ("Thomas", 1),
    ]
    assert owner.found("photos of Thomas") == "a"


@pytest.mark.slow
def test_icloud_has_its_dates_and_favourites_in_a_list(owner, tmp_path):
    first, second = (tmp_path / "in" / f"iCloud Photos Part {n} of 2" / "Photos" for n in (1, 2))
    paths = [
        photo(path) for path in (first / "IMG_1.JPG", second / "IMG_1.JPG", second / "IMG_2.JPG")
    ]
    write(
        first / "Photo Details.csv",
        HEADER
        + icloud_row("IMG_1.JPG", "Sunday March 4,2012 12:05 AM", favourite="yes")
        + icloud_row("IMG_2.JPG", "Monday July 8,2013 3:30 PM"),
    )
    owner.scan(tmp_path / "in")
    assert [taken(owner, paths[n]) for n in (0, 2)] == ["2012-03-04 00:05", "2013-07-08 15:30"]
    assert owner.facts_of(paths[1]).taken_is_guess and owner.found("my favourite photos") == "IMG_1"
    write(
        second / "Photo Details-1.csv",
        HEADER + icloud_row("IMG_1.JPG"),
    )
    owner.scan()
    assert taken(owner, paths[1]) == "2020-05-01 13:00"


@pytest.mark.parametrize(
    "text",
    [
        'imgName;favorite;originalCreationDate\r\na.jpg;YES;"May\xa01,2020 1:00\u202fPM GMT"\r\n',
        'Export\n\n"Img Name","Favorite","originalCreationDate"\n\n A.JPG ,yes,2020-05-01 13:00\n',
    ],
)
def test_a_list_that_has_been_through_a_spreadsheet(text):
    row = record_of(parse_icloud(text)["a.jpg"])
    assert (str(row.taken.time), row.is_favourite) == ("2020-05-01 13:00:00", True)


def test_a_list_that_is_none_is_named_and_the_photo_kept(owner, tmp_path):
    photo(tmp_path / "in" / "a.jpg")
    write(tmp_path / "in" / "Photo Details.csv", "a,b\n1,2\n")
    report = owner.scan(tmp_path / "in")
    assert report.photos == 1 and "Photo Details.csv was not used" in report.warnings[0]


@pytest.mark.slow
def test_flickr_keeps_its_records_in_another_archive(owner, tmp_path):
    about = {
        "name": "Low tide",
        "description": "With <a href='x'>Ann</a> &amp; Bo",
        "date_taken": "2008-09-10 11:12:13",
        "geo": [{"latitude": "38713900", "longitude": "-9139400"}],
        "tags": [{"tag": "ebb2008"}],
        "albums": [{"title": "Shores"}],
    }
    write(tmp_path / "records" / "photo_2850000001.json", about)
    path = photo(tmp_path / "pictures" / "img_20991234_2850000001_o.jpg")
    owner.scan(tmp_path / "records")
    owner.scan(tmp_path / "pictures")
    facts = owner.facts_of(path)
    assert (str(facts.taken), facts.lat, facts.caption) == (
        "2008-09-10 11:12:13",
        38.7139,
        "Low tide. With Ann & Bo",
    )
    assert owner.found("tagged ebb2008") == owner.stems(owner.album("Shores")) == path.stem


def test_facebook_keeps_its_dates_in_albums_posts_and_chats(owner, tmp_path):
    root = tmp_path / "facebook-someone-2023-05-01" / "your_facebook_activity"
    names = "posts/media/a/1.jpg", "posts/media/b/2.jpg", "messages/inbox/ann_1/photos/3.jpg"
    paths = [photo(root / name) for name in names]
    one, two, three = (
        {"uri": f"x/{n}", "creation_timestamp": epoch("2014-02-03 04:05")} for n in names
    )
    one["media_metadata"] = {
        "photo_metadata": {
            "exif_data": [{"iso": 1}, {"taken_timestamp": epoch("2012-01-02 03:04")}]
        }
    }
    write(root / "posts" / "album" / "0.json", {"name": "Ã\x89tÃ©", "photos": [one]})
    write(root / "posts" / "your_posts_1.json", [{"attachments": [{"data": [{"media": two}]}]}])
    write(
        root / "messages" / "inbox" / "ann_1" / "message_1.json",
        {"messages": [{"photos": [three]}]},
    )
    owner.scan(root.parent)
    assert [taken(owner, path)[:10] for path in paths] == ["2012-01-02", "2014-02-03", "2014-02-03"]
    assert owner.album_sizes == {"Été": 1}


def test_a_date_that_cannot_be_read_is_named(owner, tmp_path):
    write(tmp_path / "in" / "photo_2850000001.json", {"date_taken": "03/04/2008"})
    photo(tmp_path / "in" / "x_2850000001_o.jpg")
    in_milliseconds = photo(tmp_path / "in" / "a.jpg")
    write(tmp_path / "in" / "a.jpg.json", {"photoTakenTime": {"timestamp": 1500000000000}})
    [warning] = owner.scan(tmp_path / "in").warnings
    assert "'03/04/2008', was not understood" in warning
    assert taken(owner, in_milliseconds) == "2017-07-14 02:40"


def test_nothing_passes_between_strangers(owner, tmp_path):
    ann, bo = (tmp_path / "in" / n / "Takeout" / "Google Photos" / "Photos from 2016" for n in "ab")
    for folder in (ann, bo):
        record(photo(folder / "IMG_1.jpg"), "2016-01-01 10:00")
    record(ann / "IMG_2.jpg", "2016-02-02 10:00")
    write(tmp_path / "in" / "photo_1234567.json", {"date_taken": "2008-09-10 11:12:13"})
    own = [
        photo(path, "2016-09-09 09:09")
        for path in (bo / "IMG_2.jpg", tmp_path / "in" / "Google Drive" / "Bin" / "a.jpg")
    ]
    write(tmp_path / "in" / "Google Drive" / "Bin" / "metadata.json", {"title": "Data"})
    scan = photo(tmp_path / "in" / "scan_1234567.jpg")
    owner.scan(tmp_path / "in")
    assert {taken(owner, path) for path in own} == {"2016-09-09 09:09"}
    assert owner.facts_of(scan).taken_is_guess and not owner.albums


def test_a_deleted_namesake_in_icloud_takes_no_photo_with_it():
    rows = [icloud_row("a.jpg", deleted=gone) for gone in ("no", "yes")]
    assert not any(
        record_of(parse_icloud(HEADER + "".join(own))["a.jpg"]).is_left_out
        for own in (rows, rows[::-1])
    )


def test_a_favourite_is_one_whatever_the_camera_rated_it(owner, tmp_path):
    record(photo(tmp_path / "in" / "liked.jpg", Rating=0), "2020-01-01 10:00", favorited=True)
    record(photo(tmp_path / "in" / "other.jpg", Rating=0), "2020-01-01 10:00")
    owner.scan(tmp_path / "in")
    assert owner.stems(owner.do(Favourites()).ids) == "liked"


def test_a_photo_taken_out_of_an_exported_album_stays_out_after_an_edit(owner, tmp_path):
    out, _ = (in_takeout_album(tmp_path / "in", "Rome", name) for name in ("out.jpg", "in.jpg"))
    owner.scan(tmp_path / "in")
    owner.do(ArrangeAlbum(owner.albums["Rome"], Rearrangement(removing=(photo_id(out),))))
    add_iptc(out, {25: b"fountain"})
    owner.scan()
    assert owner.stems(owner.photos) == "in out" and owner.stems(owner.album("Rome")) == "in"
