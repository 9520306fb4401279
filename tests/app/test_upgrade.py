import hashlib
from contextlib import closing

import pytest

from photoseeker.app import engine, model_choice, vector_space
from photoseeker.app.model_choice import upgrade_for
from photoseeker.app.requests.library import ChooseSearchModel, ForgetFolder
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.download import Bundle, RemoteFile
from tests.support.damage import garble, pages_of
from tests.support.owner import Owner
from tests.support.pictures import save, unrelated
from tests.support.running import cli, index_as_before
from tests.support.servers import stand_in


@pytest.fixture
def photos(tmp_path):
    return save(unrelated(1), tmp_path / "photos" / "one.jpg").parent


@pytest.fixture
def earlier(owner, photos, tmp_path):
    index_as_before(tmp_path / "earlier", photos, owner.encoders)
    with closing(Owner(tmp_path / "earlier", owner.encoders)) as made:
        yield made


def test_a_new_library_starts_with_siglip_2(owner, photos):
    owner.scan(photos)
    assert owner.engine.library.index.state.model == "siglip2"
    assert upgrade_for(owner.engine.library) is None


def test_an_earlier_one_keeps_its_model_even_if_its_index_is_lost(earlier):
    earlier.close()
    for path in earlier.folder.glob("index.sqlite*"):
        path.unlink()
    earlier.open()
    assert earlier.scan().embedded == 1
    assert earlier.engine.library.index.state.model == "siglip"
    assert upgrade_for(earlier.engine.library).to == "siglip2"


def test_a_declined_offer_is_not_made_again(earlier):
    told = [cli("index", "--library", earlier.folder, text=True).stderr]
    earlier.do(ChooseSearchModel(upgrade_for(earlier.engine.library).current))
    told.append(cli("index", "--library", earlier.folder, text=True).stderr)
    assert ["'--model siglip2' to upgrade" in text for text in told] == [True, False]
    assert earlier.scan().embedded == 0


def test_an_earlier_one_gets_the_reader_before_anything_else_at_its_first_scan(
    earlier, monkeypatch
):
    """It has nothing to embed, so no search model is loaded that would bring the reader."""
    files = (RemoteFile("a/reader", "weights", 5, hashlib.sha256(b"12345").hexdigest()),)
    reader = Bundle("reader", "the question reader", files)
    monkeypatch.setattr(model_choice, "READER", reader)
    monkeypatch.setattr(Bundle, "folder", earlier.folder.with_name("models"))
    earlier.encoders = model_choice.Encoders()
    earlier.reopen()
    with stand_in(lambda request: (200, {}, b"12345")) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        labels = [progress.label for progress in earlier.scanning()]
    assert labels[0] == "Downloading the question reader" and reader.is_installed
    assert model_of(earlier) == "siglip" and not earlier.encoders.loaded


def test_a_scan_goes_on_without_the_reader_and_says_what_that_means(earlier):
    earlier.encoders = model_choice.Encoders()
    earlier.reopen()
    report = earlier.scan()
    assert report.photos == 1 and "No question can be read" in report.skipped[0]


def model_of(owner):
    return owner.engine.library.index.state.model


def without_siglip_2(owner, monkeypatch):
    real = owner.encoders.for_indexing

    def for_indexing(name):
        if name == "siglip2":
            raise PhotoSeekerError("There is no network.")
        return real(name)

    monkeypatch.setattr(owner.encoders, "for_indexing", for_indexing)


def test_it_keeps_its_model_if_nothing_but_its_vectors_name_it(earlier):
    earlier.close()
    (earlier.folder / "backups" / "files.sqlite").unlink()
    garble(index := earlier.folder / "index.sqlite", pages_of(index, "state")[0])
    earlier.open()
    assert (earlier.scan().embedded, model_of(earlier)) == (0, "siglip")


def test_with_its_last_folder_it_loses_the_reason_to_keep_its_model(earlier, photos):
    earlier.do(ForgetFolder(photos))
    earlier.scan()
    assert (earlier.scan(photos).embedded, model_of(earlier)) == (1, "siglip2")


def test_new_photos_are_found_while_the_new_model_cannot_be_had(earlier, photos, monkeypatch):
    earlier.do(ChooseSearchModel("siglip2"))
    save(unrelated(2), photos / "two.jpg")
    without_siglip_2(earlier, monkeypatch)
    (line,) = earlier.scan().skipped
    assert "no network" in line and earlier.ask("a cat").searched == 2
    monkeypatch.undo()
    assert (earlier.scan().embedded, model_of(earlier)) == (2, "siglip2")


@pytest.mark.usefixtures("earlier_encoders")
def test_a_new_library_makes_do_with_the_model_at_hand(owner, photos, monkeypatch):
    without_siglip_2(owner, monkeypatch)
    assert (owner.scan(photos).embedded, model_of(owner)) == (1, "siglip")
    assert upgrade_for(owner.engine.library)


def test_no_photo_loses_its_only_vector(earlier, photos, tmp_path):
    (photo_id,) = earlier.photos
    photos.rename(tmp_path / "away")
    earlier.scan()
    earlier.thumbnail_of(photo_id).unlink()
    earlier.do(ChooseSearchModel("siglip2"))
    (line,) = earlier.scan().skipped
    assert "waiting for 1 photo" in line and earlier.ask("a cat").searched == 1
    (tmp_path / "away").rename(photos)
    assert (earlier.scan().skipped, model_of(earlier)) == ([], "siglip2")


def test_going_back_half_way_leaves_nothing_behind(earlier):
    earlier.do(ChooseSearchModel("siglip2"))
    index = earlier.engine.library.index
    with closing(earlier.scanning()) as scan:
        next(_ for _ in scan if index.regions.newest())
    assert index.vectors.spaces() == ["siglip", "siglip2"]
    earlier.do(ChooseSearchModel("siglip"))
    earlier.scan()
    assert (index.vectors.spaces(), index.regions.newest()) == (["siglip"], 0)


def test_the_graph_of_look_alikes_is_built_again(earlier, monkeypatch):
    for module in (engine, vector_space):
        monkeypatch.setattr(module, "GRAPH_FROM", 1)
    newer = earlier.encoders.loaded["siglip2"]
    monkeypatch.setattr(newer, "embed_pixels", lambda p, real=newer.embed_pixels: -real(p))
    earlier.scan()
    earlier.do(ChooseSearchModel("siglip2"))
    earlier.scan()
    matrix = earlier.engine.context().get_scorer().vectors.matrix
    assert earlier.engine.space.usable_graph().nearest(matrix, 1)[1].min() > 0.99
