"""Runs the commands of each page in their order, from the root of a scratch copy of the project.

A command is a line of an `sh` block, or any other code that starts with a program. It must exit with 0, or with the N
of a comment "# ... exit code N" on its line. One with a placeholder in capitals is a synopsis, and is not run.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.docs.pages import PAGES, code_in
from tests.outputs.support import ScratchCase, output_of, plumbline

# Commands that start with these words are not run. Their targets, variables, scripts and options must still exist.
NOT_RUN = {
    "make test": "takes minutes; CI runs it",
    "make docs-test": "is this test",
    "make output-test": "CI runs it",
    "make browser-test": "CI runs it",
    ".ci/run": "runs this test",
    "make differential": "needs Wine",
    "python3 -m tests.differential": "needs Wine",
    "tools/freedyn": "needs Wine",
    "build/plumbline migrate legacy-models -o out/again --legacy-solver tools/freedyn": "may need Wine",
    "make bench": "needs Wine, and takes minutes",
    "bench/contact": "needs Wine",
    "bench/night": "takes minutes",
    "bench/readers": "takes minutes",
    "make coverage": "compiles everything again, and runs all tests",
    "make fuzz": "takes an hour",
    "make nightly": "takes a minute",
    "make night-tests": "needs root and Slurm",
    "tests/night/slurm": "needs root and Slurm",
    "tests/night/parallel": "installs GNU parallel",
    "tests/night/mishaps": "takes minutes",
    "tests/night/compilers": "builds the program three times",
    "make BUILD=build/narrow": "compiles everything again",
    "make deb": "installs packages, which needs root",
    "make install-test": "needs root",
    "apt-get install": "needs root",
}

PROGRAMS = {"plumbline", "build/plumbline", "make", "cc", "python3", "apt-get", "sudo", "git", "bash", "sh"}
OTHERS_OPTIONS = {"--static"}  # of pkg-config
BUILT = ["obj", "embedded", "lib", "include", "packaging", "core.a", "plumbline"]
PLACEHOLDER = re.compile(r"(?<![\w=$])[A-Z]{3,}(?![\w=])")
OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


def text_of(path):
    """The comments of an example are read as a page."""
    text = path.read_text()
    return text if path.suffix == ".md" else "".join(re.findall(r"^# ?(.*\n)", text, re.MULTILINE))


def starts_with_program(line):
    first, *rest = line.split() or [""]
    if first in PROGRAMS:
        return bool(rest) or first == "make"  # Alone, the others are only names.
    return is_script(first) and not first.startswith("build/")


def is_script(name):
    return "/" in name and os.path.isfile(name) and os.access(name, os.X_OK)


def commands_of(page):
    for code in code_in(text_of(page)):
        for line in map(str.strip, code.text.replace("\\\n", " ").splitlines()):
            if (code.kind == "sh" and line) or (code.kind in ("", "inline") and starts_with_program(line)):
                yield line


def words_of(command):
    return shlex.split(command, comments=True)


def excuse_for(command):
    words = words_of(command)
    return next((start for start in NOT_RUN if words[: len(start.split())] == start.split()), None)


class Commands(ScratchCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.shown = {page: list(commands_of(page)) for page in PAGES + sorted(Path("examples").glob("*.yaml"))}
        cls.all_shown = {command for commands in cls.shown.values() for command in commands}
        cls.helps = {"": plumbline("--help").stdout}
        for name in re.findall(r"^  ([a-z]+)  ", cls.helps[""], re.MULTILINE):
            cls.helps[name] = plumbline(name, "--help").stdout

    def copy_project(self):
        """The times of the files are kept, so that make finds the build up to date."""
        root, build = self.scratch / "project", Path(os.environ["PLUMBLINE"]).parent
        shutil.copytree(".", root, ignore=lambda folder, _: [".git", "build", "out"] if folder == "." else [])
        (root / "build").mkdir()
        output_of("cp", "-a", *(build / name for name in BUILT), root / "build")
        return root

    def test_commands_run_as_shown(self):
        root, passed = self.copy_project(), set()
        outer_make = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "BUILD", "SANITIZE", "ONLY")
        environment = {name: value for name, value in os.environ.items() if name not in outer_make}
        environment["DESTDIR"] = str(self.scratch / "installed")
        for page, commands in self.shown.items():
            shutil.rmtree(root / "out", ignore_errors=True)
            for command in commands:
                words = tuple(words_of(command))
                if excuse_for(command) or PLACEHOLDER.search(" ".join(words)) or words in passed:
                    continue
                with self.subTest(page=str(page), command=command):
                    stated = re.search(r"#.*exit code (\d)", command)
                    done = subprocess.run(
                        ["bash", "-eo", "pipefail", "-c", command],
                        cwd=root,
                        env=environment,
                        stdin=subprocess.DEVNULL,
                        capture_output=True,
                        text=True,
                        timeout=600,
                    )
                    self.assertEqual(done.returncode, int(stated[1]) if stated else 0, done.stdout + done.stderr)
                    if words[0] == "make":  # Several pages show the same target, and once is enough.
                        passed.add(words)
        self.assertIn(("make", "demo"), passed)

    def test_targets_scripts_and_options_exist(self):
        makefiles = "".join(path.read_text() for path in [Path("Makefile"), *Path("mk").glob("*.mk")])
        targets = " ".join(re.findall(r"^\.PHONY:(.*)", makefiles, re.MULTILINE)).split()
        for command in self.all_shown:
            with self.subTest(command=command):
                program, *arguments = words_of(command)
                if program == "make":
                    for word in arguments:
                        if "=" in word:
                            self.assertTrue(f"$({word.split('=')[0]}" in makefiles, f"no variable in {word}")
                        elif not word.startswith("-"):
                            self.assertIn(word, targets)
                elif program in ("plumbline", "build/plumbline"):
                    self.assert_options_exist(arguments)
                elif program == "python3" and arguments[0] == "-m":
                    self.assertTrue(set(OPTION.findall(command)) - {"-m"} <= self.options_of_module(arguments[1]))
                elif "/" in program and excuse_for(command):
                    self.assertTrue(is_script(program))

    def options_of_module(self, name):
        return set(OPTION.findall(output_of("python3", "-B", "-m", name, "--help")))

    def assert_options_exist(self, words):
        """Those of the command that the words start with, or else those of any."""
        known = OPTION.findall(self.helps.get(words[0]) or "".join(self.helps.values()))
        self.assertEqual(set(OPTION.findall(" ".join(words))) - set(known) - OTHERS_OPTIONS, set())

    def test_options_in_the_text_exist(self):
        for page in PAGES:
            for code in code_in(page.read_text()):
                words = code.text.split()
                if code.kind == "inline" and words and (words[0] in self.helps or words[0].startswith("--")):
                    with self.subTest(page=str(page), code=code.text):
                        self.assert_options_exist(words)

    def test_every_excuse_is_needed(self):
        self.assertEqual(set(NOT_RUN) - {excuse_for(command) for command in self.all_shown}, set())
