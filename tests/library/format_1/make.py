"""Wrote this folder's photos and library. It runs only on the release that made format 1:

    git worktree add /tmp/release 6bbb15b
    cd /tmp/release && PYTHONPATH=. python PATH/TO/make.py

The photos are scikit-image's free samples. They were in /photos, which the test replaces.
"""

import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from photoseeker.app.actions import Actions
from PIL import ImageOps

from photoseeker.agent.answer import Question
from photoseeker.app.engine import Engine
from photoseeker.app.settings import Settings
from tests.support.pictures import LISBON, PARIS, sample, save, sign
from tests.support.running import finish, id_of

HERE, PHOTOS = Path(__file__).parent, Path("/photos")


def small(image):
    return ImageOps.contain(image, (320, 320))


def write_photos():
    face = sample("astronaut.png").crop((100, 0, 360, 260))
    for name, image, taken, position in (
        ("disk/rocket", sample("rocket.jpg"), "2021-06-05 09:00", LISBON),
        ("disk/cat", sample("chelsea.png"), "2021-06-05 14:00", LISBON),
        ("disk/coffee", sample("coffee.png"), "2021-06-05 19:00", None),
        ("disk/sign", sign("HARBOUR BAKERY").crop((0, 170, 512, 320)), "2021-06-06 10:00", LISBON),
        ("disk/mia", face, "2022-12-18 10:00", PARIS),
        ("card/mia again", ImageOps.mirror(face), "2022-12-19 10:00", PARIS),
        ("card/kitten", sample("chelsea.png", 30), "2000-01-01 16:00", PARIS),
    ):
        save(small(image), PHOTOS / f"{name}.jpg", taken, position)
    (PHOTOS / "disk" / "bad.jpg").write_text("no")


def use(engine):
    actions = Actions(engine, print, lambda: None)
    actions.choose("text", True)
    actions.choose("faces", True)
    finish(engine.index([PHOTOS / "disk", PHOTOS / "card"]))
    ids = {stem: id_of(engine, stem) for stem in ("rocket", "cat", "coffee", "sign", "kitten")}
    actions.save_album("Fixed", [ids["coffee"], ids["rocket"]])
    actions.correct_time(ids["kitten"], datetime(2022, 12, 18, 16), False)
    actions.set_boundary(f"trip:{ids['sign']}", True)
    actions.name_event(f"trip:{ids['rocket']}", "Honeymoon")
    actions.name_thing("The Needle", ids["rocket"], (), True)
    actions.describe_person(actions.people()[0].key, "Mia", "2019-01-15", True, False)
    *_, number, answer = actions.ask(None, Question("cats from the day we saw the rocket"))
    *_, answer = actions.mark(number, answer.turn, {ids["sign"]: True})
    actions.save_album("Live", answer.ids, answer.plan, answer.marks)
    list(actions.ask(number, Question("coffee in @that_day")))
    *_, number, answer = actions.ask(None, Question("photos of Mia"))
    step = answer.plan.steps[0]
    list(actions.change_step(number, answer.turn, step.name, replace(step, name="hers")))
    save(small(sample("coffee.png", 20)), PHOTOS / "disk" / "coffee.jpg", "2021-06-05 19:00")
    (PHOTOS / "card").rename(PHOTOS / "unplugged")
    finish(engine.index())


if __name__ == "__main__":
    write_photos()
    with Engine(HERE / "library", Settings(vision_model="none")) as opened:
        use(opened)
    (PHOTOS / "unplugged").rename(PHOTOS / "card")
    shutil.move(PHOTOS, HERE / "photos")
    for scrap in ("writer.lock", "verdicts.sqlite"):
        (HERE / "library" / scrap).unlink(missing_ok=True)
