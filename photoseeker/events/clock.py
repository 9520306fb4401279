"""Wall-clock time as numbers."""

from typing import Literal

Level = Literal["stop", "day", "trip"]
