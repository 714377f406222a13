"""Frees what checks leave behind, without going through the whole heap at each keystroke.

What a check builds for an edited file is garbage one check later, when it is no longer young.
"""

import gc
import sys

# The heap may grow to these multiples of its size after the last full collection.
_BEFORE_A_SWEEP, _AFTER_A_SWEEP = 1.6, 1.35


class Collector:
    def __init__(self) -> None:
        self._in_use = 0  # blocks

    def after_a_check(self) -> None:
        if self._in_use:
            gc.collect(0)
            if self._growth() < _BEFORE_A_SWEEP:
                return
            gc.collect(1)
            if self._growth() < _AFTER_A_SWEEP:
                return
        self.free_all()

    def free_all(self) -> None:
        gc.collect()
        self._in_use = sys.getallocatedblocks()

    def _growth(self) -> float:
        return sys.getallocatedblocks() / self._in_use
