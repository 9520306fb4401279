from datetime import datetime

import numpy as np
import pytest

from benchmarks.family_timeline import boundary_scores, family
from photoseeker.events.timeline import Timeline, find_events
from photoseeker.library.index import to_seconds
from tests.support.pictures import LISBON, PARIS

NOWHERE = (np.nan, np.nan)


def events(*photos, guessed=()):
    size = len(photos)
    return find_events(
        Timeline(
            np.array([to_seconds(datetime.fromisoformat(f"2020-06-{t}")) for t, _ in photos]),
            ~np.isin(np.arange(size), guessed),
            np.ones(size, bool),
            np.full(size, np.nan),
            np.array([position for _, position in photos]),
        )
    )


def test_a_party_stays_one_day_past_midnight():
    found = events(*((t, PARIS) for t in ("05 22:00", "05 23:50", "06 01:30", "06 10:00")))
    assert (found.day - found.day[0]).tolist() == [0, 0, 0, 1]


def test_a_trip_survives_quiet_days_but_not_weeks():
    days = ("01", "02", "03", "07", "08", "28")
    assert events(*((f"{day} 12:00", LISBON) for day in days)).trip.tolist() == [0, 0, 0, 0, 0, 1]


def test_a_second_camera_borrows_the_place_and_a_guessed_date_gets_nothing():
    times = ("05 10:00", "05 10:05", "05 10:06", "20 10:00")
    found = events(*zip(times, (PARIS, NOWHERE, NOWHERE, NOWHERE), strict=True), guessed=[2])
    assert found.stop.tolist() == [0, 0, -1, 1]
    assert tuple(found.position[1]) == PARIS and np.isnan(found.position[2:]).all()


@pytest.mark.parametrize(("level", "least"), [("stop", 0.9), ("day", 0.98), ("trip", 0.9)])
def test_a_familys_boundaries_are_found(level, least):
    timeline, truth = family(seed=7, years=1)
    assert boundary_scores(getattr(find_events(timeline), level), truth[level])[2] >= least
