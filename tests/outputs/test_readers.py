"""Each kind of output, read by a program that is not ours. The models have names that any format could mistake."""

import csv
import html
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import junitparser
import yaml

from .support import BROKEN, DAMPED, ODD_NAMES, PENDULUM, ScratchCase, output_of, plumbline, write_models


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


class Readers(ScratchCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        models = {ODD_NAMES[0]: PENDULUM, ODD_NAMES[1]: DAMPED, "broken": BROKEN}
        cls.models, cls.out = write_models(cls.scratch / "models", models), cls.scratch / "out"
        cls.printed = plumbline("verify", ".", "-o", cls.out, codes=(2,), folder=cls.models).stdout
        cls.summary = {model["name"]: model for model in json.loads((cls.out / "summary.json").read_text())["models"]}

    def test_the_terminal_and_the_json_have_the_names(self):
        self.assertEqual(set(self.summary), {*ODD_NAMES, "broken"})
        for name in ODD_NAMES:
            self.assertIn(name, self.printed)

    def test_the_command_in_a_note_runs_in_a_shell(self):
        for name, code in zip(ODD_NAMES, "01"):
            script = f'cd "$1"; plumbline() {{ "$PLUMBLINE" "$@"; }}; {self.summary[name]["command"]} >&2; echo $?'
            self.assertEqual(output_of("sh", "-c", script, "sh", self.models).strip(), code)
        self.assertFalse((self.models / "x").exists())

    def test_junit_has_the_verdicts_and_true_counts(self):
        suites = list(junitparser.JUnitXml.fromfile(str(self.out / "junit.xml")))
        self.assertEqual({suite.name for suite in suites}, set(self.summary))
        for suite in suites:
            stated = (suite.tests, suite.failures, suite.errors, suite.skipped)
            suite.update_statistics()
            self.assertEqual(stated, (suite.tests, suite.failures, suite.errors, suite.skipped))
            verdict = "error" if suite.errors else "fail" if suite.failures else "pass"
            self.assertEqual(verdict, self.summary[suite.name]["verdict"])

    def test_junit_names_each_case_once(self):
        """A CI server may show only one of the cases that share both names."""
        migrated = self.scratch / "migrated"
        plumbline("migrate", "legacy-models/fast_rotor.fds", "-o", migrated)
        for out in (self.out, migrated):
            suites = junitparser.JUnitXml.fromfile(str(out / "junit.xml"))
            cases = [(case.classname, case.name) for suite in suites for case in suite]
            self.assertEqual(len(cases), len(set(cases)))

    def test_the_csv_has_a_row_per_check_and_no_formula(self):
        rows = read_csv(self.out / "summary.csv")
        checks = [(name, check) for name, model in self.summary.items() for check in model["checks"]]
        self.assertEqual(len(rows), len(checks))
        for row, (name, check) in zip(rows, checks):
            self.assertEqual(row["model"], f"'{name}" if name in ODD_NAMES else name)
            self.assertEqual((row["check"], row["verdict"]), (check["check"], check["verdict"]))
            self.assertEqual(float(row["value"]) if row["value"] else None, check["value"])

    def test_markdown_shows_the_name_as_text(self):
        for name in ODD_NAMES:
            page = output_of("cmark-gfm", "--unsafe", "-e", "table", self.out / name / "note.md")
            self.assertEqual(html.unescape(re.search("<h1>([^<]*)</h1>", page)[1]), name)
            self.assertNotRegex(page, "<script|<b>|<!--")
            for picture in re.findall('<img src="([^"]*)"', page):
                ElementTree.parse(self.out / name / picture)

    def test_odd_names_of_a_freedyn_model_and_its_parts_survive_a_migration(self):
        folder, out = self.scratch / "legacy", self.scratch / "legacy-out"
        folder.mkdir()
        for name in ODD_NAMES:
            text = Path("legacy-models/pendulum.fds").read_text()
            for part, odd in zip(("rod", "pivot"), ODD_NAMES):
                text = text.replace(f"Name = {part}", f"Name = {odd}")
            (folder / f"{name}.fds").write_text(text)
            for extension in (".srf", ".vrf", ".mrf", ".status"):
                shutil.copy(f"legacy-models/pendulum{extension}", folder / f"{name}{extension}")
        plumbline("migrate", folder, "-o", out)
        self.assertEqual({suite.name for suite in junitparser.JUnitXml.fromfile(str(out / "junit.xml"))}, {*ODD_NAMES})
        for name in ODD_NAMES:
            self.assertEqual(len(yaml.safe_load((out / f"models/{name}.yaml").read_text())["bodies"]), 1)
            self.assertNotRegex((out / name / "note.html").read_text(), "<script|<b>&|<!--")
            for picture in (out / name).glob("*.svg"):
                ElementTree.parse(picture)

    def test_a_failure_is_plotted_before_the_signature_and_the_evidence_follows_it(self):
        out = self.scratch / "too_fast"
        results = ("--results", "examples/pendulum_too_fast.csv")
        plumbline("verify", "examples/pendulum.yaml", *results, "-o", out, codes=(1,))
        front, evidence = (out / "pendulum/note.md").read_text().split("## Sign-off")
        for part in ("![Energy gained", "| Energy | **fail** |", "![At the start", "What was not checked", "SHA-256"):
            self.assertIn(part, front)
        self.assertIn("![Motion that the velocities do not account for]", evidence)

    def test_plots_show_the_names_as_text(self):
        for name in ODD_NAMES:
            result = self.scratch / f"{name}.csv"
            with result.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([["t", name], [0, 1], [1, 2]])
            for kind in ("svg", "png", "pdf", "csv"):
                plumbline("plot", "-o", f"plot.{kind}", "--", result.name, name, folder=self.scratch)
            texts = ElementTree.parse(self.scratch / "plot.svg").getroot().itertext()
            self.assertIn(name, [text.replace("\u200b", "") for text in texts])
            in_pdf = output_of("pdftotext", self.scratch / "plot.pdf", "-")
            self.assertIn(name.replace(" ", ""), re.sub("[ \u200b]", "", in_pdf))
            self.assertEqual(self.probe("plot.png")["codec_name"], "png")
            self.assertEqual(read_csv(self.scratch / "plot.csv")[1], {"t": "1", f"'{name}": "2"})

    def probe(self, name):
        answer = output_of("ffprobe", "-count_frames", "-show_streams", "-of", "json", self.scratch / name)
        return json.loads(answer)["streams"][0]

    def test_films_have_their_frames_and_the_pendulum_moves(self):
        for kind, codec in (("gif", "gif"), ("webm", "vp9")):
            film = f"{ODD_NAMES[1]}.{kind}"
            plumbline("animate", self.models / f"{ODD_NAMES[0]}.yaml", "--frames", "6", "-o", film, folder=self.scratch)
            stream = self.probe(film)
            self.assertEqual((stream["codec_name"], stream["nb_read_frames"]), (codec, "6"))
            below_the_clock = "crop=iw:ih-50:0:50"
            sums = output_of("ffmpeg", "-i", self.scratch / film, "-vf", below_the_clock, "-f", "framemd5", "-")
            self.assertEqual(len({line.split()[-1] for line in sums.splitlines() if line[0] != "#"}), 6)
