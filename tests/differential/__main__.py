"""Runs random models through the real FreeDyn and through `plumbline migrate`, and reports where they differ.

Exit: 0 if at least 99 % of the well-conditioned models (with --blocks, 95 %) pass `match`, no miss is an error and no
changed model passes; 1 if not; 2 if the test could not be run.
"""

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .cases import Case, record_case, with_setting
from .fds import Model
from .migration import Match, migrate
from .recording import Recording, record, write_model
from .repetition import follows_round_off

REQUIRED_SHARE = 0.99
REQUIRED_SHARE_WITH_BLOCKS = 0.95
NOTICEABLE_MOVEMENT = 1e-3
# With these FreeDyn's results follow the errors of its own linear solver, which no other program can repeat.
ILL_CONDITIONED = {"millimetres", "massless connector", "redundant row"}


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "plumbline-differential"
    parser = argparse.ArgumentParser(prog="python3 -m tests.differential", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="the number of seeds")
    parser.add_argument("--blocks", action="store_true", help="add gears, mesh contact and the other rarer blocks")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--time-limit", type=int, default=30, help="for FreeDyn, in seconds per model")
    parser.add_argument("--cache", type=Path, default=cache, help="keeps FreeDyn's results (%(default)s)")
    parser.add_argument("--folder", type=Path, default=Path("build/differential"), help="for models and reports")
    parser.add_argument("--program", type=Path, default=Path("build/plumbline"))
    parser.add_argument("--record-only", action="store_true", help="only fill the cache")
    return parser.parse_args()


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({100 * part / whole:.1f} %)" if whole else "")


def record_solved_cases(options: argparse.Namespace) -> list[Case]:
    seeds = range(options.seed, options.seed + options.count)
    solved = []
    recorder = partial(record_case, cache=options.cache, time_limit=options.time_limit, blocks=options.blocks)
    with ThreadPoolExecutor(options.jobs) as pool:
        for case in pool.map(recorder, seeds):
            if case.recording.failure:
                print(f"  FreeDyn does not solve {case.model.name}: {case.recording.failure}", flush=True)
            else:
                solved.append(case)
    print(f"FreeDyn solves {share(len(solved), len(seeds))}", flush=True)
    return solved


def migrate_models(options: argparse.Namespace, title: str, models: list[tuple[Model, Recording]]) -> dict[str, Match]:
    folder, output = options.folder / title, options.folder / f"{title}-out"
    for old in (folder, output):
        shutil.rmtree(old, ignore_errors=True)
    for model, recording in models:
        write_model(model, folder)
        recording.copy_results(folder)
    names = [model.name for model, _ in models]
    return migrate(options.program, folder, output, names, options.jobs) if models else {}


def cured_by_scaling(options: argparse.Namespace, misses: list[Model]) -> set[str]:
    """Those that pass once FreeDyn solves its linear equations accurately. The key changes nothing in our run."""
    scaled = [with_setting(model, "Solver", "UsePardisoScalingAndMatching") for model in misses]
    recorded = [(model, record(model, options.cache, options.time_limit)) for model in scaled]
    matches = migrate_models(options, "scaled", [pair for pair in recorded if not pair[1].failure])
    return {name for name, match in matches.items() if match.passed}


def describe(cases: list[Case], matches: dict[str, Match]) -> str:
    passed = sum(matches[case.model.name].passed for case in cases)
    widened = sum(matches[case.model.name].widened for case in cases)
    return f"{share(passed, len(cases))} pass match; limits widened: {widened}"


def check_agreement(options: argparse.Namespace, cases: list[Case]) -> bool:
    matches = migrate_models(options, "models", [(case.model, case.recording) for case in cases])
    sound = [case for case in cases if not case.model.features & ILL_CONDITIONED]
    print(f"All models: {describe(cases, matches)}")
    print(f"Well-conditioned models: {describe(sound, matches)}")
    for feature in sorted({feature for case in cases for feature in case.model.features}):
        print(f"  {feature}: {describe([case for case in cases if feature in case.model.features], matches)}")
    misses = [case.model for case in cases if not matches[case.model.name].passed]
    cured = cured_by_scaling(options, misses)
    print(f"Of the misses, {share(len(cured), len(misses))} pass when FreeDyn has UsePardisoScalingAndMatching = yes")
    rest = [model for model in misses if model.name not in cured]
    unrepeatable = partial(follows_round_off, options.program, cache=options.cache, time_limit=options.time_limit)
    noisy = {model.name for model in rest if unrepeatable(model)}
    print(f"Of the rest, FreeDyn does not match itself in {share(len(noisy), len(rest))}")
    causes = dict.fromkeys(cured, "passes with that key") | dict.fromkeys(noisy, "FreeDyn does not match itself")
    for model in misses:
        match, features = matches[model.name], "".join(f" [{feature}]" for feature in sorted(model.features))
        print(f"  {model.name}{features}: {match.verdict}: {causes.get(model.name, match.message)}")
    explained = all(matches[model.name].verdict in ("fail", "unproven") for model in misses)
    required = REQUIRED_SHARE_WITH_BLOCKS if options.blocks else REQUIRED_SHARE
    return explained and sum(matches[case.model.name].passed for case in sound) >= required * len(sound)


def check_sensitivity(options: argparse.Namespace, cases: list[Case]) -> bool:
    """A change that moves FreeDyn's result must be noticed. An error is no such notice: nothing was compared."""
    matches = migrate_models(options, "changed", [(case.changed, case.recording) for case in cases])
    moved = faults = 0
    for case in cases:
        match = matches[case.model.name]
        if case.movement is not None and case.movement > max(NOTICEABLE_MOVEMENT, 3 * match.limit):
            moved += 1
            if match.verdict not in ("fail", "unproven"):
                faults += 1
                fault = "FALSE PASS" if match.passed else match.verdict
                print(
                    f"  {case.model.name}: {fault}: {case.change} moves FreeDyn by {case.movement:.1e}; {match.message}"
                )
    unknown = sum(case.movement is None for case in cases)
    widened = sum(match.widened for match in matches.values())
    print(f"A change of 1 % moves FreeDyn's states in {share(moved, len(cases))}; not measured: {unknown}")
    print(f"Of these, match objects to {share(moved - faults, moved)}; limits widened: {widened}")
    return faults == 0


def main() -> int:
    options = parse_arguments()
    try:
        cases = record_solved_cases(options)
        if not cases:
            return 2
        if options.record_only:
            return 0
        agrees = check_agreement(options, cases)
        notices = check_sensitivity(options, cases)
    except OSError as error:
        print(f"differential: {error}", file=sys.stderr)
        return 2
    print(f"Models and reports are in {options.folder}")
    return 0 if agrees and notices else 1


if __name__ == "__main__":
    sys.exit(main())
