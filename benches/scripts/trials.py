#!/usr/bin/env python3
"""Counts how often swarmbench and criterion cry wolf, and how often they miss one.

Builds examples/trial_subject.rs several times, runs every kind of trial in turn, and prints the
table of docs/performance.md. Trials alternate between its two jobs. Each finished trial is added to
the log, so a run can be stopped and continued.
"""

import argparse
import contextlib
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JOBS = ["search", "stream"]
EDITS = [f"edit{count}" for count in (1, 2, 3, 4)]
BUILDS = {"base": {}}
BUILDS |= {f"plus{percent}": {"TRIAL_EXTRA": str(percent)} for percent in (5, 10, 30)}
BUILDS |= {name: {"TRIAL_EDIT": name[-1]} for name in EDITS}

# The trial, what is counted, then its key in the log for swarmbench and for criterion.
ROWS = [
    ("a variant against itself", "a winner is named", "twin", "c-same-winner"),
    ("a variant with 5% more work", "it is found", "plus5", "c-plus5"),
    ("the same binary, gate at 2%", "the gate fails", "exe-same", "c-same-2"),
    ("the same, with another core loaded", "the gate fails", "exe-loaded", "c-loaded"),
    ("a rebuild with an unrelated edit, gate at 5%", "the gate fails", "exe-edit", "c-edit"),
    ("a build with 10% more work, gate at 5%", "the gate fails", "exe-plus10", "c-plus10"),
    ("two run files of one binary, gate at 5%", "the gate fails", "files-same", "c-same-5"),
    ("the same", "inconclusive", "files-inconclusive", None),
    ("two run files, 30% more work, gate at 5%", "the gate fails", "files-plus30", "c-plus30"),
]


def build(folder):
    for name, variables in BUILDS.items():
        command = ["cargo", "build", "--release", "--example", "trial_subject", "--message-format=json"]
        built = subprocess.run(command, cwd=ROOT, env=os.environ | variables, check=True, stdout=subprocess.PIPE)
        programs = (json.loads(line).get("executable") for line in built.stdout.splitlines())
        shutil.copy([program for program in programs if program][-1], folder / name)


@contextlib.contextmanager
def load():
    """Keeps one core and the memory bus busy."""
    busy = subprocess.Popen([sys.executable, "-c", "a = bytearray(30_000_000)\nwhile True: a[:] = a[::-1]"])
    try:
        yield
    finally:
        busy.kill()
        busy.wait()


class Trial:
    def __init__(self, folder, number, seconds):
        self.folder, self.seconds = folder, seconds
        self.job, self.edit = JOBS[number % 2], EDITS[number // 2 % len(EDITS)]
        self.select = [self.job, "--threads", "1", "--time", f"{seconds}s"]
        self.prefix = f"{number:03}"

    def call(self, program, *args, **variables):
        done = subprocess.run([self.folder / program, *args], cwd=self.folder, env=os.environ | variables,
                              capture_output=True, text=True)
        if done.returncode > 1 or not done.stdout:
            sys.exit(f"{program} {args} ended with {done.returncode}:\n{done.stderr}")
        return done

    def run_file(self, program, name, *args):
        self.call(program, "run", *self.select, *args, "--out", f"{self.prefix}-{name}.json")
        return f"{self.prefix}-{name}.json"

    def in_one_run(self):
        rows = csv.DictReader(self.call("base", "report", self.run_file("base", "all"), "--format", "csv").stdout.splitlines())
        ends = {row["variant"]: (float(row["speedup_low"] or 1), float(row["speedup_high"] or 1)) for row in rows}
        return {"twin": not ends["twin"][0] <= 1 <= ends["twin"][1], "plus5": ends["plus-5"][1] < 1}

    def between_files(self):
        old, same, more = (self.run_file(program, name, "--variant", "reference")
                           for program, name in [("base", "old"), ("base", "same"), ("plus30", "more")])
        same, more = (self.call("base", "compare", old, new, "--fail-above", "5%", "--format", "json") for new in (same, more))
        return {"files-same": same.returncode == 1, "files-plus30": more.returncode == 1,
                "files-inconclusive": json.loads(same.stdout)["cases"][0]["verdict"] == "inconclusive"}

    def between_builds(self):
        def fails(program, gate):
            args = ["compare", "--exe", "base", *self.select, "--variant", "reference", "--fail-above", gate]
            return self.call(program, *args).returncode == 1

        with load():
            loaded = fails("base", "2%")
        return {"exe-same": fails("base", "2%"), "exe-loaded": loaded, "exe-edit": fails(self.edit, "5%"),
                "exe-plus10": fails("plus10", "5%")}

    def criterion(self, program, *args):
        times = ["--warm-up-time", str(self.seconds / 5), "--measurement-time", str(self.seconds)]
        return self.call(program, "--bench", "--noplot", "--nresamples", "10000", *times, *args, self.job,
                         TRIAL_CRITERION="1", CRITERION_HOME="criterion").stdout

    def regressed(self, program, threshold, *source):
        return "has regressed" in self.criterion(program, "--baseline", "old", "--noise-threshold", threshold, *source)

    def with_criterion(self):
        self.criterion("base", "--save-baseline", "old")
        same = self.criterion("base", "--baseline", "old")
        saved = ["--load-baseline", "new"]
        found = {"c-same-winner": "has regressed" in same or "has improved" in same,
                 "c-same-2": self.regressed("base", "0.02", *saved), "c-same-5": self.regressed("base", "0.05", *saved)}
        for key, program, threshold in [("c-plus5", "plus5", "0.01"), ("c-edit", self.edit, "0.05"),
                                        ("c-plus10", "plus10", "0.05"), ("c-plus30", "plus30", "0.05")]:
            found[key] = self.regressed(program, threshold)
        return found

    def with_criterion_loaded(self):
        with load():
            self.criterion("base", "--save-baseline", "old")
            return {"c-loaded": self.regressed("base", "0.02")}


def table(outcomes):
    def count(key):
        seen = [outcome[key] for outcome in outcomes if key in outcome]
        return f"{sum(seen)} of {len(seen)}" if seen else "-"

    lines = ["| trial | counted when | swarmbench | criterion |", "|---|---|--:|--:|"]
    return "\n".join(lines + [f"| {trial} | {when} | {count(ours)} | {count(theirs)} |" for trial, when, ours, theirs in ROWS])


def main():
    kinds = ["in_one_run", "between_files", "between_builds", "with_criterion", "with_criterion_loaded"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--time", type=float, default=1, help="seconds for each case and side")
    parser.add_argument("--stop-after", type=float, default=float("inf"), metavar="SECONDS")
    parser.add_argument("--only", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--folder", type=Path, default=ROOT / "target/trials", help="delete it to start anew")
    args = parser.parse_args()

    folder = args.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if not all((folder / name).exists() for name in BUILDS):
        build(folder)
    log = folder / "log.jsonl"
    log.touch()
    outcomes = [json.loads(line) for line in log.read_text().splitlines()]
    deadline = time.monotonic() + args.stop_after
    for number in range(args.trials):
        for kind in args.only:
            is_done = any((outcome["number"], outcome["kind"]) == (number, kind) for outcome in outcomes)
            if not is_done and time.monotonic() < deadline:
                print(f"trial {number + 1} of {args.trials}: {kind}", file=sys.stderr)
                outcomes.append({"number": number, "kind": kind} | getattr(Trial(folder, number, args.time), kind)())
                with log.open("a") as file:
                    print(json.dumps(outcomes[-1]), file=file)
    print(table(outcomes))


if __name__ == "__main__":
    main()
