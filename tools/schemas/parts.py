"""The pieces that all schemas are made of, in JSON Schema's draft 7, which editors support best."""

from collections.abc import Iterable
from typing import Any

Json = dict[str, Any]

TEXT: Json = {"type": "string"}
FLAG: Json = {"type": "boolean"}
COUNT: Json = {"type": "integer", "minimum": 0}


def ref(name: str) -> Json:
    return {"$ref": f"#/definitions/{name}"}


def described(schema: Json, description: str | None) -> Json:
    if not description:
        return schema
    # Draft 7 ignores whatever stands beside a reference.
    return {"description": description, **({"allOf": [schema]} if "$ref" in schema else schema)}


def either(*schemas: Json) -> Json:
    return {"anyOf": list(schemas)}


def words(names: Iterable[str]) -> Json:
    return {"enum": list(names)}


def list_of(item: Json, count: int | None = None) -> Json:
    return {"type": "array", "items": item, **({"minItems": count, "maxItems": count} if count else {})}


def record(properties: Json, required: Iterable[str] = ()) -> Json:
    """A map with these keys and no others."""
    needed = list(required)
    return {
        "type": "object",
        "properties": properties,
        **({"required": needed} if needed else {}),
        "additionalProperties": False,
    }


def document(title: str, root: Json, definitions: Json) -> Json:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": "Written by `make schemas`; change tools/schemas/ or the program's tables instead.",
        "title": title,
        **root,
        "definitions": definitions,
    }
