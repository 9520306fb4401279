"""How a saved plan knows what it named. Importing this loads nothing heavy."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Reference:
    """The album, thing, event, person or drawn place that steps meant by `name`.

    Only the id counts when they run again: the name is then looked up afresh.
    """

    kind: Literal["set", "person", "area"]
    name: str
    id: str
    is_deleted: bool = False
