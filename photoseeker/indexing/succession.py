"""Deciding, from the evidence and the rest of the library, which edits take a photo's place."""

from collections.abc import Iterable

from photoseeker.events.clock import to_seconds
from photoseeker.indexing.edits import Evidence
from photoseeker.library.index.index_store import Index
from photoseeker.library.user.user_store import UserData
from photoseeker.photos.facts import Facts

# A shot, its RAW and an export share a time. More than that is a stamp given to a batch of scans.
MOST_AT_ONE_TIME = 3


class Succession:
    def __init__(self, index: Index, user: UserData) -> None:
        self._index, self._user = index, user
        self._doubtful: dict[str, str] = {}

    def _is_elsewhere(self, photo_id: str, path: str) -> bool:
        return any(file.path != path for file in self._index.files.of_photo(photo_id))

    def edits(self, path: str, facts: Facts, evidence: Iterable[Evidence]) -> dict[str, str]:
        """The new id for each old one. Call it before the file is saved in the index."""
        index, photo_id, found = self._index, facts.photo_id, {}
        for sign in evidence:
            old = sign.former.photo_id
            if (heir := self._user.successors().get(old)) and self._is_elsewhere(heir, path):
                continue  # Another copy was edited first.
            if self._is_elsewhere(photo_id, path) or index.departures.was_elsewhere(photo_id, path):
                self._doubtful |= {old: photo_id} if sign.is_near else {}
            elif sign.is_near or index.files.photos_at(to_seconds(facts.taken)) <= MOST_AT_ONE_TIME:
                found[old] = photo_id
        return found

    def settle(self) -> None:
        """A known photo moved over a like one replaces it only if that one did not just move on."""
        doubtful, self._doubtful = self._doubtful, {}
        if edits := {
            old: new for old, new in doubtful.items() if not self._index.files.of_photo(old)
        }:
            self._user.record_edits(edits)
