"""What a filter can ask of a photo, a class each. A new subclass of Condition needs no listing."""

from photoseeker.search.conditions import curation, file, period, picture, place
from photoseeker.search.conditions.condition import Condition

# The order in which a phrase names them. Any other follows.
_LEADING = (
    period.Period, place.InPlace, file.Folder, file.Camera, file.Keyword, file.FileName,
    file.Length, picture.Blurry, picture.Duplicates, curation.Favourites, curation.Selection,
    picture.Written, picture.WithPeople, curation.Rating, file.Screenshots,
)  # fmt: skip
CONDITIONS: tuple[type[Condition], ...] = tuple(
    dict.fromkeys((*_LEADING, *Condition.__subclasses__()))
)
