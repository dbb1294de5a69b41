#!/usr/bin/env python3
"""A contestant for `lookahead`: SciPy's k-d tree. Replace `blockers` with your own code.

    swarmbench run lookahead --contestant "scipy=python3 lookahead_scipy.py" --check valid

SciPy measures in float64 and breaks ties in its own way, which is why it needs `--check valid`.
"""

import sys
import time
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree


def blockers(position, heading, ahead, radius, threads):
    tree = cKDTree(position, balanced_tree=False, compact_nodes=False)
    # Asking in the tree's own order keeps its nodes in cache.
    own = tree.indices
    probe = (position + ahead * heading)[own]
    # SciPy's bound is exclusive, and one of the two nearest may be the vehicle itself.
    bound = float(radius) * (1 + 1e-9) + 1e-100
    _, nearest = tree.query(probe, k=2, distance_upper_bound=bound, workers=threads)
    other = np.where(nearest[:, 0] == own, nearest[:, 1], nearest[:, 0])
    blocker = np.empty(len(position), np.int32)
    blocker[own] = np.where(other < len(position), other, -1)
    return blocker


class Contestant:
    """One method for each request. It returns the lines of the reply."""

    def hello(self, facts):
        return ["set protocol 1", "ok"]

    def load(self, facts):
        if facts["workload"] != "lookahead":
            return ["declined it knows only lookahead"]
        arrays = [np.load(Path(facts["file.input"], f"{name}.npy")) for name in ("position", "heading")]
        params = [facts.get(f"param.{name}") or facts[f"default.{name}"] for name in ("ahead", "radius")]
        self.input = [*arrays, *map(np.float32, params)]
        return ["ok"]

    def answer(self, facts):
        np.save(Path(facts["out"], "blocker.npy"), blockers(*self.input, int(facts["threads"])))
        return ["ok"]

    def time(self, facts):
        if facts.get("cache") == "cold":
            return ["declined it cannot evict the caches"]
        threads, budget_ns = int(facts["threads"]), int(facts["budget_ns"])
        begun = time.perf_counter_ns()
        blockers(*self.input, threads)
        warm, passes = time.perf_counter_ns(), 0
        while passes == 0 or time.perf_counter_ns() - begun < budget_ns:
            blockers(*self.input, threads)
            passes += 1
        return [f"set pass_ns {(time.perf_counter_ns() - warm) / passes}", "ok"]


def main():
    sys.stdin.reconfigure(encoding="utf-8")
    contestant, facts = Contestant(), {}
    for line in sys.stdin:
        word, _, rest = line.rstrip("\n").partition(" ")
        if word == "set":
            name, _, value = rest.partition(" ")
            facts[name] = value
        elif word:
            request = getattr(contestant, word, lambda _: [f"declined it does not know {word}"])
            print(*request(facts), sep="\n", flush=True)
            facts = {}


if __name__ == "__main__":
    main()
