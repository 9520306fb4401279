"""Servers on loopback, started and ended by the tests."""

import io
import os
import shutil
import socket
import subprocess
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.running import wait_until


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def lacking(package):
    reason = f"needs {package}, which .ci/run installs"
    (pytest.fail if os.environ.get("PHOTOSEEKER_REQUIRE_SERVERS") else pytest.skip)(reason)


def require(package, *programs):
    if not all(shutil.which(program) or os.path.exists(program) for program in programs):
        lacking(package)


@contextmanager
def program(command, port, **options):
    def is_listening():
        assert process.poll() is None, f"{command[0]} ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, command)), **quiet, **options)
    try:
        wait_until(is_listening)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


@contextmanager
def stand_in(respond, tls=None):
    """`respond(request)` gives a status, headers, and bytes or an iterator of them."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
            server.requests.append(self)
            status, headers, body = respond(self)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for part in [body] if isinstance(body, bytes) else body:
                self.wfile.write(part)

        do_POST = do_HEAD = do_GET

        def log_message(self, *details):
            """Quiet."""

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *details: None  # Clients hang up on purpose.
    server.socket = tls.wrap_socket(server.socket, server_side=True) if tls else server.socket
    server.requests, server.url = [], f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def country_file(code):
    """As GeoNames serves it."""
    rows = [
        ("Arches National Park", "Parc national des Arches", 38.72, -109.56, "L", "PRK"),
        ("Arches Motel", "", 40.704, -74.015, "S", "HTL"),
    ]
    lines = ["\t".join(map(str, (1, row[0], *row, code, *[""] * 10))) for row in rows]
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(f"{code}.txt", "\n".join([*lines, "a broken line"]))
    return packed.getvalue()
