"""Runs of swarmbench, and the rows of a table of speed targets."""

import json
import pathlib
import re
import shlex
import statistics
import subprocess
import sys

TARGETS_HEAD = "| `swarmbench run` | `tuned`, a pass | figure | measured | target | met |\n|---|---|---|---|---|---|"


def output(args, words):
    """What swarmbench prints. With `args.keep`, it is saved in that folder and never measured twice."""
    file = kept(args, words)
    if file and file.exists():
        return file.read_text()
    try:
        done = subprocess.run(
            ["swarmbench", *words], executable=args.exe, check=True, stdout=subprocess.PIPE, text=True, cwd=args.data
        )
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    if file:
        file.write_text(done.stdout)
    return done.stdout


def kept(args, words):
    return args.keep and pathlib.Path(args.keep, re.sub(r"[^\w.,=]+", "-", " ".join(words))[:240] + ".json")


class Run:
    """The cases of one `swarmbench run`. Its report belongs on the page if it `is_shown`."""

    def __init__(self, args, line, time=None, is_shown=True):
        words = ["run", *shlex.split(line), "--json", "--time", time or args.time, "--seed", args.seed]
        self.line = f"{line} --time {time}" if time else line
        self.cases = json.loads(output(args, words))["cases"]
        if is_shown:
            args.shown.append(kept(args, words))

    def case(self, variant="tuned", threads=1, **wanted):
        key = {"variant": variant, "threads": threads, **{name.replace("_", "-"): wanted[name] for name in wanted}}
        return next(case for case in self.cases if key.items() <= {**case, **case["params"]}.items())

    def row(self, case, what, measured, target, at_most=False):
        met = "yes" if (measured <= target if at_most else measured >= target) else "**no**"
        bound = "≤" if at_most else "≥"
        time = f"{figure(case['median_ns'] / 1e6)} ms" if case else ""
        print(f"| `{self.line}` | {time} | {what} | {figure(measured)} | {bound} {target} | {met} |", flush=True)

    def two_threads_row(self, target):
        two = self.case(threads=2)
        self.row(two, "two threads against one", ratio(self.case(), two), target)


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ratio(over, under):
    """The median over the rounds of one group."""
    return statistics.median(a / b for a, b in zip(over["samples_ns"], under["samples_ns"]))


def per_item(case):
    return case["median_ns"] / case["items"]
