"""A set as a CSV file."""

import csv
import re
from pathlib import Path

from photoseeker.cooperation import unlocked
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.paths import replacing
from photoseeker.search.describe import in_figures

# A spreadsheet that splits at semicolons or tabs begins a cell after each, whatever the quotes.
FORMULA = re.compile(r"""^(?=[\t\r])|(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-=+@])""")


def known_time(catalog: Catalog, row: int) -> str:
    """Empty for a guess."""
    if catalog.is_guess[row]:
        return ""
    return in_figures(catalog.time(row), catalog.precision[row], " ")


def write_list(catalog: Catalog, rows: Rows, target: Path) -> None:
    with (
        unlocked(),
        replacing(target) as scratch,
        scratch.open("w", newline="", encoding="utf-8-sig", errors="replace") as file,
    ):
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(["path", "taken", "place", "caption", "keywords"])
        for row in rows:
            cells = (
                catalog.paths[row],
                known_time(catalog, row),
                catalog.address(row).label,
                catalog.captions[row],
                ", ".join(catalog.keywords(row)),
            )
            writer.writerow(FORMULA.sub("'", cell) for cell in cells)
