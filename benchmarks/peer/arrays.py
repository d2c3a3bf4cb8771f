"""Small tools for arrays in which NaN means missing."""

import numpy as np

Columns = dict[str, np.ndarray]

HOUR = 3_600_000_000
DAY = 24 * HOUR


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator == 0, np.nan, denominator)


def coalesce(values: np.ndarray, fallback: np.ndarray | float) -> np.ndarray:
    return np.where(np.isnan(values), fallback, values)


def scattered(size: int, places: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`values` at their places, and NaN elsewhere."""
    result = np.full(size, np.nan, np.result_type(values, np.float32))
    result[places] = values
    return result


def run_starts(is_start: np.ndarray) -> np.ndarray:
    """For each position, the position at which its run began."""
    return np.maximum.accumulate(np.where(is_start, np.arange(len(is_start), dtype=np.int32), 0))


def changes(values: np.ndarray) -> np.ndarray:
    result = np.ones(len(values), bool)
    result[1:] = values[1:] != values[:-1]
    return result


def as_floats(columns: Columns) -> Columns:
    return {name: values.astype(np.float32, copy=False) for name, values in columns.items()}
