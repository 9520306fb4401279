from photoseeker.photos.identity import photo_id
from tests.support.pictures import save, unrelated


class Card:
    """A folder of unrelated photos with a camera's names, a day apart."""

    def __init__(self, folder, first=0, count=4, position=None):
        self.folder = folder
        self.paths = [
            save(
                unrelated(first + n),
                folder / f"IMG_{n:04}.jpg",
                f"{2001 + first // 100}-{1 + n // 28:02}-{1 + n % 28:02} 12:00",
                position,
            )
            for n in range(count)
        ]
        self.ids = list(map(photo_id, self.paths))
        self._away = folder.with_name(f".away-{first}")

    def unplug(self):
        self.folder.rename(self._away)

    def plug_in(self):
        self._away.rename(self.folder)
