"""A tile of Explore as it is stored, and making one by running its plan."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from photoseeker.agent.feedback import with_feedback
from photoseeker.agent.names import Names
from photoseeker.app.views import Shelf
from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import Mask, Rows
from photoseeker.library.likings import likings
from photoseeker.photos.identity import digest
from photoseeker.search.best_of import appeal
from photoseeker.search.context import Context
from photoseeker.search.executor import Executor
from photoseeker.search.plan import InvalidStep, Plan, Step
from photoseeker.search.quality_score import quality_score
from photoseeker.search.sets import PhotoSet
from photoseeker.search.step_json import step_to_json

DAY, PERSON, MEMORY = "day:", "person:", "memory:"
COVERS_KEPT, COVERS_COMPARED, MEASURED_FOR_COVERS = 12, 300, 40
APPEAL_WORTH, DOUBT_COST, UPRIGHT_COST = 0.6, 6.0, 0.7


@dataclass(frozen=True)
class StoredTile:
    """`covers` are its best photos, of which the first that may be shown is used.

    `key` is what is noted if the user dismisses it.
    """

    shelf: Shelf
    title: str
    detail: str
    question: str
    steps: list[dict[str, Any]]
    size: int
    covers: list[str]
    key: str


def unwanted(context: Context) -> Mask:
    """The photos that are never put forward: archived, or of a dismissed day or person."""
    catalog, dismissed = context.catalog, context.library.user.dismissals.all()
    days = [date.fromisoformat(key[len(DAY) :]) for key in dismissed if key.startswith(DAY)]
    mask = catalog.is_archived | np.isin(catalog.day, [day.toordinal() for day in days])
    people = context.get_people()
    for person in people.everyone:
        is_dismissed = any(PERSON + key in dismissed for key in people.keys_of(person.key))
        if is_dismissed or person.profile.is_hidden:
            mask[people.rows(person)] = True
    return np.asarray(mask)


class TileMaker:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.unwanted = unwanted(context)
        self._names = Names(context)
        self._liking = likings(context.catalog, context.library.user).weight

    def answer(self, steps: Iterable[Step]) -> PhotoSet:
        """What the chat will show for that plan, with the user's corrections."""
        checkpoint()
        plan = Plan(tuple(steps))
        context = with_feedback(self.context, plan, {}, self._names.references(plan.steps))
        try:
            *_, result = Executor(context).run(plan)
        except InvalidStep:
            return PhotoSet()
        return result.photos

    def _covers(self, photos: PhotoSet) -> Rows:
        """The user's own stars come first."""
        catalog = self.context.catalog
        rows = photos.rows[~self.unwanted[photos.rows]]
        if not len(rows):
            return rows
        liked = rows[np.argsort(-self._liking[rows], kind="stable")[:COVERS_KEPT]]
        rows = np.union1d(liked, rows[:: 1 + len(rows) // COVERS_COMPARED])
        score = quality_score(rows, catalog, self.context.library, MEASURED_FOR_COVERS)
        score += APPEAL_WORTH * appeal(rows, self.context)
        score -= DOUBT_COST * (1 - photos.spread(len(catalog))[rows])
        score -= UPRIGHT_COST * (catalog.aspect[rows] < 1)
        return rows[np.lexsort([-score, -self._liking[rows].clip(min=0)])[:COVERS_KEPT]]

    def tile(
        self,
        shelf: Shelf,
        words: tuple[str, str],
        question: str,
        steps: list[Step],
        photos: PhotoSet | None = None,
        key: str = "",
    ) -> StoredTile | None:
        """`words` are its title and detail. A memory may hold no unwanted photo at all."""
        photos = self.answer(steps) if photos is None else photos
        is_tainted = shelf in ("memories", "recurring") and self.unwanted[photos.rows].any()
        if is_tainted or photos.is_doubtful or not len(covers := self._covers(photos)):
            return None
        return StoredTile(
            shelf,
            *words,
            question,
            list(map(step_to_json, steps)),
            len(photos),
            list(self.context.catalog.ids_of(covers)),
            key or MEMORY + digest(question),
        )
