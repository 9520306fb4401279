"""Wrote this folder's photos and library. It runs only on the release that made index format 4:

    git worktree add /tmp/release 2a7d508
    cd /tmp/release && PYTHONPATH=. python PATH/TO/make.py

The photos are scikit-image's free samples. They were in /photos, which the test replaces.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

from photoseeker.app.arranging import Rearrangement
from photoseeker.app.requests.about_albums import ArrangeAlbum, RenameAlbum
from photoseeker.app.requests.about_answers import DeleteConversation
from photoseeker.app.requests.about_events import NameEvent
from photoseeker.app.requests.about_people import DescribePerson, ListPeople, NameThing
from photoseeker.app.requests.about_photos import Like
from photoseeker.app.requests.about_places import NameArea
from PIL import ImageOps

from photoseeker.app.model_choice import Encoders
from photoseeker.photos.identity import photo_id
from tests.support.owner import Owner
from tests.support.pictures import LISBON, PARIS, sample, save

HERE, PHOTOS = Path(__file__).parent, Path("/photos")
GOOGLE = "Takeout/Google Photos"
OF_MIA, LIKED, LOCKED = {"people": [{"name": "Mia"}]}, {"favorited": True}, {"inLockedFolder": True}
AROUND_PARIS = ((0.505, 0.342), (0.508, 0.342), (0.508, 0.346), (0.505, 0.346))


def write_photos():
    paths = {}
    for name, picture, taken, position, record in (
        ("own/rocket", "rocket.jpg", "2021-06-05 09:00", LISBON, None),
        ("own/cat", "chelsea.png", "2021-06-05 14:00", LISBON, None),
        ("own/coffee", "coffee.png", "2021-06-05 19:00", LISBON, None),
        ("own/thrown away", "hubble_deep_field.jpg", "2021-06-05 20:00", LISBON, None),
        (f"{GOOGLE}/Paris/mia", "astronaut.png", "2022-12-18 10:00", PARIS, OF_MIA),
        (f"{GOOGLE}/Paris/wall", "brick.png", "2022-12-18 11:00", PARIS, LIKED),
        (f"{GOOGLE}/Paris/grass", "grass.png", "2022-12-18 12:00", PARIS, {}),
        (f"{GOOGLE}/Locked Folder/locked", "gravel.png", "2022-12-18 22:00", PARIS, LOCKED),
    ):
        path = PHOTOS / f"{name}.jpg"
        paths[path.stem] = save(
            ImageOps.contain(sample(picture), (192, 192)), path, taken, position
        )
        if record is not None:
            path.with_suffix(".jpg.json").write_text(json.dumps(record))
    (PHOTOS / GOOGLE / "Paris" / "metadata.json").write_text(json.dumps({"title": "Paris 2022"}))
    return paths


def use(owner, paths):
    ids = {stem: photo_id(path) for stem, path in paths.items()}
    owner.switch_off("text")
    owner.scan(PHOTOS)
    owner.save_album("Fixed", [paths["coffee"], paths["rocket"]])
    owner.do(ArrangeAlbum("Paris 2022", Rearrangement(removing=(ids["grass"],))))
    owner.do(RenameAlbum("Paris 2022", "Winter"))
    owner.do(Like((ids["cat"],), is_favourite=True))
    owner.do(Like((ids["rocket"],), stars=3))
    owner.correct_time(paths["coffee"], "2021-06-05 08:00")
    owner.do(NameEvent("trip", ids["rocket"], "Honeymoon"))
    owner.do(NameThing("Chelsea", ids["cat"]))
    owner.do(NameArea("Our Corner", (AROUND_PARIS,)))
    owner.do(DescribePerson(owner.do(ListPeople())[0].key, "Mia", "2019-01-15"))
    owner.mark(owner.ask("cats"), {ids["grass"]: True})
    owner.mark(owner.ask("photos from Lisbon"), {ids["rocket"]: False})
    owner.save_live_album("Hers", owner.mark(owner.ask("photos of Mia"), {ids["wall"]: True}))
    owner.save_live_album("There", there := owner.ask("photos from Our Corner"))
    owner.mark(there, {ids["cat"]: True})
    owner.ask("coffee in the album Fixed")
    kept = owner.conversation
    owner.ask("xylophones")
    owner.reopen()
    owner.do(DeleteConversation(kept + 1))
    paths["thrown away"].unlink()
    owner.scan()


if __name__ == "__main__":
    with closing(Owner(HERE / "library", Encoders())) as opened:
        use(opened, write_photos())
    shutil.move(PHOTOS, HERE / "photos")
    for scrap in (HERE / "library").glob("*.lock"):
        scrap.unlink()
