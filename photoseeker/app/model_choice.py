"""Which models this machine uses, loaded when first needed, and the offer of a newer one."""

import shutil
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from photoseeker.app import graphics
from photoseeker.app.plain_names import plain_name
from photoseeker.app.settings import Settings
from photoseeker.app.views import ENGINE, CardOffer, Offer, Upgrade
from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.library.library import Library
from photoseeker.models.clip.hosted import open_safely
from photoseeker.models.clip.siglip import Siglip
from photoseeker.models.clip.specs import CLIP_SPECS, DEFAULT_CLIP, Encoder, clip_spec
from photoseeker.models.download import Bundle, DownloadFailed
from photoseeker.models.faces import OPENCV_FILES
from photoseeker.models.gpu import survey
from photoseeker.models.reader.word_encoder import READER
from photoseeker.models.sentences import MINILM
from photoseeker.models.vlm.local_vision import LocalVision
from photoseeker.models.vlm.server_vision import ServerVision, api_address
from photoseeker.models.vlm.specs import VisionSpec, own_spec, recommended, vision_specs
from photoseeker.models.vlm.vision import VisionModel
from photoseeker.progress import Progress
from photoseeker.web.consent import USUAL_ADDRESSES, Permissions
from photoseeker.web.guard import origin

Spec = Bundle | VisionSpec
EARLIER_DEFAULT = "siglip"


class NotDownloaded(PhotoSeekerError):
    """A question needs the search model, which has yet to arrive."""


def offers() -> list[Offer]:
    best = recommended().name
    roles: list[tuple[Spec, str]] = [(s, "search") for s in CLIP_SPECS.values()]
    roles += [(s, "plans and checks" if s.can_plan else "checks") for s in vision_specs().values()]
    roles += [
        (READER, "reads questions"),
        (OPENCV_FILES, "finds faces"),
        (MINILM, "ranks web passages"),
    ]
    return [
        Offer(
            spec.name,
            spec.title,
            role,
            spec.size,
            spec.is_installed,
            spec.name in (best, DEFAULT_CLIP, READER.name),
            role == "search" and spec.name != DEFAULT_CLIP,
        )
        for spec, role in roles
    ]


def offer_for_card(settings: Settings) -> CardOffer | None:
    """The model that suits the graphics card. Once declined, it returns when the card works."""
    if settings.vision_model or not (spec := recommended()).can_plan or spec.is_installed:
        return None
    works = survey.best_device() is not None
    key = f"{spec.name}, {'working' if works else 'awaited'}"
    sentence = (
        f"Your graphics card {'is ready to' if works else 'has room to'} run the "
        f"{plain_name(spec.name).lower()}, which looks again at doubtful photos and plans hard "
        f"questions. It is a download of {spec.size / 1e9:.1f} GB."
    )
    return None if key == settings.declined_offer else CardOffer(sentence, spec.name, key)


def installed_search_models() -> list[str]:
    """The default first."""
    names = sorted(CLIP_SPECS, key=lambda name: name != DEFAULT_CLIP)
    return [name for name in names if CLIP_SPECS[name].is_installed]


def install(name: str, again: bool = False) -> Iterator[Progress]:
    if name == ENGINE:
        return graphics.set_up_again()
    specs: dict[str, Spec] = {**CLIP_SPECS, **vision_specs()}
    specs |= {bundle.name: bundle for bundle in (READER, OPENCV_FILES, MINILM)}
    if name not in specs:
        raise PhotoSeekerError(
            f"There is no model called {name!r}; choose from {', '.join(specs)}."
        )
    spec = specs[name]
    if again:
        shutil.rmtree(
            spec.model.parent if isinstance(spec, VisionSpec) else spec.folder, ignore_errors=True
        )
    return chain(READER.install() if name in CLIP_SPECS else (), spec.install())


def choose_vision(settings: Settings, choice: str, detail: str = "") -> Settings:
    """`choice` is "auto", "none", a catalogue name, a GGUF file or a server's address."""
    if choice in ("auto", "none"):
        return replace(settings, vision_model="" if choice == "auto" else choice)
    if spec := vision_specs().get(choice):
        if not spec.is_installed:
            raise PhotoSeekerError("Install it first.", Remedy("install", choice))
        return replace(settings, vision_model=choice)
    if "://" in choice:
        return replace(
            settings, vision_model="server", server_url=api_address(choice), server_model=detail
        )
    model = own_spec(Path(choice).expanduser().resolve(), Path(detail) if detail else None).model
    return replace(settings, vision_model="own", own_model=str(model), own_projector=detail)


def _best_suited(specs: list[VisionSpec]) -> VisionSpec | None:
    """The largest that the card has room for, else the smallest."""
    suited = [spec for spec in specs[1:] if spec.least_gpu_bytes <= survey.room()]
    return (specs[:1] + suited)[-1] if specs else None


def open_vision(settings: Settings) -> VisionModel | None:
    if settings.vision_model == "none":
        return None
    if settings.vision_model == "server":
        return ServerVision(settings.server_url, settings.server_model)
    if settings.vision_model == "own":
        projector = Path(settings.own_projector) if settings.own_projector else None
        return LocalVision(own_spec(Path(settings.own_model), projector))
    installed = {name: spec for name, spec in vision_specs().items() if spec.is_installed}
    spec = installed.get(settings.vision_model) or _best_suited(list(installed.values()))
    return LocalVision(spec) if spec else None


def web_permissions(settings: Settings) -> Permissions | None:
    """None while outside knowledge is off. Raises for an address that is not one."""
    if settings.web_service not in USUAL_ADDRESSES:
        return None
    for address in filter(None, (settings.web_address, settings.web_nominatim)):
        origin(address)
    return Permissions(
        settings.web_service,
        settings.web_address,
        settings.web_contact,
        settings.web_coordinates,
        settings.web_places,
        settings.web_nominatim,
    )


class Encoders:
    """One of each CLIP model in use: two while a library moves to another."""

    def __init__(self, open_model: Callable[[str], Encoder] = open_safely) -> None:
        self.loaded: dict[str, Encoder] = {}
        self._open, self._has_tried_reader = open_model, False

    def fetch_reader(self) -> Generator[Progress, None, list[str]]:
        """Downloads the question reader, and gives a failure back as a remark.

        It tries once a launch, so that an offline machine does not wait at every scan.
        """
        remarks = []
        if not self._has_tried_reader:
            try:
                yield from READER.install()
            except DownloadFailed as error:
                remarks.append(f"{error} No question can be read until it is here.")
        self._has_tried_reader = True
        return remarks

    def for_indexing(self, name: str) -> Generator[Progress, None, Encoder]:
        """The search model, downloaded if need be.

        The reader comes first: with it, dates and places can be asked for meanwhile.
        """
        remarks = []
        if name not in self.loaded:
            remarks = yield from self.fetch_reader()
            yield from clip_spec(name).install()
            yield Progress("preparing", "Starting the search model")
        encoder = self.for_asking(name)
        encoder.remarks.extend(remarks)
        yield from encoder.prepare()
        return encoder

    def for_asking(self, name: str) -> Encoder:
        """Never downloads: asking must not touch the network."""
        if name not in self.loaded:
            if not (spec := clip_spec(name)).is_installed:
                raise NotDownloaded(
                    "The search model is not downloaded yet.", Remedy("install", name)
                )
            self.loaded[name] = Siglip(spec, self._open) if spec.files else self._open(name)
        return self.loaded[name]


def upgrade_for(library: Library) -> Upgrade | None:
    """The offer to move a library from the earlier default search model to today's.

    None once the user has chosen a model, which is also how the offer is declined.
    """
    if library.user.search_model or library.chosen_model() != EARLIER_DEFAULT:
        return None
    spec = clip_spec(DEFAULT_CLIP)
    download = "" if spec.is_installed else f"downloads {spec.size / 1e9:.1f} GB and "
    sentence = (
        "A newer search model also finds the small things in a photo. "
        f"Upgrading {download}looks at every photo again; you can keep asking meanwhile."
    )
    return Upgrade(sentence, DEFAULT_CLIP, EARLIER_DEFAULT)
