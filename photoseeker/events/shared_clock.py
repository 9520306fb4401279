"""Putting a camera that was left on home time on the clock of the phone that travelled with it."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import HOUR, MINUTE, Mask, Numbers

# A phone sets its own clock. One photo from it tells the zone for so long; two that agree, longer.
PHONE = re.compile(r"(?i)iphone|ipad|pixel|galaxy|\bsm-|oneplus|xiaomi|redmi|huawei|moto|xperia")
BESIDE_ONE, BETWEEN_TWO = 4 * HOUR, 36 * HOUR


def clock_shifts(
    taken: Numbers,
    offset_minutes: NDArray[np.float64],
    is_timed: Mask,
    is_located: Mask,
    cameras: Sequence[str],
) -> Numbers:
    """The minutes to add to each photo's time and offset. Only recorded offsets count."""
    shifts = np.zeros(len(taken), np.int64)
    known = is_timed & np.isfinite(offset_minutes)
    if not (known & ~is_located).any() or np.ptp(offset_minutes[known]) == 0:
        return shifts
    phones = {name for name in set(cameras) if PHONE.search(name)}
    is_phone = np.fromiter((name in phones for name in cameras), bool, len(cameras))
    is_camera = np.fromiter(map(bool, cameras), bool, len(cameras)) & ~is_phone
    rows = np.flatnonzero(known & ~is_located & is_camera)
    guides = np.flatnonzero(known & (is_located | is_phone))
    if not (len(rows) and len(guides)):
        return shifts
    offsets = np.nan_to_num(offset_minutes).astype(np.int64)
    utc = taken - MINUTE * offsets
    guides = guides[np.argsort(utc[guides], kind="stable")]
    following = np.searchsorted(utc[guides], utc[rows])
    before, after = guides[(following - 1).clip(min=0)], guides[following.clip(max=len(guides) - 1)]
    gaps = np.abs(utc[[before, after]] - utc[rows])
    nearest = np.where(gaps[0] <= gaps[1], before, after)
    is_between = (before != after) & (offsets[before] == offsets[after])
    is_guided = (gaps.min(axis=0) <= BESIDE_ONE) | (is_between & (gaps.max(axis=0) <= BETWEEN_TWO))
    shifts[rows] = np.where(is_guided, offsets[nearest] - offsets[rows], 0)
    return shifts
