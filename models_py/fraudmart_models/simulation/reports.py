"""How the bank learns what an operation was: by calling after a block, or from a complaint."""

import numpy as np
import polars as pl
from numpy.random import Generator

from fraudmart_models.simulation.draws import HOUR, around, chance

UNREACHABLE_SHARE = 0.08
UNREPORTED_SHARE = 0.04  # of fraud that passes
COACHED_SHARE = 0.04  # of victims, who tell the caller that all is well and complain later
DISPUTED_SHARE = 0.00004  # of genuine purchases and transfers, reported as fraud and then recognised


def foresee(rng: Generator, rows: pl.DataFrame) -> pl.DataFrame:
    """Add when each operation's last report would come if it passed and if it were blocked, and any wrong one before.

    NaN means never.
    """
    count = rows.height
    at, is_fraud = rows["at"].to_numpy(), rows["is_fraud"].to_numpy()
    called_at = at + around(rng, 1.5 * HOUR, 0.9, count)
    complained_at = called_at + around(rng, 3, 0.75, count)
    is_reachable = ~chance(rng, UNREACHABLE_SHARE, count)
    is_noticed = is_fraud & ~chance(rng, UNREPORTED_SHARE, count)
    is_coached = is_fraud & is_reachable & chance(rng, COACHED_SHARE, count)
    has_recipient = (rows["payee"] >= 0) | (rows["merchant"] >= 0)
    is_disputed = ~is_fraud & has_recipient.to_numpy() & chance(rng, DISPUTED_SHARE, count)
    recognised_at = complained_at + rng.uniform(1, 7, count)
    return rows.with_columns(
        is_reachable=is_reachable,
        reported_if_passed_at=np.select([is_noticed, is_disputed], [complained_at, recognised_at], np.nan),
        reported_if_blocked_at=np.where(is_coached, complained_at, called_at),
        misreported_if_passed_at=np.where(is_disputed, complained_at, np.nan),
        misreported_if_blocked_at=np.where(is_coached, called_at, np.nan),
    )


def outcome(is_blocked: pl.Expr) -> pl.Expr:
    """What the last report says."""
    return (
        pl.when(is_blocked & ~pl.col("is_reachable")).then(pl.lit("unreachable")).otherwise(_word(pl.col("is_fraud")))
    )


def reports(rows: pl.DataFrame, end: int) -> pl.DataFrame:
    """The reports made before day `end` on foreseen operations, given what the existing system did with them."""
    is_blocked = pl.col("is_blocked")
    frames = []
    for event, says in (("misreported", _word(~pl.col("is_fraud"))), ("reported", outcome(is_blocked))):
        at = pl.when(is_blocked).then(f"{event}_if_blocked_at").otherwise(f"{event}_if_passed_at")
        frames.append(rows.filter(at < end).select("transaction_id", outcome=says, at=at))
    return pl.concat(frames)


def _word(is_fraud: pl.Expr) -> pl.Expr:
    return pl.when(is_fraud).then(pl.lit("fraud")).otherwise(pl.lit("genuine"))
