"""FreeDyn's results for a model: run once, then kept under the hash of the model's files."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .fds import Model

FREEDYN = Path(__file__).resolve().parents[2] / "tools" / "freedyn"
EXIT_OUT_OF_TIME = 124
EXIT_NO_SET_UP = 125
RESULT_SUFFIXES = (".srf", ".vrf", ".arf", ".mrf", ".frf", ".crf", ".lrf", ".status")
SUCCESS = "Computation has been successfully finished"


@dataclass(frozen=True)
class Recording:
    folder: Path
    failure: str | None  # why FreeDyn did not solve the model

    def copy_results(self, destination: Path) -> None:
        for path in self.folder.iterdir():
            if path.suffix in RESULT_SUFFIXES:
                shutil.copy(path, destination)


def write_model(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in model.files().items():
        (folder / name).write_bytes(content)


def record(model: Model, cache: Path, time_limit: int) -> Recording:
    """Only FreeDyn's own answers are kept: a time-out or a crash may be the machine's doing, and is tried again."""
    folder = cache / hashlib.sha256(repr(sorted(model.files().items())).encode()).hexdigest()[:24]
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            work = Path(scratch) / "run"
            write_model(model, work)
            environment = {**os.environ, "FREEDYN_TIMEOUT": str(time_limit)}
            run = subprocess.run(
                [FREEDYN, work / f"{model.name}.fds"], env=environment, capture_output=True, check=False
            )
            if run.returncode == EXIT_NO_SET_UP:
                raise OSError(run.stderr.decode(errors="replace"))
            if run.returncode == EXIT_OUT_OF_TIME:
                return Recording(folder, f"no end within {time_limit} s")
            if run.returncode not in (0, 1, 2) or _outcome(work / f"{model.name}.status") is None:
                return Recording(folder, f"crashed with exit code {run.returncode}")
            try:
                work.rename(folder)
            except OSError:
                if not folder.is_dir():  # else another run recorded it meanwhile
                    raise
    outcome = _outcome(folder / f"{model.name}.status")
    return Recording(folder, None if outcome == SUCCESS else outcome or "no outcome in the .status file")


def _outcome(status: Path) -> str | None:
    """SUCCESS, FreeDyn's first error, or None if it never came to an end."""
    text = status.read_text(encoding="latin-1") if status.is_file() else ""
    if SUCCESS in text:
        return SUCCESS
    return next((line.strip() for line in text.splitlines() if "ERROR" in line), None)
