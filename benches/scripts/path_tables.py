"""The published figures of `path` and `replan`."""

import re
import statistics
from collections import defaultdict
from typing import NamedTuple

from cells import duration, lead, lead_text, megabytes, number, rivals_of, variant
from common import Table
from measurements import Measurements, Run, suite_file


def moving_ai(measurements: Measurements) -> list[Run]:
    return measurements.at_each_level("moving-ai", f"{suite_file('maps')} --map DIR/moving-ai")


def geometric_mean(run: Run, name: str) -> str:
    """A variant's speed-up in the report's first table, which is the summary of a folder of maps."""
    lines = [line.replace("\\", "") for line in run.report.splitlines() if line.startswith("|")]
    head, *rows = ([cell.strip() for cell in line.split("|")] for line in lines)
    return next(row[head.index("speed-up [99%]")] for row in rows if row[head.index("variant")] == name)


def paths(measurements: Measurements) -> str:
    screeps = measurements.run("screeps", f"{suite_file('maps')} --map DIR/screeps/default-world.json")
    runs = [moving_ai(measurements)[0], screeps]
    rows = []
    for group in (group for run in runs for group in run.groups):
        ours = variant(group, "tuned")
        speed_up, low, high = (number(float(ours[key])) for key in ["speedup", "speedup_low", "speedup_high"])
        payoff = f"{int(ours['pays_off_after']):,}" if ours["pays_off_after"] else "never"
        rows.append(
            [
                ours["input"].split(".")[0],
                duration(ours["ns_per_item"]),
                f"{speed_up}× [{low}, {high}]",
                duration(ours["setup_ns"]),
                f"{payoff} (`{ours['pays_off_against']}`)",
            ]
        )
    head = ["map", "`tuned`, a query", "times `peer-pathfinding`", "set-up", "pays off after (against)"]
    table = Table([run.command for run in runs], runs[0].machine, head, rows)
    means = ", ".join(f"`{name}` {geometric_mean(runs[0], name)}" for name in ["tuned", "jps", "astar"])
    return f"{table.markdown()}\n\nGeometric means over the Moving AI maps: {means}."


class Order(NamedTuple):
    """One kind of batch on every Moving AI map."""

    name: str
    case: str
    options: str
    rivals: list[str]


CROWD = "--size 2000 --set goals=1 --set edits=5"
SCATTERED = "--size 200 --set goals=0"
ORDERS = [
    Order("crowd", "2,000 units, one goal, five edits", CROWD, ["jps", "peer-pathfinding"]),
    Order("crowd-patches", "the same, with patches", f"{CROWD} --set patches=0.2", ["peer-pathfinding"]),
    Order("patches", "scattered goals, with patches", f"{SCATTERED} --set patches=0.2", ["astar"]),
    Order("four", "scattered goals, four directions", f"{SCATTERED} --set directions=4", ["astar"]),
]


def inverted(speed_up: str) -> str:
    """The baseline's lead, from a rival's speed-up and its interval."""
    value, low, high = (1 / float(text.replace(",", "")) for text in re.findall(r"\d[\d,]*\.?\d*", speed_up))
    return f"{number(value)}× [{number(high)}, {number(low)}]"


def orders(measurements: Measurements) -> str:
    runs = []
    rows = []
    for order in ORDERS:
        variants = ",".join([*order.rivals, "tuned"])
        line = f"path --map DIR/moving-ai {order.options} --variant {variants} --baseline tuned"
        run = measurements.run(order.name, f"{line} --threads 1 --time 200ms")
        ours = [variant(group, "tuned") for group in run.groups]
        leads = ", ".join(f"{inverted(geometric_mean(run, name))} `{name}`" for name in order.rivals)
        slowest = max(ours, key=lambda case: float(case["setup_ns"]))
        largest = max(ours, key=lambda case: float(case["heap_bytes"]))
        runs.append(run)
        rows.append([order.case, leads, duration(slowest["setup_ns"]), megabytes(largest)])
    head = ["case", "`tuned`, times as fast as (geometric mean)", "longest set-up", "most memory"]
    return Table([run.command for run in runs], runs[0].machine, head, rows).markdown()


def replan(measurements: Measurements) -> str:
    run = measurements.run("replan", f"{suite_file('replan')} --map DIR/moving-ai")
    by_map: dict[str, list[str]] = defaultdict(list)
    leads: dict[str, list[float]] = defaultdict(list)
    for group in run.groups:
        ours = variant(group, "tuned")
        (rival,) = rivals_of(group)
        leads[rival["variant"]].append(lead(rival))
        cells = by_map[ours["input"].split(".")[0]]
        cells += [duration(ours["median_ns"]), lead_text(rival)]
        if rival["variant"] == "jps":
            cells.append(number(float(ours["frame_worst_ns"]) / float(rival["frame_worst_ns"])))
    head = [
        "map",
        "`tuned`, a frame",
        "times `jps`",
        "worst frame over `jps`'s",
        "with patches",
        "times `astar`",
    ]
    options = "--set side=16,32" if measurements.is_tiny else "--set side=512,4096 --size 0 --time 300ms"
    repair = measurements.run("repair", f"replan --variant jps --threads 1 {options}")
    rows = [[name, *cells] for name, cells in by_map.items()]
    table = Table([run.command, repair.command], run.machine, head, rows)
    means = " and ".join(f"{number(statistics.geometric_mean(own))}× `{name}`" for name, own in leads.items())
    repairs = " and ".join(
        f"{duration(case['median_ns'])} at side {case['param.side']}" for (case,) in repair.groups
    )
    return f"{table.markdown()}\n\nGeometric means: {means}. `jps` repairs five tiles in {repairs}."
