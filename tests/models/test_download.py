import hashlib
import threading
import time
from dataclasses import replace

import pytest

from photoseeker.models import hardware
from photoseeker.models.download import PATIENCE_SECONDS, DownloadFailed, RemoteFile, fetch
from photoseeker.models.vlm.vision_specs import recommended
from tests.support.servers import stand_in

CONTENT = bytes(range(256)) * 20_000
FILE = RemoteFile("maker/model", "w.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
GIGABYTE = 2**30


@pytest.fixture
def hub(monkeypatch):
    def respond(request):
        start = int(request.headers.get("range", "bytes=0-")[6:-1])
        if request.command == "HEAD":
            return 200, {"ETag": server.checksum, "Content-Length": len(CONTENT)}, b""
        if start >= server.serves_until:
            return 503, {}, b""
        sent = CONTENT[start : start + server.at_most]
        return 206 if start else 200, {"Content-Length": len(CONTENT) - start}, sent

    with stand_in(respond) as server:
        server.at_most = server.serves_until = len(CONTENT)
        server.checksum = FILE.sha256
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


def test_a_broken_download_resumes_and_a_whole_one_is_not_repeated(hub, tmp_path):
    hub.at_most, hub.serves_until = 2**20 + 5, 3 * 2**20
    with pytest.raises(DownloadFailed, match="answered 503"):
        list(fetch([FILE], tmp_path, "it"))
    hub.at_most = hub.serves_until = len(CONTENT)
    progress = list(fetch([FILE], tmp_path, "it"))
    assert progress[0].done >= 3 * 2**20 and progress[-1].done == progress[-1].total
    assert (tmp_path / "w.bin").read_bytes() == CONTENT
    requests = len(hub.requests)
    assert list(fetch([FILE], tmp_path, "it")) == [] and len(hub.requests) == requests


@pytest.mark.parametrize(
    ("file", "message"),
    [(replace(FILE, sha256="0" * 64), "arrived damaged"), (replace(FILE, size=10**18), "no room")],
)
def test_a_wrong_checksum_or_no_room_installs_nothing(hub, tmp_path, file, message):
    with pytest.raises(DownloadFailed, match=message):
        list(fetch([file], tmp_path, "it"))
    assert not list(tmp_path.glob("w.bin*"))


def test_a_file_with_no_pinned_checksum_is_held_to_the_hubs(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "the user's own")
    unpinned = replace(FILE, sha256=None, size=5_000_000)
    list(fetch([unpinned], tmp_path / "good", "it"))
    assert (tmp_path / "good" / "w.bin").read_bytes() == CONTENT
    hub.checksum = "0" * 64
    with pytest.raises(DownloadFailed, match="arrived damaged"):
        list(fetch([unpinned], tmp_path / "bad", "it"))
    assert not any("authorization" in request.headers for request in hub.requests)


def test_a_download_stands_still_while_it_is_paused_and_yields_to_the_next(tmp_path, monkeypatch):
    def trickle():
        for _ in range(200):
            yield bytes(2**20)
            time.sleep(0.05)

    with stand_in(lambda request: (200, {"Content-Length": 200 * 2**20}, trickle())) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        first, second = (fetch([replace(FILE, size=200 * 2**20)], tmp_path, "it") for _ in range(2))
        next(progress for progress in first if progress.done)
        time.sleep(PATIENCE_SECONDS + 0.5)
        size = (tmp_path / "w.bin.part").stat().st_size
        time.sleep(0.5)
        assert (tmp_path / "w.bin.part").stat().st_size == size < 200 * 2**20
        threading.Timer(0.2, first.close).start()
        assert next(second).done >= size
        second.close()


def test_tiers_and_layers_follow_the_cards_memory():
    tiers = [recommended(size * GIGABYTE).name for size in (0, 4, 6, 8, 12)]
    assert tiers == ["small", "small", "medium", "medium", "large"]
    sizes = (int(2.5e9), int(0.45e9), 36)
    assert [hardware.gpu_layers(free * GIGABYTE, *sizes) for free in (6, 4, 2)] == [-1, 23, 0]
