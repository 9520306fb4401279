"""The JSON schemas that a model's reply is held to."""

from typing import Any


def object_schema(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    closed = {"required": required, "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
