#!/usr/bin/env python3
"""A contestant for `lookahead`: SciPy's k-d tree. Replace `blockers` with your own code.

    swarmbench run lookahead --contestant "scipy=python3 lookahead_scipy.py" --check valid

SciPy measures in float64 and breaks ties in its own way, which is why it needs `--check valid`.
swarmbench.py belongs beside this file.
"""

import numpy as np
import swarmbench
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Points = NDArray[np.float32]


def blockers(
    position: Points, heading: Points, ahead: np.float32, radius: np.float32, threads: int
) -> NDArray[np.int32]:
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


def start(setup: swarmbench.Setup) -> swarmbench.Pass:
    ahead = np.float32(setup.number("ahead"))
    radius = np.float32(setup.number("radius"))
    return lambda frame: {
        "blocker": blockers(frame["position"], frame["heading"], ahead, radius, setup.threads)
    }


if __name__ == "__main__":
    swarmbench.serve("lookahead", start)
