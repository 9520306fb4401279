"""`people`."""

from argparse import Namespace
from dataclasses import replace

from photoseeker.app.engine import Engine
from photoseeker.app.erasure import erase_faces
from photoseeker.cli.output import emit, existing_library, remark, say, show_notices
from photoseeker.wording import count


def people(args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        if args.forget:
            engine.library.mending(lambda: erase_faces(engine.library))
            show_notices(engine.library)
            remark("All face data is deleted.")
            return 0
        engine.library.mending(lambda: engine.context().get_people())
        show_notices(engine.library)
        context = engine.context()
        if args.name:
            people, (key, name) = context.get_people(), args.name
            person = people.called(key) or people.person(key)
            people.describe(person.key, replace(person.profile, name=name))
        catalog, everyone = context.catalog, context.get_people().everyone
        if not everyone:
            remark("No faces are known; 'photoseeker index --faces' looks for them.")
        for person in (person for person in everyone if not person.profile.is_hidden):
            name = person.profile.name
            faces = [
                {"path": catalog.paths[catalog.row_of[face.photo_id]], "box": face.box}
                for face in person.faces
            ]
            paths = [catalog.paths[catalog.row_of[key]] for key in person.photo_ids]
            if args.json:
                who = {"person": name or person.key, "name": name or None}
                emit({**who, "faces": faces, "photos": paths})
            else:
                size = count(len(faces), "face") if faces else count(len(paths))
                say(f"{name or person.key}\t{size}\t{paths[0]}")
    return 0
