"""The published counts of what the systems' rules cost and buy."""

import json
from typing import NamedTuple

from common import Table
from measurements import Measurements


class Rule(NamedTuple):
    """A scenario under each value of one parameter."""

    world: str
    ticks: int
    seeds: int
    parameter: str
    values: list[str]
    metrics: list[str]


RULES = [
    Rule(
        world="carts --size 10k",
        ticks=5000,
        seeds=1,
        parameter="lookahead",
        values=["every-tick", "periodic", "follow-leader"],
        metrics=["spatial_queries", "deliveries"],
    ),
    Rule(
        world="creeps --size 2000 --map DIR/screeps/default-world.json",
        ticks=5000,
        seeds=1,
        parameter="movement",
        values=["move-to", "directions", "cached"],
        metrics=["nodes_expanded", "trips_completed"],
    ),
    Rule(
        world="hunters --size 1000",
        ticks=60_000,
        seeds=3,
        parameter="assignment",
        values=["closest", "steal"],
        metrics=["nests_destroyed", "targets_swapped"],
    ),
    Rule(
        world="hunters --size 1000",
        ticks=60_000,
        seeds=3,
        parameter="attack-group-size",
        values=["1", "2", "3", "6"],
        metrics=["nests_destroyed", "killers_lost"],
    ),
]


def rules(measurements: Measurements) -> str:
    """Counts, which are the same on every machine. Several seeds give their range."""
    commands = []
    rows = []
    for rule in RULES:
        line = f"simulate {rule.world} --ticks {10 if measurements.is_tiny else rule.ticks}"
        seeds = range(1, rule.seeds + 1)
        commands.append(f"swarmbench {line}" + (f" --seed 1  # to {rule.seeds}" if rule.seeds > 1 else ""))
        for value in rule.values:
            setting = f"{rule.parameter}={value}"
            outputs = [measurements.output(f"{line} --set {setting} --seed {seed} --json") for seed in seeds]
            cells = []
            for name in rule.metrics:
                counts = sorted(json.loads(output)["metrics"][name] for output in outputs)
                ends = dict.fromkeys(f"{count:,}" for count in (counts[0], counts[-1]))
                cells.append(f"{' to '.join(ends)} {name.replace('_', ' ')}")
            rows.append([f"`{rule.world.split()[0]}` {setting}", ", ".join(cells)])
    table = Table(
        list(dict.fromkeys(commands)), "the same on every machine", ["with `--set`", "counts"], rows
    )
    return table.markdown()
