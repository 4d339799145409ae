"""Runs the built program, which make names in PLUMBLINE, from the project's root."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ODD_NAMES = ["=1+1 <b>&amp; \"ä\" 'ö' `touch x` $(y) 0.5", "-o <script>alert(1)<!-- &#x41; Ü|*_[a](b)"]
PENDULUM = Path("examples/pendulum.yaml").read_text()
# The energy check fails, since steps this long damp the swing.
DAMPED = PENDULUM.replace("step: 0.001, output_step: 0.02", "step: 0.1, alpha: -0.3")
BROKEN = "model: broken\n"


def plumbline(*arguments, codes=(0,), folder=None):
    done = subprocess.run(
        [os.environ["PLUMBLINE"], *map(str, arguments)], capture_output=True, text=True, cwd=folder, timeout=300
    )
    assert done.returncode in codes, f"exit code {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def output_of(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True, timeout=60).stdout


def write_models(folder, models):
    folder.mkdir()
    for name, text in models.items():
        (folder / f"{name}.yaml").write_text(text)
    return folder


class ScratchCase(unittest.TestCase):
    """All tests of the class share the folder `scratch`."""

    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
