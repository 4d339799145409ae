"""The schema of plumbline.yaml, which says how models are judged."""

from .parts import Json, described, document, list_of, record, ref, words

POSITIVE: Json = {"type": "number", "exclusiveMinimum": 0}
LABEL: Json = {"type": ["string", "number"], "minLength": 1}
NOT_WAIVED = ("baseline", "run", "conversion")


def or_empty(schema: Json, description: str) -> Json:
    return {**described(schema, description), "type": [schema["type"], "null"]}


def of_waiver(tables: Json) -> Json:
    properties = {
        "check": words(check for check in tables["checks"] if check not in NOT_WAIVED),
        "reason": LABEL,
        "ceiling": described(POSITIVE, "Beyond this value the check fails again"),
        "expires": described({"type": "string", "pattern": r"^\d{4}-\d\d-\d\d$"}, "The last day on which it holds"),
        "part": described(LABEL, "Only for this part of the check"),
        "element": described(LABEL, "Only for a failure at this element"),
    }
    return record(properties, ["check", "reason", "ceiling", "expires"])


def build(tables: Json) -> Json:
    limits = {name: {**POSITIVE, "default": standard} for name, standard in tables["limits"].items()}
    definitions = {
        "limits": or_empty(record(limits), "Limits that replace the defaults"),
        "units": or_empty(record(dict.fromkeys(("length", "mass", "time"), LABEL)), "Labels; nothing is converted"),
        "reading": described(words(["freedyn", "author"]), "Where FreeDyn solved another model than the file shows"),
        "waivers": or_empty(list_of(of_waiver(tables)), "Failures that are known and accepted for a time"),
    }
    rules = {name: ref(name) for name in definitions}
    models = {"type": "object", "additionalProperties": or_empty(record(rules), "For this model or folder")}
    root = record({"format": {"const": 1}, **rules, "models": or_empty(models, "By their paths from this folder")})
    return document("plumbline.yaml", root, definitions)
