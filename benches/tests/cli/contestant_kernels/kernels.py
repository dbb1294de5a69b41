"""Plain kernels on swarmbench.py, one for each way in which it hands over arrays. The argument names one."""

import sys

import numpy as np
import swarmbench
from swarmbench import Arrays, Pass, Setup


def decay(setup: Setup) -> Pass:
    def run(frame: Arrays) -> Arrays:
        print("A log line does not break the protocol.")
        field = frame["field"]
        lost = (field.astype(np.int64) * int(setup.number("rate")) >> 16) + int(setup.number("amount"))
        field[...] = np.maximum(field - lost, 0)
        return {"result": field}

    return run


def flock(setup: Setup) -> Pass:
    radius = np.float32(setup.number("radius"))

    def run(frame: Arrays) -> Arrays:
        apart = frame["position"][None] - frame["position"][:, None]
        is_near = (apart * apart).sum(axis=2) <= radius * radius
        offsets = (apart * (np.float32(1024) / radius)).astype(np.int64) * is_near[..., None]
        return {"count": is_near.sum(axis=1) - 1, "offset": offsets.sum(axis=1)}

    return run


def replan(setup: Setup) -> Pass:
    tiles = setup.map("terrain")

    def path(start: tuple[int, int], goal: tuple[int, int]) -> list[tuple[int, int]]:
        """In four directions."""
        onwards = {goal: goal} if tiles[goal[::-1]] else {}
        queue = list(onwards)
        for x, y in queue:
            for near in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]:
                is_inside = 0 <= near[0] < tiles.shape[1] and 0 <= near[1] < tiles.shape[0]
                if is_inside and tiles[near[::-1]] and near not in onwards:
                    onwards[near] = (x, y)
                    queue.append(near)
        points = [start] if start in onwards else []
        while points and points[-1] != goal:
            points.append(onwards[points[-1]])
        return points

    def run(frame: Arrays) -> Arrays:
        for _, x, y, weight in frame["edits"]:
            tiles[y, x] = weight
        paths = [path((x, y), (goal_x, goal_y)) for _, x, y, goal_x, goal_y in frame["queries"].tolist()]
        return {
            "cost": np.array([len(points) - 1 if points else np.inf for points in paths], float),
            "path_points": np.array([point for points in paths for point in points], int).reshape(-1, 2),
            "path_offsets": np.cumsum([0, *map(len, paths)]),
        }

    return run


if __name__ == "__main__":
    name = sys.argv[1]
    start = {"decay": decay, "flock": flock, "replan": replan}[name]
    swarmbench.serve(name, start, in_place=["field"] if name == "decay" else [])
