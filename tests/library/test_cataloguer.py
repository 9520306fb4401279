"""A catalog that is kept up to date is the one that loading afresh would give."""

import random
from dataclasses import fields, replace
from datetime import datetime, timedelta

import numpy as np
import pytest

from photoseeker.library.address_book import AddressBook
from photoseeker.library.cataloguer import Cataloguer
from photoseeker.library.index.files import FileKey, FileRecord
from photoseeker.library.user.records import Boundary, CorrectedTime
from photoseeker.photos.facts import Facts, TimeSource
from photoseeker.search.text.labels import Labels
from tests.support.pictures import LISBON, PARIS

WORDS = ("kite", "camel", "ferry")


def any_file(dice):
    """From few names, ids and times, so that copies, twins and shared days are common."""
    photo = dice.randrange(40)
    taken = datetime(2020, 1, 1) + timedelta(hours=dice.choice([photo * 5, 7]), seconds=photo % 2)
    lat, lon = dice.choice([LISBON, PARIS, (None, None)])
    source = dice.choice([TimeSource.EXIF, TimeSource.EXIF, TimeSource.FILE])
    facts = Facts(
        f"id{photo}",
        1 + photo % 3,
        1 + photo % 3,
        taken,
        source,
        dice.random() < 0.9,
        dice.choice([None, 60]),
    )
    name = f"/{dice.choice(WORDS)}/{dice.choice(WORDS)} {dice.randrange(3)}"
    path = name + dice.choice([".jpg", ".JPG", ".heic", ".cr2"])
    return FileRecord(path, "", replace(facts, lat=lat, lon=lon))


def change(library, dice):
    file, user = any_file(dice), library.user
    key, other = file.facts.photo_id, f"id{dice.randrange(40)}"
    time = dice.choice([None, CorrectedTime(1577836800 + dice.randrange(10**6))])
    dice.choice(
        [
            lambda: library.index.files.save([file, any_file(dice)]),
            lambda: library.index.files.save([file]),
            lambda: library.index.files.remove([FileKey(file.path, 0, "", "", None)]),
            lambda: library.index.files.send_away([FileKey(file.path, 0, "", "", None)], 1, "/"),
            lambda: user.times.save({key: time}),
            lambda: user.record_edits({key: other} if key != other else {}),
            lambda: user.boundaries.save({f"trip:{key}": Boundary(dice.choice(["split", "join"]))}),
        ]
    )()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_change(owner, seed):
    engine, dice = owner.engine, random.Random(seed)
    for _ in range(150):
        change(engine.library, dice)
        kept = engine.context()
        addresses = AddressBook(engine.library.index, engine.gazetteer)
        afresh = Cataloguer(engine.library, addresses).current()
        for name in {f.name for f in fields(afresh)} - {"edition", "serial", "addresses"}:
            ours, theirs = (getattr(catalog, name) for catalog in (kept.catalog, afresh))
            if name == "address_number":
                ours, theirs = (
                    [c.address(r) for r in range(len(c))] for c in (kept.catalog, afresh)
                )
            np.testing.assert_equal(ours, theirs, name)
        labels = Labels(afresh, engine.library)
        for word in WORDS:
            assert kept.labels.tagged(word).tolist() == labels.tagged(word).tolist()
            assert kept.labels.in_folder(word).tolist() == labels.in_folder(word).tolist()
