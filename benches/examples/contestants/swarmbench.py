"""Makes a Python function a contestant of swarmbench. It needs only NumPy.

    def start(setup: swarmbench.Setup) -> swarmbench.Pass:
        rate = int(setup.number("rate"))                                # untimed: parameters, working memory
        return lambda frame: {"result": decayed(frame["field"], rate)}  # timed: one pass

    swarmbench.serve("decay", start)

It speaks the protocol, reads and writes the arrays, holds the clock, evicts the caches and cuts a recording
into frames. What your code prints goes to standard error. Licence: MIT or Apache-2.0.
"""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

__all__ = ["Arrays", "Declined", "Pass", "Setup", "serve"]

Arrays = Mapping[str, NDArray[Any]]
"""Arrays by the names that the workload's page gives them."""

Pass = Callable[[Arrays], Arrays]
"""The kernel: from the inputs of one pass or frame to its answer."""

_Facts = dict[str, str]

_CACHES = ("warm", "cold", "frame")
_MAPS = ("terrain", "rooms", "room_places")

# Long enough for a pool's idle workers to stop spinning.
_TIME_TO_FALL_ASLEEP_S = 0.002


class Declined(Exception):
    """Raise it for an input that your kernel cannot serve. The case is then `skipped`, and not `failed`."""


class _Input:
    """The arrays of one `load`, cut into frames. What is no recording is one frame."""

    def __init__(self, facts: _Facts) -> None:
        self.facts = facts
        self.whole = {file.stem: np.load(file) for file in Path(facts["file.input"]).glob("*.npy")}
        for array in self.whole.values():
            array.flags.writeable = False
        self.is_recording = "frames" in facts
        self.has_frame_axis = self.is_recording and not {"frame", "terrain"} & self.whole.keys()
        count = int(facts.get("frames", 1))
        parts = {name: self._cut(name, array, count) for name, array in self.whole.items()}
        self.frames = [{name: part[index] for name, part in parts.items()} for index in range(count)]

    def _cut(self, name: str, array: NDArray[Any], count: int) -> list[NDArray[Any]]:
        if not self.is_recording or name == "terrain":
            return [array] * count
        if self.has_frame_axis:
            return list(array) if array.shape[:1] == (count,) else [array] * count
        if "frame" in self.whole:
            # A row for each sighting, in order of frame.
            labels = self.whole["frame"]
            return np.split(array, np.flatnonzero(labels[1:] != labels[:-1]) + 1)
        # Edits and queries, whose first column is the frame.
        return np.split(array, np.searchsorted(array[:, 0], np.arange(1, count)))

    def join(self, name: str, parts: list[NDArray[Any]]) -> NDArray[Any]:
        """One array of the answer, from those of the frames."""
        if self.has_frame_axis:
            return np.stack(parts)
        if name == "path_offsets":
            # Each frame counts its points from 0.
            return np.concatenate([[0], *(np.diff(part) for part in parts)]).cumsum()
        return np.concatenate(parts)


class Setup:
    """What a kernel may know before its first pass."""

    threads: int
    """The threads that a pass may use."""

    def __init__(self, loaded: _Input, threads: int) -> None:
        self.threads = threads
        self._input = loaded
        self._has_read_map = False

    def text(self, name: str) -> str:
        """A parameter of the workload, as `swarmbench list` names it."""
        facts = self._input.facts
        return facts[f"param.{name}"] if f"param.{name}" in facts else facts[f"default.{name}"]

    def number(self, name: str) -> float:
        """A parameter that is a number."""
        return float(self.text(name))

    def map(self, name: str) -> NDArray[Any]:
        """The map of `path` or `replan`, as a copy. What is built from it is reported as set-up."""
        whole = self._input.whole
        if name not in _MAPS:
            raise ValueError(f"only a pass may read {name}")
        if name not in whole:
            raise Declined(f"this input has no array {name}")
        if not self._input.is_recording and len(whole.get("edits", ())) > 0:
            raise Declined("it reads the map before the pass, and `edits` changes it within the pass")
        self._has_read_map = True
        return np.array(whole[name])


class _Server:
    def __init__(self, workload: str, start: Callable[[Setup], Pass], in_place: Sequence[str]) -> None:
        self.workload = workload
        self.start = start
        self.in_place = in_place
        self.input: _Input | None = None
        self.filler = np.ones(0, np.uint8)

    def reply(self, verb: str, facts: _Facts) -> Mapping[str, object]:
        if verb == "hello":
            return {"protocol": 1, "caches": ",".join(_CACHES)}
        if verb == "load":
            self.input = None
            if facts["workload"] != self.workload:
                raise Declined(f"it knows only {self.workload}")
            self.input = _Input(facts)
            return {}
        if verb not in ("answer", "time"):
            raise Declined(f"it does not know {verb}")
        if self.input is None:
            raise ValueError("no input is loaded")
        setup = Setup(self.input, int(facts["threads"]))
        return self.answer(setup, Path(facts["out"])) if verb == "answer" else self.time(setup, facts)

    def restored(self, frame: Arrays) -> Arrays:
        return {**frame, **{name: frame[name].copy() for name in self.in_place}} if self.in_place else frame

    def answer(self, setup: Setup, out: Path) -> Mapping[str, object]:
        begun = time.perf_counter_ns()
        run = self.start(setup)
        setup_ns = time.perf_counter_ns() - begun
        parts: dict[str, list[NDArray[Any]]] = {}
        for frame in setup._input.frames:
            for name, array in run(self.restored(frame)).items():
                # A copy, since the kernel may use its buffer again.
                parts.setdefault(name, []).append(np.array(array))
        for name, arrays in parts.items():
            np.save(out / f"{name}.npy", setup._input.join(name, arrays))
        return {"setup_ns": setup_ns} if setup._has_read_map else {}

    def time(self, setup: Setup, facts: _Facts) -> Mapping[str, object]:
        end = time.perf_counter_ns() + int(facts.get("budget_ns", 0))
        cache = facts.get("cache", "warm")
        if cache not in _CACHES:
            raise Declined(f"it has no cache mode {cache}")
        if int(facts.get("stride", 1)) > 1:
            raise Declined("it times no slices")
        evict_bytes = int(facts.get("evict_bytes", 64 << 20))
        if cache != "warm" and len(self.filler) != evict_bytes:
            self.filler = np.ones(evict_bytes, np.uint8)

        run = self.start(setup)
        self.replay(setup, run, "warm")
        total_ns = np.zeros(len(setup._input.frames), np.int64)
        replays = 0
        while not total_ns.any() or time.perf_counter_ns() < end:
            if setup._input.is_recording:
                run = self.start(setup)
            total_ns += self.replay(setup, run, cache)
            replays += 1
        means = total_ns / replays
        frames = {f"frame_ns.{index}": ns for index, ns in enumerate(means) if setup._input.is_recording}
        return {"pass_ns": means.mean(), **frames}

    def replay(self, setup: Setup, run: Pass, cache: str) -> NDArray[np.int64]:
        """Runs every frame once, and gives the time of each."""
        times = []
        for frame in setup._input.frames:
            arrays = self.restored(frame)
            if cache != "warm":
                self.evict(setup.threads)
            if cache == "frame":
                time.sleep(_TIME_TO_FALL_ASLEEP_S)
            begun = time.perf_counter_ns()
            run(arrays)
            times.append(time.perf_counter_ns() - begun)
        return np.array(times, np.int64)

    def evict(self, threads: int) -> None:
        """Fills the caches of so many threads with noise. NumPy sums without the interpreter's lock."""
        lines = self.filler[::64]
        others = [threading.Thread(target=lines.sum) for _ in range(threads - 1)]
        for other in others:
            other.start()
        lines.sum()
        for other in others:
            other.join()


def serve(workload: str, start: Callable[[Setup], Pass], in_place: Sequence[str] = ()) -> None:
    """Answers swarmbench until it is done.

    `start` is untimed, and returns the function that is timed. It is called again for each sample, and for
    each replay of a recording. Inputs are read-only, but each pass gets an untimed copy of those `in_place`.
    """
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    server = _Server(workload, start, in_place)
    facts: _Facts = {}
    for line in sys.stdin.buffer:
        word, _, rest = line.decode().rstrip("\r\n").partition(" ")
        if word == "set":
            name, _, value = rest.partition(" ")
            facts[name] = value
        elif word:
            try:
                lines = [*(f"set {name} {value}" for name, value in server.reply(word, facts).items()), "ok"]
            except Declined as reason:
                lines = [" ".join(["declined", *str(reason).split()])]
            except Exception as error:
                traceback.print_exc()
                lines = [" ".join(["failed", *repr(error).split()])]
            print(*lines, sep="\n", file=replies, flush=True)
            facts = {}
