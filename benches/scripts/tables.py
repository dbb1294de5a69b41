"""The tables of the published figures, by the name of their section."""

import math
from collections import defaultdict
from collections.abc import Callable

from cells import duration, label, lead, lead_text, megabytes, number, rivals, rivals_of, span, variant
from common import STORED, Table
from measurements import Case, Measurements, Run, suite_file
from path_tables import geometric_mean, moving_ai, orders, paths, replan
from rule_tables import rules

# The rows of the table of small sizes.
WORST_SHOWN = 4

# A step of the Circles model at a million agents, from FLAMEGPU/FLAMEGPU2-circles-benchmark.
CIRCLES_STEPS = 200
FLAME_GPU_MS = {"H100 PCIe": 2.12, "A100": 2.70, "V100": 3.72}


def race(measurements: Measurements, name: str) -> list[Run]:
    return measurements.at_each_level(name, suite_file(name))


def kernels(measurements: Measurements) -> str:
    runs = race(measurements, "kernels")
    tuned = [variant(group, "tuned") for group in runs[0].groups]
    shares = [
        f"{label(case)} {float(case['metric.bandwidth_share']):.0%}"
        for case in tuned
        if case.get("metric.bandwidth_share")
    ]
    bandwidth = f"Share of a plain pass over the same memory: {', '.join(shares)}."
    return f"{rivals(runs).markdown()}\n\n{bandwidth}"


def flock(measurements: Measurements) -> str:
    runs = race(measurements, "flock")
    recording = variant(runs[0].groups[-1], "tuned")
    mean, p99, worst = (duration(recording[f"frame_{name}_ns"]) for name in ["mean", "p99", "worst"])
    frames = (
        f"Over the recording, the mean frame of `tuned` takes {mean}, the p99 {p99} and the worst {worst}."
    )
    return f"{rivals(runs).markdown()}\n\n{frames}"


def flame_gpu(measurements: Measurements) -> str:
    line = f"circles --size 1M --set ticks={CIRCLES_STEPS} --variant tuned --threads 2"
    run = measurements.run("flame-gpu", line)
    ((case,),) = run.groups
    step_ms = float(case["median_ns"]) / CIRCLES_STEPS / 1e6
    cores = int(case["threads"])
    rows = [[f"`tuned` on {cores} cores", f"{number(step_ms)} ms", str(cores)]]
    for card, card_ms in FLAME_GPU_MS.items():
        rows.append(
            [f"FLAME GPU 2, {card}", f"{number(card_ms)} ms", str(math.ceil(cores * step_ms / card_ms))]
        )
    return Table([run.command], run.machine, ["", "a step", "such cores to equal it"], rows).markdown()


def ladders(measurements: Measurements) -> str:
    run = measurements.suite("ladders")
    rows = []
    for group in run.groups:
        typical = variant(group, "typical")
        tuned = variant(group, "tuned")
        gain, low, high = (number(float(tuned[key])) for key in ["speedup", "speedup_low", "speedup_high"])
        rows.append(
            [label(typical), duration(typical["ns_per_item"]), lead_text(typical), f"{gain}× [{low}, {high}]"]
        )
    head = ["case", "`typical`, an agent", "`columns` over `typical`", "`tuned` over `columns`"]
    return Table([run.command], run.machine, head, rows).markdown()


def bounds(measurements: Measurements) -> str:
    def bound(case: Case) -> str:
        return f"{number(float(case['metric.bound_16_cores']))}× (`{case['limiting_phase']}`)"

    runs = [
        measurements.suite("systems"),
        measurements.run("bounds", "hunters --size 1M --variant typical,tuned --threads 1"),
    ]
    rows = [
        [label(group[0]), bound(variant(group, "typical")), bound(variant(group, "tuned"))]
        for run in runs
        for group in run.groups
    ]
    head = ["case", "`typical`", "`tuned`"]
    return Table(
        [run.command for run in runs], runs[0].machine, head, sorted(rows, key=lambda row: row[0].split()[0])
    ).markdown()


def threads(measurements: Measurements) -> str:
    run = measurements.suite("threads")
    rows = []
    for group in run.groups:
        one, two = sorted(group, key=lambda case: int(case["threads"]))
        times = [duration(case["median_ns"]) for case in (one, two)]
        gain = f"{number(2 * float(two['efficiency']))}×"
        allocations = f"{float(two['allocations']):.3g}" if two["allocations"] else "-"
        rows.append([label(one), *times, gain, megabytes(two), allocations])
    head = ["`tuned`", "one thread", "two threads", "gain", "memory", "allocations a pass"]
    return Table([run.command], run.machine, head, rows).markdown()


def small(measurements: Measurements) -> str:
    run = measurements.suite("small")
    closest = [[variant(group, "tuned"), *rivals_of(group)[:1]] for group in run.groups if len(group) > 1]
    run.groups = sorted(closest, key=lambda group: lead(group[1]))[:WORST_SHOWN]
    return rivals([run]).markdown()


def verbatim(measurements: Measurements, line: str) -> str:
    """A command and its output, without the noise that `calibrate` saw at that moment."""
    output = measurements.output(line).split("\nNoise")[0]
    printed = [text for text in output.splitlines() if text.strip("─ ")]
    return "\n".join(f"    {text}" for text in [f"$ swarmbench {line}", *printed])


def capacity(measurements: Measurements) -> str:
    budget = "50us" if measurements.is_tiny else "2ms"
    return verbatim(measurements, f"capacity ants --budget {budget} --variant tuned --threads 2")


def is_peer(name: str) -> bool:
    return name.startswith("peer-") or name == "opencv"


def headlines(measurements: Measurements) -> str:
    """The README's table: the range of `tuned`'s lead over each typical variant and best peer."""
    maps = moving_ai(measurements)
    # By case, rival and vector level.
    leads: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    for run in maps:
        over_peer = {
            name: float(geometric_mean(run, name).split("×")[0].replace(",", ""))
            for name in ["tuned", "astar"]
        }
        own = leads[f"`path`, {len(run.groups)} Moving AI maps"]
        own["astar"][run.simd].append(over_peer["tuned"] / over_peer["astar"])
        own["peer-pathfinding"][run.simd].append(over_peer["tuned"])
    for run in (
        run for name in ["flock", "kernels", "opencv", "systems"] for run in race(measurements, name)
    ):
        for rival in (rival for group in run.groups for rival in rivals_of(group)):
            form = "over a recording" if rival["frame_mean_ns"] else ""
            leads[label(rival | {"conditions": form})][rival["variant"]][run.simd].append(lead(rival))

    def cell(own: dict[str, dict[str, list[float]]], name: str | None) -> str:
        if name is None:
            return ""
        first, *capped = (f"{span(values)}×" for values in own[name].values())
        return " ".join(
            [first, *(f"({text})" for text in capped), *([f"`{name}`"] if name != "typical" else [])]
        )

    rows = []
    for case, own in leads.items():
        plain = "typical" if "typical" in own else next((name for name in own if not is_peer(name)), None)
        peer = min(filter(is_peer, own), key=lambda name: min(own[name][maps[0].simd]), default=None)
        rows.append([case, cell(own, plain), cell(own, peer)])
    table = Table([], maps[0].machine, ["workload and size", "over `typical`", "over the best peer"], rows)
    capped = " Brackets hold the same with AVX2." if len(maps) > 1 else ""
    return f"How many times as fast `tuned` is, on one thread ({table.machine}).{capped}\n\n{table.grid()}"


# The sections that are not just the rivals in a suite of their name.
TABLES: dict[str, Callable[[Measurements], str]] = {
    "kernels": kernels,
    "flock": flock,
    "flame-gpu": flame_gpu,
    "ladders": ladders,
    "bounds": bounds,
    "paths": paths,
    "orders": orders,
    "replan": replan,
    "threads": threads,
    "small": small,
    "rules": rules,
    "capacity": capacity,
    "limits": lambda measurements: verbatim(measurements, "calibrate"),
    "trials": lambda _: Table.load(STORED / "trials.json").markdown(),
    "history-trials": lambda _: Table.load(STORED / "history-trials.json").markdown(),
    "file-trials": lambda _: Table.load(STORED / "file-trials.json").markdown(),
}
