"""One measure for every entity at once, over windows of days that slide forward."""

from functools import lru_cache

import numpy as np
import polars as pl

from benchmarks.peer.ledger import LONGEST_WINDOW_DAYS, Ledger


class Tally:
    """Counts the rows that meet `where` by `key`, or sums their `value`.

    A window holds the days from `days` before `as_of` up to, but without, `skip` before it. Its totals are kept, so
    moving it a day on costs only the day that enters and the day that leaves.
    """

    def __init__(
        self, ledger: Ledger, key: str | pl.Expr, where: pl.Expr | None = None, value: str | pl.Expr | None = None
    ) -> None:
        self._ledger, self._key, self._where, self._value = ledger, key, where, value
        self._windows: dict[tuple[int, int], tuple[set[int], np.ndarray]] = {}
        self._kept_events = lru_cache(LONGEST_WINDOW_DAYS)(self._events)
        self._latest_seen: set[int] = set()
        self._latest: np.ndarray | None = None

    def total(self, as_of: int, days: int, skip: int = 0) -> np.ndarray:
        held, totals = self._windows.get((days, skip)) or (set(), np.zeros(self._ledger.size))
        wanted = self._days(as_of, days, skip)
        for day in wanted - held:
            np.add.at(totals, *self._events(day))
        for day in held - wanted:
            np.subtract.at(totals, *self._events(day))
        self._windows[days, skip] = wanted, totals
        return totals

    def largest(self, as_of: int, days: int, skip: int = 0) -> np.ndarray:
        result = np.full(self._ledger.size, -np.inf)
        for day in self._days(as_of, days, skip):
            np.maximum.at(result, *self._kept_events(day))
        return np.where(np.isinf(result), np.nan, result)

    def latest(self, as_of: int, days: int) -> np.ndarray:
        """The greatest value so far, or without one the last day. The caller drops what has left the window."""
        if self._latest is None:
            self._latest = np.full(self._ledger.size, -np.inf)
        for day in self._days(as_of, days, 0) - self._latest_seen:
            keys, values = self._events(day)
            np.maximum.at(self._latest, keys, float(day) if self._value is None else values)
            self._latest_seen.add(day)
        return self._latest

    def days_since(self, as_of: int, days: int) -> np.ndarray:
        age = as_of - self.latest(as_of, days)
        return np.where(age <= days, age, np.nan)

    def _days(self, as_of: int, days: int, skip: int) -> set[int]:
        return self._ledger.days.keys() & range(as_of - days, as_of - skip)

    def _events(self, day: int) -> tuple[np.ndarray, np.ndarray | float]:
        rows = self._ledger.days[day].lazy()
        rows = rows if self._where is None else rows.filter(self._where)
        values = {} if self._value is None else {"value": self._value}
        found = rows.select(key=self._key, **values).collect(engine="in-memory")
        return found["key"].to_numpy(), found["value"].cast(pl.Float64).to_numpy() if values else 1.0
