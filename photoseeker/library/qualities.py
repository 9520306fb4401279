"""Each photo's measured quality. It is worked out when first needed, or while idle, and kept."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple

from photoseeker.cooperation import checkpoint
from photoseeker.library.model_cache import ModelCache
from photoseeker.library.thumbnails import Thumbnails
from photoseeker.photos.quality import Quality, measure

BATCH = 32


class Qualities:
    def __init__(self, thumbnails: Thumbnails, cache: ModelCache) -> None:
        self._thumbnails, self._cache = thumbnails, cache
        self._known: dict[str, Quality] | None = None

    def of(self, ids: Sequence[str], most_new: int | None = None) -> Mapping[str, Quality]:
        """May hold other photos too, and lacks those that have no thumbnail yet."""
        if self._known is None:
            self._known = {row[0]: Quality(*row[1:]) for row in self._cache.qualities()}
        known = self._known
        missing = [key for key in ids if key not in known][:most_new]
        for start in range(0, len(missing), BATCH):
            found = {}
            for key in missing[start : start + BATCH]:
                with suppress(OSError):
                    found[key] = measure(self._thumbnails.path(key))
            known |= found
            self._cache.save_qualities([(key, *astuple(own)) for key, own in found.items()])
            checkpoint()
        return known
