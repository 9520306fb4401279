"""Unpacks `world.zip`, which `resources/places/build.py` makes, into a database.

It has a file of tab-separated rows for each table. The outlines of `shapes` are apart, as arrays:
whole steps of 1/500 of a degree from each point to the next, and shapely's three lists of offsets.
"""

import io
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from photoseeker.library.database import Database
from photoseeker.library.places.name_keys import bare_key

WORLD = Path(__file__).with_name("world.zip")
# A database that was made from other data has another name.
DATABASE_NAME = "places-2.sqlite"
STEPS_A_DEGREE = 500
OUTLINE_ARRAYS = ("steps", "rings", "polygons", "shapes")
SCHEMA = """
CREATE TABLE towns (
    id INTEGER PRIMARY KEY, name TEXT, county TEXT, region TEXT, country TEXT,
    lat REAL, lon REAL, population INTEGER
);
CREATE TABLE countries (code TEXT PRIMARY KEY, name TEXT);
CREATE TABLE zones (zone TEXT, country TEXT, PRIMARY KEY (zone, country)) WITHOUT ROWID;
CREATE TABLE names (
    name TEXT, kind TEXT, country TEXT, target NUMERIC, is_main INTEGER,
    PRIMARY KEY (name, kind, country, target)
) WITHOUT ROWID;
CREATE TABLE shapes (
    id INTEGER PRIMARY KEY, kind TEXT, country TEXT, name TEXT,
    west REAL, south REAL, east REAL, north REAL, outline BLOB
);
"""


def _rows(archive: zipfile.ZipFile, table: str) -> list[list[str]]:
    return [line.split("\t") for line in archive.read(f"{table}.tsv").decode().split("\n")]


def _shapes(archive: zipfile.ZipFile) -> Iterator[tuple[object, ...]]:
    import shapely

    steps, *offsets = (np.load(io.BytesIO(archive.read(f"{n}.npy"))) for n in OUTLINE_ARRAYS)
    points = np.ascontiguousarray(steps.cumsum(axis=1).T) / STEPS_A_DEGREE
    outlines = shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, points, offsets)
    for number, (row, outline) in enumerate(zip(_rows(archive, "shapes"), outlines, strict=True)):
        yield number, *row, *outline.bounds, outline.wkb


def unpack(path: Path) -> None:
    with zipfile.ZipFile(WORLD) as archive, closing(Database(path, ())) as db, db.transaction():
        for statement in SCHEMA.split(";"):
            db.run(statement)
        towns = [(number, *town) for number, town in enumerate(_rows(archive, "towns"))]
        db.run_each("INSERT INTO towns VALUES (?, ?, ?, ?, ?, ?, ?, ?)", towns)
        db.run_each("INSERT INTO countries VALUES (?, ?)", _rows(archive, "countries"))
        db.run_each("INSERT INTO zones VALUES (?, ?)", _rows(archive, "zones"))
        db.run_each("INSERT INTO shapes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", _shapes(archive))
        town_names = ((bare_key(str(town[1])), "town", town[4], town[0], True) for town in towns)
        for names in (town_names, _rows(archive, "names")):
            db.run_each(
                "INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?, ?)", (n for n in names if n[0])
            )
        db.run("CREATE INDEX towns_by_position ON towns (lat, lon)")
        db.run("CREATE INDEX regions_by_country ON shapes (kind, country)")
