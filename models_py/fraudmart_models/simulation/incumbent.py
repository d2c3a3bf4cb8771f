"""The bank's existing system: a scorecard of rules, with one limit to warn and a higher one to block."""

import polars as pl
from numpy.random import Generator

from fraudmart_models.simulation.draws import HOUR
from fraudmart_models.simulation.operations import SPENDING_KINDS, Channel, Kind

WARN_POINTS = 4.5
BLOCK_POINTS = 5.1
# What it sees of devices and sessions, which is in no table: noise, and this much more on fraud.
DEVICE_POINTS_ON_FRAUD = 1.3

RULES = (
    (pl.col("cents") >= 100_00, 1.0),
    (pl.col("cents") >= 300_00, 1.2),
    (pl.col("cents") >= 1000_00, 1.0),
    (~pl.col("is_familiar"), 1.6),
    (pl.col("kind") == Kind.transfer, 0.5),
    ((pl.col("kind") == Kind.purchase) & (pl.col("channel") == Channel.online), 1.0),
    (pl.col("at") % 1 < 6 * HOUR, 0.7),
)


def screen(rng: Generator, rows: pl.DataFrame) -> pl.DataFrame:
    """Add `is_blocked` and `is_warned`. A declined operation never gets this far."""
    device = DEVICE_POINTS_ON_FRAUD * pl.col("is_fraud") + pl.Series(rng.standard_normal(rows.height))
    points = device + pl.sum_horizontal(rule * weight for rule, weight in RULES)
    is_screened = pl.col("kind").is_in([int(kind) for kind in SPENDING_KINDS]) & ~pl.col("is_declined")
    return rows.with_columns(
        is_blocked=is_screened & (points >= BLOCK_POINTS),
        is_warned=is_screened & points.is_between(WARN_POINTS, BLOCK_POINTS, closed="left"),
    )
