"""Runs of swarmbench that are saved, so that none is measured twice."""

import csv
import dataclasses
import itertools
import json
import re
from pathlib import Path

from common import SUITES, call, machine_of

# One case, as a row of `report --format csv`, with `conditions` added.
Case = dict[str, str]


class NotMeasured(Exception):
    """A file is not saved, and may not be measured now."""


@dataclasses.dataclass
class Run:
    command: str
    machine: str
    simd: str
    # The timed cases of each group.
    groups: list[list[Case]]
    # The output of `report --format md`.
    report: str


def suite_file(name: str) -> str:
    return f"{SUITES.as_posix()}/{name}.toml"


@dataclasses.dataclass
class Measurements:
    exe: Path
    saved: Path
    # The folder that DIR stands for in a command. Without it nothing is measured.
    data: Path | None
    is_tiny: bool

    def suite(self, name: str) -> Run:
        return self.run(name, suite_file(name))

    def at_each_level(self, name: str, line: str) -> list[Run]:
        """The run at the machine's own vector level, and if that is AVX-512, with AVX2 too."""
        run = self.run(name, line)
        return [run, self.run(f"{name}-avx2", line, simd="avx2")] if run.simd == "avx512" else [run]

    def run(self, name: str, line: str, simd: str | None = None) -> Run:
        """The result of `swarmbench run LINE`. A run that was stopped goes on where it was."""
        file = self.saved / f"{name}.json"
        line += " --size 10 --time 5ms" if self.is_tiny else ""
        if not file.exists():
            unfinished = file.with_suffix(".unfinished.json")
            call([*self.words(f"run {line}", file), "--out", unfinished, "--resume"], simd=simd)
            unfinished.rename(file)

        stored = json.loads(file.read_text("utf-8"))
        cases = list(csv.DictReader(call([self.exe, "report", file, "--format", "csv"]).splitlines()))
        for case, recorded in zip(cases, stored["cases"], strict=True):
            changed = [name for name in recorded["params"] if name not in recorded.get("defaults", [])]
            case["conditions"] = " ".join(f"{name}={case[f'param.{name}']}" for name in changed)
        timed = [case for case in cases if case["median_ns"]]
        return Run(
            command=(f"SWARMBENCH_SIMD={simd} " if simd else "") + f"swarmbench run {line}",
            simd=stored["machines"][-1]["simd"],
            machine=machine_of(file),
            groups=[list(group) for _, group in itertools.groupby(timed, lambda case: case["group"])],
            report=call([self.exe, "report", file, "--format", "md"]),
        )

    def output(self, line: str) -> str:
        """What `swarmbench LINE` prints."""
        file = self.saved / (re.sub(r"[^\w=]+", "-", line) + ".txt")
        if not file.exists():
            file.write_text(call(self.words(line, file)), "utf-8")
        return file.read_text("utf-8")

    def words(self, line: str, wanted: Path) -> list[str]:
        if self.data is None:
            raise NotMeasured(wanted.name)
        return [str(self.exe), *(word.replace("DIR/", f"{self.data}/") for word in line.split())]
