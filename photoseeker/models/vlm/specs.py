"""The vision models on offer, and installing them."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from photoseeker.child import ChildDied
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.download import RemoteFile, fetch
from photoseeker.models.gpu import survey
from photoseeker.models.vlm.vision import ModelInfo
from photoseeker.paths import models_folder
from photoseeker.progress import Meter, Progress
from photoseeker.remote import in_child

GIGABYTE = 2**30
IN_WORDS = "the vision model"
CONVERTED_TENSORS, CONVERTED_BYTES = 489, 700 * 10**6
# The revision, then the model's and the projector's size and checksum, as other projects give them.
QWEN_PINS = {
    "4B": (
        "1cd86afb9a95c410a6038ab3b40d8b578c892266",
        (2_497_281_664, "66358cb18bb6b3b1b6675aa412c7a88ef01d228f481184d13668e5201c730a0a"),
        (453_974_304, "30ba2c7dd3127a4561b6cba9d13d0f711c91bdb38742e2f56d73c8cb596bd06d"),
    ),
    "8B": (
        "f982a07559d4a2f6c8744d840bf6fccab30eea96",
        (5_027_784_800, "67d1659bfe71b89d50b45a4ad1a9e5b997e5bb16ce5da66a6a6167abd569e9e2"),
        (752_289_728, "c6ba85508d82f42590e6eb77d5340369ab6fecf107a7561d809523d8aa5f3bfd"),
    ),
}


@dataclass(frozen=True)
class VisionSpec:
    """`least_gpu_bytes` is the card that it is recommended from; 0 suits a CPU."""

    name: str
    title: str
    model: Path
    projector: Path | None
    can_plan: bool
    files: tuple[RemoteFile, ...] = ()
    least_gpu_bytes: float = 0

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.model, self.projector) if path]

    @property
    def is_converted(self) -> bool:
        """From SmolVLM's safetensors, as it installs."""
        return bool(self.files) and not self.files[0].name.endswith(".gguf")

    @property
    def is_installed(self) -> bool:
        return all(path.is_file() for path in self.paths)

    @property
    def info(self) -> ModelInfo:
        marks = (f"{path.name}:{path.stat().st_size}" for path in self.paths if path.is_file())
        identity = "|".join([self.name, *marks])
        can_see = self.projector is not None
        return ModelInfo(self.name, identity, self.can_plan, can_see)

    def install(self) -> Iterator[Progress]:
        if self.is_installed:
            return
        if not self.is_converted:
            yield from fetch(self.files, self.model.parent, IN_WORDS)
            return
        source = self.model.parent / "source"
        yield from fetch(self.files, source, IN_WORDS, spare_bytes=CONVERTED_BYTES)
        try:
            yield from in_child(self._convert, source)  # It needs torch, which is slow to load.
        except ChildDied:
            raise PhotoSeekerError("The vision model could not be prepared; try again.") from None
        shutil.rmtree(source, ignore_errors=True)

    def _convert(self, source: Path) -> Iterator[Progress]:
        from photoseeker.models.blocks.trial import has_native_bf16
        from photoseeker.models.vlm import gguf_convert

        assert self.projector
        meter = Meter("preparing", f"Preparing {IN_WORDS}", CONVERTED_TENSORS)
        # bf16 is the fastest encoder where the CPU has it, and among the slowest elsewhere.
        kind = gguf_convert.BF16 if has_native_bf16() else gguf_convert.QUANTIZED
        for conversion in (
            gguf_convert.convert_projector(source, self.projector, kind),
            gguf_convert.convert_language_model(source, self.model),
        ):
            yield from (meter.advance(1) for _ in conversion)


def _small() -> VisionSpec:
    repository = "HuggingFaceTB/SmolVLM-500M-Instruct"
    revision = "753c1752602b5e739af7a7fa6947a635051897a3"
    files = (
        (
            "model.safetensors",
            1_015_025_832,
            "d05b567eeaf534e83d375551f068ed57b5f52d37c657197f644af5ef9db091a2",
        ),
        ("config.json", 7339, "daacbbca6af3c34e50466c72aed2df4553a08084f6a0551d4ae420a241cb66c6"),
        (
            "tokenizer.json",
            3_548_256,
            "5ece781dc8d2b2f3e2f289ca0ae50b17cfc27dd27bfe7971bb8241e0b964331a",
        ),
    )
    folder = models_folder() / "small"
    return VisionSpec(
        "small",
        "SmolVLM 500M",
        folder / "model.gguf",
        folder / "projector.gguf",
        can_plan=False,
        files=tuple(RemoteFile(repository, *file, revision) for file in files),
    )


def _qwen(name: str, size: str, least_gpu_gigabytes: float) -> VisionSpec:
    revision, *files = QWEN_PINS[size]
    names = (f"Qwen3VL-{size}-Instruct-Q4_K_M.gguf", f"mmproj-Qwen3VL-{size}-Instruct-Q8_0.gguf")
    repository, folder = f"Qwen/Qwen3-VL-{size}-Instruct-GGUF", models_folder() / name
    return VisionSpec(
        name,
        f"Qwen3-VL {size}",
        folder / names[0],
        folder / names[1],
        can_plan=True,
        files=tuple(
            RemoteFile(repository, file_name, length, None, revision, checksum)
            for file_name, (length, checksum) in zip(names, files, strict=True)
        ),
        least_gpu_bytes=least_gpu_gigabytes * GIGABYTE,
    )


def vision_specs() -> dict[str, VisionSpec]:
    """Smallest first."""
    specs = (
        _small(),
        _qwen("medium", "4B", 5.5),
        _qwen("large", "8B", 9.5),
    )
    return {spec.name: spec for spec in specs}


def recommended(gpu_bytes: int | None = None) -> VisionSpec:
    """For a card of that size, or else for this machine."""
    gpu_bytes = survey.awaited_room() if gpu_bytes is None else gpu_bytes
    return [spec for spec in vision_specs().values() if spec.least_gpu_bytes <= gpu_bytes][-1]


def own_spec(model: Path, projector: Path | None) -> VisionSpec:
    """The user's own GGUF files. Without a projector the model plans but cannot look."""
    for path in filter(None, (model, projector)):
        if not path.is_file():
            raise PhotoSeekerError(f"The model file {path} does not exist.")
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise PhotoSeekerError(f"{path} is not a GGUF file.")
    return VisionSpec("own", model.stem, model, projector, can_plan=True)
