"""Writes Parquet transactions as a German spreadsheet would save them: FOLDER FILE."""

import sys
from pathlib import Path

import polars as pl

BAD_ROW_EVERY = 10_000


def write_messy(folder: Path, target: Path) -> None:
    """A byte-order mark, semicolons, CRLF, decimal commas, dates with the day first, padded ids and some bad rows."""
    is_bad = pl.int_range(pl.len()) % BAD_ROW_EVERY == BAD_ROW_EVERY - 1
    amount = pl.col("amount").cast(pl.String).str.replace(".", ",", literal=True)
    rows = pl.scan_parquet(folder).with_columns(
        occurred_at=pl.col("occurred_at").dt.strftime("%d.%m.%Y %H:%M:%S"),
        customer_id=" " + pl.col("customer_id"),
        amount=pl.when(is_bad).then(pl.lit("siehe Beleg")).otherwise(amount),
    )
    headed = rows.rename(lambda name: name.replace("_", " ").title())
    headed.sink_csv(target, separator=";", line_terminator="\r\n", include_bom=True)


if __name__ == "__main__":
    write_messy(*map(Path, sys.argv[1:]))
