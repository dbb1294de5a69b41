"""Figures as text, and the table of a baseline's rivals. Each interval is the one that `report` gives."""

from common import Table
from measurements import Case, Run


def number(value: float) -> str:
    """Three digits, or all of the whole part."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(ns: str) -> str:
    units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")]
    scale, unit = next((unit for unit in units if float(ns) >= unit[0]), (1, "ns"))
    return f"{number(float(ns) / scale)} {unit}"


def megabytes(case: Case) -> str:
    return f"{number(float(case['heap_bytes']) / 1e6)} MB"


def span(values: list[float]) -> str:
    return " to ".join(dict.fromkeys([number(min(values)), number(max(values))]))


def label(case: Case) -> str:
    """The workload, its size as it is typed, and the parameters that were set."""
    size = int(case["size"])
    scale, suffix = next((unit for unit in [(1e9, "G"), (1e6, "M"), (1e3, "k")] if size >= unit[0]), (1, ""))
    return f"`{case['workload']}` {size / scale:g}{suffix} {case['conditions']}".rstrip()


def variant(group: list[Case], name: str) -> Case:
    return next(case for case in group if case["variant"] == name)


def lead(rival: Case) -> float:
    """How many times as fast the baseline is as `rival`."""
    return 1 / float(rival["speedup"])


def lead_text(rival: Case) -> str:
    low, high = (number(1 / float(rival[end])) for end in ["speedup_high", "speedup_low"])
    return f"{number(lead(rival))}× [{low}, {high}]"


def rivals_of(group: list[Case]) -> list[Case]:
    """The cases other than the baseline, best first."""
    return sorted((case for case in group if case["variant"] != case["baseline"]), key=lead)


def rivals(runs: list[Run]) -> Table:
    """A row for each rival of the baseline, with a column for the vector level of each of `runs`."""
    rows = []
    for groups in zip(*(run.groups for run in runs), strict=True):
        ours = variant(groups[0], groups[0][0]["baseline"])
        start = [label(ours), duration(ours["median_ns"])]
        for name in (rival["variant"] for rival in rivals_of(groups[0])):
            rows.append([*start, f"`{name}`", *(lead_text(variant(group, name)) for group in groups)])
            start = ["", ""]
    levels = [f"times as fast, {run.simd}" for run in runs]
    head = ["case", f"`{runs[0].groups[0][0]['baseline']}`, a pass", "against", *levels]
    return Table([run.command for run in runs], runs[0].machine, head, rows)
