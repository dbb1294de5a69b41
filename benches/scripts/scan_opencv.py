#!/usr/bin/env python3
"""Time the `scan` kernel beside the same job done with OpenCV's `dilate`, on one thread.

    pip install numpy opencv-python-headless
    python3 benches/scripts/scan_opencv.py --exe target/release/swarmbench --size 16M --radius 2 20

Both work on the layers that `swarmbench dump` writes, and the answers must be equal before
anything is timed. They then take turns, and the speed-up is the median of the rounds' ratios.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

PASSES = 9


def opencv_scan(polluted, charted, water, radius):
    """A function that does one pass, into buffers that it keeps, and returns the frontier."""
    window = cv2.getStructuringElement(cv2.MORPH_RECT, (2 * radius + 1, 2 * radius + 1))
    layer, near, frontier = (np.empty_like(charted) for _ in range(3))

    def scan():
        cv2.bitwise_and(charted, polluted, dst=layer)
        cv2.dilate(layer, window, dst=frontier)
        # Eroding the charted layer is dilating the uncharted one, and saves a pass to invert it.
        cv2.erode(charted, window, dst=near)
        # On 0 and 1, a saturating difference is "and not".
        cv2.bitwise_and(frontier, charted, dst=frontier)
        cv2.subtract(frontier, near, dst=frontier)
        return cv2.subtract(frontier, water, dst=frontier)

    return scan


def median_ns(work):
    times = []
    for _ in range(PASSES):
        start = time.perf_counter_ns()
        work()
        times.append(time.perf_counter_ns() - start)
    return statistics.median(times)


def swarmbench(args, radius, *command):
    case = ["scan", "--variant", "tuned", "--threads", "1", "--size", args.size, "--seed", args.seed]
    line = [args.exe, *command, *case, "--set", f"radius={radius}"]
    try:
        return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


def compare(args, radius):
    """The median times of OpenCV and of `tuned`, and each round's ratio."""
    with tempfile.TemporaryDirectory() as folder:
        swarmbench(args, radius, "dump", "--out", folder)
        names = ("polluted", "charted", "water", "frontier")
        *layers, expected = (np.load(Path(folder, f"{name}.npy")).view(np.uint8) for name in names)
    if expected.size == 0:
        sys.exit("error: an empty map cannot be timed")
    scan = opencv_scan(*layers, min(radius, max(expected.shape)))
    if not np.array_equal(scan(), expected):
        sys.exit(f"error: the answers differ at radius {radius}")

    theirs, ours = [], []
    for _ in range(args.rounds):
        run = json.loads(swarmbench(args, radius, "run", "--json", "--time", "200ms"))
        ours.append(run["cases"][0]["median_ns"])
        theirs.append(median_ns(scan))
    return statistics.median(theirs), statistics.median(ours), [a / b for a, b in zip(theirs, ours)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--exe", default="swarmbench", help="the program to time")
    parser.add_argument("--size", default="16M", help="chunks in the map")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--radius", type=int, nargs="+", default=[2, 20])
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")

    cv2.setNumThreads(1)
    print(f"| radius | OpenCV {cv2.__version__} | `tuned` | speed-up | lowest and highest round |")
    print("|---|---|---|---|---|")
    for radius in args.radius:
        theirs, ours, ratios = compare(args, radius)
        print(
            f"| {radius} | {theirs / 1e6:.3g} ms | {ours / 1e6:.3g} ms | {statistics.median(ratios):.1f}× "
            f"| {min(ratios):.1f}, {max(ratios):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
