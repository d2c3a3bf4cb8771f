"""Bounded, repeatable samples of rows, and the form in which training takes them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date

import polars as pl

from fraudmart_warehouse.workspace.warehouse import Warehouse

# Features are joined as they are read, and this many transactions at a time fit in memory.
SPAN_ROWS = 3_000_000
Span = tuple[date, date]


@dataclass(frozen=True)
class Examples:
    rows: pl.DataFrame
    """In time order: the features, `day`, and `is_positive`, which is null for an unknown outcome. `weight` is the
    number of rows that each stands for, and `fit_weight` how much it counts when the model is fitted."""
    features: list[str]
    final_rows: pl.DataFrame | None = None
    """For the final fit, where it has more rows. Those never validate, calibrate or set a threshold."""

    def varying_features(self) -> list[str]:
        """A feature that depends on a missing table or column is constant, and is left out."""
        return [name for name in self.features if not _is_constant(self.rows[name])] or self.features[:1]


def _is_constant(column: pl.Series) -> bool:
    return column.null_count() in (0, len(column)) and bool(column.min() == column.max())


def spans_of(sizes: Iterable[tuple[date, int]], most_rows: int | None = None) -> list[Span]:
    """Days, each with its number of transactions, as runs that are small enough to read at once."""
    spans: list[Span] = []
    filled = 0
    for day, size in sizes:
        if spans and filled + size <= (most_rows or SPAN_ROWS):
            spans[-1], filled = (spans[-1][0], day), filled + size
        else:
            spans.append((day, day))
            filled = size
    return spans


def stratum_sizes(warehouse: Warehouse, queries: Iterable[str]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for query in queries:
        found = warehouse.engine.rows(f"select stratum, count(*) as size from ({query}) as judged group by stratum")
        sizes.update({each["stratum"]: each["size"] for each in found})
    return sizes


def drawn(judged: str, sizes: Counter[str], limits: Mapping[str, int]) -> str:
    """About as many rows of each stratum as its limit, each with its `weight`.

    `draw` is a hash of the row's id, so the same data gives the same sample, on any engine.
    """
    cases = " ".join(f"when '{name}' then {max(1.0, sizes[name] / limit):.6e}" for name, limit in limits.items())
    weight = f"case stratum {cases} end"
    return f"select *, {weight} as weight from ({judged}) as judged where draw * {weight} < 1"
