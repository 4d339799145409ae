"""The schema of a model. Keys, kinds and help come from the loader's field tables; only what the loader reads without
a table is written here. Rules across keys, and whether names exist, are left to the loader."""

from .parts import FLAG, TEXT, Json, described, document, either, list_of, record, ref, words

NAME: Json = {"type": "string", "pattern": "^[A-Za-z_][A-Za-z0-9_]*$"}
FORMULA: Json = {"type": "string", "pattern": r"^\s*="}
ID: Json = {"type": ["string", "number"], "description": "Unique in the file; it means nothing to a run"}

VALUES: Json = {
    "name": NAME,
    "real": either({"type": "number"}, FORMULA),
    "nonnegative": either({"type": "number", "minimum": 0}, FORMULA),
    "positive": either({"type": "number", "exclusiveMinimum": 0}, FORMULA),
    "count": either({"type": "integer", "minimum": 0}, FORMULA),
    "vector": list_of(ref("real"), 3),
    "per_axis": either(ref("real"), ref("vector")),
    "location": either(ref("vector"), ref("name")),
    "orientation": either(list_of(ref("real"), 4), ref("name")),
    "characteristic": either(ref("real"), ref("name")),
    "law": {"type": ["string", "number"]},
}

KINDS: dict[str, Json] = {
    **{f"MB_{name.upper()}": ref(name) for name in VALUES},
    **{f"MB_{kind}": ref("name") for kind in ("BODY", "BODY_OR_GROUND", "SPLINE", "MEASURE", "JOINT")},
    "MB_FLAG": FLAG,
    "MB_FILE": TEXT,
    "MB_SURFACE": ref("surface"),
    "MB_OTHER": {},
}


def of_field(field: Json, special: Json) -> Json:
    if field["key"] in special:
        schema = special[field["key"]]
    elif field["kind"] == "MB_CHOICE":
        schema = words(field["choices"])
    elif field["kind"] == "MB_CHOICES":
        schema = {**list_of(words(field["choices"])), "uniqueItems": True}
    elif field["kind"] in KINDS:
        schema = KINDS[field["kind"]]
    else:
        raise SystemExit(f"the key {field['key']} is of a new kind; add that to tables.c and model.py in tools/schemas")
    return described(schema, field["help"])


def of_table(fields: list[Json], **special: Json) -> Json:
    """`special` gives the schemas of keys that the table lacks, or leaves to the loader's code."""
    properties = {**special, **{field["key"]: of_field(field, special) for field in fields}}
    return record(properties, (field["key"] for field in fields if field["required"]))


def by_name(entry: Json, description: str) -> Json:
    return {
        "description": description,
        "type": ["object", "null"],
        "propertyNames": ref("name"),
        "additionalProperties": entry,
    }


def short_or_long(value: Json) -> Json:
    return either(value, record({"value": value, "id": ID}, ["value"]))


def by_type(cases: list[tuple[Json, Json]], type_key: Json, untyped: Json | None = None) -> Json:
    """Each case is what `type` must be, and the schema that then holds."""
    chosen = [{"if": {"properties": {"type": value}, "required": ["type"]}, "then": then} for value, then in cases]
    return {
        "type": "object",
        "properties": {"type": type_key},
        "allOf": [*chosen, {"if": {"required": ["type"]}, "else": untyped or {"required": ["type"]}}],
    }


def of_elements(tables: Json, section: str) -> Json:
    types = [entry for entry in tables["elements"] if entry["section"] == f"MB_{section.upper()}"]
    named = [entry for entry in types if entry["name"]]
    untyped = next((of_table(entry["fields"], id=ID) for entry in types if not entry["name"]), None)
    if untyped and not named:
        return untyped
    cases = [
        ({"const": entry["name"]}, described(of_table(entry["fields"], type={}, id=ID), entry["help"]))
        for entry in named
    ]
    return by_type(cases, words(entry["name"] for entry in named), untyped)


def in_any_case(word: str) -> Json:
    letters = "".join(f"[{c.upper()}{c.lower()}]" if c.isalpha() else c for c in word)
    return {"type": "string", "pattern": f"^{letters}$"}


def of_method(tables: Json, method: Json) -> Json:
    keys = of_table(tables["solver"] + method["fields"])
    if not method["adapts"]:
        return keys
    required = [key for key in keys["required"] if key != "step"]
    return {**keys, "required": required, **either({"required": ["step"]}, {"required": ["output_step"]})}


def of_solver(tables: Json) -> Json:
    methods = tables["methods"]
    cases = [(in_any_case(name), of_method(tables, method)) for name, method in methods.items()]
    return by_type(cases, either(words(methods), *(value for value, _ in cases)))


def of_body(tables: Json) -> Json:
    flex = of_table(tables["flex"], damping=either(ref("real"), list_of(ref("real"))))
    body = of_table(tables["body"], id=ID, shapes=ref("shapes"), flex=flex)
    # A flexible body has its mass and inertia from its file.
    return {**body, "required": [], "if": {"required": ["flex"]}, "else": {"required": body["required"]}}


def of_point() -> Json:
    return either(
        short_or_long(ref("location")),
        record({"mirror": ref("location"), "id": ID}, ["mirror"]),
        record({"from": ref("location"), "offset": ref("vector"), "id": ID}, ["from", "offset"]),
        record({"in": ref("name"), "local": ref("vector"), "id": ID}, ["in", "local"]),
    )


def of_frame() -> Json:
    axis = either(ref("vector"), list_of(ref("location"), 2))
    turn = list_of(ref("real"), 4)
    return record({"origin": ref("location"), "in": ref("name"), "orientation": turn, "z": axis, "x": axis, "id": ID})


def build(tables: Json) -> Json:
    numbers = list_of(ref("real"))
    spline = of_table(tables["spline"], id=ID, x=numbers, y=numbers, columns=list_of(ref("count"), 2))
    ramp = record({"vector": ref("vector"), "ramp": ref("nonnegative")}, ["vector"])
    checks = {
        "mass": of_table(tables["mass_check"]),
        "values": list_of(of_table(tables["value_check"])),
        "curves": list_of(of_table(tables["curve_check"])),
    }
    sections = {
        "format": {"description": "Needed for keys that freedyn2 does not read", "const": 1},
        "model": described(ref("name"), "The model's name"),
        "gravity": described(either(ref("vector"), list_of(ramp)), "An acceleration, or a list of terms"),
        "parameters": by_name(short_or_long(ref("real")), "Numbers that formulas can use"),
        "inputs": by_name(short_or_long(ref("real")), "Values that laws can use and a caller can change"),
        "input_table": described(TEXT, "A table of inputs over time"),
        "points": by_name(of_point(), "Named points"),
        "frames": by_name(of_frame(), "Named frames"),
        "splines": by_name(spline, "Curves through points"),
        "bodies": {**by_name(of_body(tables), "The bodies"), "type": "object", "minProperties": 1},
        "ground": record({"shapes": ref("shapes")}),
        **{
            section: by_name(of_elements(tables, section), f"The {section}, by name")
            for section in ("joints", "forces", "measures", "sensors", "drivers", "gears")
        },
        "outputs": by_name(either(ref("law"), of_elements(tables, "outputs")), "Further channels of the results"),
        "initial_state": described(record({"positions": TEXT, "velocities": TEXT}), "Start from an .srf and a .vrf"),
        "checks": {**described(record(checks), "What the author expects of the results"), "type": ["object", "null"]},
        "solver": described(of_solver(tables), "The integrator and its settings"),
    }
    shape = of_table(tables["shape"], id=ID, color={"type": "string", "pattern": "^#[0-9A-Fa-f]{6}$"})
    root = record(sections, ["model", "bodies", "solver"])
    definitions = {**VALUES, "shapes": list_of(shape), "surface": of_table(tables["surface"])}
    return document("A plumbline model", root, definitions)
