from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoseeker.photos.coordinates import degrees, valid_point
from photoseeker.photos.stamps import parse_stamp, stamp_from_name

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
