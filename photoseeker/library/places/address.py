"""Where a photo was taken, and what a place name can mean."""

import math
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Address:
    """`country` is a code. One that `is_near` its town lies outside it."""

    town: str = ""
    county: str = ""
    region: str = ""
    country: str = ""
    country_name: str = ""
    is_near: bool = False

    @property
    def locality(self) -> str:
        return self.town or self.county or self.region

    @property
    def label(self) -> str:
        label = ", ".join(filter(None, [self.locality, self.country_name]))
        return f"near {label}" if self.is_near else label


@dataclass(frozen=True)
class Place:
    """One meaning of a name.

    `kind` is the Address field that `name` is compared with; or "area", for one with an `outline`;
    or "landmark", for a point whose `reach_km` is a guess from its sort.
    """

    kind: str
    name: str
    country: str
    is_main_name: bool = True
    region: str = ""
    county: str = ""
    lat: float = math.nan
    lon: float = math.nan
    population: int = 0
    outline: Any = None
    reach_km: float = 0.0

    @property
    def radius_km(self) -> float:
        """A town's is about 5 km for 50,000 people and 12 km for a million."""
        return self.reach_km or float(1.5 + 0.06 * self.population**0.37)
