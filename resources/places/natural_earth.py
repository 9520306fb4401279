"""Regions' borders and named areas, from Natural Earth and our own lists of islands and lakes."""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pycountry
import shapefile
import shapely
from shapely.geometry import shape
from town_names import keys_of, translated

from photoseeker.library.places.name_keys import bare_key
from photoseeker.search.text.english import is_english, is_rare

LANGUAGES = "en de fr es it pt nl sv pl ja zh zht ko ru el tr".split()
MOST_TOWNS = 0.85
# In degrees. The coast is a kilometre or two out, and people photograph from boats and shores.
OFFSHORE, LAKESIDE, SEASIDE = 0.035, 0.03, 0.04
LEAST_REGION_PART = 0.01
ABBREVIATIONS = {
    r"\bI\.$": "Island", r"\bIs\.$": "Islands", r"^I\.": "Isla", r"^Is\.": "Islas",
    r"\bPen\.": "Peninsula", r"\bMts\.": "Mountains", r"\bRa\.": "Range", r"^L\.": "Lake",
    r"\bDes\.": "Desert", r"\bPlat\.": "Plateau", r"\bArch\.": "Archipelago",
}  # fmt: skip
KINDS = re.compile(
    r"^(?:isle of|island of|islas?|isola|iles?|ilha|lake|lago|lac|loch|lough)(?: d[eiuo])? "
    r"| (?:islands?|mountains|range|desert|peninsula|lake|archipelago)$"
)
NOT_PLACES = ("Continent", "Dragons-be-here", "ocean", "river")
KM, LISTED_LAKESIDE_KM = 111.2, 3


def read(folder, name):
    with shapefile.Reader(Path(folder, name), encodingErrors="replace") as file:
        return [
            (
                {key.lower(): value for key, value in own.record.as_dict().items()},
                shapely.make_valid(shape(own.shape), method="structure"),
            )
            for own in file.iterShapeRecords()
            if own.shape.points
        ]


def names_of(record):
    """Its own, and those in other languages."""
    own = [record["name"], record.get("name_en")]
    for short, whole in ABBREVIATIONS.items():
        own = [re.sub(short, whole, name, flags=re.IGNORECASE) for name in own if name]
    others = [record.get(f"name_{language}") for language in LANGUAGES]
    others += (record.get("name_local") or "").split("|")
    return own, list(filter(None, others))


def _commonest(values):
    value, count = Counter(values).most_common(1)[0]
    return value if count >= MOST_TOWNS * len(values) else None


def _iso_names(code):
    known = pycountry.subdivisions.get(code=code) if code else None
    return translated("iso3166-2", re.sub(r" \[.*", "", known.name)) if known else set()


def regions(folder, towns):
    """The outline of each of GeoNames' regions, more names for its regions and counties, and the
    provinces that are neither, as `areas` gives them.

    A province belongs to the region that nearly all of its towns are in. One that straddles two
    is left out, and there the nearest town decides.
    """
    provinces = read(folder, "cultural/ne_10m_admin_1_states_provinces_lakes")
    tree = shapely.STRtree(
        shapely.points([(town["longitude"], town["latitude"]) for town in towns])
    )
    sizes = {
        field: Counter((town["country_code"], town[field]) for town in towns)
        for field in ("state", "county")
    }
    outlines, called, drawn = defaultdict(list), defaultdict(list), []
    for record, outline in provinces:
        if not (inside := [towns[n] for n in tree.query(outline, "contains")]):
            continue
        region = _commonest([(town["country_code"], town["state"]) for town in inside])
        if region and region[1]:
            outlines[region].append(outline)
        own, others = names_of(record)
        iso = pycountry.subdivisions.get(code=record["iso_3166_2"])
        called[known_as := frozenset({*own, *others} | _iso_names(record["iso_3166_2"]))] += inside
        drawn += [(known_as, own, outline)] * bool(own)
        for wider in (
            {record["region"]},
            _iso_names(record["region_cod"]),
            _iso_names(iso and iso.parent_code),
        ):
            called[frozenset(f"{name}" for name in wider if name)] += inside
    names, matched = [], set()
    for own, inside in called.items():
        inside = list({id(town): town for town in inside}.values())
        for kind, field in (("region", "state"), ("county", "county")):
            area = _commonest([(town["country_code"], town[field]) for town in inside])
            if area and area[1] and len(inside) >= 0.6 * sizes[field][area]:
                names += [(key, kind, *area, False) for key in keys_of(own)]
                matched.add(own)
                break
    merged = {}
    for region, parts in sorted(outlines.items()):
        parts = shapely.get_parts(shapely.union_all(parts))
        if len(large := parts[shapely.area(parts) >= LEAST_REGION_PART]):
            merged[region] = shapely.simplify(shapely.multipolygons(large), 0.01)
    rest = [
        ("province", own[:1], sorted(all_names), outline)
        for all_names, own, outline in drawn
        if all_names not in matched
    ]
    return merged, names, rest


class Land:
    def __init__(self, folder):
        countries = [
            outline for _, outline in read(folder, "cultural/ne_10m_admin_0_countries_lakes")
        ]
        self.parts = shapely.get_parts(shapely.union_all(countries))
        self._tree = shapely.STRtree(self.parts)

    def mostly_in(self, outline):
        near = self._tree.query(outline, "intersects")
        near = near[shapely.area(self.parts[near]) < 3 * outline.area]
        own = self.parts[near]
        return near[shapely.area(shapely.intersection(own, outline)) > 0.5 * shapely.area(own)]

    def at(self, lat, lon):
        return self._tree.query_nearest(shapely.Point(lon, lat), max_distance=OFFSHORE)[:1]

    def with_waters(self, numbers):
        """Out to sea, but not onto other land."""
        island = shapely.multipolygons(self.parts[numbers])
        around = shapely.simplify(island, 0.005).buffer(OFFSHORE, quad_segs=2)
        others = np.setdiff1d(self._tree.query(around, "intersects"), numbers)
        near = shapely.clip_by_rect(self.parts[others], *around.buffer(0.1).bounds)
        theirs = shapely.union_all(
            shapely.buffer(shapely.make_valid(near), OFFSHORE / 3, quad_segs=2)
        )
        return around.difference(theirs).union(island)


def _lines(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def _listed_islands(land):
    for lat, lon, size, names in (line.split(" ", 3) for line in _lines("islands.txt")):
        numbers = land.at(float(lat), float(lon))
        drawn = shapely.area(land.parts[numbers]).sum() * KM**2 * np.cos(np.radians(float(lat)))
        if 0.4 <= drawn / float(size) <= 2.5:
            yield "island", names.split("|"), [], land.with_waters(numbers)
        else:
            print(f"Left out {names}: drawn with {drawn:.0f} km², not {size}", file=sys.stderr)


def listed_lakes():
    for points, size, names in (line.split(" ", 2) for line in _lines("lakes.txt")):
        middle = np.array([point.split(",")[::-1] for point in points.split(";")], float)
        scale = [KM * np.cos(np.radians(middle[0, 1])), KM]
        line = shapely.LineString(middle * scale)
        # The half-width at which a band with round ends has that area.
        reach = (np.sqrt(line.length**2 + np.pi * float(size)) - line.length) / np.pi
        band = line.buffer(reach + min(LISTED_LAKESIDE_KM, 1 + 2 * reach), quad_segs=3)
        yield "water", names.split("|"), [], shapely.transform(band, lambda own, by=scale: own / by)


def areas(folder):
    """The kind, own names, other names and outline of each."""
    land = Land(folder)
    for record, outline in read(folder, "physical/ne_10m_geography_regions_polys"):
        if record["name"] and record["featurecla"] not in NOT_PLACES:
            is_island = record["featurecla"].startswith("Island")
            numbers = land.mostly_in(outline) if is_island else []
            outline = (
                land.with_waters(numbers) if len(numbers) else outline.buffer(OFFSHORE, quad_segs=2)
            )
            yield "island" if is_island else "land", *names_of(record), outline
    for record, point in read(folder, "physical/ne_10m_geography_regions_points"):
        numbers = land.at(point.y, point.x) if record["featurecla"] == "island" else []
        if len(numbers) and shapely.area(land.parts[numbers]).sum() < 1:
            yield "island", *names_of(record), land.with_waters(numbers)
    yield from _listed_islands(land)
    yield from listed_lakes()
    # Natural Earth calls Lake Maggiore "Lago di Como".
    known = {name for _, names, *_ in listed_lakes() for name in names}
    for file, margin in (("lakes", LAKESIDE), ("geography_marine_polys", SEASIDE)):
        for record, outline in read(folder, f"physical/ne_10m_{file}"):
            if record["name"] not in {*known, "", None} and record["featurecla"] not in NOT_PLACES:
                own, others = names_of(record)
                bare = [name for name in own if " " not in name and file == "lakes"]
                own += [form.format(name) for name in bare for form in ("Lake {}", "{} Lake")]
                yield (
                    "water",
                    own,
                    others,
                    shapely.simplify(outline, 0.005).buffer(margin, quad_segs=2),
                )


def area_keys(kind, own, others, taken):
    """Each key with whether it is a main name. `taken` are those of countries, regions and cities.

    Lake Michigan is not "Michigan", and Long Island is not "long".
    """
    if kind == "province":  # Only where GeoNames' own names have nothing to offer.
        yield from ((key, False) for key in keys_of(others) - taken)
        return
    main = keys_of(own)
    shortened = {KINDS.sub("", key) for key in main} - main
    keys = dict.fromkeys(keys_of(others), False) | dict.fromkeys(shortened | main, True)
    for key, is_main in keys.items():
        is_word = is_english(key) and not is_rare(key)
        if not (key in shortened and is_word) and not (kind == "water" and key in taken):
            yield bare_key(key), is_main
