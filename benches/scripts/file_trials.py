#!/usr/bin/env python3
"""Counts how often `compare OLD.json NEW.json --fail-above 5%` fails, with and without a slowdown.

Records the three `trials-*` suites again and again with one binary, on a machine that is in turn idle and
loaded. Each run is compared with the next four, in both orders. A slowdown is the new run with every
sample multiplied, so that its size is exact and its noise is real.

Runs that the folder already holds are kept, so the script can be stopped and continued.
"""

import argparse
import dataclasses
import itertools
import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import ROOT, STORED, SUITES, Table, busy_processes, call, machine_of, whole_path

# Each suite, and the length of its passes.
LENGTHS = {"short": "of a few µs", "middle": "up to 0.3 ms, 1 and 2 threads", "long": "of 1 to 100 ms"}
# The busy processes beside each run, in turn.
LOADS = [0, 1, 0, os.cpu_count() or 1]
SLOWDOWNS = [1.3, 1.5, 2.0, 3.0]


@dataclasses.dataclass
class Trial:
    """One ordered pair of run files."""

    length: str
    loaded_runs: int
    is_single_case: bool
    false_alarm: bool
    # For each slowdown, whether each case fails the gate.
    caught: dict[float, list[bool]]


def run_file(folder: Path, length: str, number: int) -> Path:
    return folder / f"{length}-{number:02}.json"


def load_of(number: int) -> int:
    return LOADS[number % len(LOADS)]


def record(exe: Path, folder: Path, runs: int) -> None:
    for number, length in itertools.product(range(runs), LENGTHS):
        file = run_file(folder, length, number)
        if not file.exists():
            print(f"recording {file.name}", file=sys.stderr)
            with busy_processes(load_of(number)):
                text = call([exe, "run", SUITES / f"trials-{length}.toml", "--json"])
            file.write_text(text, "utf-8")


def slowed(run: dict[str, Any], factor: float) -> dict[str, Any]:
    def slow(case: dict[str, Any]) -> dict[str, Any]:
        samples = [factor * sample for sample in case["samples_ns"]]
        return case | {"samples_ns": samples, "median_ns": factor * case["median_ns"]}

    return run | {"cases": [slow(case) for case in run["cases"]]}


def failing_cases(exe: Path, old: dict[str, Any], new: dict[str, Any]) -> list[bool]:
    """Cases are judged apart, so each would fail the gate just the same as the only slow one."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "old.json"), Path(folder, "new.json")]
        for file, run in zip(files, [old, new], strict=True):
            file.write_text(json.dumps(run), "utf-8")
        text = call([exe, "compare", *files, "--fail-above", "5%", "--format", "json"], statuses=[0, 1])
    return [case["above_threshold"] for case in json.loads(text)["cases"]]


def judge(exe: Path, folder: Path, runs: int) -> list[Trial]:
    pairs = [pair for pair in itertools.permutations(range(runs), 2) if abs(pair[0] - pair[1]) <= len(LOADS)]
    trials = []
    for length, (index, pair) in itertools.product(LENGTHS, enumerate(pairs)):
        whole = [json.loads(run_file(folder, length, number).read_text("utf-8")) for number in pair]
        # A file with one case has the narrowest interval. The cases take turns.
        single = [run | {"cases": [run["cases"][index % len(run["cases"])]]} for run in whole]
        for old, new in [whole, single]:
            trial = Trial(
                length=length,
                loaded_runs=sum(load_of(number) > 0 for number in pair),
                is_single_case=len(new["cases"]) == 1,
                false_alarm=any(failing_cases(exe, old, new)),
                caught={factor: failing_cases(exe, old, slowed(new, factor)) for factor in SLOWDOWNS},
            )
            trials.append(trial)
    return trials


def rows(trials: list[Trial]) -> list[list[str]]:
    def row(name: str, is_meant: Callable[[Trial], bool], is_single_case: bool = False) -> list[str]:
        own = [trial for trial in trials if trial.is_single_case == is_single_case and is_meant(trial)]
        caught = [[fails for trial in own for fails in trial.caught[factor]] for factor in SLOWDOWNS]
        shares = [f"{sum(cases) / len(cases):.0%}" for cases in caught]
        return [name, f"{sum(trial.false_alarm for trial in own)} of {len(own)}", *shares]

    def by_length(length: str) -> list[str]:
        return row(f"passes {LENGTHS[length]}", lambda trial: trial.length == length)

    return [
        row("all files of 8 or 16 cases", lambda _: True),
        row("both runs idle", lambda trial: trial.loaded_runs == 0),
        row("one run loaded", lambda trial: trial.loaded_runs == 1),
        row("both runs loaded", lambda trial: trial.loaded_runs == 2),
        *map(by_length, LENGTHS),
        row("files of one case", lambda _: True, is_single_case=True),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--exe", type=whole_path, default=ROOT / "target/release/swarmbench")
    parser.add_argument("--runs", type=int, default=12, help="about 18 s each")
    parser.add_argument("--folder", type=whole_path, default=ROOT / "target/file-trials")
    parser.add_argument("--record-only", action="store_true", help="judge nothing yet")
    parser.add_argument("--out", type=whole_path, default=STORED / "file-trials.json")
    args = parser.parse_args()
    if args.runs < len(LOADS) and not args.record_only:
        parser.error(f"--runs must be at least {len(LOADS)}")

    args.folder.mkdir(parents=True, exist_ok=True)
    record(args.exe, args.folder, args.runs)
    if not args.record_only:
        table = Table(
            commands=[f"benches/scripts/file_trials.py --runs {args.runs}"],
            machine=f"runs recorded on {machine_of(run_file(args.folder, 'short', 0))}",
            head=[
                "pairs of run files",
                "unchanged, and fail",
                *(f"{factor:g}× caught" for factor in SLOWDOWNS),
            ],
            rows=rows(judge(args.exe, args.folder, args.runs)),
        )
        table.store(args.out)
        print(table.markdown())


if __name__ == "__main__":
    main()
