"""Numbers the ids from 0 up, so that they can index arrays."""

import numpy as np
import polars as pl

# The number of the empty id, which stands for no payee or merchant, and for a payee of whom nothing is known.
NOBODY = 0
SLOTS_PER_ID = 4


class Numbering:
    """A table of 64-bit hashes, probed a whole column at a time, which is several times as fast as a Categorical."""

    def __init__(self) -> None:
        self.names = pl.Series([""])
        self._hashes = self.names.hash().to_numpy()
        self._slots = np.zeros(1, np.uint32)

    def numbers(self, ids: pl.Series) -> np.ndarray:
        given = ids.drop_nulls()
        hashes = given.hash().to_numpy()
        found = self._find(hashes)
        if len(unknown := np.flatnonzero(found == NOBODY)):
            new, first, back = np.unique(hashes[unknown], return_index=True, return_inverse=True)
            found[unknown] = len(self.names) + back
            self._add(given.gather(unknown[first]), new)
        if len(given) == len(ids):
            return found
        result = np.full(len(ids), NOBODY, np.uint32)
        result[ids.is_not_null().arg_true().to_numpy()] = found
        return result

    def _home(self, hashes: np.ndarray) -> np.ndarray:
        return hashes.view(np.int64) & (len(self._slots) - 1)

    def _find(self, hashes: np.ndarray) -> np.ndarray:
        found = self._slots[self._home(hashes)]
        astray, step = np.flatnonzero((found != NOBODY) & (self._hashes[found] != hashes)), 0
        while len(astray):
            step += 1
            found[astray] = met = self._slots[self._home(hashes[astray] + step)]
            astray = astray[(met != NOBODY) & (self._hashes[met] != hashes[astray])]
        return found

    def _add(self, names: pl.Series, hashes: np.ndarray) -> None:
        start = len(self.names)
        self.names, self._hashes = pl.concat([self.names, names]), np.append(self._hashes, hashes)
        if len(self._slots) < SLOTS_PER_ID * len(self.names):
            start, self._slots = 1, np.zeros(1 << (SLOTS_PER_ID * len(self.names)).bit_length(), np.uint32)
        waiting, step = np.arange(start, len(self.names), dtype=np.uint32), 0
        while len(waiting):
            slots = self._home(self._hashes[waiting] + step)
            is_free = self._slots[slots] == NOBODY
            self._slots[slots[is_free]] = waiting[is_free]
            waiting, step = waiting[self._slots[slots] != waiting], step + 1
