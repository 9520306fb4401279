"""`web`."""

from argparse import Namespace
from dataclasses import asdict, replace

from photoseeker.app.model_choice import web_permissions
from photoseeker.app.settings import load_settings, save_settings
from photoseeker.cli.output import emit, say
from photoseeker.web.permissions import USUAL_ADDRESSES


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
