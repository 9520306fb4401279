"""The one executor. It runs any plan, whoever wrote it, and yields each step's result."""

import math
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import Level
from photoseeker.search.context import Context, Rival, Sets, StepResult
from photoseeker.search.plan import InvalidStep, Plan, Step
from photoseeker.search.sets import PhotoSet, combine
from photoseeker.search.steps import Anchor

# An empty answer is a real possibility, so it only costs a branch this much support.
EMPTY_EVIDENCE = 0.08
MISSING_ANCHOR = 1e-3
PLAUSIBLE = 0.05
# With more anchors than this still to come, looking ahead follows only each one's best rival.
BRANCHING_ANCHORS = 2


def _level(anchor: Anchor, later: Sequence[Step]) -> Level:
    """Two candidates are rivals only if the plan would take them to different photos."""
    return next((step.rival_level for step in later if anchor.name in step.inputs), "stop")


def _with_marks(photos: PhotoSet, context: Context, may_add: bool) -> PhotoSet:
    """The user's word is final, whichever step kept or dropped the photo."""
    right, wrong = (
        PhotoSet.certain(
            np.array(sorted(r for r, mark in context.marks.items() if mark == kind), np.intp)
        )
        for kind in (True, False)
    )
    size = len(context.catalog)
    added = combine("union", photos, right, size) if may_add else photos
    marked = combine("difference", added, wrong, size)
    referent = photos.referent if photos.referent and photos.referent.row in marked.rows else None
    return replace(marked, note=photos.note, referent=referent)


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
            if self.context.marks and step.name in (shown := plan.evidence_names):
                marked = _with_marks(result.photos, self.context, may_add=len(shown) == 1)
                result = replace(result, photos=marked)
            self.sets[step.name] = result.photos
            yield result

    def support(self, plan: Plan) -> float:
        """How well the library bears a plan out, as a log probability. Uses CLIP alone."""
        return self._follow(plan.steps, self.sets.new_child(), plan.answer_name, whole=True)[0]

    def _anchor(self, step: Anchor, later: Sequence[Step], answer: str) -> StepResult:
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
