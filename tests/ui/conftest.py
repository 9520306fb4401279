import shutil
from datetime import datetime, timedelta

import pytest

from photoseeker.ui.common import bridge
from tests.support.owner import Owner
from tests.support.pictures import LISBON, PARIS, save, unrelated
from tests.support.window import NearbyWorker, Visitor

PORTO = (41.1496, -8.611)


@pytest.fixture
def visit(qtbot, monkeypatch):
    """Opens the window on an owner's library."""

    def open_window(owner):
        monkeypatch.setattr(bridge, "WorkerClient", lambda _, deliver: NearbyWorker(owner, deliver))
        visitor = Visitor(qtbot, owner.folder)
        visitor.wait(lambda: visitor.gallery.exhibit.subject)
        visitor.gallery.show_everything()
        visitor.settle()
        return visitor

    return open_window


@pytest.fixture(scope="session")
def decade(tmp_path_factory):
    """Seventy trips of two days, with two photos a day, from 2015 on."""
    folder = tmp_path_factory.mktemp("decade")
    for number in range(280):
        trip, shot = divmod(number, 4)
        taken = datetime(2015, 1, 3, 12) + timedelta(days=52 * trip + shot // 2, hours=shot % 2)
        place = {20: PORTO, 40: PARIS}.get(trip, (50 + trip % 7 / 2, 8 + trip // 7 / 2))
        picture = unrelated(number).resize((72, 96) if number % 5 == 0 else (96, 64))
        save(
            picture,
            folder / "photos" / f"{number}.jpg",
            str(taken),
            LISBON if trip == 30 else place,
        )
    owner = Owner(folder / "library")
    owner.switch_off("text")
    owner.scan(folder / "photos")
    owner.close()
    return folder / "library"


@pytest.fixture
def traveller(decade, tmp_path, visit):
    owner = Owner(shutil.copytree(decade, tmp_path / "decade"))
    yield visit(owner)
    owner.close()
