import numpy as np
import pytest
from filelock import FileLock

from photoseeker.library.index.vectors import is_sound, pack, products
from tests.support.pictures import save, unrelated


def test_a_code_is_small_and_scores_like_the_vectors():
    random = np.random.default_rng(0)
    regions = (random.normal(size=768) + random.normal(size=(49, 768))).astype(np.float32)
    code, query = pack(regions), regions[17] - regions.mean(axis=0)
    (scores,) = products([code], query)
    assert len(code) <= 13_000 and is_sound(code)
    assert scores == pytest.approx(regions @ query, abs=0.05 * float(query @ query))
    assert not is_sound(code[:99] + bytes([code[99] ^ 1]) + code[100:])


@pytest.fixture
def stored(owner, tmp_path):
    for number in range(3):
        save(unrelated(number), tmp_path / "photos" / f"{number}.jpg")
    owner.scan(tmp_path / "photos")
    return lambda: owner.engine.library.index.regions.of("siglip2", owner.photos)


def test_a_damaged_code_is_made_again_and_its_vector_is_kept(owner, stored):
    before = stored()
    owner.engine.library.index.db.run("UPDATE regions SET code = zeroblob(99) WHERE number = 2")
    with FileLock(owner.folder / "writer.lock"):  # Another program is indexing.
        assert owner.ask("a cat").searched == 3
    assert owner.scan().embedded == 0
    assert stored() == before and len(before) == 3


def test_regions_go_with_their_vector_and_with_their_model(owner, stored):
    def count():
        return owner.engine.library.index.db.value("SELECT count(*) FROM regions")

    owner.engine.library.index.vectors.remove(list(owner.photos)[:1])
    assert count() == 2
    owner.engine.choose_search_model("siglip")
    owner.scan()
    assert count() == 0
