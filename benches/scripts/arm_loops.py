#!/usr/bin/env python3
"""Shows by disassembly that the hot loops of an Arm build use NEON and prefetch, and fails if one does not.

    benches/scripts/arm_loops.py target/aarch64-unknown-linux-gnu/release/swarmbench

Build it with `-C symbol-mangling-version=v0`, as .ci/cross does.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from common import call, whole_path


class Wanted(NamedTuple):
    """Instructions that must stand within a loop of some function of a module."""

    module: str
    work: str
    pattern: str


WANTED = [
    Wanted("decay::", "saturating subtraction", r"uqsub\s+v\d+\.8h"),
    Wanted("decay::", "prefetch", r"prfm"),
    Wanted("lookahead::", "distances", r"fmul\s+v\d+\.4s"),
    Wanted("scan::", "widening of bit rows", r"orr\s+v\d+\.16b"),
    Wanted("path::hierarchy::", "sums over the core's table", r"(add|cmhi|umin)\s+v\d+\.(4s|2d)"),
    Wanted("path::replanner::", "landmark estimates", r"smaxv\s+s\d+, v\d+\.4s"),
    Wanted("nearest::", "sixteen distances", r"ld3\s+\{v\d+\.4s"),
    Wanted("flock::block", "distances", r"fmul\s+v\d+\.4s"),
    Wanted("neighbours::nearest", "distances", r"fmul\s+v\d+\.4s"),
]

FUNCTION = re.compile(r"^[0-9a-f]+ <(?P<name>.*)>:\n(?P<body>(?:.+\n)*)", re.MULTILINE)
INSTRUCTION = re.compile(r"^\s*(?P<address>[0-9a-f]+):\s+(?P<text>.*)$", re.MULTILINE)
BRANCH = re.compile(r"(?:b|b\.\w+|cbn?z|tbn?z)\s(?:.*, )?(?P<target>[0-9a-f]+) <")


def in_loops(body: str) -> Iterator[str]:
    """The instructions of a function that lie between a backward branch and its target."""
    instructions = [(int(line["address"], 16), line["text"]) for line in INSTRUCTION.finditer(body)]
    branches = [
        (int(branch["target"], 16), end) for end, text in instructions if (branch := BRANCH.match(text))
    ]
    loops = [range(start, end + 1) for start, end in branches if start >= instructions[0][0]]
    return (text for address, text in instructions if any(address in loop for loop in loops))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=whole_path)
    listing = call(["aarch64-linux-gnu-objdump", "-dC", "--no-show-raw-insn", parser.parse_args().program])
    functions = [
        function for function in FUNCTION.finditer(listing) if "swarmbench_kernels" in function["name"]
    ]

    is_whole = True
    for wanted in WANTED:
        bodies = (function["body"] for function in functions if f"::{wanted.module}" in function["name"])
        found = [text for body in bodies for text in in_loops(body) if re.match(wanted.pattern, text)]
        example = " ".join(found[0].split()) if found else "MISSING"
        print(f"{wanted.module:22}{wanted.work:28}{len(found):5}  {example}")
        is_whole &= bool(found)
    sys.exit(0 if is_whole else 1)


if __name__ == "__main__":
    main()
