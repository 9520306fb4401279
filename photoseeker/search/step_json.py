"""Steps as JSON. The schema and the reader both come from the step classes."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import MISSING, Field, fields
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from photoseeker.models.vlm.vision import object_schema
from photoseeker.search.plan import LONGEST_NAME, InvalidStep, Step, StepForm
from photoseeker.search.steps import STEP_TYPES

LONGEST_TEXT, LONGEST_LIST, MOST_INTEGERS = 80, 4, 60


def step_to_json(step: Step) -> dict[str, Any]:
    values = step.arguments
    if isinstance(step, StepForm):
        return {"step": step.kind} | values
    keys = fields(step.flat_type())
    given = (f.name for f in keys if f.name in step.required or values[f.name] != f.default)
    return dict(json.loads(json.dumps({"step": step.kind} | {n: values[n] for n in given})))


@cache
def _adapter(kind: str) -> Any:
    return TypeAdapter(STEP_TYPES[kind].flat_type())


def step_from_json(record: object) -> Step:
    kind = record.get("step") if isinstance(record, Mapping) else None
    if not isinstance(record, Mapping) or not isinstance(kind, str) or kind not in STEP_TYPES:
        raise InvalidStep(f'Each step needs "step", one of: {", ".join(STEP_TYPES)}.')
    values = {key: value for key, value in record.items() if key != "step"}
    if unknown := values.keys() - {field.name for field in fields(STEP_TYPES[kind].flat_type())}:
        raise InvalidStep(f"{kind} has no field {min(unknown)!r}.")
    try:
        flat = _adapter(kind).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidStep(f"In {kind}, {first['loc'][0]}: {first['msg']}.") from None
    return STEP_TYPES[kind].from_flat(flat)


def _bounded(schema: dict[str, Any], definitions: dict[str, Any], longest: int) -> dict[str, Any]:
    """Self-contained, and finite, so that even a confused model reaches the closing brace."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if "anyOf" in schema:
        schema = next(option for option in schema["anyOf"] if option.get("type") != "null")
        return _bounded(schema, definitions, longest)
    if "enum" in schema:
        return {"enum": schema["enum"]}
    match schema["type"]:
        case "string":
            return {"type": "string", "minLength": 1, "maxLength": longest}
        case "array":
            items = _bounded(schema["items"], definitions, longest)
            most = MOST_INTEGERS if items.get("type") == "integer" else LONGEST_LIST
            return {"type": "array", "items": items, "maxItems": most}
        case "object":
            inner = {k: _bounded(v, definitions, longest) for k, v in schema["properties"].items()}
            return object_schema(inner, list(inner))
    return {"type": schema["type"]}


def _offered_fields(kind: str) -> Iterator[Field[Any]]:
    keys = fields(STEP_TYPES[kind].flat_type())
    return (field for field in keys if not field.metadata.get("is_manual"))


def step_schema(kinds: Collection[str]) -> dict[str, Any]:
    options = []
    for kind in kinds:
        full = _adapter(kind).json_schema()
        properties = {}
        required = ["step"]
        for field in _offered_fields(kind):
            is_name = field.name == "name" or field.metadata.get("is_set")
            longest = LONGEST_NAME if is_name else LONGEST_TEXT
            schema = full["properties"][field.name]
            properties[field.name] = _bounded(schema, full.get("$defs", {}), longest)
            if field.default is MISSING or field.name in STEP_TYPES[kind].required:
                required.append(field.name)
        options.append(object_schema({"step": {"const": kind}} | properties, required))
    return {"anyOf": options}


def _signature(field: str, schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return f"{field}: {'|'.join(schema['enum'])}"
    if schema["type"] != "array":
        return f"{field}: true|false" if schema["type"] == "boolean" else field
    keys = ", ".join(schema["items"].get("properties", ()))
    return f"{field}: [{{{keys}}}]" if keys else f"{field}: [...]"


def step_manual(kinds: Collection[str]) -> str:
    """From the schema, so that it lists the keys in the one order that a grammar allows."""
    lines = []
    for kind, schema in zip(kinds, step_schema(kinds)["anyOf"], strict=True):
        shapes = {name: shape for name, shape in schema["properties"].items() if name != "step"}
        required, optional = (
            ", ".join(
                _signature(*e) for e in shapes.items() if (e[0] in schema["required"]) == must
            )
            for must in (True, False)
        )
        about = " ".join((STEP_TYPES[kind].__doc__ or "").split())
        lines.append(f"- {kind}({'; '.join(filter(None, (required, optional)))}): {about}")
    return "\n".join(lines)
