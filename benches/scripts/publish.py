#!/usr/bin/env python3
"""Measure every figure of docs/performance.md, and write them between its pairs of marks.

    python3 benches/scripts/publish.py --exe target/release/swarmbench --data DIR --keep target/figures

DIR holds `moving-ai`, a folder of maps with their .scen files, and `screeps/default-world.json`. Each run
is saved in the --keep folder and reused, so delete there what should be measured again.
"""

import argparse
import contextlib
import io
import json
import pathlib
import re
import subprocess

from kernel_targets import KERNELS
from runs import TARGETS_HEAD, Run, figure, output, per_item, ratio
from system_targets import SYSTEMS

PAGE = pathlib.Path(__file__).parent / "../../docs/performance.md"


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def report(args):
    """The tables and commands that `report --format md` gives for the shown runs, and their machine."""
    words = [args.exe, "report", *args.shown, "--format", "md"]
    blocks = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout.rstrip().split("\n\n")
    first = next(at for at, block in enumerate(blocks) if block.startswith("###"))
    *tables, args.machine, commands = blocks[first:]
    return "\n\n".join([commands, *tables])


def workload(args, measure):
    args.shown = []
    with contextlib.redirect_stdout(io.StringIO()) as rows:
        measure(args)
    return f"{report(args)}\n\n### Targets\n\n{TARGETS_HEAD}\n{rows.getvalue().rstrip()}"


def huge(args):
    run = Run(args, "huge --threads 2", "1s", is_shown=False)
    rows = []
    for name in dict.fromkeys(case["workload"] for case in run.cases):
        small, large = sorted((case for case in run.cases if case["workload"] == name), key=lambda case: case["size"])
        costs = [per_item(large), per_item(large) / per_item(small), large["heap_bytes"] / 1e9, large["allocations"]]
        rows.append([f"`{name}`", f"{large['size']:,}", *map(figure, costs), large["verified"]])
    head = ["workload", "size", "ns an item", "over that at a tenth", "GB", "allocations a pass", "verified"]
    return f"    swarmbench run {run.line}\n\n{table(head, rows)}"


def small(args):
    """Past 10,000 items the plain variants are far behind, and would take most of the time."""
    lines = {
        "--size 100,1k,10k --threads 1": "200ms",
        "decay spread scan ability --size 100k,1M --threads 1,2": "500ms",
        "--size 100,1k,10k,100k --variant tuned --threads 1,2": "1s",
    }
    runs = [Run(args, line, time, is_shown=False) for line, time in lines.items()]
    behind, slower = {}, {}
    for run in runs:
        for ours in (case for case in run.cases if case["variant"] == "tuned"):
            name, size = ours["workload"], ours["size"]
            for other in (case for case in run.cases if case["group"] == ours["group"] and case["status"] == "ok"):
                if other["threads"] == ours["threads"] and other is not ours:
                    found = (ratio(ours, other), f"`{other['variant']}`, {size:,}")
                    behind[name] = max(found, behind.get(name, found))
                elif other["variant"] == "tuned" and other["threads"] < ours["threads"]:
                    found = (ratio(ours, other), f"{size:,}")
                    slower[name] = max(found, slower.get(name, found))
    rows = [[f"`{name}`", figure(behind[name][0]), behind[name][1], figure(slower[name][0]), slower[name][1]] for name in behind]
    head = ["workload", "time of `tuned` over another's", "which, and size", "time on two threads over one", "size"]
    return "".join(f"    swarmbench run {run.line}\n" for run in runs) + "\n" + table(head, rows)


def behaviour(args, line, parameter, values, metrics, seeds=1, derived=()):
    """A table of `simulate`'s metrics for each value of a parameter, as means over some seeds."""
    rows = []
    for value in values:
        words = ["simulate", *line.split(), "--set", f"{parameter}={value}", "--json", "--seed"]
        worlds = [json.loads(output(args, [*words, str(seed + 1)]))["metrics"] for seed in range(seeds)]
        cells = []
        for measure in [*(lambda world, name=name: world[name] for name in metrics), *(pair[1] for pair in derived)]:
            found = sorted(map(measure, worlds))
            spread = f" ({figure(found[0])} to {figure(found[-1])})" if seeds > 1 else ""
            cells.append(figure(sum(found) / seeds) + spread)
        rows.append([f"`{value}`", *cells])
    head = [f"`{name}`" for name in (parameter, *metrics)] + [pair[0] for pair in derived]
    seeded = f" --seed 1..{seeds}" if seeds > 1 else ""
    return f"    swarmbench simulate {line} --set {parameter}=VALUE{seeded}\n\n{table(head, rows)}"


def verbatim(args, line):
    return f"```text\n$ swarmbench {line}\n{output(args, line.split()).rstrip()}\n```"


def sections():
    hunters = "hunters --size 1000 --ticks 60000 --threads 1"
    swaps = ["nests_destroyed", "targets_swapped", "paths_planned"]
    losses = [("lost for 100 nests", lambda world: 100 * world["killers_lost"] / world["nests_destroyed"])]
    moves = ["move-to", "directions", "cached"], ["nodes_expanded", "trips_completed"]
    policies = ["every-tick", "periodic", "follow-leader"], ["spatial_queries", "deliveries", "overlaps"]
    creeps = "creeps --size 2000 --ticks 5000"
    return {
        **{measure.__name__: lambda args, measure=measure: workload(args, measure) for measure in KERNELS + SYSTEMS},
        "policies": lambda args: behaviour(args, "carts --size 10k --ticks 5000", "lookahead", *policies),
        "stealing": lambda args: "\n\n".join(
            behaviour(args, line, "assignment", ["closest", "steal"], swaps, 3)
            for line in [hunters, f"{hunters} --set attack-group-size=1"]
        ),
        "groups": lambda args: behaviour(
            args, hunters, "attack-group-size", [1, 2, 3, 4, 6], ["nests_destroyed", "killers_lost"], 3, losses
        ),
        "movement": lambda args: behaviour(args, f"{creeps} --map screeps/default-world.json", "movement", *moves),
        "limits": lambda args: verbatim(args, "calibrate"),
        "capacity": lambda args: verbatim(args, "capacity ants --budget 16.6ms --variant tuned --threads 2"),
        "small": small,
        "huge": huge,
    }


def main():
    def whole(path):
        return pathlib.Path(path).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ["--exe", "--data", "--keep"]:
        parser.add_argument(name, type=whole, required=True)
    parser.add_argument("--only", nargs="+", choices=sections(), default=list(sections()))
    parser.set_defaults(time="3s", seed="1", machine=None)
    args = parser.parse_args()
    args.keep.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        texts = {name: sections()[name](args), "machine": args.machine}
        page = PAGE.read_text()
        for mark in filter(texts.get, texts):
            pair = rf"(<!-- {mark} -->).*?(<!-- end -->)"
            page = re.sub(pair, lambda found: f"{found[1]}\n\n{texts[mark]}\n\n{found[2]}", page, flags=re.S)
        PAGE.write_text(page)


if __name__ == "__main__":
    main()
