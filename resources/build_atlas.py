"""Builds the map's land, lakes and borders from Natural Earth, which is in the public domain.

    micromamba create -p data -c conda-forge --no-deps cartopy_offlinedata
    pip install pyshp shapely
    python resources/build_atlas.py data/share/cartopy/shapefiles/natural_earth

`photoseeker/ui/places/map_view.py` describes the file.
"""

import sys
import zipfile
from pathlib import Path

import numpy as np
import shapefile
import shapely
from shapely.geometry import shape

from photoseeker.app.services.places import projected
from photoseeker.ui.places.map_view import ATLAS, LAYERS, LEVELS, OVERLAP, STEPS

# By the number of tiles across: Natural Earth's scale, and how many steps a line may stray.
DETAIL = {1: ("50m", 2.0), 4: ("50m", 1.5), 32: ("10m", 4.0)}
SOURCES = {
    "land": "physical/ne_{}_land",
    "lakes": "physical/ne_{}_lakes",
    "provinces": "cultural/ne_{}_admin_1_states_provinces_lakes",
    "borders": "cultural/ne_{}_admin_0_boundary_lines_land",
}


def read(folder, layer, scale):
    with shapefile.Reader(folder / SOURCES[layer].format(scale), encodingErrors="replace") as file:
        found = [shape(own) for own in file.iterShapes() if own.points]
    if layer == "provinces":  # Only where two meet, so that no coast is drawn twice.
        edges = shapely.boundary(shapely.make_valid(found, method="structure"))
        first, second = shapely.STRtree(edges).query(edges, "intersects")
        shared = shapely.intersection(edges[first[first < second]], edges[second[first < second]])
        found = shapely.line_merge(shared)
    flat = shapely.transform(shapely.get_parts(found), lambda points: projected(points[:, ::-1]))
    return shapely.make_valid(flat, method="structure")


def lines_in(geometries):
    for part in shapely.get_parts(shapely.get_parts(geometries)):
        yield from shapely.get_rings(part) if part.geom_type == "Polygon" else [part]


def encoded(geometries, corner, tiles):
    words = []
    for line in lines_in(geometries):
        points = np.round((shapely.get_coordinates(line) * tiles - corner) * STEPS).astype(int)
        moves = np.diff(points, axis=0, prepend=0)
        moves = moves[np.append(True, moves[1:].any(axis=1))] if len(moves) else moves
        if len(moves) > 1 and np.ptp(points, axis=0).max() > 2:
            words += [len(moves), *moves.T.ravel()]
    return [*words, 0]


def main(folder):
    with zipfile.ZipFile(ATLAS, "w") as atlas:
        for tiles in LEVELS:
            scale, stray = DETAIL[tiles]
            layers = [read(folder, layer, scale) for layer in LAYERS]
            layers = [shapely.simplify(own, stray / STEPS / tiles) for own in layers]
            trees = [shapely.STRtree(own) for own in layers]
            for corner in np.ndindex(tiles, tiles):
                box = (
                    np.array([*np.subtract(corner, OVERLAP), *np.add(corner, 1 + OVERLAP)]) / tiles
                )
                words = []
                for own, tree in zip(layers, trees, strict=True):
                    near = own[np.sort(tree.query(shapely.box(*box)))]
                    words += encoded(shapely.clip_by_rect(near, *box), corner, tiles)
                if any(words):
                    entry = zipfile.ZipInfo("/".join(map(str, (tiles, *corner))))
                    atlas.writestr(entry, np.array(words, "<i2").tobytes(), zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
