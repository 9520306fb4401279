"""What the user photographs: tiles for subjects and for what recurs, and names for days."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from photoseeker.app.services.explore.tiles import StoredTile, TileMaker
from photoseeker.events.clock import Rows
from photoseeker.models.clip.bank import kinds_of_nouns
from photoseeker.question.step_list import slug
from photoseeker.search.aggregates import occasions
from photoseeker.search.best_of import appeal
from photoseeker.search.plan import Step
from photoseeker.search.sets import PhotoSet
from photoseeker.search.steps import Best, Search
from photoseeker.wording import capitalised

MOST_SAMPLED, MOST_TILES, MOST_RECURRING = 20_000, 24, 6
# These are found when asked for, but are private, dull or no subject, and never put forward.
UNFIT = ["document", "screenshot", "photograph", "person", "body feature", "medical item"]
UNFIT += ["toiletry", "household item", "sign"]
# Most of a tile's count must be sure, or near it.
SURE, LEAST_SURE_SHARE = 0.8, 0.3
LEAST_PHOTOS, LEAST_DAYS = 4, 2
# A subject is no news if this share of its photos are another's too.
SHARED = 0.6
# A day is named only if its subjects are sure in this share of its photos.
NAMED_SHARE, SECOND_SHARE, LEADING_SHARE = 0.34, 0.15, 0.34
HIGHLIGHTS_A_DAY = 6


@dataclass(frozen=True, eq=False)
class Subject:
    """`photos` are what asking for it gives. It is `sure` in some, and `leads` in some of those."""

    noun: str
    photos: PhotoSet
    sure: Rows
    leads: Rows

    @property
    def step(self) -> Step:
        return Search(slug(self.noun), self.noun)


def _unfit_nouns() -> set[str]:
    """With the families that nobody calls by their name, such as "body of water"."""
    families = kinds_of_nouns()
    unfit = {noun for family in UNFIT for noun in (family, *families[family])}
    return unfit | {family for family in families if " " in family}


def find_subjects(maker: TileMaker, most: int) -> list[Subject]:
    """The nouns that fit the most photos best are searched for. The commonest come first."""
    scorer = maker.context.get_scorer()
    rows = scorer.embedded(np.flatnonzero(~maker.unwanted))
    rows = rows[:: 1 + len(rows) // MOST_SAMPLED]
    nearest = np.array(scorer.nearest_nouns(rows))
    unfit = _unfit_nouns()
    votes = Counter(noun for noun in nearest.tolist() if noun not in unfit)
    found = []
    for noun, _ in votes.most_common(most):
        photos = maker.answer([Search(slug(noun), noun)])
        sure = photos.rows[photos.probability * photos.evidence >= SURE]
        leads = np.intersect1d(sure, rows[nearest == noun])
        if len(leads) and not photos.is_doubtful and len(sure) >= LEAST_SURE_SHARE * len(photos):
            found.append(Subject(noun, photos, sure, leads))
    return sorted(found, key=lambda subject: -len(subject.leads))


def _distinct(subjects: list[Subject]) -> Iterator[Subject]:
    kept: list[Subject] = []
    for subject in subjects:
        shared = (np.isin(subject.leads, other.sure).mean() for other in kept)
        if max(shared, default=0) < SHARED:
            kept.append(subject)
            yield subject


def subject_tiles(maker: TileMaker, subjects: list[Subject]) -> Iterator[StoredTile | None]:
    days = maker.context.catalog.day
    common = [
        subject
        for subject in subjects
        if len(subject.sure) >= LEAST_PHOTOS and len(np.unique(days[subject.leads])) >= LEAST_DAYS
    ]
    for subject in islice(_distinct(common), MOST_TILES):
        words = capitalised(subject.noun), ""
        yield maker.tile("subjects", words, subject.noun, [subject.step], subject.photos)


def recurring_tiles(maker: TileMaker, subjects: list[Subject]) -> Iterator[StoredTile | None]:
    """What was photographed in every year, or in three or more. The most appealing come first."""
    catalog = maker.context.catalog
    all_years = len(occasions(catalog, np.arange(len(catalog)), "year"))
    lasting = [
        subject
        for subject in subjects
        if len(occasions(catalog, subject.leads, "year")) >= max(2, min(3, all_years))
    ]
    lasting.sort(key=lambda subject: -appeal(subject.leads, maker.context).mean())
    for subject in islice(_distinct(lasting), MOST_RECURRING):
        years = occasions(catalog, subject.photos.rows, "year")
        first, last = (catalog.time(int(rows[0])).year for rows in (years[0], years[-1]))
        yield maker.tile(
            "recurring",
            (capitalised(subject.noun), f"{first} to {last}"),
            f"the best {subject.noun} photo from each year",
            [subject.step, Best("the_best", subject.step.name, 1, "year")],
        )


def day_subjects(maker: TileMaker, subjects: list[Subject]) -> list[list[tuple[str, str]]]:
    """For each day that has a name, its one or two nouns, each with a photo that shows it."""
    catalog = maker.context.catalog
    sizes = Counter(catalog.day.tolist())
    seen: dict[int, list[tuple[str, set[int]]]] = {}
    for subject in subjects:
        leads = Counter(catalog.day[subject.leads].tolist())
        for rows in occasions(catalog, subject.sure, "day"):
            if leads[day := int(catalog.day[rows[0]])] >= LEADING_SHARE * len(rows):
                seen.setdefault(day, []).append((subject.noun, set(rows.tolist())))
    names = []
    for day, shown in seen.items():
        main = [first := max(shown, key=lambda entry: len(entry[1]))]
        noun, rest = max(((noun, rows - first[1]) for noun, rows in shown), key=lambda e: len(e[1]))
        if len(rest) >= SECOND_SHARE * sizes[day] and not set(noun.split()) & set(first[0].split()):
            main.append((noun, rest))
        if sum(len(rows) for _, rows in main) >= NAMED_SHARE * sizes[day]:
            names.append([(noun, catalog.ids[min(rows)]) for noun, rows in main])
    return names


def appealing(maker: TileMaker) -> dict[str, float]:
    """The most appealing photos of each day, so that browsing can use them without a model."""
    catalog = maker.context.catalog
    scores = appeal(everything := np.arange(len(catalog)), maker.context)
    days = occasions(catalog, everything, "day")
    best = (rows[np.argsort(-scores[rows])[:HIGHLIGHTS_A_DAY]].tolist() for rows in days)
    return {catalog.ids[row]: round(float(scores[row]), 2) for rows in best for row in rows}
