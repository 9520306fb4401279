import struct
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoseeker.photos.best_date import stamp_from_maker_note
from photoseeker.photos.coordinates import degrees, valid_point
from photoseeker.photos.date_parsing import parse_stamp
from photoseeker.photos.dates_in_names import stamp_from_folders, stamp_from_name
from photoseeker.search.describe import in_figures

TIMES = st.datetimes(datetime(1971, 1, 1), datetime(2024, 1, 1)).map(
    lambda time: time.replace(microsecond=0)
)


@pytest.mark.parametrize(
    ("written", "time", "offset"),
    [
        ("2019:07:14 24:10:00", "2019-07-14 00:10", None),
        ("2019-07-14T09:30:05.123+02:00", "2019-07-14 09:30:05", 120),
        ("2019-07-14T09:30Z", "2019-07-14 09:30", 0),
        ("2019/07/14 09:30:00-0330\0", "2019-07-14 09:30", -210),
    ],
)
def test_written_dates(written, time, offset):
    stamp = parse_stamp(written)
    assert (stamp.time, stamp.offset_minutes) == (datetime.fromisoformat(time), offset)


@pytest.mark.parametrize(
    "written",
    ["", "    :  :     :  :  ", "0000:00:00 00:00:00", "2999:01:01 00:00:00", "2019:02:30"],
)
def test_blank_impossible_and_future_dates_are_none(written):
    assert parse_stamp(written) is None


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("IMG_20190714_093005.jpg", "2019-07-14 09:30:05"),
        ("Screenshot 2021-03-02 at 1.04.05\u202fPM.png", "2021-03-02 13:04:05"),
        ("Screenshot 2021-03-02 at 12.04.05 AM.png", "2021-03-02 00:04:05"),
        ("IMG-20200102-WA0007.jpg", "2020-01-02 12:00"),
        ("20190714093005123456.jpg", None),
        ("IMG_20191399_093005.jpg", None),
    ],
)
def test_dates_in_names(name, time):
    stamp = stamp_from_name(name)
    assert (stamp and stamp.time) == (time and datetime.fromisoformat(time))


def known(stamp):
    return stamp and in_figures(stamp.time, stamp.precision)[: None if stamp.has_hour else 10]


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("1974", "1974"),
        ("1974-09", "1974-09"),
        ("1974-10", "1974-10"),
        ("1974:00:00 00:00:00", "1974"),
        ("1974:10:00 12:30:00", "1974-10"),
        ("1974:  :     :  :  ", "1974"),
        ("1974:11:     :  :  ", "1974-11"),
        ("1974:11:02   :  :  ", "1974-11-02"),
        ("19741", None),
        ("2999", None),
    ],
)
def test_a_date_keeps_its_precision(written, date):
    assert known(parse_stamp(written)) == date


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("mmexport1500000000123.jpg", "2017-07-14T02:40:00"),
        ("FB_IMG_1500000000123.jpg", "2017-07-14T02:40:00"),
        ("wx_camera_1500000000123.mp4", "2017-07-14T02:40:00"),
        ("1500000000123.jpg", None),
        ("Snapchat-1500000000.jpg", None),
        ("VID-20200102-WA0007.mp4", "2020-01-02"),
        ("1976-05-08 wedding.jpg", "1976-05-08"),
        ("IMG_20120304_B.jpg", "2012-03-04"),
        ("08.05.1976 Hochzeit.jpg", "1976-05-08"),
        ("05-28-1976.jpg", "1976-05-28"),
        ("05-08-1976.jpg", "1976"),
        ("8th May 1976.jpg", "1976-05-08"),
        ("1976年5月.jpg", "1976-05"),
        ("Oma Juni 1976.jpg", "1976-06"),
        ("Grandad on the pier 1952.jpg", "1952"),
        ("School 1960s.jpg", "1960s"),
        ("Grandma in 1987.jpg", "1987"),
        ("IMG_1987.jpg", None),
        ("Screenshot (1987).png", None),
        ("sunset-123_1920.jpg", None),
        ("IMG_2010_1_2.jpg", None),
        ("DSCF2004.jpg", None),
        ("scan 1987.jpg", None),
        ("100_1999.jpg", None),
        ("1987.jpg", None),
        ("wallpaper_1920x1080.jpg", None),
        ("5F3A1C2E-1998-4B7D-A1C2-0E1F2A3B4C5D.jpg", None),
        ("20110523_10150000000000000_447190228653117_n.jpg", None),
    ],
)
def test_rough_dates_and_messengers_in_names(name, date):
    assert known(stamp_from_name(name)) == date


@pytest.mark.parametrize(
    ("folders", "date"),
    [
        ("Prints/1979", "1979"),
        ("1979/Easter", "1979"),
        ("1979/08", "1979-08"),
        ("1979/08/03", "1979-08-03"),
        ("1979/August", "1979-08"),
        ("1979/08-03 Picnic", "1979-08-03"),
        ("1979/03 Picnic", "1979"),
        ("1979-08 Picnic/Best of 1979", "1979-08"),
        ("Sommer 1979", "1979"),
        ("The 1970s", "1970s"),
        ("1972-1979", "1970s"),
        ("1975-85", None),
        ("Backup 2019/DCIM", None),
        ("Backup 2019/1979", "1979"),
        ("Scans 2021", None),
        ("Scans 1979", "1979"),
        ("takeout-20230502T101010Z-001", None),
        ("Canon 2000D", None),
        ("Tuscany 2015", "2015"),
        ("Important 1987", "1987"),
        ("2019/Jan's birthday", "2019"),
        ("2019-07 Italy/02 Florence", "2019-07"),
        ("School 2009-10", None),
        ("2009-10 School", "2009-10"),
        ("Photos 2019/Prints 1950-1975", None),
    ],
)
def test_dates_in_folders(folders, date):
    assert known(stamp_from_folders(folders.split("/"))) == date


@pytest.mark.parametrize(
    "note",
    [
        b"\x01\xf1\x03".ljust(22, b"\0") + struct.pack("<6H", 9, 8, 7, 3, 24, 2016),
        b"RECONYXUF".ljust(59, b"\0") + struct.pack("<5BH", 9, 8, 7, 24, 3, 2016),
        b"RECONYXH2".ljust(62, b"\0") + struct.pack("<6H", 9, 8, 7, 24, 3, 2016),
        b"KDK INFO".ljust(24, b"\0") + struct.pack(">H5B", 2016, 3, 24, 7, 8, 9),
        b"OTHER\0\0002016:03:24 07:08:09\0",
    ],
)
def test_dates_in_maker_notes(note):
    assert stamp_from_maker_note(note).time == datetime(2016, 3, 24, 7, 8, 9)
    assert stamp_from_maker_note(note[:12]) is None


@given(TIMES, st.sampled_from(["%Y:%m:%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %I:%M:%S %p"]))
def test_any_time_survives_being_written(time, form):
    assert parse_stamp(time.strftime(form)).time == time
    assert stamp_from_name(f"IMG_{time:%Y%m%d_%H%M%S}.jpg").time == time


@given(st.text("0123456789:-/. TZ+APM_\0", max_size=30))
def test_any_text_gives_a_plausible_time_or_none(text):
    for stamp in filter(None, (parse_stamp(text), stamp_from_name(text))):
        assert 1826 <= stamp.time.year <= datetime.now().year + 1


@pytest.mark.parametrize(
    ("parts", "reference", "value"),
    [
        ((0, 13, 0), "S", -13 / 60),
        ((-33, 30, 0), "S", -33.5),
        (("12", "0/0", "0/0"), "E", 12),
        (("0/0", "0/0", "0/0"), "N", None),
        ("51,30.0W", "", -51.5),
    ],
)
def test_degrees(parts, reference, value):
    assert degrees(parts, reference) == (value and pytest.approx(value))


def test_only_null_island_and_impossible_points_are_refused():
    assert valid_point(0, 32.5) == (0, 32.5)
    assert not any(valid_point(*p) for p in [(0, 0), (91, 1), (float("nan"), 1), (1, None)])
