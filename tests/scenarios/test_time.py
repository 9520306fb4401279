import os
from datetime import date, datetime, timedelta

import pytest

from photoseeker.search.dates import DateRange
from photoseeker.search.steps import Filter, Match
from tests.support.pictures import LISBON, PARIS, save, unrelated

BRISTOL, NEWCASTLE = (51.45, -2.59), (54.97, -1.61)
INVERNESS, FORT_WILLIAM, PORTO = (57.48, -4.22), (56.82, -5.11), (41.15, -8.61)


@pytest.fixture
def lived(owner, tmp_path):
    """Takes each photo's stem, time and position."""

    def index(*photos):
        for number, (stem, taken, position) in enumerate(photos):
            save(unrelated(number), tmp_path / "in" / f"{stem}.jpg", taken, position)
        owner.scan(tmp_path / "in")
        return owner

    return index


def at_home(home, first, weeks):
    days = (date.fromisoformat(first) + timedelta(weeks=week) for week in range(weeks))
    return [(f"home{day:%y%m%d}", f"{day} 12:00", home) for day in days]


@pytest.mark.slow
def test_days_at_home_are_no_trips_before_or_after_a_move(lived):
    owner = lived(
        *at_home(BRISTOL, "2020-01-05", 16),
        ("paris1", "2020-02-11 12:00", PARIS),
        ("paris2", "2020-02-12 12:00", PARIS),
        ("viewing", "2020-03-04 12:00", NEWCASTLE),
        *at_home(NEWCASTLE, "2020-04-26", 12),
        ("visit", "2020-05-20 12:00", BRISTOL),
    )
    assert owner.trips() == [2, 1, 1]
    for day, question, photos in (
        ("12 February", "and the next trip?", "viewing"),
        ("12 January", "and the next trip?", "paris1 paris2"),
        ("7 June", "and the previous trip?", "visit"),
    ):
        owner.ask(f"photos from {day} 2020")
        assert owner.found(question, follows=True) == photos
    assert owner.found("photos from the last trip") == "visit"
    assert owner.found("photos from the same outing as 12 January 2020") == "home200112"


def test_two_days_at_home_are_not_two_trips(lived, tmp_path):
    owner = lived(*at_home(BRISTOL, "2020-01-05", 8), ("paris", "2020-02-11 12:00", PARIS))
    save(unrelated(0), tmp_path / "in" / "again.jpg", "2020-03-01 12:00", BRISTOL)
    owner.scan()
    everything = Filter.of("all", dates=(DateRange("2020-01-01", "2020-12-31"),))
    sets = {"all": everything.run({}, context := owner.engine.context())}
    assert len(Match("x", "all", "all", "day").run(sets, context)) >= 2
    found = Match("x", "all", "all", "trip").run(sets, context)
    assert len(found) == 0


@pytest.mark.slow
def test_filters_and_events_agree_on_which_day_half_past_midnight_is(lived):
    owner = lived(
        ("fourth", "2021-06-04 12:00", None),
        ("party", "2021-06-05 23:00", None),
        ("late", "2021-06-06 00:30", None),
        ("sixth", "2021-06-06 12:00", None),
        ("scan", "1987-01-01 00:00", None),
    )
    assert owner.found("photos from the day before 6 June 2021") == "late party"
    assert owner.found("photos from 5 June 2021") == owner.found("photos on a Saturday")
    assert owner.ask("photos from 5 June 2021").sentence == "2 photos from 5 June 2021."
    assert owner.found("photos from 6 June 2021") == "sixth"
    assert owner.stems(owner.ask("photos from 6 June 2021").final.maybe) == "late"
    assert owner.found("photos from 1987") == "scan"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dates", "first", "last"),
    [
        ("28 December 2015 to 3 January", "28 December 2015", "3 January 2016"),
        ("31 December to 2 January 2016", "31 December 2015", "2 January 2016"),
        ("30 to 2 January 2016", "30 December 2015", "2 January 2016"),
        ("November 2015 to February", "1 November 2015", "29 February 2016"),
        ("3 January 2016 to 28 December 2015", "28 December 2015", "3 January 2016"),
    ],
)
def test_a_range_over_the_new_year(lived, dates, first, last):
    answer = lived(("one", "2016-01-01 12:00", None)).ask(f"photos from {dates}")
    assert answer.final.sentence == f"Photos from {first} to {last}."


@pytest.mark.slow
def test_a_photo_without_gps_gets_as_much_of_a_place_as_its_trip_supports(lived):
    owner = lived(
        ("inverness", "2018-07-14 12:00", INVERNESS),
        ("stag", "2018-07-15 18:00", None),
        ("fort", "2018-07-16 12:00", FORT_WILLIAM),
        ("lisbon1", "2019-05-01 12:00", LISBON),
        ("tram", "2019-05-02 12:00", None),
        ("lisbon2", "2019-05-03 12:00", LISBON),
        ("porto", "2020-05-01 12:00", PORTO),
        ("train", "2020-05-02 12:00", None),
        ("lisbon3", "2020-05-03 12:00", LISBON),
        ("airport", "2020-05-04 12:00", None),
        ("paris", "2020-05-05 12:00", PARIS),
    )
    assert owner.found("photos in Scotland") == "fort inverness stag"
    assert owner.found("photos in Inverness") == "inverness"
    assert owner.found("photos in Lisbon") == "lisbon1 lisbon2 lisbon3 tram"
    assert owner.found("photos in Portugal in 2020") == "lisbon3 porto train"
    assert owner.found("photos in France") == "paris"
    told = [owner.ask(f"photos from {day}").sentence for day in ("15 July 2018", "2 May 2020")]
    assert told == [
        "1 photo from 15 July 2018, in Highland, United Kingdom (inferred).",
        "1 photo from 2 May 2020, in Portugal (inferred).",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("when", ["from June 2021", "on a Saturday", "in summer", "in the morning"])
def test_a_files_own_date_is_only_a_maybe_for_every_filter(lived, tmp_path, when):
    copied = datetime(2021, 6, 5, 10).timestamp()
    os.utime(save(unrelated(9), tmp_path / "in" / "undated.png"), (copied, copied))
    owner = lived(("dated", "2021-06-05 10:00", None))
    answer = owner.ask(f"photos {when}")
    assert (owner.stems(answer.ids), owner.stems(answer.final.maybe)) == ("dated", "undated")
    assert "Left out 1 photo" in answer.notes[0]


def test_photos_stamped_with_one_time_are_no_burst(lived):
    scans = ((f"scan{n}", "1999-01-01 12:00", None) for n in range(120))
    burst = ((f"burst{n}", f"2020-01-01 10:00:0{n}", None) for n in range(3))
    assert lived(*scans, *burst).stacks == [3]
