"""Finding and reading the XMP and Google Takeout files that lie beside a photo."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from photoseeker.photos.coordinates import Point, degrees, valid_point
from photoseeker.photos.formats import MAX_SIDECAR_BYTES
from photoseeker.photos.stamps import Stamp, stamp_from_epoch

TAKEOUT_NAME_LIMIT = 46
EDITED = re.compile(
    r"[- ](?:edited|effects|smile|mix|bearbeitet|modifié|editado|editada|ha editado|modificato"
    r"|bewerkt|edytowane|editat|redigert|redigerad|redigeret|muokattu|upraveno|szerkesztett"
    r"|düzenlendi|изменено|измененный|編集済み|已修改|已编辑|已編輯|수정됨)(?=(?:\(\d+\))?$)"
)


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


class SidecarFinder:
    """Pairs the photos of one folder with its sidecars, by name alone."""

    def __init__(self, sidecar_names: Iterable[str]) -> None:
        self._names = {_key(name): name for name in sidecar_names}

    def _first(self, candidates: Iterable[str]) -> str | None:
        return next((self._names[name] for name in candidates if name in self._names), None)

    def xmp(self, photo_name: str) -> str | None:
        name = _key(photo_name)
        return self._first([f"{name}.xmp", f"{name.rpartition('.')[0]}.xmp"])

    def takeout(self, photo_name: str) -> str | None:
        return self._first(_takeout_names(_key(photo_name)))


def _takeout_names(name: str) -> Iterator[str]:
    stem, _, extension = name.rpartition(".")
    for base in dict.fromkeys([stem, EDITED.sub("", stem)]):
        readings = [(base, "")]  # The photo's own name may really have ended in "(1)".
        if numbered := re.fullmatch(r"(.*)(\(\d+\))", base):
            readings.insert(0, (numbered[1], numbered[2]))
        for original, number in readings:
            whole = f"{original}.{extension}"
            for form in (f"{whole}.supplemental-metadata", whole, original):
                yield f"{form[:TAKEOUT_NAME_LIMIT]}{number}.json"
                yield f"{form}{number}.json"


def decode_text(data: bytes) -> str:
    """Editors save with a BOM, as UTF-16 or in the Windows code page."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def read_sidecar(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_SIDECAR_BYTES + 1)
    if len(data) > MAX_SIDECAR_BYTES:
        raise ValueError(f"over the limit of {MAX_SIDECAR_BYTES // 2**20} MB")
    return decode_text(data)


@dataclass(frozen=True)
class Takeout:
    taken: Stamp | None = None
    point: Point | None = None
    caption: str = ""
    people: tuple[str, ...] = ()
    favourite: bool = False


def parse_takeout(text: str) -> Takeout:
    """Raises ValueError unless the text is a JSON object."""
    try:
        record = json.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(record, dict):
        raise ValueError("not a JSON object")

    def part(name: str) -> dict[str, Any]:
        value = record.get(name)
        return value if isinstance(value, dict) else {}

    points = (
        valid_point(degrees(part(name).get("latitude")), degrees(part(name).get("longitude")))
        for name in ("geoData", "geoDataExif")
    )
    caption, people = record.get("description"), record.get("people")
    return Takeout(
        taken=stamp_from_epoch(part("photoTakenTime").get("timestamp")),
        point=next(filter(None, points), None),
        caption=caption.strip() if isinstance(caption, str) else "",
        people=tuple(
            str(person["name"])
            for person in (people if isinstance(people, list) else [])
            if isinstance(person, dict) and "name" in person
        ),
        favourite=record.get("favorited") is True,
    )
