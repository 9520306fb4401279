"""Latitude and longitude as files write them, and distances between them."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Point = tuple[float, float]
EARTH_RADIUS_KM = 6371.009


def valid_point(lat: float | None, lon: float | None) -> Point | None:
    if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180):
        return None
    return None if lat == 0 and lon == 0 else (lat, lon)


def _number(value: Any) -> float:
    try:
        if isinstance(value, str) and "/" in value:
            numerator, denominator = value.split("/", 1)
            return float(numerator) / float(denominator)
        return float(value)
    except (TypeError, ValueError, ZeroDivisionError, OverflowError):
        return math.nan


def degrees(parts: Any, reference: Any = "") -> float | None:
    """Degrees, minutes and seconds, or one decimal. 0/0 degrees is no fix; 0/0 after is zero."""
    if isinstance(parts, str):
        letter = re.search(r"([NSEW])\s*$", parts, re.IGNORECASE)
        reference = letter.group(1) if letter else reference
        parts = re.findall(r"-?\d+(?:\.\d+)?(?:/\d+|[eE]-\d+)?", parts)
    numbers = [_number(part) for part in (parts if isinstance(parts, Sequence) else [parts])]
    if not numbers or not math.isfinite(numbers[0]):
        return None
    numbers = [number if math.isfinite(number) else 0.0 for number in numbers[:3]]
    size = sum(abs(number) / 60.0**place for place, number in enumerate(numbers))
    if isinstance(reference, bytes):
        reference = reference.decode("latin-1")
    negative = str(reference or "").strip().upper()[:1] in ("S", "W") or any(
        math.copysign(1, number) < 0 for number in numbers
    )
    return -size if negative and size else size


def distance_km(
    lat: ArrayLike, lon: ArrayLike, other_lat: ArrayLike, other_lon: ArrayLike
) -> NDArray[np.float64]:
    """Great-circle distances over whole arrays; geopy measures one pair at a time."""
    a, b, c, d = (np.radians(value) for value in (lat, lon, other_lat, other_lon))
    chord = np.sin((c - a) / 2) ** 2 + np.cos(a) * np.cos(c) * np.sin((d - b) / 2) ** 2
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1))))


def km_between(a: Point, b: Point) -> float:
    """For one pair, where numpy's overhead would be most of the work. NaN gives NaN."""
    lat, other_lat = math.radians(a[0]), math.radians(b[0])
    across = math.cos(lat) * math.cos(other_lat) * math.sin(math.radians(b[1] - a[1]) / 2) ** 2
    chord = math.sin((other_lat - lat) / 2) ** 2 + across
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(min(chord, 1)))
