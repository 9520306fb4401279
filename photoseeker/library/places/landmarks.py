"""Parks, peaks, sights and villages, from GeoNames' file for each country that was downloaded."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from photoseeker.cooperation import checkpoint
from photoseeker.library.database import Damaged, Database
from photoseeker.library.places.address import Place
from photoseeker.library.places.name_keys import bare_key, name_key
from photoseeker.paths import replacing

# GeoNames gives a point and no border, so each of its codes has a usual reach in kilometres.
REACH_KM = {
    code: km
    for km, codes in {
        40: "MTS DSRT RGN",
        15: "ISLS PEN FJD CNYN FRST RESN RESW RESF RES HLLS PLAT AREA",
        8: "ISL VAL GLCR VLC LKS ATOL GRGE",
        4: "LK RSV LGN BAY MT PK AIRP RSRT CRTR",
        2: "PPL PPLX PPLL PPLA2 PPLA3 PPLA4 BCH CAPE PASS HLL AMUS UNIV CLF HBR",
        1: "PRK FLLS GYSR ZOO GDN ANS HSTS RUIN PAL CSTL FT CAVE DAM BDG PYR PYRS MSTY",
        0.4: "MNMT MUS TMPL SHRN CH MSQE PGDA TOWR LTHSE STDM SQR OPRA AMTH WALLA OBPT MKT",
    }.items()
    for code in codes.split()
}
LARGE_PARK_KM = 45
LARGE_PARK = re.compile(r"\bna[tczs]ion\w+ ?(?:park|forest)|\b(?:par(?:c|co|que)|park) na[tcz]ion")
SORT_AFTER = re.compile(
    r" (?:national ?park(?: and preserve)?|national monument|state park|island)$"
)
SORT_BEFORE = re.compile(
    r"^(?:par(?:c|co|que) na[tcz]ion\w+|nationalpark|isle of|mount|lake)(?: d[eiuoa]\w{0,3})? "
)
NAME, OTHER_NAMES, LAT, LON, CODE, COLUMNS = 1, 3, 4, 5, 7, 19
AT_ONCE, LONGEST_LINE = 20_000, 2**16
SCHEMA = """CREATE TABLE names (
    key TEXT, lat REAL, lon REAL, name TEXT, reach_km REAL, is_main INTEGER,
    PRIMARY KEY (key, lat, lon)
) WITHOUT ROWID"""


def _without_sort(key: str) -> str:
    return (SORT_AFTER if SORT_AFTER.search(key) else SORT_BEFORE).sub("", key)


def _names(line: str) -> Iterator[tuple[str, float, float, str, float, bool]]:
    row = line.rstrip("\r\n").split("\t")
    if len(row) == COLUMNS and row[CODE] in REACH_KM:
        keys = {name_key(name) for name in (row[NAME], *row[OTHER_NAMES].split(",")) if name}
        is_large = row[CODE] in ("PRK", "RES", "RESN", "FRST") and any(map(LARGE_PARK.search, keys))
        km = LARGE_PARK_KM if is_large else REACH_KM[row[CODE]]
        # A bare name is the national park's, and only failing that a lake's or a peak's.
        short = dict.fromkeys(map(_without_sort, keys), is_large)
        with suppress(ValueError):
            for key, is_main in (short | dict.fromkeys(keys, True)).items():
                yield bare_key(key), float(row[LAT]), float(row[LON]), row[NAME], km, is_main


class Landmarks:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def countries(self) -> set[str]:
        return {path.stem for path in self.folder.glob("??.sqlite")}

    def learn(self, country: str, archive: Path) -> None:
        """Raises ValueError unless it is that country's file, and whole."""
        with (
            replacing(self.folder / f"{country}.sqlite") as scratch,
            closing(Database(scratch, ())) as db,
            db.transaction(),
        ):
            db.run(SCHEMA)
            try:
                with zipfile.ZipFile(archive) as packed, packed.open(f"{country}.txt") as file:
                    text = io.TextIOWrapper(file, "utf-8", "replace")
                    lines = iter(lambda: text.readline(LONGEST_LINE), "")
                    while batch := list(islice(lines, AT_ONCE)):
                        insert = "INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?, ?, ?)"
                        db.run_each(insert, (name for line in batch for name in _names(line)))
                        checkpoint()
            except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
                raise ValueError(str(error)) from None
            if not db.rows("SELECT 1 FROM names LIMIT 1"):
                raise ValueError("it has no places")

    def called(self, key: str) -> Iterator[Place]:
        """A damaged file is dropped, and so offered again."""
        query = "SELECT name, is_main, lat, lon, reach_km FROM names WHERE key = ?"
        for country in sorted(self.countries()):
            with closing(Database(self.folder / f"{country}.sqlite", ())) as db:
                try:
                    rows = db.rows(query, key)
                except Damaged:
                    db.delete()
                    continue
            for name, is_main, lat, lon, km in rows:
                yield Place("landmark", name, country, bool(is_main), lat=lat, lon=lon, reach_km=km)
