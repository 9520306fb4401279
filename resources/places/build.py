"""Builds the offline place names and borders.

    micromamba create -p data -c conda-forge --no-deps cartopy_offlinedata
    pip install -e ".[places]"
    python resources/places/build.py data/share/cartopy/shapefiles/natural_earth

`photoseeker/library/places/world.py` describes the file. When its content changes, give
DATABASE_NAME there a new number, so that users' databases are made again.
"""

import io
import sys
import zipfile
from collections import Counter
from importlib.resources import files

import natural_earth
import numpy as np
import shapely
import town_names
import tzfpy

from photoseeker.library.places.name_keys import bare_key
from photoseeker.library.places.world import OUTLINE_ARRAYS, STEPS_A_DEGREE, WORLD

# Fewer than this in another country's zone are towns placed a little over the border.
TOWNS_OF_A_SHARED_ZONE, CITY_PEOPLE = 25, 50_000


def zones(towns):
    """A zone lies in one country, with a few exceptions such as Bangkok's, which has Hanoi."""
    lines = files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8").splitlines()
    own = {
        (row[2], row[0]) for line in lines if len(row := line.split("\t")) > 2 and line[0] != "#"
    }
    found = Counter((tzfpy.get_tz(t["longitude"], t["latitude"]), t["country_code"]) for t in towns)
    in_country, known = Counter(town["country_code"] for town in towns), {zone for zone, _ in own}
    shared = {
        (zone, country)
        for (zone, country), count in found.items()
        if zone in known and count >= max(TOWNS_OF_A_SHARED_ZONE, in_country[country] / 10)
    }
    print("Shared zones:", sorted(shared - own), file=sys.stderr)
    return sorted(own | shared)


def outline_arrays(outlines):
    whole = []
    for outline in outlines:
        parts = shapely.get_parts(
            shapely.get_parts(shapely.make_valid(outline, method="structure"))
        )
        whole.append(shapely.multipolygons([part for part in parts if part.geom_type == "Polygon"]))
    _, points, offsets = shapely.to_ragged_array(whole)
    steps = np.diff(np.round(points.T * STEPS_A_DEGREE).astype("<i4"), prepend=0).astype("<i4")
    return dict(zip(OUTLINE_ARRAYS, (np.ascontiguousarray(steps), *offsets), strict=True))


def main(folder):
    towns, countries = town_names.read_towns(), town_names.read_countries()
    regions, local_names, provinces = natural_earth.regions(folder, towns)
    names = [*town_names.country_names(countries), *town_names.area_names(towns), *local_names]
    shapes = [(("region", *region), outline) for region, outline in regions.items()]
    of_countries = {name[0] for name in names if name[1] == "country"}
    taken = {name[0] for name in names if name[1] not in ("county", "code")}
    taken |= {bare_key(town["city"]) for town in towns if town["population"] >= CITY_PEOPLE}
    for kind, own, others, outline in [*natural_earth.areas(folder), *provinces]:
        keys = natural_earth.area_keys(kind, own, others, taken)
        # A country's border is better known than its outline here.
        if keys := [(key, is_main) for key, is_main in keys if key not in of_countries]:
            names += [(key, "area", "", len(shapes), is_main) for key, is_main in keys]
            coarseness = np.clip(outline.area**0.5 / 300, 0.004, 0.02 if kind == "island" else 0.05)
            title = own[0].title() if own[0].isupper() else own[0]
            shapes.append((("area", "", title), shapely.simplify(outline, coarseness)))
    names += town_names.other_town_names(towns)
    best = {name[:4]: name[4] for name in sorted(names, key=lambda name: name[4]) if name[0]}
    tables = {
        "towns": [
            (
                t["city"],
                t["county"],
                t["state"],
                t["country_code"],
                round(t["latitude"], 3),
                round(t["longitude"], 3),
                t["population"],
            )
            for t in towns
        ],
        "countries": [(code, country["name"].strip()) for code, country in countries.items()],
        "zones": zones(towns),
        "names": sorted(
            ((*name, int(is_main)) for name, is_main in best.items()),
            key=lambda n: (*map(str, n[1:4]), n[0]),
        ),
        "shapes": [row for row, _ in shapes],
    }
    with zipfile.ZipFile(WORLD, "w") as world:
        for name, rows in tables.items():
            text = "\n".join("\t".join(map(str, row)) for row in rows)
            world.writestr(zipfile.ZipInfo(f"{name}.tsv"), text, zipfile.ZIP_LZMA)
        for name, array in outline_arrays([outline for _, outline in shapes]).items():
            np.save(content := io.BytesIO(), array)
            world.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue(), zipfile.ZIP_LZMA)


if __name__ == "__main__":
    main(sys.argv[1])
