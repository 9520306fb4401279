import hashlib
import ssl
import sys
import threading
import time
from dataclasses import replace
from itertools import pairwise

import pytest
import trustme

from photoseeker.models.download import PATIENCE_SECONDS, DownloadFailed, RemoteFile, fetch
from photoseeker.models.vlm.server_vision import ServerApi
from photoseeker.models.vlm.vision import ModelFailed
from photoseeker.web.fetch import Fetcher
from photoseeker.web.guard import Guard, origin
from tests.support.servers import stand_in

CONTENT = bytes(range(256)) * 20_000
FILE = RemoteFile("maker/model", "w.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def hub(monkeypatch):
    def respond(request):
        start = int(request.headers.get("range", "bytes=0-")[6:-1])
        if request.command == "HEAD":
            return 200, {"ETag": server.checksum, "X-Repo-Commit": "1"}, b""
        server.times.append(time.monotonic())
        if server.refusals:
            return server.refusals.pop()
        if start >= server.serves_until:
            return 503, {"Retry-After": "0"}, b""
        sent = CONTENT[start : start + server.at_most]
        return 206 if start else 200, {"Content-Length": len(CONTENT) - start}, sent

    with stand_in(respond) as server:
        server.at_most = server.serves_until = len(CONTENT)
        server.checksum, server.refusals, server.times = FILE.sha256, [], []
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


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_waited_for(hub, tmp_path, status):
    hub.refusals = [(status, {"Retry-After": "1"}, b"")] * 2
    list(fetch([FILE], tmp_path, "it"))
    assert (tmp_path / "w.bin").read_bytes() == CONTENT
    assert all(later - earlier >= 1 for earlier, later in pairwise(hub.times))


@pytest.mark.parametrize("status", [429, 503])
def test_a_long_wait_is_told_and_not_sat_out(hub, tmp_path, status):
    hub.refusals = [(status, {"Retry-After": "3600"}, b"")]
    with pytest.raises(DownloadFailed, match="try again in 60 minutes"):
        list(fetch([FILE], tmp_path, "it"))


def test_a_checksum_is_found_behind_a_mirror_and_never_skipped(hub, tmp_path, monkeypatch):
    unpinned = replace(FILE, sha256=None)
    with stand_in(lambda request: (307, {"Location": hub.url + request.path}, b"")) as mirror:
        monkeypatch.setenv("HF_ENDPOINT", mirror.url)
        hub.checksum = "0" * 64
        with pytest.raises(DownloadFailed, match="arrived damaged"):
            list(fetch([replace(unpinned, reported=FILE.sha256)], tmp_path, "it"))
        hub.checksum = "none"
        with pytest.raises(DownloadFailed, match="no checksum"):
            list(fetch([unpinned], tmp_path, "it"))
        list(fetch([replace(unpinned, reported=FILE.sha256)], tmp_path, "it"))
    assert (tmp_path / "w.bin").read_bytes() == CONTENT


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only here does a variable name the store")
def test_the_systems_certificates_are_trusted_and_no_others(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "system.pem")
    with stand_in(lambda request: (200, {}, CONTENT), context) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        with pytest.raises(DownloadFailed, match="certificate is not trusted"):
            list(fetch([FILE], tmp_path, "it"))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "system.pem"))
        list(fetch([FILE], tmp_path, "it"))
        assert Fetcher(Guard(origin(server.url))).get(server.url).body == CONTENT
        with pytest.raises(ModelFailed, match="OpenAI format"):
            ServerApi(server.url).request("models")
    assert (tmp_path / "w.bin").read_bytes() == CONTENT
