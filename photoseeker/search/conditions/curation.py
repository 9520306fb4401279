"""The conditions on what the user did with a photo: stars, favourites, albums and selections."""

from dataclasses import dataclass

import numpy as np

from photoseeker.events.clock import Mask
from photoseeker.library.likings import likings
from photoseeker.search.conditions.condition import Condition, argument, mask_of, optional
from photoseeker.search.context import Context
from photoseeker.search.plan import manual
from photoseeker.wording import quoted

STARS = ((0, "Any"), *((stars, "★" * stars) for stars in range(1, 6)))


@dataclass(frozen=True)
class Favourites(Condition):
    favourites: bool = argument(False, optional("Favourites"), "the favourites")
    adjective = "favourite"

    def mask(self, context: Context) -> Mask:
        return likings(context.catalog, context.library.user).is_favourite

    def phrase(self) -> str:
        return "that are favourites"


@dataclass(frozen=True)
class Rating(Condition):
    min_rating: int = argument(0, optional("Stars, at least", choices=STARS), "the rating")

    def mask(self, context: Context) -> Mask:
        return likings(context.catalog, context.library.user).stars >= self.min_rating

    def phrase(self) -> str:
        return f"rated {self.min_rating} or more"


@dataclass(frozen=True)
class InNoAlbum(Condition):
    in_no_album: bool = argument(False, optional("In no album"), "being in no album")

    def mask(self, context: Context) -> Mask:
        wanted = np.ones(len(context.catalog), bool)
        for album in context.library.user.albums.all().values():
            # An album that gathers just these photos would else empty itself at each update.
            if album.name and not any(step.get("in_no_album") for step in album.steps):
                wanted[context.catalog.rows(album.ids)] = False
        return wanted

    def phrase(self) -> str:
        return "in no album"


@dataclass(frozen=True)
class Selection(Condition):
    """Photos that the user pointed at in the window, and the heading that they had there."""

    photo_ids: tuple[str, ...] = manual(())
    called: str = manual("")
    is_called_after_person: bool = manual(False)

    def mask(self, context: Context) -> Mask:
        return mask_of(context.catalog.rows(self.photo_ids), context)

    def phrase(self) -> str:
        return f"from {quoted(self.called)}"
