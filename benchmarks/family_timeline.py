"""Event boundaries on a generated family's times and places, where the true events are known.

    python benchmarks/family_timeline.py

Everyday photos at home lie between day trips, holidays in other time zones with quiet days
inside them, parties past midnight and bursts. A second camera has no GPS.
"""

from dataclasses import replace

import numpy as np

from photoseeker.events.timeline import DAY, HOUR, MINUTE, Timeline, find_events

HOME, FIRST_DAY, DEGREES_A_KM = np.array([51.45, -2.59]), 18_000, 1 / 111
# Position, and hours ahead of home.
HOLIDAYS = (((41.39, 2.17), 1), ((40.71, -74.0), -5), ((35.0, 135.77), 9), ((57.48, -4.22), 0))
SECOND_CAMERA_SHARE = 0.25


class _Diary:
    def __init__(self, seed):
        self.random, self.rows, self.stop, self.trip = np.random.default_rng(seed), [], 0, 0

    def near(self, centre, least_km, most_km):
        angle, km = self.random.uniform(0, 2 * np.pi), self.random.uniform(least_km, most_km)
        return np.asarray(centre) + km * DEGREES_A_KM * np.array(
            [np.sin(angle), 1.5 * np.cos(angle)]
        )

    def visit(self, day, hour, hours, photos, spot, zone=0):
        self.stop += 1
        times = day * DAY + HOUR * (hour + self.random.uniform(0, hours, photos))
        if self.random.random() < 0.15:
            times = np.append(times, times[0] + np.arange(1, 9))
        for time in times:
            has_gps = self.random.random() > SECOND_CAMERA_SHARE
            known = (*self.near(spot, 0, 0.15), zone * HOUR / MINUTE) if has_gps else (np.nan,) * 3
            self.rows.append((time, *known, self.stop, day, self.trip))

    def outing(self, day, centre, zone=0):
        for hour in np.arange(9, 19, 2.5)[self.random.random(4) < 0.7]:
            hours, photos = self.random.uniform(0.2, 1.6), self.random.integers(2, 15)
            self.visit(day, hour, hours, photos, self.near(centre, 1, 15), zone)

    def live(self, day):
        """Returns how many days that took."""
        chance, self.trip = self.random.random(), self.trip + 1
        if chance < 0.012:
            centre, zone = HOLIDAYS[self.random.integers(len(HOLIDAYS))]
            length, quiet = self.random.integers(5, 15), self.random.integers(0, 4)
            for number in range(length):
                if not 2 <= number < 2 + min(quiet, length - 4):
                    self.outing(day + number, centre, zone)
            return length + 1
        if chance < 0.03:
            self.visit(day, 20, self.random.uniform(4.5, 6.5), 30, self.near(HOME, 2, 10))
        elif chance < 0.08:
            self.outing(day, self.near(HOME, 60, 140))
        elif chance < 0.5:
            self.visit(day, self.random.uniform(7, 21), 0.3, self.random.integers(1, 4), HOME)
        return 1


def family(seed, years):
    diary, day = _Diary(seed), FIRST_DAY
    while day < FIRST_DAY + 365 * years:
        day += diary.live(day)
    rows = np.array(sorted(diary.rows, key=lambda row: row[0]))
    known = np.ones(len(rows), bool)
    timeline = Timeline(rows[:, 0].astype(np.int64), known, known, rows[:, 3], rows[:, 1:3])
    return timeline, dict(zip(("stop", "day", "trip"), rows[:, 4:].T, strict=True))


def boundary_scores(found, true):
    """Precision, recall and F1 of the places where one event gives way to the next."""
    found, true = np.diff(found) != 0, np.diff(true) != 0
    both = (found & true).sum()
    return both / found.sum(), both / true.sum(), 2 * both / (found.sum() + true.sum())


def main():
    families = [family(seed, years=4) for seed in range(5)]
    print(f"{sum(len(timeline.taken) for timeline, _ in families):,} photos")
    for has_gps in (True, False):
        for level in ("stop", "day", "trip"):
            scores = []
            for timeline, truth in families:
                bare = replace(timeline, position=timeline.position * np.nan)
                events = find_events(timeline if has_gps else bare)
                scores.append(boundary_scores(getattr(events, level), truth[level]))
            precision, recall, f1 = np.mean(scores, axis=0)
            print(f"GPS {has_gps!s:5} {level:4} P={precision:.3f} R={recall:.3f} F1={f1:.3f}")


if __name__ == "__main__":
    main()
