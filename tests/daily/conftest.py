from datetime import datetime, time, timedelta

import polars as pl
import pytest
from support import BANK, simulated

TOMORROW = datetime.combine(BANK.start + timedelta(BANK.days), time())


@pytest.fixture
def next_day():
    """A day's feeds after the shared bank's last: those of a week before, under new ids."""
    frames, week = simulated(BANK), timedelta(7)
    renamed = pl.lit("N") + pl.col("transaction_id")
    transactions = frames["transactions"].filter(pl.col("occurred_at").dt.date() == (TOMORROW - week).date())
    theirs = {name: frames[name].join(transactions, "transaction_id", "semi") for name in ("decisions", "labels")}
    return {
        "transactions": transactions.with_columns(pl.col("occurred_at") + week, transaction_id=renamed),
        "decisions": theirs["decisions"].with_columns(transaction_id=renamed),
        "labels": theirs["labels"].with_columns(pl.col("reported_at") + week, transaction_id=renamed),
    }
