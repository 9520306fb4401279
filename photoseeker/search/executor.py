"""The one executor. It runs any plan, whoever wrote it, and yields each step's result."""

import math
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import NO_EVENT, Level
from photoseeker.search.context import Context, Sets
from photoseeker.search.matching.clues import Candidate
from photoseeker.search.plan import InvalidStep, Plan, Step
from photoseeker.search.sets import PhotoSet, combine
from photoseeker.search.steps import Anchor, Search
from photoseeker.wording import quoted

# An empty answer is a real possibility, so it only costs a branch this much support.
EMPTY_EVIDENCE = 0.08
MISSING_ANCHOR = 1e-3
PLAUSIBLE = 0.05
# With more anchors than this still to come, looking ahead follows only each one's best rival.
BRANCHING_ANCHORS = 2


@dataclass(frozen=True)
class Rival:
    """Another event that the clue could mean, and how the plan would end there."""

    row: int
    chance: float
    answer_size: int
    box: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class StepResult:
    """One step's set. `corrected` are the rows that earlier marks added or took out."""

    step: Step
    photos: PhotoSet
    rivals: tuple[Rival, ...] = ()
    corrected: tuple[int, ...] = ()


def _level(anchor: Anchor, later: Sequence[Step]) -> Level:
    """Two candidates are rivals only if the plan would take them to different photos."""
    return next((step.rival_level for step in later if anchor.name in step.inputs), "stop")


def _with_marks(photos: PhotoSet, marks: Mapping[int, bool], size: int) -> PhotoSet:
    """The user's word is final, whichever step kept or dropped the photo."""
    right, wrong = (
        PhotoSet.certain(np.array(sorted(r for r, mark in marks.items() if mark == kind), np.intp))
        for kind in (True, False)
    )
    marked = combine("difference", combine("union", photos, right, size), wrong, size)
    referent = photos.referent if photos.referent and photos.referent.row in marked.rows else None
    return replace(marked, note=photos.note, referent=referent, lookup=photos.lookup)


class Executor:
    """`sets` starts with the conversation's named sets and gains one for every step."""

    def __init__(self, context: Context, sets: Sets | None = None) -> None:
        self.context = context
        # A chain, since copying the earlier sets would have them all read.
        self.sets = ChainMap[str, PhotoSet]({}, sets or {})  # type: ignore[arg-type]

    def run(self, plan: Plan) -> Iterator[StepResult]:
        """Raises InvalidStep at the first step that cannot run; earlier sets stay."""
        for number, step in enumerate(plan.steps):
            checkpoint()
            step.check(self.sets)
            if isinstance(step, Anchor):
                result = self._anchor(step, plan.steps[number + 1 :], plan.answer_name)
            else:
                result = StepResult(step, step.run(self.sets, self.context))
            result = self._corrected(result, plan)
            self.sets[step.name] = result.photos
            yield result

    def _corrected(self, result: StepResult, plan: Plan) -> StepResult:
        step = result.step
        context = self.context
        size = len(self.context.catalog)
        if lesson := context.lessons.get(step.name):
            # That a photo shows a castle does not put it in Scotland.
            scope = context.scope(self.sets, step.within if isinstance(step, Search) else None)
            is_within = scope.mask(size)
            photos = _with_marks(
                result.photos, {r: m for r, m in lesson.items() if is_within[r]}, size
            )
            changed = np.setxor1d(photos.rows, result.photos.rows).tolist()
            result = replace(result, photos=photos, corrected=tuple(changed))
        if context.marks and step.name in (shown := plan.evidence_names):
            marks = {r: mark for r, mark in context.marks.items() if len(shown) == 1 or not mark}
            result = replace(result, photos=_with_marks(result.photos, marks, size))
        return result

    def support(self, plan: Plan) -> float:
        """How well the library bears a plan out, as a log probability. Uses CLIP alone."""
        return self._follow(plan.steps, self.sets.new_child(), plan.answer_name, whole=True)[0]

    def _as_chosen_before(self, step: Anchor) -> Anchor:
        chosen = self.context.chosen_anchors.get(step.name)
        catalog = self.context.catalog
        is_users = step.photo_id and not step.number
        if is_users or not chosen or chosen.photo_id not in catalog.row_of:
            return step
        is_within = (
            catalog.row_of[chosen.photo_id] in self.context.scope(self.sets, step.within).rows
        )
        as_chosen = replace(step, photo_id=chosen.photo_id, region=chosen.region, number=0)
        return as_chosen if is_within else step

    def _anchor(self, step: Anchor, later: Sequence[Step], answer: str) -> StepResult:
        """Beside the user's choice, what would have been chosen stays on offer."""
        asked = step
        step = self._as_chosen_before(step)
        catalog = self.context.catalog
        if (row := catalog.row_of.get(step.photo_id)) is None or not step.clue.strip():
            return self._likeliest(step, later, answer)
        trial = Executor(self.context.for_trying_out, self.sets)
        free = trial._likeliest(replace(step, photo_id="", region=()), later, answer)
        rivals = list(free.rivals)
        if len(free.photos):
            size = self._follow(later, self.sets.new_child({step.name: free.photos}), answer)[1]
            chance = 1 - sum(rival.chance for rival in rivals)
            first = Candidate(free.photos, chance)
            rivals.insert(0, Rival(first.row, chance, size, first.box))
        events = catalog.events(_level(step, later))
        is_dated_moment = step.of == "moment" and events[row] != NO_EVENT
        others = (
            r
            for r in rivals
            if r.row != row and not (is_dated_moment and events[r.row] == events[row])
        )
        note = (
            f"For {quoted(step.clue)} I used the photo that you chose before."
            if step != asked
            else ""
        )
        return StepResult(
            step, replace(step.run(self.sets, self.context), note=note), tuple(others)
        )

    def _likeliest(self, step: Anchor, later: Sequence[Step], answer: str) -> StepResult:
        """Each rival is a branch: the rest of the plan runs on it, and the best-supported wins."""
        found = step.candidates(self.sets, self.context, _level(step, later))
        if len(found) < 2:
            return StepResult(step, found[0].photos if found else PhotoSet())
        ends = [
            self._follow(later, self.sets.new_child({step.name: c.photos}), answer) for c in found
        ]
        weights = np.array(
            [c.chance * math.exp(end[0]) for c, end in zip(found, ends, strict=True)]
        )
        chances = weights / (weights.sum() or 1)
        best, *others = np.argsort(-chances, kind="stable")
        rivals = (
            Rival(found[n].row, float(chances[n]), ends[n][1], found[n].box)
            for n in others
            if max(chances[n], found[n].chance) >= PLAUSIBLE
        )
        return StepResult(step, found[best].photos, tuple(rivals))

    def _follow(
        self,
        remaining: Sequence[Step],
        sets: ChainMap[str, PhotoSet],
        answer: str,
        whole: bool = False,
    ) -> tuple[float, int]:
        """The support for the best way to finish the plan, and the size of its answer."""
        context = self.context.for_trying_out
        for number, step in enumerate(remaining):
            checkpoint()
            later = remaining[number + 1 :]
            try:
                step.check(sets)
                if not isinstance(step, Anchor):
                    sets[step.name] = step.run(sets, context)
                    continue
                found = step.candidates(sets, context, _level(step, later))
            except InvalidStep:
                return 2 * math.log(MISSING_ANCHOR), 0
            if not found:
                return math.log(MISSING_ANCHOR), 0
            if sum(isinstance(other, Anchor) for other in later) >= BRANCHING_ANCHORS:
                found = found[:1]
            branches = []
            for candidate in found:
                support, size = self._follow(
                    later, sets.new_child({step.name: candidate.photos}), answer, whole
                )
                # Between readings, what counts is that the clue exists, not which event it is.
                odds = (
                    candidate.chance / found[0].chance * candidate.photos.evidence
                    if whole
                    else candidate.chance
                )
                branches.append((support + math.log(odds), size))
            return max(branches)
        final = sets.get(answer, PhotoSet())
        return math.log(EMPTY_EVIDENCE + final.evidence), len(final)
