import hashlib
from dataclasses import replace

import pytest

from photoseeker.models import hardware
from photoseeker.models.download import DownloadFailed, RemoteFile, fetch
from photoseeker.models.vlm.vision_specs import recommended
from tests.support.servers import stand_in

CONTENT = bytes(range(256)) * 20_000
FILE = RemoteFile("maker/model", "w.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
GIGABYTE = 2**30


@pytest.fixture
def hub(monkeypatch):
    def respond(request):
        start = int(request.headers.get("range", "bytes=0-")[6:-1])
        sent = CONTENT[start : start + server.at_most]
        return 206 if start else 200, {"Content-Length": len(CONTENT) - start}, sent

    with stand_in(respond) as server:
        server.at_most = len(CONTENT)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


def test_a_broken_download_resumes_and_a_whole_one_is_not_repeated(hub, tmp_path):
    hub.at_most = 2**20 + 5
    with pytest.raises(DownloadFailed, match="check the internet connection"):
        list(fetch([FILE], tmp_path, "it"))
    hub.at_most = len(CONTENT)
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


def test_tiers_and_layers_follow_the_cards_memory():
    tiers = [recommended(size * GIGABYTE).name for size in (0, 4, 6, 8, 12)]
    assert tiers == ["small", "small", "medium", "medium", "large"]
    sizes = (int(2.5e9), int(0.45e9), 36)
    assert [hardware.gpu_layers(free * GIGABYTE, *sizes) for free in (6, 4, 2)] == [-1, 23, 0]
