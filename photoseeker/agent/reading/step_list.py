"""A plan under construction."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import reduce

from photoseeker.agent.reading.subjects import JOINING
from photoseeker.search.plan import LONGEST_NAME, Step
from photoseeker.search.steps import Combine

SMALL_WORDS = frozenset("a an the my our some and or to".split())


def slug(text: str) -> str:
    """A set's name, from the words for what it holds."""
    main = re.split(JOINING, text)[0].strip() or text
    main = re.sub(r"['’]s\b|_\d+$", "", main.lower())
    parts = [word for word in re.findall(r"\w+", main) if word not in SMALL_WORDS]
    if len(parts) > 2 and parts[-1].endswith("ing"):
        parts.pop()
    return "_".join(parts[-2:])[: LONGEST_NAME - 6] or "photos"


class StepList:
    """`taken` are the conversation's set names, which new ones must not replace."""

    def __init__(self, taken: Collection[str]) -> None:
        self.steps: list[Step] = []
        self._taken = set(taken)

    def free_name(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name

    def add(self, step: Step) -> str:
        name = self.free_name(step.name)
        self.steps.append(replace(step, name=name))
        return name

    def both(self, a: str | None, b: str | None) -> str | None:
        return self.add(Combine("in_both", "intersection", a, b)) if a and b else a or b

    def union(self, names: Iterable[str]) -> str:
        return reduce(lambda a, b: self.add(Combine("either", "union", a, b)), names)

    def either(self, steps: Iterable[Step]) -> str:
        return self.union(map(self.add, steps))
