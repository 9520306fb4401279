"""One way to understand a question, before it becomes a plan."""

from dataclasses import dataclass
from typing import Literal

from photoseeker.agent.reading.given import Look
from photoseeker.agent.rules.links import Link
from photoseeker.search.steps import Level


@dataclass(frozen=True)
class Order:
    n: int
    by: Literal["photo", Level]
    count: int = 1


@dataclass(frozen=True)
class Reading:
    """`tokens` are the conditions on the wanted photos; `cost` is how unlikely the reading is."""

    look: Look
    tokens: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    excluded_links: tuple[Link, ...] = ()
    excluded_tokens: tuple[str, ...] = ()
    is_inclusive: bool = False
    order: Order | None = None
    recurs_across: Literal[Level, "light"] | None = None
    unused: tuple[str, ...] = ()
    cost: float = 0.0
