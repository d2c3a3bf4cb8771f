"""Reads the days' files, each only as widely as its age requires."""

from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.peer.arrays import DAY, changes, run_starts
from benchmarks.peer.kit import Kit
from benchmarks.peer.numbering import NOBODY, Numbering

GROUPS = "acfhjoqrtuxz"
KINDS = ["purchase", "transfer", "cash_withdrawal", "cash_deposit", "balance_inquiry", "service", "refund", "other"]
NEVER = 200_000
LONGEST_WINDOW_DAYS = 58
PAIR_MEMORY_DAYS = 60
PARTIES = ["customer", "payee", "merchant"]


def day_number(day: date) -> int:
    return (day - date(1970, 1, 1)).days


def files_by_day(folder: Path) -> dict[int, Path]:
    return {day_number(date.fromisoformat(path.stem)): path for path in sorted(folder.glob("*.parquet"))}


class Ledger:
    """All that the features of the days from `first` to `last`, and of the morning after, depend on."""

    def __init__(self, folder: Path, kit: Kit, first: int, last: int) -> None:
        def until_last(table: str) -> dict[int, Path]:
            return {day: path for day, path in files_by_day(folder / table).items() if day <= last}

        def whole(table: str) -> pl.DataFrame:
            return pl.read_parquet(list(until_last(table).values()))

        self.kit, self._first = kit, first
        self._ids = Numbering()
        self._mcc_groups = _mcc_groups(kit)
        customers = whole("customers")
        own = self._ids.numbers(customers["customer_id"])
        labels, decisions, decision_files = whole("labels"), whole("decisions"), until_last("decisions")

        self.days: dict[int, pl.DataFrame] = {}
        labelled, parties = [], {}
        for day, path in until_last("transactions").items():
            rows = self._read(day, path, decision_files[day])
            ids = rows["transaction_id"]
            is_reported = ids.is_in(_within(labels["transaction_id"], ids).implode())
            labelled.append(rows.select("transaction_id", "at", "cents", *PARTIES).filter(is_reported))
            parties[day] = rows["customer"].to_numpy(), rows["payee"].to_numpy()
            if day >= first - LONGEST_WINDOW_DAYS - PAIR_MEMORY_DAYS:
                self.days[day] = rows if day >= first else rows.drop("transaction_id")

        self.first_day = min(parties)
        self.names = self._ids.names.rechunk()
        self.size = len(self.names)
        self.labels = _label_history(labels, pl.concat(labelled), decisions)
        self.opened_day, self.first_seen_day = np.full((2, self.size), NEVER)
        self.opened_day[own] = customers["opened_at"].dt.epoch("d").to_numpy()
        for day, (payers, payees) in reversed(parties.items()):
            self.first_seen_day[payers] = self.first_seen_day[payees] = day
        self.first_seen_day[NOBODY] = NEVER
        self._add_pair_gaps()

    def known_customers(self) -> np.ndarray:
        return np.append(NOBODY, np.flatnonzero(np.minimum(self.opened_day, self.first_seen_day) < NEVER))

    def _read(self, day: int, path: Path, decisions: Path) -> pl.DataFrame:
        columns = [
            pl.col("transaction_id"),
            pl.col("occurred_at").dt.epoch("us").alias("at"),
            (pl.col("amount").cast(pl.Float64) * 100).round().alias("cents"),
            pl.col("customer_id", "payee_id", "merchant_id"),
        ]
        if day >= self._first - LONGEST_WINDOW_DAYS:
            verdicts = pl.read_parquet(decisions)
            blocked, warned = (
                pl.col("transaction_id").is_in(verdicts.filter(decision=verdict)["transaction_id"].implode())
                for verdict in ("blocked", "warned")
            )
            kind, mcc = pl.col("kind").cast(pl.Enum(KINDS)), pl.col("mcc").cast(pl.Int16)
            is_declined = pl.col("is_declined")
            usual_group = pl.when(kind == "transfer").then(GROUPS.index("z")).otherwise(GROUPS.index("r"))
            usual_group = pl.when(kind == "cash_withdrawal").then(GROUPS.index("c")).otherwise(usual_group)
            columns += [
                kind,
                is_declined,
                blocked.alias("is_blocked"),
                (kind.is_in(KINDS[:3]) & ~is_declined & ~blocked).alias("is_spent"),
                pl.lit(self._mcc_groups).gather(mcc).fill_null(usual_group).cast(pl.Int8).alias("group"),
            ]
            if day >= self._first:
                columns += [mcc, pl.col("channel"), warned.alias("is_warned")]
        rows = pl.scan_parquet(path).select(columns).collect()
        numbers = {party: self._ids.numbers(rows[f"{party}_id"]) for party in PARTIES}
        rows = rows.with_columns(**numbers).drop(f"{party}_id" for party in PARTIES)
        return (rows if rows["at"].is_sorted() else rows.sort("at")).rechunk()

    def _add_pair_gaps(self) -> None:
        """Days since the customer last dealt with the same payee or merchant, by one sort of all the rows.

        The gap is 0 for a new pair, and -1 for a row without a counterparty.
        """
        other = pl.when(pl.col("payee") != NOBODY).then("payee").otherwise("merchant")
        pair = pl.when(other != NOBODY).then(pl.col("customer").cast(pl.Int64) * self.size + other).otherwise(-1)
        rows = pl.concat([each.select("at", pair=pair) for each in self.days.values()]).with_row_index()
        count_rows = rows.height
        rows = rows.filter(pl.col("pair") >= 0).sort("pair", maintain_order=True)
        places, at = rows["index"].to_numpy(), rows["at"].to_numpy()
        days, is_other_pair = (at // DAY).astype(np.int32), changes(rows["pair"].to_numpy())
        head = run_starts(is_other_pair | changes(days))
        gap = np.diff(days, prepend=days[:1])
        gap[is_other_pair | (gap > PAIR_MEMORY_DAYS)] = 0
        gap = gap[head]

        gaps, is_first = np.full(count_rows, -1, np.int8), np.zeros(count_rows, bool)
        gaps[places], is_first[places] = gap, (gap == 0) & (at == at[head])
        start = 0
        for day, each in self.days.items():
            own = slice(start, start := start + each.height)
            self.days[day] = each.with_columns(pair_gap=gaps[own], is_new=gaps[own] == 0, is_first=is_first[own])


def _within(values: pl.Series, others: pl.Series) -> pl.Series:
    return values.filter((values >= others.min()) & (values <= others.max()))


def _mcc_groups(kit: Kit) -> pl.Series:
    groups = np.full(10_000, GROUPS.index("r"), np.int8)
    for low, high, group in sorted(kit.mcc_ranges, key=lambda each: (each[1] - each[0], each[0]), reverse=True):
        groups[low : high + 1] = GROUPS.index(group.lower())
    return pl.Series(groups)


def _label_history(labels: pl.DataFrame, transactions: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """Each report with the moments between which it held. A bare date counts as its day's last moment."""
    reported = pl.col("reported_at").dt.epoch("us")
    stated = pl.when(reported % DAY == 0).then(reported + DAY - 1).otherwise(reported)
    challenged = decisions.filter(pl.col("decision") != "passed")["transaction_id"]
    return (
        labels.join(transactions, on="transaction_id", maintain_order="left")
        .with_columns(known=pl.max_horizontal("at", stated))
        .sort("known", "reported_at", maintain_order=True)
        .with_columns(replaced=pl.col("known").shift(-1).over("transaction_id").fill_null(NEVER * DAY))
        .with_columns(
            day=pl.col("at") // DAY,
            known_day=pl.col("known") // DAY,
            replaced_day=pl.col("replaced") // DAY,
            is_fraud=pl.col("outcome") == "fraud",
            is_genuine=pl.col("outcome") == "genuine",
            is_challenged=pl.col("transaction_id").is_in(challenged.implode()),
        )
    )
