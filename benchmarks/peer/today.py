"""What each party has done earlier on the same day. Transactions at the same moment do not see each other."""

import numpy as np
import polars as pl

from benchmarks.peer.arrays import DAY, HOUR, Columns, changes, run_starts
from benchmarks.peer.numbering import NOBODY

# A party's number goes above the bits that hold a time of day or an amount, so that one integer sorts by both.
PARTY = 2**37

IS_CHECK = pl.col("kind").is_in(["balance_inquiry", "service"])
IS_OUTFLOW = pl.col("is_spent") & (pl.col("kind") != "purchase")
IS_DEPOSIT = (pl.col("kind") == "cash_deposit") & ~pl.col("is_declined")
HAS_PAYEE = pl.col("payee") != NOBODY


def _moment_of(party: str) -> pl.Expr:
    return (pl.col(party).cast(pl.Int64) * PARTY + pl.col("at") % DAY).alias("key")


def is_quick_outflow(rows: pl.DataFrame) -> np.ndarray:
    """Money sent or withdrawn within three hours of some coming in."""
    credits = rows.lazy().filter(pl.col("cents") > 0)
    received = credits.filter(HAS_PAYEE, "is_spent").select(_moment_of("payee"))
    deposited = credits.filter(IS_DEPOSIT).select(_moment_of("customer"))
    inflows = np.sort(np.append(-PARTY, pl.concat([received, deposited]).collect()["key"].to_numpy()))
    result = rows.select(IS_OUTFLOW).to_series().to_numpy(writable=True)
    outflows = rows.lazy().filter(IS_OUTFLOW).select(_moment_of("customer")).collect()["key"].to_numpy()
    result[result.copy()] = outflows - inflows[np.searchsorted(inflows, outflows) - 1] <= 3 * HOUR
    return result


def day_so_far(rows: pl.DataFrame) -> Columns:
    """One value for each row's payer, followed by one for the payee of each row that has one."""
    cents, spent = pl.col("cents").cast(pl.Int64), pl.col("is_spent")
    paying = rows.select(
        _moment_of("customer"),
        is_out=True,
        is_spent=spent,
        is_check=IS_CHECK,
        is_stopped=pl.col("is_blocked") | pl.col("is_declined"),
        cents_out=cents * spent,
        cents_in=cents * IS_DEPOSIT,
    )
    receiving = rows.filter(HAS_PAYEE).select(
        _moment_of("payee"),
        is_out=False,
        is_spent=False,
        is_check=False,
        is_stopped="is_blocked",
        cents_out=cents * 0,
        cents_in=cents * spent,
    )
    ordered = pl.concat([paying, receiving]).with_row_index().sort("key")
    moves = {column.name: column.to_numpy() for column in ordered}
    key = moves["key"]
    midnight = key - key % PARTY
    now, start = run_starts(changes(key)), run_starts(changes(midnight))

    def total(values: np.ndarray, since: np.ndarray = start) -> np.ndarray:
        running = np.append(0, np.cumsum(values))
        return running[now] - running[since]

    def greatest(values: np.ndarray, where: np.ndarray) -> np.ndarray:
        found = np.append(-1, np.maximum.accumulate(np.where(where, midnight + values, -1)))[now] - midnight
        return np.where(found >= 0, found, np.nan)

    time = key - midnight
    found = {
        "count_out": total(moves["is_out"]),
        "count_out_hour": total(moves["is_out"], np.searchsorted(key, key - HOUR)),
        "count_in": total(~moves["is_out"]),
        "count_checks": total(moves["is_check"]),
        "count_stopped": total(moves["is_stopped"]),
        "amount_out": total(moves["cents_out"]) / 100,
        "amount_in": total(moves["cents_in"]) / 100,
        "amount_largest": greatest(moves["cents_out"], moves["is_spent"]) / 100,
        "hours_since_out": (time - greatest(time, moves["is_out"])) / HOUR,
        "hours_since_in": (time - greatest(time, moves["cents_in"] > 0)) / HOUR,
    }
    back = np.empty(len(key), np.intp)
    back[moves["index"]] = np.arange(len(key))
    return {name: values[back] for name, values in found.items()}
