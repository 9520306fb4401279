"""Numbers measured for each model. docs/models.md names the scripts that write them."""

from pathlib import Path

FITTED = Path(__file__).parent
READER_HEAD, READER_FILLER = FITTED / "reader.safetensors", FITTED / "reader_filler.txt"


def ranges_path(model: str) -> Path:
    return FITTED / f"{model}_ranges.npy"


def bank_path(model: str) -> Path:
    return FITTED / f"{model}_bank.npy"


def nouns_path(model: str) -> Path:
    return FITTED / f"{model}_nouns.npy"


def calibration_path(model: str) -> Path:
    return FITTED / f"{model}.json"
