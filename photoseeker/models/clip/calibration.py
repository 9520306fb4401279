"""What a search model's scores mean."""

import json
from dataclasses import dataclass
from functools import cache

from photoseeker.models.fitted import calibration_path


@dataclass(frozen=True)
class Calibration:
    """From `softness` on, every number is a cosine between two photos, or a difference of such."""

    # For each logistic model, each feature's weight.
    cut: dict[str, dict[str, float]]
    # The strength at which the best photo is as likely as not to show a clue.
    least_clue: float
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


@cache
def calibration_of(model: str) -> Calibration:
    return Calibration(**json.loads(calibration_path(model).read_bytes()))
