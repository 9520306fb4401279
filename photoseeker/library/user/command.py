"""A change that the user wants made to some photos, and its words. Loads nothing heavy."""

from dataclasses import dataclass

from photoseeker.wording import count, listed, quoted

# What each does, before and after. "{0}" is the photos, and "{1}" what they are given.
WORDS = {
    "hide": ("hide {0}", "Hid {0}"),
    "unhide": ("unhide {0}", "Unhid {0}"),
    "tag": ("tag {0} {1}", "Tagged {0} {1}"),
    "untag": ("take the tag {1} off {0}", "Took the tag {1} off {0}"),
    "caption": ("caption {0} {1}", "Captioned {0} {1}"),
    "place": ("put {0} in {1}", "Put {0} in {1}"),
    "date": ("date {0} {1}", "Dated {0} {1}"),
    "name": ("add {1} to {0}", "Added {1} to the people in {0}"),
    "rotate_right": ("turn {0} to the right", "Turned {0} to the right"),
    "rotate_left": ("turn {0} to the left", "Turned {0} to the left"),
    "rotate_half": ("turn {0} upside down", "Turned {0} upside down"),
    "favourite": ("add {0} to Favourites", "Added {0} to Favourites"),
    "unfavourite": ("take {0} out of Favourites", "Took {0} out of Favourites"),
    "rate": ("give {0} {1}", "Gave {0} {1}"),
    "new_album": ("make the album {1} of {0}", "The new album {1} has {0}"),
    "add_to_album": ("add {0} to {1}", "Added {0} to the album {1}"),
    "remove_from_album": ("take {0} out of {1}", "Took {0} out of the album {1}"),
}
NEED_NO_VALUE = frozenset(does for does, (words, _) in WORDS.items() if "{1}" not in words)


@dataclass(frozen=True)
class Command:
    """`does` is among WORDS, or "undo".

    `values` are tags or names; or one caption, album, place, number of stars, or date as a year,
    a month or a day of ISO 8601. A place on the map has a `point` instead.
    """

    does: str
    values: tuple[str, ...] = ()
    point: tuple[float, ...] = ()

    @property
    def value(self) -> str:
        return next(iter(self.values), "")

    def _words(self, tense: int, photos: str, given: str) -> str:
        if self.does == "rate":
            given = count(int(self.value), "star") if int(self.value) else "no stars"
        elif self.does == "caption" and not self.value:
            return ("take the caption off {}", "Took the caption off {}")[tense].format(photos)
        return WORDS[self.does][tense].format(
            photos, given or listed(list(map(quoted, self.values)))
        )

    def to_do(self, photos: str, given: str = "") -> str:
        return self._words(0, photos, given) if self.does in WORDS else "undo the last change"

    def done(self, photos: str, given: str = "") -> str:
        return self._words(1, photos, given)
