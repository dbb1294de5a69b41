#!/usr/bin/env python3
"""Measure the speed targets of the grid and point kernels, and print them as a Markdown table.

    python3 benches/scripts/kernel_targets.py --exe target/release/swarmbench

A ratio is the median over the rounds of one run, which samples its two sides in turn. The only
exception is 10M vehicles against 1M, which are two inputs.
"""

import argparse

from runs import TARGETS_HEAD, Run, ratio


def decay(args):
    for size, target in [("128M", 0.9), ("256k", 0.8)]:
        run = Run(args, f"decay --size {size} --variant tuned --threads 1")
        run.row(run.case(), "share of an in-place pass", run.case()["metrics"]["bandwidth_share"], target)
    run = Run(args, "decay --size 128M --variant tuned --threads 1 --set active=0.01,1 --across active", is_shown=False)
    sparse = run.case(active=0.01)
    run.row(sparse, "times its dense speed", ratio(run.case(active=1), sparse), 20)


def spread(args):
    run = Run(args, "spread --size 64M --variant tuned --threads 1")
    run.row(run.case(), "share of a copy", run.case()["metrics"]["copy_share"], 0.7)


def lookahead(args):
    for layout in ["uniform", "clustered", "lanes"]:
        run = Run(args, f"lookahead --size 1M --threads 1 --set layout={layout}")
        for peer, target in [("peer-rstar", 25), ("peer-kiddo", 12)]:
            run.row(run.case(), f"times `{peer}`", ratio(run.case(peer), run.case()), target)
        line = f"lookahead --size 1M --variant tuned --threads 1,2 --set layout={layout}"
        Run(args, line, "10s", is_shown=False).two_threads_row(1.7)
    run = Run(args, "lookahead --size 1M,10M --variant tuned --threads 1", is_shown=False)
    small, large = run.case(size=10**6), run.case(size=10**7)
    run.row(large, "time a vehicle, 10M over 1M", large["median_ns"] / small["median_ns"] / 10, 2, True)
    run.row(large, "bytes a vehicle at 10M", large["heap_bytes"] / large["items"], 64, True)


def scan(args):
    run = Run(args, "scan --size 16M --variant tuned --threads 1 --set radius=2,100 --across radius")
    wide = run.case(radius=100)
    run.row(wide, "cost of radius 100 over 2", ratio(wide, run.case(radius=2)), 4, True)


def nearest(args):
    for layout, target in [("uniform", 15), ("crowded", 5)]:
        run = Run(args, f"nearest --size 1M --threads 1 --set layout={layout}")
        run.row(run.case(), "times `peer-rstar`", ratio(run.case("peer-rstar"), run.case()), target)


KERNELS = (decay, spread, lookahead, scan, nearest)


def main():
    kernels = {kernel.__name__: kernel for kernel in KERNELS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--exe", default="swarmbench", help="the program to time")
    parser.add_argument("--kernel", nargs="+", choices=kernels, default=list(kernels))
    parser.add_argument("--time", default="4s", help="the target time for each case")
    parser.add_argument("--seed", default="1")
    parser.set_defaults(keep=None, data=None, shown=[])
    args = parser.parse_args()
    print(TARGETS_HEAD)
    for name in args.kernel:
        kernels[name](args)


if __name__ == "__main__":
    main()
