"""What a search model's scores mean."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Calibration:
    """Every number is a cosine between two photos, or a difference of such."""

    cut_path: Path
    softness: float
    # Photos that look like an example.
    similar: float
    least_similar: float
    similar_margin: float
    # One thing on two occasions.
    matched: float
    match_margin: float
    # The very thing that is in an example.
    least_same: float
    surely_same: float
    same_margin: float
    # The best of many crops resembles anything of its kind, so its bar is above `least_same`.
    same_in_crop: float
    crop_gain: float
    worth_cropping: float
    worth_zooming: float
    # With what all of a library's photos share taken out.
    follows_mark: float

    @cached_property
    def cut_weights(self) -> dict[str, list[float]]:
        """Written by benchmarks/fit_cut.py."""
        return dict(json.loads(self.cut_path.read_bytes()))


# Measured on SigLIP. The other models use it too, for want of their own.
SIGLIP_CALIBRATION = Calibration(
    Path(__file__).with_name("siglip_cut.json"),
    softness=0.02,
    similar=0.80,
    least_similar=0.62,
    similar_margin=0.08,
    matched=0.80,
    match_margin=0.04,
    least_same=0.74,
    surely_same=0.93,
    same_margin=0.07,
    same_in_crop=0.80,
    crop_gain=0.06,
    worth_cropping=0.45,
    worth_zooming=0.70,
    follows_mark=0.65,
)
