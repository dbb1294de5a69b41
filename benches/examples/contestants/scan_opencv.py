#!/usr/bin/env python3
"""A contestant for `scan`: OpenCV's morphology over bytes, into buffers that it keeps.

pip install numpy opencv-python-headless
swarmbench run scan --contestant "opencv=python3 scan_opencv.py"
"""

import cv2
import numpy as np
import swarmbench


class Scan:
    """The kernel, with the working memory that its first pass makes."""

    def __init__(self, setup: swarmbench.Setup) -> None:
        cv2.setNumThreads(setup.threads)
        self.radius = int(setup.number("radius"))
        self.cloud = self.known = self.frontier = self.window = np.empty(0, np.uint8)

    def __call__(self, frame: swarmbench.Arrays) -> swarmbench.Arrays:
        polluted, charted, water = (frame[name].view(np.uint8) for name in ("polluted", "charted", "water"))
        if self.frontier.shape != charted.shape:
            side = 2 * min(self.radius, max(charted.shape)) + 1
            self.window = np.ones((side, side), np.uint8)
            self.cloud, self.known, self.frontier = (np.empty_like(charted) for _ in range(3))

        cv2.bitwise_and(charted, polluted, dst=self.cloud)
        cv2.dilate(self.cloud, self.window, dst=self.frontier)
        # Eroding the charted layer is dilating the uncharted one, and saves a pass to invert it.
        cv2.erode(charted, self.window, dst=self.known)
        cv2.bitwise_and(self.frontier, charted, dst=self.frontier)
        # On 0 and 1, a saturating difference is "and not".
        cv2.subtract(self.frontier, self.known, dst=self.frontier)
        cv2.subtract(self.frontier, water, dst=self.frontier)
        return {"frontier": self.frontier.view(np.bool_)}


if __name__ == "__main__":
    swarmbench.serve("scan", Scan)
