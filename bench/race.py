"""Races plumbline against Simbody and MuJoCo on one problem, each with the best setting that the search finds."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from bench.engines import mujoco, plumbline, simbody
from bench.engines.engine import Setting
from bench.machine import BenchError, Machine
from bench.problems import Problem
from bench.search import Entrant, Trial
from bench.table import Row, Target, duration, time_row

PEERS = [(simbody.ENGINE, Target(5, 15)), (mujoco.ENGINE, Target(1, 2))]
ROUNDS = 4
ENOUGH = 5.0  # seconds after which an engine is timed no more, once each of its settings has run
ROUND_BUDGET = 0.04  # seconds for each setting
SETTINGS_HEADING = ["Problem", "Engine", "Best setting", "Error", "Time"]


def finalists(machine: Machine, entrant: Entrant) -> list[Setting]:
    """The search's outcome is kept until the engine's program or the search changes. Times are never kept."""
    here = Path(__file__).parent
    sources = [entrant.program, here / f"engines/{entrant.engine.name}.py", here / "problems.py", here / "search.py"]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    kept = machine.build / "bench/settings" / f"{entrant.problem.name}.{entrant.engine.name}.json"
    if not kept.exists() or json.loads(kept.read_text())["digest"] != digest:
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(json.dumps({"digest": digest, "settings": [asdict(found) for found in entrant.search()]}))
    settings = [Setting(**fields) for fields in json.loads(kept.read_text())["settings"]]
    if not settings:
        raise BenchError(f"{entrant.engine.title} meets the error of {entrant.problem.name} with no setting")
    return settings


def keep_model(machine: Machine, entrant: Entrant, setting: Setting) -> None:
    """Leaves the winning model where a profiler can be pointed at it."""
    (machine.build / "bench/settings" / entrant.model.name).write_text(entrant.engine.write(entrant.problem, setting))


def race(machine: Machine, problem: Problem, settings_table: list[list[str]]) -> list[Row]:
    entrants = [Entrant(machine, engine, problem) for engine in (plumbline.ENGINE, *(peer for peer, _ in PEERS))]
    field = [(entrant, setting) for entrant in entrants for setting in finalists(machine, entrant)]
    trials: dict[Entrant, list[Trial]] = {entrant: [] for entrant in entrants}
    for turn, (entrant, setting) in enumerate(field * ROUNDS):
        if turn >= len(field) and sum(trial.seconds for trial in trials[entrant]) > ENOUGH:
            continue
        trial = entrant.run(setting, ROUND_BUDGET)
        if not trial.error <= problem.allowed:
            raise BenchError(f"{entrant.engine.title} no longer meets the error of {problem.name} with {setting}")
        trials[entrant].append(trial)
    winners = [min(trials[entrant], key=lambda trial: trial.seconds) for entrant in entrants]
    for entrant, winner in zip(entrants, winners):
        keep_model(machine, entrant, winner.setting)
        error = f"{winner.error:.1e} {problem.unit}"
        settings_table.append(
            [problem.title, entrant.engine.title, str(winner.setting), error, duration(winner.seconds)]
        )
    ours, *theirs = winners
    return [
        time_row(f"{problem.title}: {peer.title} over ours", winner.seconds, ours.seconds, target)
        for (peer, target), winner in zip(PEERS, theirs)
    ]
