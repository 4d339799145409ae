"""The whole models that the manual shows pass their checks, its C files compile, and it names every key."""

import json
import re
import unittest
from pathlib import Path

from tests.docs.pages import MANUAL, code_in
from tests.outputs.support import ScratchCase, output_of, plumbline

CODES = [code for page in MANUAL for code in code_in(page.read_text())]
MODELS = [code.text for code in CODES if code.kind == "yaml" and re.search(r"^model:", code.text, re.MULTILINE)]


def words_of(schema):
    """Every key and every choice that a JSON Schema allows."""
    if isinstance(schema, dict):
        yield from schema.get("properties", {})
        yield from (choice for choice in schema.get("enum", []) if isinstance(choice, str))
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from words_of(part)


class Models(ScratchCase):
    def test_shown_models_pass(self):
        self.assertTrue(MODELS)
        model = self.scratch / "shown.yaml"
        for text in MODELS:
            with self.subTest(model=text):
                model.write_text(text.replace("file: ", f"file: {Path('references').resolve()}/"))
                plumbline("verify", model)

    def test_shown_c_files_compile(self):
        sources = [code.text for code in CODES if code.kind == "c" and code.text.startswith("#include")]
        self.assertTrue(sources)
        source = self.scratch / "shown.c"
        for text in sources:
            with self.subTest(source=text):
                source.write_text(text)
                output_of("cc", "-std=c11", "-Wall", "-Werror", "-iquote", ".", "-fsyntax-only", source)


class Keys(unittest.TestCase):
    def test_every_key_is_named(self):
        named = {word for code in CODES for word in re.findall(r"\w+", code.text)}
        for name in ("model", "plumbline"):
            with self.subTest(schema=name):
                schema = json.loads(Path(f"schemas/{name}.schema.json").read_text())
                self.assertEqual(set(words_of(schema)) - named, set())
