"""The schema of summary.json. It names every field that this version writes."""

from .parts import COUNT, FLAG, TEXT, Json, described, document, list_of, record, ref, words

FIGURE: Json = {"type": ["number", "null"]}
PATH: Json = {"type": ["string", "null"]}
SECONDS: Json = {"type": "number", "minimum": 0}
DATE: Json = {"type": "string", "pattern": r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$"}
SHA256: Json = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
OUTCOMES = ["pass", "fail", "error", "unproven"]
VERDICT = words([*OUTCOMES, "skipped", "waived"])


def texts(*keys: str) -> Json:
    return dict.fromkeys(keys, TEXT)


def of_check(tables: Json) -> Json:
    properties = {
        "check": words(tables["checks"]),
        "subject": described(words(["modern", "legacy", "file"]), "Whose results were judged"),
        "verdict": VERDICT,
        "counts": described(FLAG, "Whether it counts towards the model's verdict"),
        **dict.fromkeys(("value", "uncertainty", "limit", "time"), FIGURE),
        **texts("part", "element", "message", "remedy", "cause", "expected", "obtained", "creeping"),
        "details": list_of(TEXT),
        "news": words(["new", "fixed", "still_failing"]),
        "trend": list_of(record({"date": DATE, "value": FIGURE, "limit": FIGURE}, ["value"])),
        "waiver": record({**texts("reason", "expires", "obstacle"), "ceiling": FIGURE}, ["reason"]),
    }
    return record(properties, ["check", "subject", "verdict", "counts", "value", "limit", "message"])


def of_model() -> Json:
    answers = ("converted", "matches", "physics", "freedyn_physics")
    limit = {"name": TEXT, "value": FIGURE, "default": FIGURE}
    properties = {
        **texts("name", "source", "description"),
        "verdict": words(OUTCOMES),
        "note": described(PATH, "Relative to the output folder; null if none was written"),
        "yaml": described(PATH, "Relative to the output folder; null if none was written"),
        "answers": record(dict.fromkeys(answers, VERDICT), answers),
        **texts("version", "build", "settings", "command"),
        "date": DATE,
        "seconds": SECONDS,
        "checks": list_of(ref("check")),
        "unmeasured": list_of(ref("check")),
        "diagnostics": ref("diagnostics"),
        "files": list_of(record({**texts("role", "path"), "sha256": SHA256}, ["role", "path"])),
        "samples_sha256": SHA256,
        "changed_limits": list_of(record(limit, limit)),
        "units": record(texts("length", "mass", "time")),
        "changed": record(dict.fromkeys(("added", "model", "data", "settings", "program"), FLAG)),
        "gone": FLAG,
    }
    return record(properties, ["name", "verdict", "checks"])


def build(tables: Json) -> Json:
    diagnostic = {"level": words(["note", "warning", "error"]), "line": COUNT}
    shard = {"index": COUNT, "count": COUNT, "fingerprint": TEXT, "roster": list_of(TEXT)}
    properties = {
        "format": {"const": 1},
        "verdict": words(OUTCOMES),
        "job": words(["migrate", "verify"]),
        **texts("command", "version", "partial_reason"),
        "date": DATE,
        "previous": described(DATE, "When the run before was made"),
        "seconds": SECONDS,
        "partial": described(FLAG, "The run is incomplete, and cannot be a pass"),
        "models_found": described(COUNT, "In all shards together"),
        "shard": record(shard, ["index", "count"]),
        "diagnostics": ref("diagnostics"),
        "passed_over": list_of(record(texts("path", "reason"), ["path", "reason"])),
        "removed": list_of(TEXT),
        "carried": described(list_of(ref("model")), "Models that --failed did not run again"),
        "models": list_of(ref("model")),
    }
    definitions = {
        "model": of_model(),
        "check": of_check(tables),
        "diagnostics": list_of(record({**diagnostic, **texts("file", "message", "remedy", "cause")}, ["level"])),
    }
    return document("plumbline's summary.json", record(properties, ["format", "verdict", "models"]), definitions)
