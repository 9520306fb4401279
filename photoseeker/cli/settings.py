"""The commands about this machine's settings: `models`, `doctor` and `web`."""

from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path

from photoseeker.app import model_choice
from photoseeker.app.doctor import examine
from photoseeker.app.model_choice import web_permissions
from photoseeker.app.settings import load_settings, save_settings
from photoseeker.cli.terminal import emit, remark, say, with_bars
from photoseeker.models.vlm.server_vision import privacy_warning
from photoseeker.web.consent import USUAL_ADDRESSES
from photoseeker.wording import megabytes


def listing(args: Namespace) -> int:
    for offer in model_choice.offers():
        if args.json:
            emit(asdict(offer))
            continue
        marks = ["installed"] if offer.is_installed else []
        if offer.is_recommended:
            marks.append("recommended here")
        size = megabytes(offer.download_bytes)
        say(
            f"{offer.name:8} {offer.title:22} {offer.role:17} {size:>7}  "
            f"{', '.join(marks)}".rstrip()
        )
    return 0


def install(args: Namespace) -> int:
    with_bars(model_choice.install(args.name, args.again))
    if args.json:
        emit({"name": args.name, "is_installed": True})
    else:
        say(f"{args.name} is installed.")
    return 0


def use(args: Namespace) -> int:
    detail = (
        str(Path(args.detail).resolve())
        if args.choice.endswith(".gguf") and args.detail
        else args.detail
    )
    settings = model_choice.choose_vision(load_settings(), args.choice, detail)
    save_settings(settings)
    if settings.vision_model == "server" and (warning := privacy_warning(settings.server_url)):
        remark(f"Warning: {warning}")
    if args.json:
        emit({"vision_model": settings.vision_model or "auto"})
    else:
        say(f"The vision model is now: {args.choice}")
    return 0


def doctor(args: Namespace) -> int:
    is_well = True
    for finding in examine(load_settings(), model_choice.Encoders()):
        is_well &= finding.ok
        if args.json:
            emit(asdict(finding))
        else:
            say(str(finding))
    return 0 if is_well else 1


def web(args: Namespace) -> int:
    settings = load_settings()
    if args.service:
        settings = replace(
            settings,
            web_service="" if args.service == "off" else args.service,
            web_address=args.address,
            web_contact=args.contact,
            web_coordinates=args.coordinates,
            web_places=args.places,
            web_nominatim=args.nominatim,
        )
    allowed = web_permissions(settings)
    if args.service:
        save_settings(settings)
    if args.json:
        emit(asdict(allowed) if allowed else {"service": "off"})
    elif allowed:
        where = allowed.address or USUAL_ADDRESSES[allowed.service] or "DuckDuckGo"
        positions = "may be" if allowed.coordinates else "are never"
        say(
            f"Queries may be sent to {where}; to another machine, only when you agree. "
            f"Positions {positions} sent; photos never are."
        )
    else:
        say("Outside knowledge is off.")
    return 0
