"""The conditions on where a photo was taken."""

from dataclasses import dataclass, replace

import numpy as np

from photoseeker.events.clock import Mask, Rows
from photoseeker.search.conditions.condition import Condition, argument, mask_of, optional
from photoseeker.search.context import Context
from photoseeker.search.places import caveat, locate, mapped_place, ways_to_teach
from photoseeker.search.plan import Editor, InvalidStep
from photoseeker.search.sets import PhotoSet
from photoseeker.web.lookup import Lookup


@dataclass(frozen=True)
class InPlace(Condition):
    """Taken in `place`, or within `near_km` of it.

    For a photo without a position, a folder or keyword of that name is enough.
    """

    place: str = argument("", Editor("Place"), "the place")
    near_km: int = argument(0, optional("Kilometres around the place"), "the place's surroundings")

    @property
    def is_in_force(self) -> bool:
        return bool(self.place)

    @property
    def replaces(self) -> tuple[str, ...]:
        return "place", "near_km"

    def _labelled(self, context: Context) -> Rows:
        return np.union1d(context.labels.in_folder(self.place), context.labels.tagged(self.place))

    def look_up(self, context: Context, recalled: Lookup | None) -> PhotoSet | None:
        if not (context.researcher and context.researcher.may_geocode):
            return None
        is_known = len(self._labelled(context)) or locate(self.place.partition(",")[0], context)
        return None if is_known else mapped_place(self.place, context, recalled)

    def narrow(self, photos: PhotoSet, context: Context) -> PhotoSet:
        labelled = mask_of(self._labelled(context), context)
        if located := locate(self.place, context, self.near_km):
            found = located.photos | (labelled & np.isnan(context.catalog.position[:, 0]))
            note = caveat(self.place, replace(located, photos=found), context)
            return replace(photos.keep(found), note=note)
        if not labelled.any():
            remedy = ways_to_teach(self.place, context)[0]
            raise InvalidStep(f"I do not know a place called {self.place!r}.", remedy)
        return photos.keep(labelled)

    def phrase(self) -> str:
        return f"in or near {self.place}" if self.near_km else f"in {self.place}"

    def heading(self) -> str:
        return self.phrase() if self.near_km else self.place


@dataclass(frozen=True)
class NoPosition(Condition):
    """The file has no position, whatever its neighbours in time suggest."""

    no_position: bool = argument(False, optional("No position"), "having no position")

    def mask(self, context: Context) -> Mask:
        return np.asarray(np.isnan(context.catalog.recorded[:, 0]))

    def phrase(self) -> str:
        return "with no position"
