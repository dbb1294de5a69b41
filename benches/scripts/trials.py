#!/usr/bin/env python3
"""Counts the false alarms and misses of one run, of `compare --exe`, and of criterion.

Builds examples/trial_subject.rs several times, runs every kind of trial in turn, and stores a table for
docs/error-rates.md. Trials alternate between its two jobs. Each finished trial is added to a log, so the
script can be stopped and continued.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from common import ROOT, STORED, Table, busy_processes, machine_of, whole_path

JOBS = ["search", "stream"]
EDITS = [f"edit{count}" for count in (1, 2, 3, 4)]
# Each build, and the variables that make it.
BUILDS: dict[str, dict[str, str]] = {
    "base": {},
    **{f"plus{percent}": {"TRIAL_EXTRA": str(percent)} for percent in (5, 10)},
    **{name: {"TRIAL_EDIT": name[-1]} for name in EDITS},
}

# Whether each counted event happened, by its key in the log.
Events = dict[str, bool]


class Row(NamedTuple):
    trial: str
    counted_when: str
    our_key: str
    criterion_key: str


ROWS = [
    Row("a variant against itself", "a winner is named", "twin", "c-same-winner"),
    Row("a variant with 5% more work", "it is found", "plus5", "c-plus5"),
    Row("the same binary, gate at 2%", "the gate fails", "exe-same", "c-same-2"),
    Row("the same, with another core loaded", "the gate fails", "exe-loaded", "c-loaded"),
    Row("a rebuild with an unrelated edit, gate at 5%", "the gate fails", "exe-edit", "c-edit"),
    Row("a build with 10% more work, gate at 5%", "the gate fails", "exe-plus10", "c-plus10"),
]


def build(folder: Path) -> None:
    command = ["cargo", "build", "--release", "--example", "trial_subject", "--message-format=json"]
    for name, variables in BUILDS.items():
        messages = subprocess.check_output(command, cwd=ROOT, env=os.environ | variables)
        programs = (json.loads(line).get("executable") for line in messages.splitlines())
        shutil.copy([program for program in programs if program][-1], folder / name)


class Trial:
    def __init__(self, folder: Path, number: int, seconds: float) -> None:
        self.folder = folder
        self.seconds = seconds
        self.job = JOBS[number % len(JOBS)]
        self.edit = EDITS[number // len(JOBS) % len(EDITS)]
        self.select = [self.job, "--threads", "1", "--time", f"{seconds}s"]

    def call(self, program: str, *args: str, **variables: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [self.folder / program, *args],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        if done.returncode > 1 or not done.stdout:
            sys.exit(f"{program} {args} ended with {done.returncode}:\n{done.stderr}")
        return done

    def in_one_run(self) -> Events:
        self.call("base", "run", *self.select, "--out", "run.json")
        report = self.call("base", "report", "run.json", "--format", "csv").stdout
        rows = {row["variant"]: row for row in csv.DictReader(report.splitlines())}
        twin_is_level = float(rows["twin"]["speedup_low"]) <= 1 <= float(rows["twin"]["speedup_high"])
        return {"twin": not twin_is_level, "plus5": float(rows["plus-5"]["speedup_high"]) < 1}

    def gate_fails(self, program: str, gate: str) -> bool:
        args = ["compare", "--exe", "base", *self.select, "--variant", "reference", "--fail-above", gate]
        return self.call(program, *args).returncode == 1

    def between_builds(self) -> Events:
        with busy_processes(1):
            loaded = self.gate_fails("base", "2%")
        return {
            "exe-same": self.gate_fails("base", "2%"),
            "exe-loaded": loaded,
            "exe-edit": self.gate_fails(self.edit, "5%"),
            "exe-plus10": self.gate_fails("plus10", "5%"),
        }

    def criterion(self, program: str, *args: str) -> str:
        times = ["--warm-up-time", str(self.seconds / 5), "--measurement-time", str(self.seconds)]
        words = ["--bench", "--noplot", "--nresamples", "10000", *times, *args, self.job]
        return self.call(program, *words, TRIAL_CRITERION="1", CRITERION_HOME="criterion").stdout

    def regressed(self, program: str, threshold: str, *source: str) -> bool:
        output = self.criterion(program, "--baseline", "old", "--noise-threshold", threshold, *source)
        return "has regressed" in output

    def with_criterion(self) -> Events:
        self.criterion("base", "--save-baseline", "old")
        same = self.criterion("base", "--baseline", "old")
        return {
            "c-same-winner": "has regressed" in same or "has improved" in same,
            "c-same-2": self.regressed("base", "0.02", "--load-baseline", "new"),
            "c-plus5": self.regressed("plus5", "0.01"),
            "c-edit": self.regressed(self.edit, "0.05"),
            "c-plus10": self.regressed("plus10", "0.05"),
        }

    def with_criterion_loaded(self) -> Events:
        with busy_processes(1):
            self.criterion("base", "--save-baseline", "old")
            return {"c-loaded": self.regressed("base", "0.02")}


class Kind(NamedTuple):
    run: Callable[[Trial], Events]
    # The time for each case and side.
    seconds: float


KINDS = {
    "in_one_run": Kind(Trial.in_one_run, 1.5),
    "between_builds": Kind(Trial.between_builds, 0.5),
    "with_criterion": Kind(Trial.with_criterion, 0.5),
    "with_criterion_loaded": Kind(Trial.with_criterion_loaded, 0.5),
}


def count(log: list[dict[str, Any]], key: str) -> str:
    seen = [entry[key] for entry in log if key in entry]
    return f"{sum(seen)} of {len(seen)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=100, help="about 25 s each")
    parser.add_argument("--stop-after", type=float, default=float("inf"), metavar="SECONDS")
    parser.add_argument("--folder", type=whole_path, default=ROOT / "target/trials")
    parser.add_argument("--out", type=whole_path, default=STORED / "trials.json")
    args = parser.parse_args()
    if args.trials < 1:
        parser.error("--trials must be at least 1")

    args.folder.mkdir(parents=True, exist_ok=True)
    if not all((args.folder / name).exists() for name in BUILDS):
        build(args.folder)
    log_file = args.folder / "log.jsonl"
    log_file.touch()
    log = [json.loads(line) for line in log_file.read_text().splitlines()]
    deadline = time.monotonic() + args.stop_after
    for number in range(args.trials):
        for name, kind in KINDS.items():
            if any(entry["number"] == number and entry["kind"] == name for entry in log):
                continue
            if time.monotonic() > deadline:
                sys.exit("stopped: run it again to continue")
            print(f"trial {number + 1} of {args.trials}: {name}", file=sys.stderr)
            log.append({"number": number, "kind": name, **kind.run(Trial(args.folder, number, kind.seconds))})
            with log_file.open("a") as file:
                print(json.dumps(log[-1]), file=file)

    table = Table(
        commands=[f"benches/scripts/trials.py --trials {args.trials}"],
        machine=machine_of(args.folder / "run.json"),
        head=["trial", "counted when", "swarmbench", "criterion"],
        rows=[
            [row.trial, row.counted_when, count(log, row.our_key), count(log, row.criterion_key)]
            for row in ROWS
        ],
    )
    table.store(args.out)
    print(table.markdown())


if __name__ == "__main__":
    main()
