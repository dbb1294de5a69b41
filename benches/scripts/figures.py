#!/usr/bin/env python3
"""Measures the figures of the docs and the README, and writes them between their marks.

    benches/scripts/figures.py --data DIR          measure what is not saved yet, then write the pages
    benches/scripts/figures.py --data DIR threads  measure only these sections
    benches/scripts/figures.py --no-measure        write the pages from what is saved

DIR holds `moving-ai`, a folder of maps with their .scen files, and `screeps/default-world.json`. The
section `opencv` needs numpy and opencv-python-headless. All sections take about an hour and a half on two
cores. To measure a section again, delete its files from the --saved folder.

To add a section NAME, write suites/NAME.toml with `baseline = "tuned"`, and put the marks
`<!-- NAME -->` and `<!-- end -->` in one of PAGES. Only a table of another form needs an entry in TABLES.
"""

import argparse
import os
import re
import sys
import time
from pathlib import Path

from cells import rivals
from common import ROOT, whole_path
from measurements import Measurements, NotMeasured
from tables import TABLES, headlines, race

PAGES = [Path("docs/performance.md"), Path("docs/scaling.md"), Path("docs/error-rates.md")]
README = Path("README.md")
MARKS = re.compile(r"<!-- (?P<name>[\w-]+) -->\n.*?<!-- end -->", re.DOTALL)


def between_marks(name: str, text: str) -> str:
    return f"<!-- {name} -->\n{text}\n<!-- end -->"


def section(name: str, measurements: Measurements) -> str:
    if name in TABLES:
        return TABLES[name](measurements)
    return rivals(race(measurements, name)).markdown()


def main() -> None:
    names = [marks["name"] for page in PAGES for marks in MARKS.finditer((ROOT / page).read_text("utf-8"))]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", help=f"of: {', '.join(names)}")
    parser.add_argument("--exe", type=whole_path, default=ROOT / "target/release/swarmbench")
    parser.add_argument("--data", type=whole_path)
    parser.add_argument("--saved", type=whole_path, default=ROOT / "target/figures")
    parser.add_argument("--no-measure", action="store_true")
    parser.add_argument("--tiny", action="store_true", help="try it out, with all output in SAVED/tiny")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(names):
        parser.error(f"no page has the section {', '.join(sorted(unknown))}")
    if args.data is None and not args.no_measure:
        parser.error("measuring needs --data")

    saved = args.saved / "tiny" if args.tiny else args.saved
    saved.mkdir(parents=True, exist_ok=True)
    # A contestant's `python3` is then this one, with its packages.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    if not args.no_measure:
        for name in args.sections or names:
            begun = time.monotonic()
            section(name, Measurements(args.exe, saved, args.data, args.tiny))
            print(f"{name}: {time.monotonic() - begun:.0f} s", file=sys.stderr)

    from_saved = Measurements(args.exe, saved, data=None, is_tiny=args.tiny)

    def filled(marks: re.Match[str]) -> str:
        name = marks["name"]
        try:
            return between_marks(
                name, headlines(from_saved) if name == "headlines" else section(name, from_saved)
            )
        except NotMeasured as missing:
            print(f"{name} stays as it is: {missing} is not saved", file=sys.stderr)
            return marks[0]

    for file in [*PAGES, README]:
        text = MARKS.sub(filled, (ROOT / file).read_text("utf-8"))
        (saved / file.name if args.tiny else ROOT / file).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
