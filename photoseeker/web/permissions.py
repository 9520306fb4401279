"""What the user has allowed to leave the machine. Importing this loads nothing heavy."""

from dataclasses import dataclass

USUAL_ADDRESSES = {
    "kiwix": "http://localhost:8080",
    "mediawiki": "https://en.wikipedia.org",
    "ddgs": "",
}
NOMINATIM = "https://nominatim.openstreetmap.org"


@dataclass(frozen=True)
class Permissions:
    """`service` is a key of USUAL_ADDRESSES. `places` allows Nominatim, at `nominatim` if given."""

    service: str
    address: str = ""
    contact: str = ""
    coordinates: bool = False
    places: bool = False
    nominatim: str = ""
