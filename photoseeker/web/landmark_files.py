"""Downloading GeoNames' file for a country. The server learns which, so ask the user first."""

import os
from collections.abc import Iterator
from pathlib import Path

import httpx2

from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.network import http_client
from photoseeker.progress import Meter, Progress
from photoseeker.web.fetch import user_agent

SERVER = "https://download.geonames.org/export/dump"
# The largest, of the United States, has about 70 MB.
MOST_BYTES, CHUNK_BYTES, SILENT_SECONDS = 400 * 2**20, 2**16, 20


class Unreachable(PhotoSeekerError):
    def __init__(self) -> None:
        super().__init__("GeoNames could not be reached; check the connection and try again.")


def server() -> str:
    return os.environ.get("PHOTOSEEKER_GEONAMES", SERVER).rstrip("/")


def download(country: str, title: str, target: Path) -> Iterator[Progress]:
    problem = f"The landmarks of {title} could not be downloaded"
    try:
        client = http_client(
            headers={"User-Agent": user_agent()}, timeout=SILENT_SECONDS, follow_redirects=True
        )
        with client, target.open("wb") as file:
            with unlocked():
                request = client.build_request("GET", f"{server()}/{country}.zip")
                reply = client.send(request, stream=True)
            if not reply.is_success:
                raise PhotoSeekerError(
                    f"{problem}: the server answered with error {reply.status_code}."
                )
            size, chunks = reply.headers.get("content-length", ""), reply.iter_bytes(CHUNK_BYTES)
            meter = Meter("downloading", f"Downloading {title}", int(size) if size.isdigit() else 0)
            while file.tell() <= MOST_BYTES:
                with unlocked():
                    chunk = next(chunks, b"")
                if not chunk:
                    return
                yield meter.advance(file.write(chunk))
    except (httpx2.HTTPError, httpx2.InvalidURL):
        raise Unreachable from None
    raise PhotoSeekerError(f"{problem}: the file is larger than any that GeoNames has.")
