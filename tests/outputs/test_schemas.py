"""The schemas accept what the program reads and writes, and refuse mistakes that it refuses."""

import json
import re
import shutil
from pathlib import Path

import jsonschema
import yaml

from .support import BROKEN, DAMPED, PENDULUM, ScratchCase, plumbline, write_models

POLICY = """format: 1
limits: {energy_gain: 1e-3}
units: {length: m, mass: kg, time: s}
models:
  damped:
    reading: author
    waivers:
      - {check: energy, reason: Long steps, ceiling: 1, expires: 2999-01-31}
      - {check: constraints, reason: Long steps, ceiling: 1, expires: 2001-01-31}
"""


class Loader(yaml.SafeLoader):
    """YAML 1.2 with merge keys, as editors read it: 1e-6 is a number, and `on` and dates are texts."""

    yaml_implicit_resolvers = {}


for tag, pattern in {
    "null": "~|null|",
    "merge": "<<",
    "bool": "true|false",
    "int": "[-+]?[0-9]+",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
}.items():
    Loader.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"^(?:{pattern})$"), None)


def schema(name):
    return json.loads(Path(f"schemas/{name}.schema.json").read_text())


def complaints(name, instance):
    return [f"{list(e.path)}: {e.message}" for e in jsonschema.Draft7Validator(schema(name)).iter_errors(instance)]


class Schemas(ScratchCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.migrated = cls.scratch / "migrated"
        plumbline("migrate", "legacy-models", "-o", cls.migrated)

    def assert_valid_summary(self, folder):
        summary = json.loads((folder / "summary.json").read_text())
        self.assertEqual(complaints("summary", summary), [])
        return summary

    def test_each_schema_is_one(self):
        for path in Path("schemas").glob("*.json"):
            jsonschema.Draft7Validator.check_schema(json.loads(path.read_text()))

    def test_written_and_converted_models_are_valid(self):
        for source in sorted(Path("tests/data/probes").rglob("*.fds")):
            plumbline("convert", source, "-o", self.migrated / "models" / f"{source.stem}.probe.yaml", codes=(0, 2, 3))
        for folder in (self.migrated / "models", Path("examples"), Path("references"), Path("tests/data/elements")):
            paths = [path for path in folder.rglob("*.yaml") if path.name != "plumbline.yaml"]
            self.assertTrue(paths, folder)
            for path in paths:
                with self.subTest(path):
                    self.assertEqual(complaints("model", yaml.load(path.read_text(), Loader)), [])

    def test_the_schema_and_the_program_refuse_the_same_mistakes(self):
        for right, wrong in (
            ("mass: 1", "mas: 1"),
            ("mass: 1", "mass: 1 kg"),
            ("[0, -9.81, 0]", "[0, -9.81]"),
            ("type: revolute", "type: hinge"),
            ("type: revolute,", ""),
            ("body1: ball", "body1: ball, stiffness: 1"),
            ("radius: =radius", "radius: -1"),
            ("type: HHT", "type: HTT"),
            ("end_time: 3,", ""),
            ("end_time: 3", "end_time: 3, rtol: 1e-6"),
        ):
            with self.subTest(wrong):
                path = self.scratch / "mistake.yaml"
                path.write_text(PENDULUM.replace(right, wrong))
                plumbline("run", path, codes=(2,))
                self.assertTrue(complaints("model", yaml.load(path.read_text(), Loader)))

    def test_the_sections_are_those_that_the_program_offers(self):
        path = self.scratch / "unknown.yaml"
        path.write_text(PENDULUM + "qqqqqqqqqq: 1\n")
        offered = re.search("; use (.*)", plumbline("run", path, codes=(2,)).stderr)[1]
        self.assertEqual(set(re.split(", | or ", offered)), set(schema("model")["properties"]))

    def test_the_summary_of_a_migration_is_valid_and_a_spoilt_one_is_not(self):
        summary = self.assert_valid_summary(self.migrated)
        summary["models"][0]["checks"][0]["verdict"] = "passed"
        del summary["format"]
        self.assertEqual(len(complaints("summary", summary)), 2)

    def test_the_summaries_of_other_commands_are_valid(self):
        models = write_models(self.scratch / "models", {"good": PENDULUM, "damped": DAMPED, "broken": BROKEN})
        shutil.copy("README.md", models)
        for number, command in enumerate(
            (
                ("verify", models),
                ("converge", models / "good.yaml", "--end-time", "0.2"),
                ("compare", "examples/pendulum_too_fast.csv", "examples/pendulum_too_fast.csv"),
            )
        ):
            with self.subTest(command):
                plumbline(*command, "-o", self.scratch / str(number), codes=(0, 1, 2, 3))
                self.assert_valid_summary(self.scratch / str(number))

    def test_the_summaries_of_several_nights_are_valid(self):
        models = write_models(self.scratch / "team", {"good": PENDULUM, "damped": DAMPED, "lost": PENDULUM})
        first, second, baseline = self.scratch / "first", self.scratch / "second", self.scratch / "baseline"
        (models / "plumbline.yaml").write_text(POLICY)
        plumbline("verify", models, "-o", first, codes=(0, 1))
        plumbline("accept", first, "good", "lost", "--baseline", baseline, "--reason", "The start")
        (models / "lost.yaml").unlink()
        (models / "good.yaml").write_text(PENDULUM.replace("mass: 1", "mass: 2"))
        for out, options in (
            (second, ("--baseline", baseline, "--previous", first)),
            (self.scratch / "again", ("--failed", second)),
            (self.scratch / "shard", ("--shard", "1/2")),
        ):
            plumbline("verify", models, "-o", out, *options, codes=(0, 1, 3))
            self.assert_valid_summary(out)
        for field in ("trend", "waiver", "changed", "changed_limits", "units", "gone"):
            self.assertIn(f'"{field}":', (second / "summary.json").read_text())

    def test_the_schema_and_the_program_agree_on_plumbline_yaml(self):
        models = write_models(self.scratch / "judged", {"damped": PENDULUM})
        for right, wrong in (
            ("", ""),
            ("energy_gain", "energy"),
            ("1e-3", "0"),
            ("mass:", "weight:"),
            ("reading: author", "reading: mine"),
            ("reading: author", "format: 1"),
            ("check: energy", "check: baseline"),
            ("ceiling: 1,", ""),
            ("2999-01-31", "31.1.2999"),
        ):
            with self.subTest(wrong):
                text = POLICY.replace(right, wrong)
                (models / "plumbline.yaml").write_text(text)
                plumbline("verify", models, "--end-time", "0.1", codes=(2,) if right else (0, 3))
                self.assertEqual(bool(complaints("plumbline", yaml.load(text, Loader))), bool(right))
