#!/usr/bin/env python3
"""Counts how often `report` finds a step in a history of 20 runs, and how often it invents one.

Records the suite `trials-history` again and again with one binary, on the machine as it is. A trial takes
20 of 30 runs in a row, in their order, and gives each a label. A step is one variant's samples multiplied
from one run on, so that its size is exact and its noise is real. Trials share runs, so they are not
independent: a longer pool gives surer figures.

Runs that the folder already holds are kept, so the script can be stopped and continued. To judge a change
to the statistics, record a new folder: the constants were chosen on another.
"""

import argparse
import collections
import dataclasses
import json
import random
import re
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import ROOT, STORED, SUITES, Table, call, machine_of, whole_path

Run = dict[str, Any]

BUILDS = 20
WINDOW = 30
STEP = 1.15
# The runs that have a step, or come before it, in the trials of the middle and of the ends.
MIDDLE = range(3, BUILDS - 2)
ENDS = [1, 2, BUILDS - 2, BUILDS - 1]
# A run was disturbed if a case had no core for this share of a sample.
WAITING = 0.25
NAMED_STEP = re.compile(r"(\S+) is \d+% (slower|faster) at build-(\d+)")


@dataclasses.dataclass(frozen=True)
class Step:
    variant: str
    direction: str
    build: int


def run_file(folder: Path, number: int) -> Path:
    return folder / f"run-{number:03}.json"


def record(exe: Path, folder: Path, runs: int) -> None:
    for number in range(runs):
        file = run_file(folder, number)
        if not file.exists():
            print(f"recording {file.name}", file=sys.stderr)
            file.write_text(call([exe, "run", SUITES / "trials-history.toml", "--json"]), "utf-8")


def history(runs: list[Run], workload: str, step: Step | None) -> Run:
    """One run file with the cases of `workload` from each of `runs`."""
    machines = []
    cases = []
    for build, run in enumerate(runs):
        machines.append(run["machines"][0] | {"label": f"build-{build}"})
        for case in run["cases"]:
            if case["workload"] == workload:
                factor = STEP if step and case["variant"] == step.variant and build >= step.build else 1
                samples = [factor * sample for sample in case["samples_ns"]]
                times = {"samples_ns": samples, "median_ns": factor * case["median_ns"]}
                cases.append(case | times | {"machine": build})
    return {"format": 1, "machines": machines, "cases": cases}


def named_steps(exe: Path, run: Run) -> list[Step]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "history.json")
        file.write_text(json.dumps(run), "utf-8")
        text = call([exe, "report", file, "--format", "md"])
    return [Step(variant, direction, int(build)) for variant, direction, build in NAMED_STEP.findall(text)]


def trials(exe: Path, pool: list[Run], workload: str, count: int) -> collections.Counter[str]:
    """How many of `count` trials had each outcome."""
    draw = random.Random(workload)
    variants = [case["variant"] for case in pool[0]["cases"] if case["workload"] == workload]
    outcomes: collections.Counter[str] = collections.Counter()
    for _ in range(count):
        first = draw.randrange(len(pool) - WINDOW + 1)
        runs = [pool[number] for number in sorted(draw.sample(range(first, first + WINDOW), BUILDS))]
        outcomes["invented"] += bool(named_steps(exe, history(runs, workload, None)))
        for place, builds in [("middle", MIDDLE), ("ends", ENDS)]:
            step = Step(draw.choice(variants), "slower", draw.choice(builds))
            named = named_steps(exe, history(runs, workload, step))
            outcomes[place] += step in named
            outcomes[f"near {place}"] += any(abs(found.build - step.build) <= 1 for found in named)
    return outcomes


def row(name: str, outcomes: collections.Counter[str], count: int) -> list[str]:
    return [name, *(f"{outcomes[key]} of {count}" for key in ["invented", "middle", "near middle", "ends"])]


def pool_in_words(pool: list[Run]) -> str:
    def has_waited(run: Run) -> bool:
        return any(max(case["yardstick"].get("waiting", [0])) > WAITING for case in run["cases"])

    time_ms = statistics.median(case["target_ns"] for case in pool[0]["cases"]) / 1e6
    return (
        f"drawn from one pool of {len(pool)} runs of {time_ms:g} ms a case, "
        f"of which {sum(map(has_waited, pool))} waited for a core"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--exe", type=whole_path, default=ROOT / "target/release/swarmbench")
    parser.add_argument("--runs", type=int, default=60, help="about 3 s each")
    parser.add_argument("--trials", type=int, default=100, help="for each workload")
    parser.add_argument("--folder", type=whole_path, default=ROOT / "target/history-trials")
    parser.add_argument("--record-only", action="store_true", help="judge nothing yet")
    parser.add_argument("--out", type=whole_path, default=STORED / "history-trials.json")
    args = parser.parse_args()
    if args.runs < WINDOW and not args.record_only:
        parser.error(f"--runs must be at least {WINDOW}")

    args.folder.mkdir(parents=True, exist_ok=True)
    record(args.exe, args.folder, args.runs)
    if args.record_only:
        return
    pool = [json.loads(run_file(args.folder, number).read_text("utf-8")) for number in range(args.runs)]
    variants = collections.Counter(case["workload"] for case in pool[0]["cases"])
    outcomes = {workload: trials(args.exe, pool, workload, args.trials) for workload in variants}
    rows = [row(f"{name}, {variants[name]} variants", own, args.trials) for name, own in outcomes.items()]
    table = Table(
        commands=[f"benches/scripts/history_trials.py --runs {args.runs} --trials {args.trials}"],
        machine=f"runs recorded on {machine_of(run_file(args.folder, 0))}; {pool_in_words(pool)}",
        head=[
            f"histories of {BUILDS} runs",
            "unchanged, and a step is invented",
            f"{STEP - 1:.0%} found at its build and variant",
            "found within one build",
            "found with under three runs on one side",
        ],
        rows=[*rows, row("all", sum(outcomes.values(), collections.Counter()), args.trials * len(rows))],
    )
    table.store(args.out)
    print(table.markdown())


if __name__ == "__main__":
    main()
