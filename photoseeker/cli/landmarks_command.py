"""`landmarks`."""

from argparse import Namespace

from photoseeker.app import landmarking
from photoseeker.app.engine import Engine
from photoseeker.cli.output import emit, existing_library, say, with_bars


def landmarks(args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        if args.download:
            with_bars(own for own in landmarking.fetch(engine, list(landmarking.missing(engine))))
        missing = landmarking.missing(engine)
        if args.json:
            emit(
                {"known": sorted(engine.gazetteer.landmarks.countries()), "missing": list(missing)}
            )
        elif missing:
            say(f"{landmarking.consent_question(list(missing.values()))} Add --download to agree.")
        else:
            say("Parks and landmarks are known for every country in the library.")
    return 0
